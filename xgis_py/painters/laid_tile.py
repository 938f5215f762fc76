"""One tile's meshes and per-feature paint, on the GPU."""

from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geometry.mesh import Mesh
from xgis_py.gpu.arena import Span
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.stage import Stage
from xgis_py.table.arrays import Doubles
from xgis_py.table.grid import Box
from xgis_py.tiles.layout import Delivery, Order
from xgis_py.tiles.states import States

LISTS = 2
"""The most index lists that a mesh has."""
_MOST_RUNS = 1024
"""Sort keys that one tile tells apart from other tiles'. Its own features are always in exact order."""
_CELL_BYTES = 8


@dataclass(frozen=True, eq=False)
class Plan:
    """The layers that a view draws from one source's tiles, as they are at one moment."""

    layers: tuple[MeshLayer, ...]
    states: States | None
    """None if no layer reads them."""
    pictures: Hashable
    blank: dict[int, "Survey"] = field(default_factory=dict)
    """By zoom, the survey of a tile that has nothing yet."""


class _Piece(NamedTuple):
    """A run of indices that one draw covers."""

    index_list: int
    sort_key: float
    index_count: int
    first_index: int
    base_vertex: int


class Survey(NamedTuple):
    """What a tile has, and lacks, of a plan."""

    missing: dict[MeshLayer, Order]
    ready: set[MeshLayer]
    """They can be drawn, if only with feature states that have since changed."""
    rows: Doubles
    """(draws, 6): the rank among the plan's index lists, the sort key, and a piece for the stage."""


class _Cells(NamedTuple):
    version: Hashable
    states: States | None
    span: Span


class LaidTile:
    """Layers are laid out when a view first shows them, so a style edit redoes only what it changed."""

    def __init__(self, stage: Stage, zoom: int, crop: Box | None) -> None:
        self._stage, self._zoom = stage, zoom
        self.crop = crop
        """The only part of it that is sure to be there, if not all is."""
        self._pieces: dict[Hashable, list[_Piece]] = {}  # by recipe key
        self._uploads: dict[Span, list[Hashable]] = {}
        self._cells: dict[Hashable, _Cells] = {}
        self._surveys: dict[Plan, Survey] = {}

    @property
    def nbytes(self) -> int:
        spans = (*self._uploads, *(cells.span for cells in self._cells.values()))
        return sum(end - start for start, end in spans) + 200 * len(self._pieces)

    def survey(self, plan: Plan) -> Survey:
        if plan not in self._surveys:
            if len(self._surveys) > 8:
                self._surveys.clear()
            is_blank = not (self._pieces or self._cells)
            if is_blank and self._zoom not in plan.blank:
                plan.blank[self._zoom] = self._survey(plan)
            self._surveys[plan] = plan.blank[self._zoom] if is_blank else self._survey(plan)
        return self._surveys[plan]

    def receive(self, plan: Plan, orders: dict[MeshLayer, Order], deliveries: Sequence[Delivery]) -> None:
        self._surveys.clear()
        made, meshes = [it.mesh and it.mesh() for it in deliveries], {}
        for (layer, order), delivery, mesh in zip(orders.items(), deliveries, made, strict=True):
            if order.needs_mesh and order.recipe.key not in self._pieces:
                self._pieces[order.recipe.key] = []
                if mesh and any(len(indices) for indices in mesh.indices):
                    meshes[order.recipe.key] = mesh, delivery.sort_keys if mesh.lots is None else mesh.lots
            if delivery.paint:
                span = self._stage.cells.put(layer.paint.cells(delivery.paint, delivery.count), _CELL_BYTES)
                self._forget_cells(key := self._cells_key(layer))
                self._cells[key] = _Cells(layer.paint.cells_key(), plan.states, span)
        if meshes:
            self._upload(meshes)

    def uncrop(self) -> None:
        self.keep_only(())
        self.crop = None

    def keep_only(self, layers: Sequence[MeshLayer]) -> None:
        """Free what was made for other layers than these."""
        self._surveys.clear()
        recipes: Container[Hashable] = {layer.recipe(self._zoom).key for layer in layers}
        for span, keys in list(self._uploads.items()):
            if not any(key in recipes for key in keys):
                self._stage.geometry.release(span)
                for key in self._uploads.pop(span):
                    del self._pieces[key]
        self._pieces = {key: pieces for key, pieces in self._pieces.items() if pieces or key in recipes}
        for key in self._cells.keys() - {self._cells_key(it) for it in layers if it.paint.varying}:
            self._forget_cells(key)

    def _survey(self, plan: Plan) -> Survey:
        missing, ordered, ready, rows = {}, set(), set(), []
        for position, layer in enumerate(plan.layers):
            recipe, paint = layer.recipe(self._zoom), layer.paint
            pieces, cell, has_paint, needs_paint = self._pieces.get(recipe.key), 0, True, False
            if paint.varying and pieces != []:
                cells = self._cells.get(self._cells_key(layer))
                if cells and cells.version == paint.cells_key():
                    cell = cells.span.start // _CELL_BYTES
                    needs_paint = paint.uses_state and cells.states is not plan.states
                else:
                    has_paint, needs_paint = False, True
            needs_mesh = pieces is None and recipe.key not in ordered
            if needs_mesh or needs_paint:
                ordered.add(recipe.key)
                missing[layer] = Order(recipe, needs_mesh, paint.varying if needs_paint else ())
            if pieces is not None and has_paint:
                ready.add(layer)
                rows += [(position * LISTS + piece[0], *piece[1:], cell) for piece in pieces]
        return Survey(missing, ready, np.array(rows, np.float64).reshape(-1, 6))

    def _cells_key(self, layer: MeshLayer) -> Hashable:
        """A view goes on drawing a layer's old cells until the new ones are in all its tiles."""
        return layer.layer.id, layer.recipe(self._zoom).key, layer.paint.key

    def _forget_cells(self, key: Hashable) -> None:
        if cells := self._cells.pop(key, None):
            self._stage.cells.release(cells.span)

    def _upload(self, meshes: dict[Hashable, tuple[Mesh, Doubles | None]]) -> None:
        arrays = [array for mesh, _ in meshes.values() for array in (mesh.vertices, *mesh.indices)]
        span, firsts = self._stage.geometry.put_all(arrays)
        self._uploads[span] = list(meshes)
        first = iter(firsts)
        for key, (mesh, sort_keys) in meshes.items():
            base = next(first)
            for index_list, indices in enumerate(mesh.indices):
                start = next(first)
                runs = _runs(mesh.starts, sort_keys) if index_list == 0 else None
                self._pieces[key] += [
                    _Piece(index_list, sort_key, end - begin, start + begin, base)
                    for sort_key, begin, end in runs or [(0.0, 0, len(indices))]
                    if end > begin
                ]


def _runs(starts: Any, sort_keys: Doubles | None) -> list[tuple[float, int, int]] | None:
    """The sort key, first index and last of each run of features that share a key."""
    if starts is None or sort_keys is None:
        return None
    firsts = np.flatnonzero(np.diff(sort_keys, prepend=-np.inf))
    firsts = firsts[:: -(-len(firsts) // _MOST_RUNS)]
    edges = starts[np.append(firsts, -1)].tolist()
    return list(zip(sort_keys[firsts].tolist(), edges, edges[1:], strict=False))
