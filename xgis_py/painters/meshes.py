"""Paints every layer type that is tessellated from features. kinds/ says how they differ."""

import functools
from collections.abc import Hashable, Sequence

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.live import is_live
from xgis_py.painters.crops import crop_of, holds
from xgis_py.painters.kinds import KINDS
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.laid_tile import LaidTile, Plan
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.planner import Planner
from xgis_py.painters.sheet_draws import SheetDraws
from xgis_py.painters.sheets import Reach, Sheets
from xgis_py.painters.stage import Drawable, Stage
from xgis_py.sources.source import FeatureSource
from xgis_py.style.layer import Layer
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job, Jobs
from xgis_py.tiles.layout import Delivery, Order, Plot, lay_out

_GPU_BYTES = 96 << 20
_Key = tuple[FeatureSource, TileID]


class MeshPainter:
    types = KINDS.keys()

    def __init__(self, stage: Stage, content: Content, pictures: Pictures) -> None:
        self.may_crop = True
        """False for a frame whose triangles are counted, which must not depend on earlier frames."""
        self._stage, self._content = stage, content
        self._tiles: Cache[_Key, LaidTile] = Cache(_GPU_BYTES, lambda it: it.keep_only(()))
        self._planner = Planner(content, pictures)
        self._sheets = Sheets(functools.partial(_find, self._tiles))
        self._plans: dict[Reach, Plan] = {}
        self._sources: set[FeatureSource] = set()
        self._draws: list[SheetDraws] | None = None
        self._whole: Hashable = None
        """The plans and tiles of `_draws`, if they lacked nothing. Most frames keep both."""
        self._share = 1.0

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        self._plans = self._planner.plans(layers, camera)
        view = tuple((plan, reach.cover(camera)) for reach, plan in self._plans.items())
        jobs: dict[Hashable, Job] = {}
        if view == self._whole:
            return jobs
        shown = [(reach, tile) for reach in self._plans for tile in reach.tiles(camera)]
        tiles = self._laid(shown, camera)
        for (reach, tile), laid in zip(shown, tiles, strict=True):
            source, plan = reach.source, self._plans[reach]
            if orders := laid.survey(plan).missing:
                plot = Plot(tile.wrapped(), laid.crop)
                receive = functools.partial(self._receive, laid, plan, orders)
                work = functools.partial(self._lay_out, source, plot, list(orders.values()), plan)
                remote, loads = self._content.is_remote(source), self._content.loads([source], tile)
                jobs[reach, plot.tile] = Job(work, receive, remote, loads=loads)
        self._sources.update(reach.source for reach in self._plans)
        self._draws = None
        self._whole = None if jobs or any(it.crop for it in tiles) else view
        # A view comes back to its tiles. Pictures seldom do, and memory that is reused at once is faster.
        self._share = 1 if is_live() else 1 / 16 if camera.seamless else 1 / 4
        if jobs and not is_live():
            self._tiles.trim(self._share)
        return jobs

    def paint(self, layers: Sequence[Layer], camera: Camera) -> list[Drawable]:
        if self._draws is None:
            self._draws = [SheetDraws(self._stage, *it) for it in self._sheets.choose(self._plans, camera)]
        return [it for draws in self._draws for it in draws.paint(camera, self._content.style.light)]

    def end_frame(self) -> None:
        if stale := {source for source in self._sources if not self._content.is_current(source)}:
            stale -= {it.reach.source for it in self._sheets.kept()}
            self._sources -= stale
            self._tiles.discard(lambda key: key[0] in stale)
        if gone := self._planner.outdated():
            self._forget(gone - {it.layer.layer for it in self._sheets.kept()})
        # Tiles that are drawn from kept draws are not looked up, and would seem unused.
        if self._tiles.was_used:
            self._tiles.trim(self._share)

    def _laid(self, shown: Sequence[tuple[Reach, TileID]], camera: Camera) -> list[LaidTile]:
        """Only a still picture of a new place is cropped. A camera that lingers soon wants the rest."""
        keys = [(reach.source, tile.wrapped()) for reach, tile in shown]
        is_still = self.may_crop and self._stage.now is None and not is_live()
        is_new = is_still and not any(map(self._tiles.get, keys))
        found = []
        for key, (_, tile) in zip(keys, shown, strict=True):
            if not (laid := self._tiles.get(key)):
                crop = crop_of(tile, camera) if is_new else None
                laid = self._tiles.obtain(key, functools.partial(LaidTile, self._stage, tile.z, crop))
            elif laid.crop and not (is_still and holds(laid.crop, crop_of(tile, camera))):
                laid.uncrop()
            found.append(laid)
        return found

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
        self, source: FeatureSource, plot: Plot, orders: Sequence[Order], plan: Plan
    ) -> list[Delivery]:
        return lay_out(
            self._content.tile(source, plot.tile), plot, orders, plan.states or {}, self._content.images
        )


def _find(tiles: Cache[_Key, LaidTile], key: _Key) -> LaidTile | None:
    """A cropped tile cannot stand in for another in a view."""
    return None if (laid := tiles.get(key)) and laid.crop and is_live() else laid
