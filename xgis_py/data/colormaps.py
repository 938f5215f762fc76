"""Colour maps by name, from the cmap package or matplotlib, or as the user's own colours."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.style.color import parse_color
from xgis_py.table.arrays import Doubles

_SAMPLES = 256
_MOST_DISTINCT = 24
"""A map of no more flat colours than this is a palette."""


class ColorMap(NamedTuple):
    colors: Doubles  # (N, 4) from 0 to 1, with straight alpha
    is_palette: bool = False
    """Whether its colours stand for themselves, rather than for a ramp through them."""

    def at(self, shares: Doubles) -> Doubles:
        """The ramp's colours from 0 to 1."""
        stops = np.linspace(0, 1, len(self.colors))
        return np.stack([np.interp(shares, stops, channel) for channel in self.colors.T], axis=1)

    def distinct(self, count: int) -> Doubles:
        """A palette starts again when it runs out."""
        if self.is_palette:
            return self.colors[np.arange(count) % len(self.colors)]
        return self.at(np.linspace(0, 1, count))


def read_colormap(cmap: Any) -> ColorMap:
    """From a name, a list of colours, or a matplotlib or cmap object."""
    if isinstance(cmap, str):
        cmap = _named(cmap)
    if callable(cmap):
        colors = np.asarray(cmap(np.linspace(0, 1, _SAMPLES)), np.float64)
        changes = np.append(True, np.diff(colors, axis=0).any(axis=1))
        return ColorMap(colors[changes], True) if changes.sum() <= _MOST_DISTINCT else ColorMap(colors)
    if not isinstance(cmap, Sequence | np.ndarray) or not len(cmap):
        raise XgisError(f"cmap must be a name, a list of colours or a matplotlib Colormap, not {cmap!r}")
    return ColorMap(np.array([read_color(color) for color in cmap]), True)


def read_color(color: Any) -> Doubles:
    """From CSS, or three or four numbers from 0 to 1."""
    numbers = np.array((parse_color(color) if isinstance(color, str) else color), object)
    known = numbers.shape in ((3,), (4,)) and all(isinstance(it, int | float | np.number) for it in numbers)
    if not known or not all(0 <= it <= 1 for it in numbers):
        raise XgisError(f"{color!r} is not a CSS colour, or three or four numbers from 0 to 1")
    return np.append(numbers, 1)[:4].astype(np.float64)


def css(color: Doubles) -> str:
    return "#" + bytes(round(255 * it) for it in color.tolist()).hex()[: 6 if color[3] == 1 else 8]


def _named(name: str) -> Any:
    """matplotlib is asked only if it is in use, when it also has the maps that were registered with it."""
    if "matplotlib" in sys.modules and name in sys.modules["matplotlib"].colormaps:
        return sys.modules["matplotlib"].colormaps[name]
    from cmap import Colormap

    try:
        # The full name keeps it from logging that another collection has the short one too.
        found = Colormap(Colormap.catalog().resolve(stem := name.removesuffix("_r")) + name[len(stem) :])
    except (KeyError, ValueError):
        raise XgisError(
            f'there is no colour map {name!r}. Try "viridis", "magma", "RdBu" or "tab10".'
        ) from None
    return list(found.color_stops.color_array) if found.category == "qualitative" else found
