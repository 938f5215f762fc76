"""What each gesture does to the camera. The projection is known only by `project` and `unproject`."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.geo.camera import Camera
from xgis_py.geo.moves import pinned, recentred
from xgis_py.map import Map

Point = tuple[float, float]

_DEEPEST, _STEEPEST = 22, 80
"""How far gestures go. A program can go further."""
_TURN, _TILT = 0.5, 0.4
"""Degrees for each pixel of a drag."""
_STEP_SECONDS = 0.3
_SLOWEST_FLING, _FASTEST_FLING, _BRAKING = 60, 2500, 3500
"""Pixels a second, and pixels a second lost in each second."""
_FARTHEST_GRIP = 4
"""Ground that is more foreshortened than this, next to the centre's, is too near the horizon to hold."""


class Steering:
    def __init__(self, map: Map) -> None:
        self._map = map
        self._zoom_goal: tuple[object, float] = (None, 0)
        """The move that a zoom began, and where that will end."""

    def pan(self, start: Point, end: Point) -> None:
        camera = self._map.camera
        place = _grip(camera, start)
        if place and _grip(camera, end):
            camera = pinned(camera, place, end, keeps_size=True)
        else:
            camera = recentred(camera, _center_after(camera, np.subtract(start, end)))
        self._map.jump_to(center=camera.center, zoom=camera.zoom)

    def pan_by(self, pixels: ArrayLike, seconds: float = _STEP_SECONDS) -> None:
        end = recentred(self._map.camera, _center_after(self._map.camera, pixels))
        self._map.ease_to(center=end.center, zoom=end.zoom, duration=seconds, easing=_ease_out)

    def fling(self, velocity: ArrayLike) -> None:
        """Coast on from a drag that ended at `velocity`, in pixels a second, braking evenly."""
        speed = float(np.linalg.norm(velocity))
        if speed > _SLOWEST_FLING:
            capped = min(speed, _FASTEST_FLING)
            seconds = capped / _BRAKING
            self.pan_by(np.multiply(velocity, -capped / speed * seconds / 2), seconds)

    def turn(self, start: Point, end: Point) -> None:
        self.turn_by((end[0] - start[0]) * _TURN, (start[1] - end[1]) * _TILT, 0)

    def turn_by(self, bearing: float, pitch: float, seconds: float = _STEP_SECONDS) -> None:
        camera = self._map.camera
        bearing = math.remainder(camera.bearing + bearing, 360)
        pitch = _stepped(camera.pitch, pitch, 0, _STEEPEST)
        self._map.ease_to(bearing=bearing, pitch=pitch, duration=seconds, easing=_ease_out)

    def zoom_by(self, levels: float, point: Point | None = None, seconds: float = _STEP_SECONDS) -> None:
        """Steps that come faster than they are shown add up."""
        camera, (path, goal), move = self._map.camera, self._zoom_goal, self._map._move
        least = (
            recentred(replace(camera, center=(0, 0), zoom=-1), camera.center).zoom if camera.surface else 0
        )
        zoom = _stepped(goal if move and move.path is path else camera.zoom, levels, least, _DEEPEST)
        self._map.ease_to(
            zoom=zoom, around=point and _grip(camera, point), duration=seconds, easing=_ease_out
        )
        self._zoom_goal = self._map._move and self._map._move.path, zoom


def place_at(camera: Camera, point: ArrayLike) -> Point | None:
    """The longitude, from -180 to 180, and latitude under a point, if there is ground there."""
    longitude, latitude = camera.unproject(point).tolist()
    return None if math.isnan(longitude + latitude) else (math.remainder(longitude, 360), latitude)


def _grip(camera: Camera, point: Point) -> Point | None:
    """The place under a point, if a gesture can hold on to it."""
    center = camera.project(camera.center)
    beyond = center + (point - center) / (1 - 1 / _FARTHEST_GRIP)
    return place_at(camera, beyond) and place_at(camera, point)


def _center_after(camera: Camera, pixels: ArrayLike) -> Point:
    """A step that would reach the horizon is shortened."""
    center = camera.project(camera.center)
    places = (_grip(camera, center + np.divide(pixels, 2**halvings)) for halvings in range(8))
    return next(filter(None, places), camera.center)


def _stepped(value: float, step: float, low: float, high: float) -> float:
    """A value that is already past a limit is not pulled back."""
    return min(max(value + step, min(low, value)), max(high, value))


def _ease_out(share: float) -> float:
    return share * (2 - share)
