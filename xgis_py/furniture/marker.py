"""Pins that stand on the map, and that a program or its user can move."""

import functools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from xgis_py.furniture.stamp import Stamp
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.overlays.pin import PIN_SIZE, pin
from xgis_py.painters.pictures import premultiplied
from xgis_py.style.color import Color
from xgis_py.table.arrays import Bytes


class Marker:
    """Made by `Map.add_marker`. Any thread may set its `position`."""

    def __init__(self, color: Color, draggable: bool, moved: Callable[[], None]) -> None:
        self.color, self.draggable, self._moved = color, draggable, moved
        self._position = (0.0, 0.0)

    @property
    def position(self) -> tuple[float, float]:
        """The longitude and latitude of its tip."""
        return self._position

    @position.setter
    def position(self, lonlat: Sequence[float]) -> None:
        self._position = framing.to_place(lonlat, "a marker's position")
        self._moved()


def pins(markers: Sequence[Marker], camera: Camera) -> Iterator[tuple[Marker, Stamp]]:
    """Those in view, each in the copy of the world nearest the centre. Lower ones come later."""
    if not markers:
        return
    places = np.array([it.position for it in markers])
    places[:, 0] -= 360 * np.round((places[:, 0] - camera.center[0]) / 360)
    tips = camera.project(places)
    seen = np.flatnonzero(((tips > np.negative(PIN_SIZE)) & (tips < np.add(camera.size, PIN_SIZE))).all(1))
    for index in seen[tips[seen, 1].argsort(kind="stable")].tolist():
        picture = _picture(markers[index].color, camera.pixel_ratio)
        x, y = (tips[index] * camera.pixel_ratio).tolist()
        yield markers[index], Stamp(picture, round(x - picture.shape[1] / 2), round(y) - len(picture))


@functools.lru_cache(256)
def _picture(color: Color, ratio: float) -> Bytes:
    return premultiplied(pin(color, ratio))
