"""Pins that stand on the map, and that a program or its user can move."""

import functools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.furniture.stamp import Stamp
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.overlays.pin import PIN_SIZE, pin
from xgis_py.painters.pictures import premultiplied
from xgis_py.style.color import parse_color
from xgis_py.table.arrays import Bytes


class Marker:
    """Made by `Map.add_marker`. Any thread may set its `position` or `color`."""

    def __init__(
        self, position: Sequence[float], color: str, draggable: bool, changed: Callable[[], None]
    ) -> None:
        self.draggable, self._changed = draggable, changed
        self.position, self.color = position, color

    @property
    def color(self) -> str:
        """A CSS colour."""
        return self._color

    @color.setter
    def color(self, color: str) -> None:
        if not isinstance(color, str) or parse_color(color) is None:
            raise XgisError(f"a marker's color is a CSS colour, not {color!r}")
        self._color = color
        self._changed()

    @property
    def position(self) -> tuple[float, float]:
        """The longitude and latitude of its tip."""
        return self._position

    @position.setter
    def position(self, lonlat: Sequence[float]) -> None:
        self._position = framing.to_place(lonlat, "a marker's position")
        self._changed()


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
def _picture(color: str, ratio: float) -> Bytes:
    parsed = parse_color(color)
    assert parsed
    return premultiplied(pin(parsed, ratio))
