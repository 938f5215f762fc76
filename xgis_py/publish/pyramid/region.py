"""Which tiles some bounds or shapes cover, and the order in which to draw them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import LimitError, Reporter, XgisError
from xgis_py.geo.framing import Bounds, world_box
from xgis_py.geo.mercator import to_lonlat
from xgis_py.geo.tile import TileID
from xgis_py.limits import GEOJSON_BYTES, PYRAMID_TILES
from xgis_py.publish.pyramid.runs import Edges, Runs, cover
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.geojson.read import read_geojson
from xgis_py.sources.urls import redact
from xgis_py.table.geometry import POINT, POLYGON


class Extent(NamedTuple):
    bounds: Bounds
    """Metadata may not wrap, so across the antimeridian these take in every longitude."""
    center: tuple[float, float]


class Region:
    """The tiles at each of `zooms` that `edges` touch or enclose."""

    def __init__(self, edges: Edges, zooms: range) -> None:
        self.edges, self.zooms, self.count = edges, zooms, 0
        self._levels: list[Runs] = []
        for zoom in range(zooms.stop):
            self._levels.append(runs := cover(edges, zoom))
            self.count += runs.size * (zoom in zooms)
            if max(self.count, runs.size) > PYRAMID_TILES:
                raise LimitError(f"that is more tiles than the limit of {PYRAMID_TILES:,}")
        if not self.count:
            raise XgisError("the bounds or area cover no tile")

    @property
    def extent(self) -> Extent:
        points = np.concatenate([self.edges.starts, self.edges.ends])
        low, high = points.min(axis=0), points.max(axis=0)
        corners = np.array([low, high, (low + high) / 2]) - (np.floor(low[0]), 0)
        (west, north), (east, south), (longitude, latitude) = to_lonlat(corners).round(7).tolist()
        if east > 180:
            west, east, longitude = -180, 180, round((longitude + 180) % 360 - 180, 7)
        return Extent((west, south, east, north), (longitude, latitude))

    def groups(self, levels: int) -> Iterator[list[TileID]]:
        """The tiles that share an ancestor `levels` up.

        Depth first, so that all that is drawn from one source tile is drawn while that tile is in memory.
        """
        root = TileID(0, 0, 0)
        yield from (self._under(root, zoom) for zoom in self.zooms if zoom < levels)
        waiting = [root]
        while waiting:
            tile = waiting.pop()
            if tile.z + levels in self.zooms:
                yield self._under(tile, tile.z + levels)
            if tile.z + levels < self.zooms[-1]:
                waiting += reversed(self._under(tile, tile.z + 1))

    def _under(self, tile: TileID, zoom: int) -> list[TileID]:
        side = 1 << zoom - tile.z
        ys, xs = np.divmod(np.arange(side * side), side)
        ys, xs = ys + tile.y * side, xs + tile.x * side
        inside = self._levels[zoom].contains((ys << zoom) + xs)
        return [TileID(zoom, x, y) for x, y in zip(xs[inside].tolist(), ys[inside].tolist(), strict=True)]


def bounds_edges(bounds: Sequence[float]) -> Edges:
    (west, north), (east, south) = world_box(bounds)
    corners = np.array([(west, north), (east, north), (east, south), (west, south)])
    return Edges(corners, np.roll(corners, -1, axis=0), np.ones(4, bool))


def area_edges(area: Any, fetcher: Fetcher, reporter: Reporter) -> Edges:
    """`area` is GeoJSON: a path, a URL, a dict, or an object with `__geo_interface__`."""
    what = "the area"
    if isinstance(area, str | Path):
        area, what = fetcher.require(str(area), GEOJSON_BYTES), redact(str(area))
    (kinds, parts, points, xy, _), _ = read_geojson(area, what, reporter)
    sizes = np.diff(points)
    kind = kinds.repeat(np.diff(parts)).repeat(sizes)
    # A point, and the end of a line or ring, is an edge of no length.
    following = np.arange(len(xy)) + (kind != POINT)
    last = points[1:][sizes > 0] - 1
    following[last] = last
    return Edges(xy, xy[following], kind == POLYGON)
