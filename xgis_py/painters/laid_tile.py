"""One tile's meshes and per-feature paint, on the GPU."""

from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geometry.mesh import Mesh
from xgis_py.gpu.arena import Span
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.stage import Stage
from xgis_py.table.arrays import Doubles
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


class _Piece(NamedTuple):
    """A run of indices that one draw covers."""

    index_list: int
    sort_key: float
    index_count: int
    first_index: int
    base_vertex: int


class _Cells(NamedTuple):
    key: Hashable
    states: States | None
    span: Span


class LaidTile:
    """Layers are laid out when a view first shows them, so a style edit redoes only what it changed."""

    def __init__(self, stage: Stage, zoom: int) -> None:
        self._stage, self._zoom = stage, zoom
        self._pieces: dict[Hashable, list[_Piece]] = {}  # by recipe key
        self._uploads: dict[Span, list[Hashable]] = {}
        self._cells: dict[str, _Cells] = {}  # by layer id
        self._rows: dict[Plan, Doubles] = {}

    @property
    def nbytes(self) -> int:
        spans = (*self._uploads, *(cells.span for cells in self._cells.values()))
        return sum(end - start for start, end in spans) + 200 * len(self._pieces)

    def missing(self, plan: Plan) -> dict[MeshLayer, Order]:
        if plan in self._rows:
            return {}
        orders, ordered = {}, set()
        for layer in plan.layers:
            recipe = layer.recipe(self._zoom)
            pieces = self._pieces.get(recipe.key)
            needs_mesh = pieces is None and recipe.key not in ordered
            needs_paint = pieces != [] and not self._is_painted(layer, plan)
            if needs_mesh or needs_paint:
                ordered.add(recipe.key)
                orders[layer] = Order(recipe, needs_mesh, layer.paint.varying if needs_paint else ())
        return orders

    def receive(self, plan: Plan, orders: dict[MeshLayer, Order], deliveries: Sequence[Delivery]) -> None:
        self._rows.clear()
        meshes = {}
        for (layer, order), delivery in zip(orders.items(), deliveries, strict=True):
            if order.needs_mesh and order.recipe.key not in self._pieces:
                self._pieces[order.recipe.key] = []
                if delivery.mesh and any(len(indices) for indices in delivery.mesh.indices):
                    lots = delivery.mesh.lots
                    meshes[order.recipe.key] = delivery.mesh, delivery.sort_keys if lots is None else lots
            if delivery.paint:
                span = self._stage.cells.put(layer.paint.cells(delivery.paint, delivery.count), _CELL_BYTES)
                self._forget_cells(layer.layer.id)
                self._cells[layer.layer.id] = _Cells(self._cells_key(layer), plan.states, span)
        if meshes:
            self._upload(meshes)

    def rows(self, plan: Plan) -> Doubles:
        """(draws, 6): the rank among the plan's index lists, the sort key, and a piece for the stage."""
        if plan not in self._rows:
            rows = []
            for position, layer in enumerate(plan.layers):
                pieces = self._pieces.get(layer.recipe(self._zoom).key)
                cells = self._cells.get(layer.layer.id)
                if pieces and (not layer.paint.varying or (cells and cells.key == self._cells_key(layer))):
                    cell = cells.span.start // _CELL_BYTES if cells else 0
                    rows += [(position * LISTS + piece[0], *piece[1:], cell) for piece in pieces]
            table = np.array(rows, np.float64).reshape(-1, 6)
            if self.missing(plan):
                return table
            if len(self._rows) > 8:
                self._rows.clear()
            self._rows[plan] = table
        return self._rows[plan]

    def keep_only(self, layers: Sequence[MeshLayer]) -> None:
        """Free what was made for other layers than these."""
        self._rows.clear()
        recipes: Container[Hashable] = {layer.recipe(self._zoom).key for layer in layers}
        for span, keys in list(self._uploads.items()):
            if not any(key in recipes for key in keys):
                self._stage.geometry.release(span)
                for key in self._uploads.pop(span):
                    del self._pieces[key]
        self._pieces = {key: pieces for key, pieces in self._pieces.items() if pieces or key in recipes}
        for id in self._cells.keys() - {layer.layer.id for layer in layers}:
            self._forget_cells(id)

    def _is_painted(self, layer: MeshLayer, plan: Plan) -> bool:
        if not layer.paint.varying:
            return True
        cells = self._cells.get(layer.layer.id)
        if cells is None or cells.key != self._cells_key(layer):
            return False
        return not layer.paint.uses_state or cells.states is plan.states

    def _cells_key(self, layer: MeshLayer) -> Hashable:
        return layer.recipe(self._zoom).key, layer.paint.cells_key()

    def _forget_cells(self, id: str) -> None:
        if cells := self._cells.pop(id, None):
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
