"""A grid of numbers over longitude and latitude, as an image source."""

import base64
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.data.coloring import Choices, Key, choose_coloring
from xgis_py.data.colormaps import read_color
from xgis_py.errors import SourceError
from xgis_py.export.png import encode_png
from xgis_py.geo.framing import Bounds
from xgis_py.geo.mercator import MAX_LATITUDE, to_lonlat, to_world
from xgis_py.table.arrays import Bytes
from xgis_py.table.column import Column

_LONGEST_SIDE = 8192
"""The largest texture that every adapter has."""
_SPARE_PIXELS = 1 << 22
"""A small grid is stretched to this many, so that the edges between its rows fall in the right places."""


def read_bounds(bounds: Any) -> Bounds:
    """East comes out above west, past 180 if need be."""
    try:
        west, south, east, north = map(float, bounds)
    except (TypeError, ValueError):
        raise SourceError(f"bounds are (west, south, east, north), not {bounds!r}") from None
    # A grid whose samples include the poles has edges half a cell past them.
    if not (-100 <= south < north <= 100 and max(abs(west), abs(east)) <= 720 and west != east):
        raise SourceError(f"bounds are (west, south, east, north) in degrees, not {bounds!r}")
    if south >= MAX_LATITUDE or north <= -MAX_LATITUDE:
        raise SourceError(f"the bounds {bounds!r} lie past {MAX_LATITUDE:.2f} degrees, where the map ends")
    return west, south, east + 360 * (east < west), north


def raster_source(grid: Any, bounds: Bounds, choices: Choices) -> tuple[dict[str, Any], Key]:
    """`grid` is (rows, columns) of numbers or (rows, columns, 3 or 4) of uint8, from the north-west."""
    cells = np.asanyarray(grid)
    is_picture = cells.ndim == 3 and cells.shape[2] in (3, 4) and cells.dtype == np.uint8
    if not cells.size or not (is_picture or (cells.ndim == 2 and cells.dtype.kind in "biuf")):
        raise SourceError(
            "a raster is (rows, columns) of numbers, or (rows, columns, 3 or 4) of uint8, "
            f"not {cells.shape} of {cells.dtype}"
        )
    cells = (
        cells[_thinned(len(cells))][:, _thinned(cells.shape[1])]
        if max(cells.shape) > _LONGEST_SIDE
        else cells
    )
    pixels, key = (_opaque(cells), Key()) if is_picture else _colored(cells, choices)
    west, south, east, north = bounds
    top, bottom = min(north, MAX_LATITUDE), max(south, -MAX_LATITUDE)
    png = encode_png(_in_mercator(pixels, bounds))
    corners = [[west, top], [east, top], [east, bottom], [west, bottom]]
    url = "data:image/png;base64," + base64.b64encode(png).decode()
    return {"type": "image", "url": url, "coordinates": corners}, key


def _thinned(size: int) -> NDArray[Any]:
    count = min(size, _LONGEST_SIDE)
    return ((np.arange(count) + 0.5) * size / count).astype(np.intp)


def _opaque(cells: Bytes) -> Bytes:
    pixels = np.full((*cells.shape[:2], 4), 255, np.uint8)
    pixels[..., : cells.shape[2]] = cells
    return pixels


def _colored(cells: NDArray[Any], choices: Choices) -> tuple[Bytes, Key]:
    masked, cells = np.ma.getmaskarray(cells), np.ma.getdata(cells)
    missing = masked | ~np.isfinite(cells)
    known = cells[~missing]
    column = Column(np.unique(known) if cells.dtype == bool else known.astype(np.float64, copy=False))
    coloring = choose_coloring(column, choices)
    rows, colors = coloring.classify(cells)
    rows[missing] = len(colors)
    blank = np.zeros(4) if choices.missing_color is None else read_color(choices.missing_color)
    table = (np.vstack([colors, blank]) * 255).round().astype(np.uint8)
    return table.view(np.uint32)[rows].view(np.uint8), coloring.key()


def _in_mercator(pixels: Bytes, bounds: Bounds) -> Bytes:
    """The grid's rows are even in latitude, and the picture's in Mercator. Its pixels are about square."""
    (rows, columns, _), (west, south, east, north) = pixels.shape, bounds
    (left, top), (right, bottom) = to_world([(west, north), (east, south)])
    nearest_equator = math.radians(min(max(0, south), north))
    thinnest = (north - south) / rows / 360 / math.cos(nearest_equator)
    side = min(thinnest, math.sqrt((right - left) * (bottom - top) / _SPARE_PIXELS))
    count = min(math.ceil((bottom - top) / side), _LONGEST_SIDE)
    middles = top + (np.arange(count) + 0.5) / count * (bottom - top)
    latitudes = to_lonlat(np.stack([middles, middles], axis=1))[:, 1]
    chosen = ((north - latitudes) / (north - south) * rows).astype(np.intp).clip(0, rows - 1)
    repeats = min(max(round((right - left) / side / columns), 1), _LONGEST_SIDE // columns)
    return np.asarray(pixels.view(np.uint32).repeat(repeats, axis=1)[chosen].view(np.uint8))
