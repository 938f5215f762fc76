"""The symbols of each tile, laid out in jobs and kept from frame to frame."""

import functools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.gpu.arena import Arena
from xgis_py.live import is_live
from xgis_py.painters.labels.looks import Cells, Evaluated, Painting
from xgis_py.painters.labels.plan import Plan
from xgis_py.sources.source import FeatureSource
from xgis_py.symbols.placement.seamless import Settled, settle
from xgis_py.symbols.records import ZOOMS, Records, Symbols
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job, Jobs
from xgis_py.tiles.layout import at_both_zooms

_TILE_BYTES = 32 << 20


class _Key(NamedTuple):
    tile: TileID
    sources: tuple[FeatureSource, ...]
    settled_at: float | None
    """The zoom of the seamless camera that it is for."""


@dataclass(eq=False)
class LabelTile:
    """For a seamless camera, `symbols` has only those that are `settled`."""

    symbols: Symbols
    rule_numbers: list[int]
    settled: Settled | None
    errors: list[XgisError]
    sources: tuple[FeatureSource, ...]
    cells: Cells | None = None

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.settled.labels if self.settled else self.symbols))

    def release(self) -> None:
        if self.cells:
            self.cells.release()


class _Complete(NamedTuple):
    """A request that left nothing to do, and its tiles. Most frames of a moving map ask the same again."""

    request: tuple[object, ...]
    ready: dict[TileID, LabelTile]


class LabelTiles:
    """All that were laid out under one plan."""

    def __init__(self, plan: Plan, content: Content, cells: Arena) -> None:
        self.plan, self._content, self._cells = plan, content, cells
        self._tiles: Cache[_Key, LabelTile] = Cache(_TILE_BYTES, LabelTile.release)
        self._is_remote: dict[FeatureSource, bool] = {}
        self._at_zoom: dict[int, tuple[FeatureSource, ...]] = {}
        self._at_zoom_before = self._at_zoom.copy()
        self._failed: set[_Key] = set()
        self._complete: _Complete | None = None

    def request(self, tiles: Sequence[TileID], camera: Camera, painting: Painting) -> Jobs:
        sources = [self._sources(zoom) for zoom in {tile.z for tile in tiles}]
        request = tiles, camera.seamless, painting, sources
        if self._complete and self._complete.request == request:
            return {}
        jobs: dict[Hashable, Job] = {}
        ready = {}
        for tile, key in zip(tiles, self._keys(tiles, camera), strict=True):
            laid = self._tiles.get(key)
            if laid and laid.cells and laid.cells.painting is painting:
                ready[tile] = laid
            else:
                work = functools.partial(self._work, key, laid, painting)
                remote = any(self._is_remote[source] for source in key.sources)
                loads = {} if laid else self._content.loads(key.sources, key.tile)
                jobs[key] = Job(work, functools.partial(self._receive, key, painting), remote, loads=loads)
        self._complete = None if jobs or camera.seamless else _Complete(request, ready)
        return jobs

    def ready(self, tiles: Sequence[TileID], camera: Camera, painting: Painting) -> dict[TileID, LabelTile]:
        if self._complete and self._complete.request[:3] == (tiles, camera.seamless, painting):
            return self._complete.ready
        self._complete = None
        found = zip(tiles, map(self._find, self._keys(tiles, camera)), strict=True)
        return {tile: it for tile, it in found if it and it.cells and it.cells.painting.key == painting.key}

    def end_frame(self) -> None:
        self._at_zoom, self._at_zoom_before = {}, self._at_zoom
        stale = {source for source in self._is_remote if not self._content.is_current(source)}
        if stale or self._failed:
            self._tiles.discard(lambda key: key in self._failed or not stale.isdisjoint(key.sources))
            self.plan.sheets.discard(lambda key: key[0] in stale)
            self._is_remote = {it: far for it, far in self._is_remote.items() if it not in stale}
            self._failed.clear()
            self._complete = None
        # Tiles that are only handed out again are not marked as used, so trimming could drop them.
        if self._tiles.was_used or not self._complete:
            self._tiles.trim()
            self.plan.sheets.trim()

    def release(self) -> None:
        self._tiles.discard()

    def _find(self, key: _Key) -> LabelTile | None:
        """A view whose data changes in every frame gets each tile just as the next data replaces it."""
        if (laid := self._tiles.get(key)) or not is_live():
            return laid
        return self._tiles.get(key._replace(sources=self._at_zoom_before.get(key.tile.z, key.sources)))

    def _keys(self, tiles: Sequence[TileID], camera: Camera) -> Iterator[_Key]:
        for tile in tiles:
            yield _Key(tile.wrapped(), self._sources(tile.z), camera.zoom if camera.seamless else None)

    def _sources(self, zoom: int) -> tuple[FeatureSource, ...]:
        if zoom not in self._at_zoom:
            sources = map(self._content.source, self.plan.source_names(zoom))
            self._at_zoom[zoom] = tuple(it for it in sources if isinstance(it, FeatureSource))
            for source in self._at_zoom[zoom]:
                if source not in self._is_remote:
                    self._is_remote[source] = self._content.is_remote(source)
        return self._at_zoom[zoom]

    def _work(
        self, key: _Key, laid: LabelTile | None, painting: Painting
    ) -> tuple[LabelTile, list[Evaluated]]:
        laid = laid or self._lay_out(key)
        return laid, list(self._evaluate(key, laid.symbols.records, painting))

    def _receive(self, key: _Key, painting: Painting, result: tuple[LabelTile, list[Evaluated]]) -> None:
        laid, values = result
        self._complete = None
        for error in laid.errors:
            if is_live():
                raise error  # so that it is reported, and tried again after a pause
            self._content.reporter.error(error)
            self._failed.add(key)
        laid = self._tiles.obtain(key, lambda: laid)
        laid.release()
        laid.cells = Cells(self._cells, laid.symbols.records, painting, values)

    def _lay_out(self, key: _Key) -> LabelTile:
        errors: list[XgisError] = []
        symbols, settled = self.plan.symbols(key.tile, key.sources, errors), None
        numbers = np.bincount(symbols.records["rule"]).nonzero()[0].tolist()
        if key.settled_at is not None:
            rules = self.plan.rules.at(numbers, key.settled_at, 0)
            settled = settle(symbols, key.tile, key.settled_at, rules, self.plan.stock.supplies())
            symbols = Symbols(settled.labels.symbols, symbols.points[:0].copy())
        return LabelTile(symbols, numbers, settled, errors, key.sources)

    def _evaluate(self, key: _Key, symbols: Records, painting: Painting) -> Iterator[Evaluated]:
        sources = {source.name: source for source in key.sources}
        for batch, look in painting.looks.items():
            rows = (symbols["rule"] == batch // 2 * ZOOMS + key.tile.z).nonzero()[0]
            if len(rows) and look.layer.source:
                name, source = look.layer.source_layer, sources[look.layer.source]
                tables, states = (
                    self._content.tile(source, key.tile).tables,
                    painting.states.get(source.name, {}),
                )
                assert tables is not None
                context = self.plan.context(key.tile.z, tables[name], states.get(name))
                context = context.select(symbols["feature"][rows])
                yield Evaluated(batch, rows, [at_both_zooms(it, context) for it in look.paint.varying])
