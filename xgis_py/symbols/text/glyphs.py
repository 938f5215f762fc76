"""The table of every glyph that one map has used."""

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from xgis_py.symbols.text.shapes import Records
from xgis_py.table.arrays import Bytes

# A bitmap is a signed distance field, with this many pixels round the glyph's box. Its value is 255 * 0.75
# on the outline, and falls by 255 for each SDF_RADIUS pixels outwards.
SDF_BORDER = 3
SDF_RADIUS = 8.0
SDF_EDGE = 0.75

METRICS = np.dtype(
    [("left", "f4"), ("top", "f4"), ("width", "f4"), ("height", "f4"), ("advance", "f4"), ("image", "?")],
    align=True,
)


class Metrics(NamedTuple):
    """A glyph's box, without the border, has its top left at (left, -top) from the glyph's origin."""

    left: float
    top: float
    width: float
    height: float
    advance: float


class GlyphTable:
    """Metrics and pictures by glyph id. Ids are given in order of first use, so never rank anything by them.

    An inline image is a row too, with its size in logical pixels. The table only grows, and is safe
    among threads: read `metrics` after the shaping whose ids you look up.
    """

    def __init__(self) -> None:
        self.metrics: Records = np.zeros(256, METRICS)  # row NO_GLYPH stays empty
        self._ids: dict[Hashable, int] = {}
        self._painters: dict[int, Callable[[], Bytes]] = {}
        self._image_names: dict[int, str] = {}
        self._lock = threading.Lock()

    def bitmap(self, glyph: int) -> Bytes:
        """The (height + 6, width + 6) distance field of a glyph with a width, made anew at each call."""
        return self._painters[glyph]()

    def image_name(self, glyph: int) -> str:
        """The name of the style's image, for a row whose `image` is set."""
        return self._image_names[glyph]

    def find(self, key: Hashable) -> int | None:
        return self._ids.get(key)

    def add(self, key: Hashable, metrics: Metrics, picture: Callable[[], Bytes] | str) -> int:
        """The id for `key`, which is added if it is new. `picture` makes a bitmap or names an image."""
        with self._lock:
            if key not in self._ids:
                glyph = len(self._ids) + 1
                if glyph == len(self.metrics):
                    self.metrics = np.concatenate([self.metrics, np.zeros_like(self.metrics)], dtype=METRICS)
                self.metrics[glyph] = (*metrics, isinstance(picture, str))
                if isinstance(picture, str):
                    self._image_names[glyph] = picture
                else:
                    self._painters[glyph] = picture
                self._ids[key] = glyph
            return self._ids[key]
