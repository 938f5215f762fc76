"""Searching the tiles under a query, for all layers but symbols."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.tile import TileID
from xgis_py.picking.curved_targets import CURVED_TARGETS
from xgis_py.picking.flat import Candidates
from xgis_py.picking.hits import Hits, context_of
from xgis_py.picking.index import LayerStates, TableIndex
from xgis_py.picking.sight import Sight
from xgis_py.picking.targets import TARGETS, Size, Target
from xgis_py.sources.source import FeatureSource
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Ints
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT
from xgis_py.tiles.content import Content, serves

_UNKNOWN_REACH = 128
"""Pixels allowed for a size that varies by feature, in choosing tiles."""


class _Spread(NamedTuple):
    """Layers with the same one are looked for in the same tiles."""

    source: str
    margin: float
    """Ground pixels by which they are translated."""
    spill: float
    """Screen pixels by which they reach out of their tiles."""
    rises: bool


class _Group:
    """Layers that share a source layer, and so one search of its grid."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self.targets = targets
        self.layers = [target.layer for target in targets]
        self.varying = [target for target in targets if target.varies]
        self.reach = max((_reach(target, 0) for target in targets if not target.varies), default=0)


class Picker:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._indexes: WeakKeyDictionary[FeatureTable, TableIndex] = WeakKeyDictionary()
        self._planned: object = None
        self._plan: dict[_Spread, dict[str, _Group]] = {}

    def search(self, sight: Sight, layers: Sequence[Layer]) -> Iterator[Hits]:
        """Each layer's hits come tile by tile, in the order in which they are reported."""
        if self._planned != (planned := (layers, sight.camera.zoom, sight.camera.bearing, type(sight))):
            self._planned, self._plan = planned, _plan(layers, sight.camera)
        for spread, groups in self._plan.items():
            source = self._content.source(spread.source)
            if not isinstance(source, FeatureSource):
                continue
            states = self._content.states.snapshot(source.name)
            for tile, zoom in _tiles_under(sight, source, spread):
                tables = self._content.tile(source, tile).tables or {}
                for name, group in groups.items():
                    if name in tables:
                        search = _Search(sight, tile, tables[name], states.get(name))
                        yield from search.run(self._index(tables[name]), group, spread, zoom)

    def _index(self, table: FeatureTable) -> TableIndex:
        return self._indexes.get(table) or self._indexes.setdefault(table, TableIndex(table))


class _Search(NamedTuple):
    sight: Sight
    tile: TileID
    """The table's tile, in the copy of the world that is searched."""
    table: FeatureTable
    states: LayerStates

    def run(self, index: TableIndex, group: _Group, spread: _Spread, zoom: int) -> Iterator[Hits]:
        sight, tile, table, states = self

        def largest(paint: Property) -> float:
            return index.largest(table, paint, sight.camera.zoom, states)

        reach = max([group.reach, *(it.reach(*map(float, it.measure(largest))) for it in group.varying)])
        if spread.rises:
            region = sight.region(tile, spread.margin, reach)
        else:
            region = sight.region(tile, spread.margin + reach * (sight.stretch if spread.spill else 1))
        if region is None or not len(parts := index.grid.near(region)):
            return
        drawn = index.drawn(table, group.layers, zoom)[:, table.survey.owners[parts]]
        for row in np.flatnonzero(drawn.any(axis=1)).tolist():
            target, among = group.targets[row], Candidates(table.geometry, table.survey, parts[drawn[row]])
            features, depths = target.hit(sight, tile, among, *self._sizes(target, among.parts))
            if len(features):
                yield Hits(target.layer, table, features, depths).topmost_first(zoom)

    def _sizes(self, target: Target, parts: Ints) -> list[Size]:
        if not target.varies:
            return target.measure(lambda _: 0)
        context = context_of(self.table, self.table.survey.owners[parts], target.zoom, self.states)
        return target.measure(lambda paint: paint.evaluate(context).dense(len(parts)))


def _reach(target: Target, unknown: float) -> float:
    return target.reach(*map(float, target.measure(lambda _: unknown)))


def _plan(layers: Sequence[Layer], camera: Camera) -> dict[_Spread, dict[str, _Group]]:
    members: dict[_Spread, dict[str, list[Target]]] = {}
    for layer in layers:
        if layer.source and layer.type in TARGETS:
            target = (CURVED_TARGETS if camera.surface else TARGETS)[layer.type](layer, camera)
            spill = _rounded_up(_reach(target, _UNKNOWN_REACH) + 1) if target.anchored else 0
            spread = _Spread(layer.source, _rounded_up(math.hypot(*target.shift)), spill, target.rises)
            members.setdefault(spread, {}).setdefault(layer.source_layer, []).append(target)
    return {spread: {name: _Group(it) for name, it in own.items()} for spread, own in members.items()}


def _rounded_up(pixels: float) -> float:
    """Far up, so that many layers share one value."""
    return pixels and 4.0 ** math.ceil(math.log(min(max(pixels, 4), 1024), 4))


def _tiles_under(sight: Sight, source: FeatureSource, spread: _Spread) -> Iterator[tuple[TileID, int]]:
    """The source's own tiles that may be hit, each with the zoom that it is drawn at."""
    zooms: dict[TileID, int] = {}
    for tile in cover(sight.camera, spread.margin + spread.spill, tall=spread.rises):
        zooms.setdefault(tile.ancestor(source.maxzoom), tile.z)
    margin, height = spread.margin + spread.spill * sight.stretch, math.inf if spread.rises else 0
    for tile in sorted(zooms, key=lambda tile: (zooms[tile], tile.y, tile.x)):
        region = sight.region(tile, margin, height)
        if region and max(region[:2]) < EXTENT and min(region[2:]) >= 0 and serves(source, tile):
            yield tile, zooms[tile]
