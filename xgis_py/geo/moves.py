"""Ways from one camera to another. A path takes a share from 0 to 1, and gives the camera there."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.geo.camera import Camera, Padding
from xgis_py.geo.framing import MAX_ZOOM, MIN_ZOOM
from xgis_py.geo.mercator import MAX_LATITUDE, to_lonlat, to_world
from xgis_py.table.arrays import Doubles

Path = Callable[[float], Camera]

_CURVE = 1.42
"""How high a flight climbs: the value that people preferred in van Wijk and Nuij's study."""
_PINNING_STEPS = 8
_LONGEST_SPIN = 20
"""Degrees in one of those steps."""


def pinned(camera: Camera, lonlat: ArrayLike, point: ArrayLike, keeps_size: bool = False) -> Camera:
    """`camera`, moved to show `lonlat` at the screen's `point`. Unmoved if no place is under that.

    Every gesture moves the map through this, and it knows the projection only by `project` and `unproject`.
    With `keeps_size` it moves as `recentred` does.
    """
    if camera.surface:
        return _spun(camera, lonlat, point, keeps_size)
    for _ in range(_PINNING_STEPS):
        miss = _way(camera.unproject(point), lonlat)
        if not np.abs(miss).max() * camera.world_size > 1e-3:
            break
        camera = dataclasses.replace(camera, center=_center_at(camera.world_center + miss))
    return camera


def recentred(camera: Camera, center: tuple[float, float]) -> Camera:
    """Zoom is the scale at the centre, so outside Mercator it must change for the earth to keep its size."""
    moved = dataclasses.replace(camera, center=center)
    if not camera.surface:
        return moved
    zoom = camera.zoom + math.log2(camera.pixels_per_metre / moved.pixels_per_metre)
    return dataclasses.replace(moved, zoom=min(max(zoom, MIN_ZOOM), MAX_ZOOM))


def straight(start: Camera, end: Camera) -> Path:
    """Zooms evenly, and pans so that every place crosses the screen in a straight line."""
    way, growth = _way(start.center, end.center), end.zoom - start.zoom

    def at(share: float) -> Camera:
        along = (1 - 2 ** (-growth * share)) / (1 - 2**-growth) if abs(growth) > 1e-6 else share
        return _between(start, end, share, center=_center_at(start.world_center + way * along))

    return at


def pivoting(start: Camera, end: Camera, lonlat: ArrayLike) -> Path:
    """Zooms, turns and tilts about a place, which stays where it is on the screen."""
    point = start.project(np.add(start.center, _nearest_copy(np.subtract(lonlat, start.center))))
    return lambda share: pinned(_between(start, end, share), lonlat, point)


def flight(start: Camera, end: Camera) -> tuple[Path, float]:
    """Zooms out, across and in, at an even apparent speed. Also gives the length, in screenfuls.

    See van Wijk and Nuij, "Smooth and efficient zooming and panning" (2003). Here lengths are in widths of
    the first view.
    """
    way, last_width = _way(start.center, end.center), 2 ** (start.zoom - end.zoom)
    distance = math.hypot(*way) * start.world_size / max(start.size)
    if distance < 1e-4 * min(last_width, 1):
        return straight(start, end), abs(math.log(last_width)) / _CURVE
    stretch = _CURVE**2 * distance
    first = -math.asinh((last_width**2 - 1 + stretch**2) / (2 * stretch))
    last = -math.asinh((last_width**2 - 1 - stretch**2) / (2 * last_width * stretch))

    def at(share: float) -> Camera:
        angle = first + share * (last - first)
        along = math.sinh(angle - first) / math.cosh(angle) / stretch
        zoom = start.zoom - math.log2(math.cosh(first) / math.cosh(angle))
        return _between(start, end, share, center=_center_at(start.world_center + way * along), zoom=zoom)

    return at, (last - first) / _CURVE


def _spun(camera: Camera, lonlat: ArrayLike, point: ArrayLike, keeps_size: bool) -> Camera:
    """North stays up, so some places cannot reach some points. Damped Newton steps come near."""

    def after(step: Doubles) -> tuple[Camera, Doubles]:
        longitude, latitude = np.add(camera.center, step).tolist()
        center = math.remainder(longitude, 360), min(max(latitude, -limit), limit)
        moved = recentred(camera, center) if keeps_size else dataclasses.replace(camera, center=center)
        return moved, moved.project(lonlat) - np.asarray(point)

    limit, nudge = max(MAX_LATITUDE, abs(camera.center[1])), 3.6 / camera.world_size
    miss = after(np.zeros(2))[1]
    for _ in range(_PINNING_STEPS):
        steps = np.diag([nudge, math.copysign(nudge, -camera.center[1])])
        slopes = np.transpose([after(step)[1] - miss for step in steps]) / steps.diagonal()
        if not (np.hypot(*miss) > 1e-3 and np.isfinite(slopes).all()):
            break
        step = np.linalg.lstsq(slopes, -miss, rcond=0.02)[0]
        trials = (
            after(step * min(1, _LONGEST_SPIN / np.abs(step).max(initial=1e-30)) / 2**it) for it in range(4)
        )
        camera, miss = next(
            (it for it in trials if np.hypot(*it[1]) < np.hypot(*miss)), (camera, np.zeros(2))
        )
    return camera


def _between(start: Camera, end: Camera, share: float, **given: Any) -> Camera:
    """Angles turn the short way round."""

    def mix(first: float, last: float) -> float:
        return first + (last - first) * share

    parts: dict[str, Any] = {it: mix(getattr(start, it), getattr(end, it)) for it in ("zoom", "pitch", "fov")}
    for name in ("bearing", "roll"):
        angle = getattr(start, name)
        parts[name] = math.remainder(mix(angle, angle + math.remainder(getattr(end, name) - angle, 360)), 360)
    parts |= {"padding": Padding(*map(mix, start.padding, end.padding)), **given}
    parts["zoom"] = min(max(parts["zoom"], MIN_ZOOM), MAX_ZOOM)
    return dataclasses.replace(start, **parts)


def _way(origin: ArrayLike, lonlat: ArrayLike) -> Doubles:
    """World units from one place to the nearest copy of another."""
    way = to_world(lonlat) - to_world(origin)
    way[0] -= np.round(way[0])
    return way


def _nearest_copy(degrees: Doubles) -> tuple[float, float]:
    return math.remainder(degrees[0], 360), degrees[1]


def _center_at(world: Doubles) -> tuple[float, float]:
    longitude, latitude = to_lonlat((world[0] % 1, min(max(world[1], 0), 1))).tolist()
    return longitude, latitude
