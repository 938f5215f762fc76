"""Heights from raster-dem tiles, each with a border taken from its neighbours so that no grid shows."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import footprint
from xgis_py.geo.tile import TileID
from xgis_py.kernel import kernel
from xgis_py.sources.source import RasterSource
from xgis_py.table.arrays import Bytes, Doubles, Floats

Side = tuple[int, int]
"""Where a neighbour lies: -1, 0 or 1 tiles to the east and to the south."""

BORDER = 2
"""Texels. A pixel on a tile's edge blends in the slope of the next texel, which needs the one after it."""
_REACH = BORDER / 64
"""The border as a share of its tile, for tiles of 64 texels or more."""
_SIDES = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]

# Metres for a step of red, of green and of blue, and how far below sea level black is.
_ENCODINGS = {"mapbox": (6553.6, 25.6, 0.1, 10_000), "terrarium": (256, 1, 1 / 256, 32_768)}
_CUSTOM = {"redFactor": 1, "greenFactor": 1, "blueFactor": 1, "baseShift": 0}


class Heights(NamedTuple):
    metres: Floats | None
    """A square, north at the top. None where the source has no tile."""

    @property
    def nbytes(self) -> int:
        return 0 if self.metres is None else self.metres.nbytes


def load_heights(source: RasterSource, tile: TileID) -> Heights:
    pixels = source.load(tile)
    if pixels is None:
        return Heights(None)
    height, width, _ = pixels.shape
    if width != height or width < BORDER:
        raise SourceError(
            f"source {source.name!r}, tile {tile}: heights come as a square of at least {BORDER} pixels "
            f"a side, not {width}x{height}"
        )
    encoding = source.spec.get("encoding", "mapbox")
    if encoding == "custom":
        factors = [source.spec.get(name, default) for name, default in _CUSTOM.items()]
    else:
        factors = list(_ENCODINGS.get(encoding, _ENCODINGS["mapbox"]))
    metres = np.empty((height, width), np.float32)
    _decode(pixels.reshape(-1), np.array(factors, np.float64), metres.reshape(-1))
    return Heights(metres)


def neighbours_in_reach(source: RasterSource, tile: TileID, camera: Camera) -> Iterator[tuple[Side, TileID]]:
    """The neighbours that can change a pixel of the view. The others need not be loaded for it."""
    count = 1 << tile.z
    xs, ys = (
        [(center + it / camera.world_size) * count for it in ground]
        for center, ground in zip(camera.world_center, zip(*footprint(camera), strict=True), strict=True)
    )
    west, north, east, south = min(xs) - _REACH, min(ys) - _REACH, max(xs) + _REACH, max(ys) + _REACH
    for side in _SIDES:
        x, y = tile.x + side[0], tile.y + side[1]
        first_copy = x + count * -((x + 1 - west) // count)  # of those that end past the view's west
        neighbour = TileID(tile.z, x % count, y)
        if first_copy < east and max(north - 1, -1) < y < min(south, count) and source.covers(neighbour):
            yield side, neighbour


def bordered(own: Floats, neighbours: Mapping[Side, Floats | None]) -> Floats:
    """`own` inside a border of its neighbours' texels. Where there is no neighbour, the edge is repeated."""
    size = len(own)
    whole = np.pad(own, BORDER, "edge")
    into = {-1: slice(BORDER), 0: slice(BORDER, -BORDER), 1: slice(-BORDER, None)}
    out_of = {-1: slice(-BORDER, None), 0: slice(None), 1: slice(BORDER)}
    found = {side: it for side, it in neighbours.items() if it is not None and len(it) == size}
    for (x, y), metres in found.items():
        whole[into[y], into[x]] = metres[out_of[y], out_of[x]]
    # A corner without a tile carries on the edge of a side that has one, just as that tile's border does.
    for x, y in set(itertools.product((-1, 1), repeat=2)) - found.keys():
        column, row = ([BORDER if it < 0 else -BORDER - 1] for it in (x, y))
        if (x, 0) in found:
            whole[into[y], into[x]] = whole[row, into[x]]
        elif (0, y) in found:
            whole[into[y], into[x]] = whole[into[y], column]
    return whole


@kernel
def _decode(rgba: Bytes, factors: Doubles, metres: Floats) -> None:
    """`rgba` is (4 * texels,) and `metres` is (texels,). `factors` is an entry of _ENCODINGS."""
    red, green, blue, shift = factors[0], factors[1], factors[2], factors[3]
    for index in range(len(metres)):
        at = 4 * index
        metres[index] = rgba[at] * red + rgba[at + 1] * green + rgba[at + 2] * blue - shift
