"""Paints every layer type that is tessellated from features. kinds/ says how they differ."""

import functools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.geometry.extrusion_lots import lots_in_view
from xgis_py.painters.kinds import KINDS
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.laid_tile import LISTS, LaidTile, Plan
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.sheets import Reach, Sheet, Sheets
from xgis_py.painters.stage import Batch, Drawable, Stage, place
from xgis_py.sources.source import FeatureSource
from xgis_py.style.layer import Layer
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job, Jobs
from xgis_py.tiles.layout import Delivery, Order, lay_out

_GPU_BYTES = 96 << 20


class _View(NamedTuple):
    layers: Sequence[Layer]
    camera: Camera
    plans: dict[Reach, Plan]


class MeshPainter:
    types = KINDS.keys()

    def __init__(self, stage: Stage, content: Content, pictures: Pictures) -> None:
        self._stage, self._content, self._pictures = stage, content, pictures
        self._tiles: Cache[tuple[FeatureSource, TileID], LaidTile] = Cache(
            _GPU_BYTES, lambda it: it.keep_only(())
        )
        self._layers: dict[tuple[Layer, type[MeshLayer], int], MeshLayer] = {}
        self._sheets = Sheets(self._tiles.get)
        self._view: _View | None = None
        self._sources: set[FeatureSource] = set()

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        self._view = _View(layers, camera, self._plans(layers, camera))
        jobs: dict[Hashable, Job] = {}
        for reach, plan in self._view.plans.items():
            source, remote = reach.source, self._content.is_remote(reach.source)
            for tile in reach.tiles(camera):
                tile = tile.wrapped()
                laid = self._tiles.obtain((source, tile), functools.partial(LaidTile, self._stage, tile.z))
                if orders := laid.survey(plan).missing:
                    work = functools.partial(self._lay_out, source, tile, list(orders.values()), plan)
                    jobs[reach, tile] = Job(work, functools.partial(laid.receive, plan, orders), remote)
        return jobs

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterator[Drawable]:
        for sheet, drawn in self._sheets.choose(self._view.plans if self._view else {}, camera):
            starts = self._add_draws(sheet, camera)
            for position, layer in enumerate(sheet.plan.layers):
                edges = starts[position * LISTS : (position + 1) * LISTS + 1]
                if (edges[0] < edges[-1] or layer.fills_view) and layer in drawn:
                    yield self._drawable(layer, edges, camera.zoom)

    def end_frame(self) -> None:
        if stale := {source for source in self._sources if not self._content.is_current(source)}:
            stale -= {it.reach.source for it in self._sheets.kept()}
            self._sources -= stale
            self._tiles.discard(lambda key: key[0] in stale)
        if gone := {layer for layer, _, _ in self._layers}.difference(self._content.style.layers):
            self._forget(gone - {it.layer.layer for it in self._sheets.kept()})
        # A picture cut into tiles is seldom asked for twice, and memory that is reused at once is faster.
        self._tiles.trim(1 / 16 if self._view and self._view.camera.seamless else 1)

    def _add_draws(self, sheet: Sheet, camera: Camera) -> list[int]:
        """Returns the row at which each of the plan's index lists starts, and the last one ends."""
        reach, plan = sheet.reach, sheet.plan
        # What rises cannot be clipped to the ground, so a stand-in is drawn whole, and depth decides.
        parts = {(it.holder, it.holder if reach.rises else it.area): laid for it, laid in sheet.patches}
        tables = [laid.survey(plan).rows for laid in parts.values()]
        places = place([holder for holder, _ in parts], camera, [area for _, area in parts])
        places = places.repeat(np.array([len(table) for table in tables], np.intp), 0)
        # Sort the rows of all tiles by layer, so that each layer's are one run of the draw table.
        rows = np.concatenate([np.empty((0, 6)), *tables])
        order = np.lexsort((rows[:, 1], rows[:, 0]))
        if reach.rises and not camera.surface:
            order = order[lots_in_view(rows[:, 1], places, camera, reach.margin)[order]]
        rows = rows[order]
        first = self._stage.add_draws(places[order], rows[:, 2:])
        starts: list[int] = (
            rows[:, 0].searchsorted(np.arange(len(plan.layers) * LISTS + 1)) + first
        ).tolist()
        return starts

    def _forget(self, gone: set[Layer]) -> None:
        dropped = [self._layers.pop(key) for key in list(self._layers) if key[0] in gone]
        kept = {it.layer.id: it for it in self._layers.values()} if dropped else {}
        # Visiting every tile takes longer than a frame, and a change of colour leaves nothing to free.
        if not all(it.layer.id in kept and it.shares_tiles_with(kept[it.layer.id]) for it in dropped):
            layers = list(self._layers.values())
            for tile in self._tiles.values():
                tile.keep_only(layers)

    def _plans(self, layers: Sequence[Layer], camera: Camera) -> dict[Reach, Plan]:
        """The last frame's plans where they still hold: tiles keep their draws by plan."""
        groups: dict[tuple[str, int, bool], list[MeshLayer]] = {}
        fineness = camera.surface.fineness if camera.surface else 0
        for layer in layers:
            kind = KINDS[layer.type].seen_by(camera)
            prepared = self._layers.get((layer, kind, fineness)) or self._prepare(layer, kind, fineness)
            if layer.source and not prepared.hidden(camera.zoom):
                margin = prepared.spill(math.floor(camera.zoom))
                groups.setdefault((layer.source, margin, kind.rises), []).append(prepared)
        plans = {}
        for (name, margin, rises), members in groups.items():
            if isinstance(source := self._content.source(name), FeatureSource):
                self._sources.add(source)
                stateful = any(layer.paint.uses_state for layer in members)
                new = Plan(
                    tuple(members),
                    self._content.states.snapshot(name) if stateful else None,
                    self._pictures.version,
                )
                reach = Reach(source, margin, rises)
                old = self._view and self._view.plans.get(reach)
                holds = (
                    old
                    and (old.layers, old.pictures) == (new.layers, new.pictures)
                    and old.states is new.states
                )
                plans[reach] = old if old and holds else new
        return plans

    def _prepare(self, layer: Layer, kind: type[MeshLayer], fineness: int) -> MeshLayer:
        prepared = self._layers[layer, kind, fineness] = kind(layer, self._pictures, fineness)
        return prepared

    def _lay_out(
        self, source: FeatureSource, tile: TileID, orders: Sequence[Order], plan: Plan
    ) -> list[Delivery]:
        return lay_out(
            self._content.tile(source, tile), tile, orders, plan.states or {}, self._content.images
        )

    def _drawable(self, layer: MeshLayer, edges: Sequence[int], zoom: float) -> Drawable:
        block = self._stage.add_block(layer.block(zoom, self._content.style.light).tobytes())
        runs = zip(layer.pipelines(zoom), edges, edges[1:], strict=False)
        batches = [
            Batch(spec, block, start, end - start)
            for spec, start, end in runs
            if spec and (start < end or layer.fills_view)
        ]
        return layer.drawable(self._stage, batches, zoom)
