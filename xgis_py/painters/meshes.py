"""Paints every layer type that is tessellated from features. kinds/ says how they differ."""

import functools
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.geometry.extrusion_lots import lots_in_view
from xgis_py.live import is_live
from xgis_py.painters.kinds import KINDS
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.laid_tile import LISTS, LaidTile, Plan
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.planner import Planner
from xgis_py.painters.sheets import Reach, Sheet, Sheets
from xgis_py.painters.stage import Batch, Drawable, Stage, place
from xgis_py.sources.source import FeatureSource
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Ints, Longs, Words
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job, Jobs
from xgis_py.tiles.layout import Delivery, Order, lay_out

_GPU_BYTES = 96 << 20


class _Rows(NamedTuple):
    """A sheet's draws in all its tiles, sorted so that each layer's are one run of the draw table."""

    sheet: Sheet
    drawn: list[tuple[int, MeshLayer]]
    """The layers that have something to draw, each with the rank of its first index list."""
    ranks: Longs
    lots: Ints
    pieces: Words
    tiles: Longs
    """Which of `holders` each comes from."""
    holders: list[TileID]
    areas: list[TileID]


class MeshPainter:
    types = KINDS.keys()

    def __init__(self, stage: Stage, content: Content, pictures: Pictures) -> None:
        self._stage, self._content = stage, content
        self._tiles: Cache[tuple[FeatureSource, TileID], LaidTile] = Cache(
            _GPU_BYTES, lambda it: it.keep_only(())
        )
        self._planner, self._sheets = Planner(content, pictures), Sheets(self._tiles.get)
        self._plans: dict[Reach, Plan] = {}
        self._sources: set[FeatureSource] = set()
        self._rows: list[_Rows] | None = None
        self._whole: Hashable = None
        """The plans and tiles of `_rows`, if they lacked nothing. Most frames keep both."""
        self._share = 1.0

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        self._plans = self._planner.plans(layers, camera)
        view = tuple((plan, reach.cover(camera)) for reach, plan in self._plans.items())
        jobs: dict[Hashable, Job] = {}
        if view == self._whole:
            return jobs
        for reach, plan in self._plans.items():
            source, remote = reach.source, self._content.is_remote(reach.source)
            self._sources.add(source)
            for tile in reach.tiles(camera):
                tile = tile.wrapped()
                laid = self._tiles.obtain((source, tile), functools.partial(LaidTile, self._stage, tile.z))
                if orders := laid.survey(plan).missing:
                    work = functools.partial(self._lay_out, source, tile, list(orders.values()), plan)
                    jobs[reach, tile] = Job(
                        work, functools.partial(self._receive, laid, plan, orders), remote
                    )
        self._rows, self._whole = None, None if jobs else view
        # A view comes back to its tiles. Pictures seldom do, and memory that is reused at once is faster.
        self._share = 1 if is_live() else 1 / 16 if camera.seamless else 1 / 4
        if jobs and not is_live():
            self._tiles.trim(self._share)
        return jobs

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterator[Drawable]:
        if self._rows is None:
            self._rows = [_sorted_rows(*chosen) for chosen in self._sheets.choose(self._plans, camera)]
        zoom, light = camera.zoom, self._content.style.light
        for rows in self._rows:
            starts = self._add_draws(rows, camera)
            for rank, layer in rows.drawn:
                if starts[rank] < starts[rank + LISTS] or layer.fills_view:
                    block, batches = self._stage.add_block(layer.block(zoom, light).tobytes()), []
                    for at, spec in enumerate(layer.pipelines(zoom), rank):
                        if spec and (starts[at] < starts[at + 1] or layer.fills_view):
                            batches.append(Batch(spec, block, starts[at], starts[at + 1] - starts[at]))
                    yield layer.drawable(self._stage, batches, zoom)

    def end_frame(self) -> None:
        if stale := {source for source in self._sources if not self._content.is_current(source)}:
            stale -= {it.reach.source for it in self._sheets.kept()}
            self._sources -= stale
            self._tiles.discard(lambda key: key[0] in stale)
        if gone := {key[0] for key in self._planner.prepared}.difference(self._content.style.layers):
            self._forget(gone - {it.layer.layer for it in self._sheets.kept()})
        # Tiles that are drawn from kept rows are not looked up, and would seem unused.
        if self._tiles.was_used:
            self._tiles.trim(self._share)

    def _add_draws(self, rows: _Rows, camera: Camera) -> list[int]:
        """Returns the row at which each of the plan's index lists starts, and the last one ends."""
        reach, ranks, pieces, tiles = rows.sheet.reach, rows.ranks, rows.pieces, rows.tiles
        places = place(rows.holders, camera, rows.areas)
        if reach.rises and not camera.surface:
            seen = lots_in_view(rows.lots, tiles, places, camera, reach.margin)
            ranks, pieces, tiles = ranks.take(seen), pieces.take(seen, 0), tiles.take(seen)
        first = self._stage.add_draws(places.take(tiles, 0), pieces)
        starts: list[int] = (
            ranks.searchsorted(np.arange(len(rows.sheet.plan.layers) * LISTS + 1)) + first
        ).tolist()
        return starts

    def _receive(
        self, laid: LaidTile, plan: Plan, orders: dict[MeshLayer, Order], deliveries: Sequence[Delivery]
    ) -> None:
        self._whole = None  # a late delivery, for a view that has moved on, may replace cells in use
        laid.receive(plan, orders, deliveries)

    def _forget(self, gone: set[Layer]) -> None:
        prepared = self._planner.prepared
        dropped = [prepared.pop(key) for key in list(prepared) if key[0] in gone]
        kept = {it.layer.id: it for it in prepared.values()} if dropped else {}
        # Visiting every tile takes longer than a frame, and a change of colour leaves nothing to free.
        if not all(it.layer.id in kept and it.shares_tiles_with(kept[it.layer.id]) for it in dropped):
            layers = list(prepared.values())
            for tile in self._tiles.values():
                tile.keep_only(layers)

    def _lay_out(
        self, source: FeatureSource, tile: TileID, orders: Sequence[Order], plan: Plan
    ) -> list[Delivery]:
        return lay_out(
            self._content.tile(source, tile), tile, orders, plan.states or {}, self._content.images
        )


def _sorted_rows(sheet: Sheet, layers: set[MeshLayer]) -> _Rows:
    # What rises cannot be clipped to the ground, so a stand-in is drawn whole, and depth decides.
    parts = {(it.holder, it.holder if sheet.reach.rises else it.area): laid for it, laid in sheet.patches}
    tables = [laid.survey(sheet.plan).rows for laid in parts.values()]
    rows = np.concatenate([np.empty((0, 6)), *tables])
    order = np.lexsort((rows[:, 1], rows[:, 0]))
    rows, tiles = (
        rows[order],
        np.arange(len(tables)).repeat(np.array([len(it) for it in tables], np.intp))[order],
    )
    ranks = rows[:, 0].astype(np.int64)
    present = set((ranks // LISTS).tolist())
    drawn = [
        (at * LISTS, it)
        for at, it in enumerate(sheet.plan.layers)
        if it in layers and (at in present or it.fills_view)
    ]
    lots = rows[:, 1].astype(np.int32) if sheet.reach.rises else np.empty(0, np.int32)
    holders, areas = [holder for holder, _ in parts], [area for _, area in parts]
    return _Rows(sheet, drawn, ranks, lots, rows[:, 2:].astype(np.uint32), tiles, holders, areas)
