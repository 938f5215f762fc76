"""The furniture that has text: the sources' credit at the bottom right, and a scale bar at the left."""

import functools
import math
import textwrap

import numpy as np

from xgis_py.furniture.stamp import Stamp
from xgis_py.geo.camera import Camera
from xgis_py.geo.mercator import EARTH_RADIUS
from xgis_py.symbols.typography import Typography
from xgis_py.table.arrays import Bytes

UNITS = {
    "metric": (("km", 1000), ("m", 1)),
    "imperial": (("mi", 1609.344), ("ft", 0.3048)),
    "nautical": (("nmi", 1852), ("m", 1)),
}
"""A large and a small unit, each with its length in metres."""
_SIZE, _SMALLEST = 11, 7
"""Logical pixels to the em."""
_INK, _ALARM = (40, 40, 40), (190, 0, 20)
_NOTICE_SIZE, _LONGEST_NOTICE = 14, 400
_LONGEST_BAR, _MARGIN, _STROKE = 140, 10, 1.5


class Plates:
    def __init__(self, typography: Typography) -> None:
        self._plate = functools.lru_cache(64)(typography.plate)
        self._bar = functools.lru_cache(1)(self._draw_bar)

    def credit(self, text: str, camera: Camera) -> Stamp:
        """A small picture gets smaller letters."""
        em = min(max(min(camera.size) / 22, _SMALLEST), _SIZE)
        plate, (width, height) = (
            self._plate(text, em, camera.pixel_ratio, _INK, camera.size[0]),
            camera.pixels,
        )
        return Stamp(plate, max(width - plate.shape[1], 0), max(height - len(plate), 0))

    def notice(self, text: str, camera: Camera) -> Stamp:
        """A message for the user, at the top left."""
        brief = textwrap.shorten(text, _LONGEST_NOTICE, placeholder=" …")
        return Stamp(self._plate(brief, _NOTICE_SIZE, camera.pixel_ratio, _ALARM, camera.size[0]), 0, 0)

    def scale_bar(self, units: str, camera: Camera) -> Stamp | None:
        """Of a round length, which is true across the camera's centre. None if no ground is there."""
        scale, ratio = metres_per_pixel(camera), camera.pixel_ratio
        if not scale > 0:
            return None
        large, small = UNITS[units]
        name, unit = large if scale * _LONGEST_BAR >= large[1] else small
        most = scale * _LONGEST_BAR / unit
        power = 10.0 ** math.floor(math.log10(most))
        count = next((step * power for step in (5, 3, 2) if step * power <= most), power)
        bar = self._bar(f"{count:,g} {name}", max(round(count * unit / scale * ratio), 1), ratio)
        margin = round(_MARGIN * ratio)
        return Stamp(bar, margin, camera.pixels[1] - margin - len(bar))

    def _draw_bar(self, text: str, width: int, ratio: float) -> Bytes:
        label, stroke = self._plate(text, _SIZE, ratio, _INK), math.ceil(_STROKE * ratio)
        bar = np.full((len(label) + stroke, width, 4), label[0, 0])
        bar[:-stroke, : label.shape[1]] = label[:, :width]
        bar[-stroke:] = bar[:, :stroke] = bar[:, -stroke:] = *_INK, 255
        return bar


def metres_per_pixel(camera: Camera) -> float:
    """For a logical pixel at the camera's centre, across the screen."""
    ends = np.radians(camera.unproject(camera.project(camera.center) + np.array([(-0.5, 0), (0.5, 0)])))
    east, north = (ends[1] - ends[0]).tolist()
    east = (east + math.pi) % math.tau - math.pi
    return EARTH_RADIUS * math.hypot(east * math.cos(ends[:, 1].mean()), north)
