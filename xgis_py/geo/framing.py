"""Choosing a camera: from a user's numbers, round some bounds, or over one tile."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo.camera import Camera, Padding
from xgis_py.geo.cover import footprint
from xgis_py.geo.curved_framing import curved_bounds, fit_places, whole_world
from xgis_py.geo.mercator import to_lonlat, to_world
from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.table.arrays import Doubles

MIN_ZOOM, MAX_ZOOM = -6, 25
POINT_ZOOM = 16
"""The zoom that fits bounds with no extent."""

PaddingLike = float | Sequence[float] | Mapping[str, float]
Bounds = tuple[float, float, float, float]

_RANGES = {
    "zoom": (MIN_ZOOM, MAX_ZOOM),
    "pitch": (0, 90),
    "fov": (0.1, 150),
    "pixel_ratio": (0.01, 64),
    "latitude": (-90, 90),
    "width": (1, math.inf),
    "height": (1, math.inf),
    "padding": (0, math.inf),
}


def moved(camera: Camera, **changes: Any) -> Camera:
    """`camera` with each change that is not None, checked."""
    fields: dict[str, Any] = {}
    for name, value in changes.items():
        if value is None:
            continue
        if name == "center":
            fields[name] = to_place(value, name)
        elif name == "size":
            fields[name] = _numbers(value, name, ("width", "height"))
        else:
            fields[name] = to_padding(value) if name == "padding" else _number(value, name)
    return dataclasses.replace(camera, **fields)


def to_place(lonlat: Any, what: str) -> tuple[float, float]:
    longitude, latitude = _numbers(lonlat, what, ("longitude", "latitude"))
    return longitude, latitude


def to_padding(padding: PaddingLike) -> Padding:
    """From one number, four as (top, right, bottom, left), or a mapping with those keys."""
    if isinstance(padding, Mapping):
        if unknown := padding.keys() - set(Padding._fields):
            raise XgisError(f"padding has top, right, bottom and left, not {', '.join(sorted(unknown))}")
        padding = [padding.get(side, 0) for side in Padding._fields]
    return Padding(*_numbers(padding if np.ndim(padding) else [padding] * 4, "padding", ("padding",) * 4))


def within_world(camera: Camera) -> Camera:
    """Zoomed and moved as little as it takes to show nothing past the poles, as a browser does."""
    if camera.projection != "mercator":
        return camera
    height = camera.size[1]
    camera = dataclasses.replace(camera, zoom=max(camera.zoom, math.log2(height / TILE_SIZE)))
    (x, y), half = camera.world_center, height / 2 / camera.world_size
    inside = min(max(y, half), 1 - half)
    return camera if inside == y else moved(camera, center=(camera.center[0], to_lonlat((x, inside))[1]))


def showing_world(camera: Camera, keeps_center: bool) -> Camera:
    """Zoomed to show the whole of a curved projection. A map round the equator is centred on that."""
    center, zoom = whole_world(camera, keeps_center)
    return moved(camera, center=center, zoom=min(max(zoom, MIN_ZOOM), MAX_ZOOM))


def fitted(camera: Camera, bounds: Sequence[float], padding: PaddingLike = 0) -> Camera:
    """The unpitched camera that just shows `bounds`, at `camera`'s bearing.

    Bounds that cross the antimeridian may give their east as 190 or as -170.
    """
    low, high = world_box(bounds)
    top, right, bottom, left = to_padding(padding)
    room = np.subtract(camera.size, (left + right, top + bottom))
    room -= (camera.padding.left + camera.padding.right, camera.padding.top + camera.padding.bottom)
    if (room <= 0).any():
        raise XgisError(f"padding leaves no room in a map of {camera.size[0]:g}x{camera.size[1]:g}")
    if camera.projection != "mercator":
        zooms = MIN_ZOOM, MAX_ZOOM if (high > low).any() else POINT_ZOOM
        return fit_places(camera, tuple(map(float, bounds)), to_padding(padding), zooms)
    cos, sin = math.cos(math.radians(camera.bearing)), math.sin(math.radians(camera.bearing))
    to_ground = np.array([[cos, -sin], [sin, cos]])
    share = (np.abs(to_ground) @ (high - low) / room).max()
    zoom = min(max(-math.log2(share * TILE_SIZE), MIN_ZOOM), MAX_ZOOM) if share else POINT_ZOOM
    center = (low + high) / 2 - to_ground @ (left - right, top - bottom) / 2 / (TILE_SIZE * 2**zoom)
    if past_pole := center[1] - min(max(center[1], 0), 1):
        # Uneven padding has pushed the centre off the map, where no camera can be. Its own padding makes up.
        x, y = to_ground[1] * past_pole * TILE_SIZE * 2**zoom * -2
        camera = moved(camera, padding=np.add(camera.padding, np.maximum((y, -x, -y, x), 0)))
        center[1] -= past_pole
    return moved(camera, center=to_lonlat(center), zoom=zoom, pitch=0, roll=0)


def world_box(bounds: Sequence[float]) -> Doubles:
    """The north-west and south-east corners in world units. Across the antimeridian, east is past 1."""
    west, south, east, north = _numbers(bounds, "bounds", ("longitude", "latitude") * 2)
    if south > north:
        raise XgisError(f"bounds are (west, south, east, north), but south {south} is above north {north}")
    return to_world([(west, north), (east + 360 * max(math.ceil((west - east) / 360), 0), south)])


def visible_bounds(camera: Camera) -> Bounds:
    """West, south, east and north of the ground in view. Longitudes run past 180 rather than wrap."""
    if camera.surface:
        return curved_bounds(camera.surface)
    corners = np.array(footprint(camera) or [(0, 0)]) / camera.world_size + camera.world_center
    corners[:, 1] = corners[:, 1].clip(0, 1)
    (west, north), (east, south) = to_lonlat([corners.min(axis=0), corners.max(axis=0)]).tolist()
    return west, south, east, north


def over_tile(tile: TileID, size: int, pixel_ratio: float, span: tuple[int, int] = (1, 1)) -> Camera:
    """The straight-down view of exactly `span` columns and rows of tiles, from `tile` in the north-west.

    Each is `size` logical pixels wide. The pixel ratio is rounded down to make that whole device pixels.
    """
    (z, x, y), (columns, rows) = tile, span
    for it in (tile, TileID(z, x + columns - 1, y + rows - 1)):
        if not (0 <= z <= MAX_ZOOM - 1 and 0 <= it.x < 2**z and 0 <= it.y < 2**z):
            raise XgisError(f"there is no tile {it}: z is 0 to {MAX_ZOOM - 1}, and x and y are below 2**z")
    ratio = tile_pixels(size, pixel_ratio) / size
    camera = Camera((size * columns, size * rows), ratio, perspective=False, seamless=True)
    center = to_lonlat(((x + columns / 2) / 2**z, (y + rows / 2) / 2**z))
    return moved(camera, center=center, zoom=z + math.log2(size / TILE_SIZE))


def tile_pixels(size: int, pixel_ratio: float) -> int:
    """Device pixels across a tile that is `size` logical pixels wide."""
    return moved(Camera((1, 1)), size=(size, size), pixel_ratio=pixel_ratio).pixels[0]


def _numbers(values: Any, what: str, names: tuple[str, ...]) -> tuple[float, ...]:
    if isinstance(values, str) or np.shape(values) != (len(names),):
        raise XgisError(f"{what} takes {len(names)} numbers, not {values!r}")
    return tuple(map(_number, values, names))


def _number(value: Any, name: str) -> float:
    low, high = _RANGES.get(name, (-1e9, 1e9))
    if not isinstance(value, int | float | np.number) or not math.isfinite(value):
        raise XgisError(f"{name} must be a finite number, not {value!r}")
    if not low <= value <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise XgisError(f"{name} must be {allowed}, not {value:g}")
    return float(value)
