"""An icon's measures, and where it is cut so that only some of it stretches round a text."""

from typing import NamedTuple

import numpy as np

from xgis_py.sources.sprites import Image, Stretches
from xgis_py.symbols.records import Records, record

# Lengths are in logical pixels.
IMAGE = record(
    width="f8",
    height="f8",
    rigid_width="f8",  # how much of its content area cannot shrink
    rigid_height="f8",
    top="f8",  # from its content area out to its edges
    right="f8",
    bottom="f8",
    left="f8",
    aspect="f8",  # of its content area
    widens="?",  # whether it grows to keep that, when fitted to a text
    narrows="?",
    heightens="?",
    picture="i8",  # a row of the glyph table
    first_x="i8",  # its upright cuts, and then its level ones
    first_y="i8",
    end_y="i8",
)

CUT = record(
    source="f8",  # where it lies in the image
    share="f8",  # where it is drawn: this share of the icon's box,
    extra="f8",  # and these pixels more
)


class _Axis(NamedTuple):
    cuts: list[tuple[float, float, float]]
    rigid: float


def measure_icon(image: Image, stretches: bool) -> tuple[Records, Records]:
    """One IMAGE record, and its CUT records. `stretches` is whether the layer fits icons to text."""
    height, width, _ = image.rgba.shape
    left, top, right, bottom = image.content if stretches and image.content else (0, 0, width, height)
    ratio = image.pixel_ratio
    across = _cut(width, image.stretch_x if stretches else None, (left, right), ratio)
    down = _cut(height, image.stretch_y if stretches else None, (top, bottom), ratio)

    row = np.zeros(1, IMAGE)
    row["width"], row["height"] = width / ratio, height / ratio
    row["rigid_width"], row["rigid_height"] = across.rigid, down.rigid
    row["top"], row["right"] = top / ratio, (width - right) / ratio
    row["bottom"], row["left"] = (height - bottom) / ratio, left / ratio
    if stretches and image.content and left < right and top < bottom:
        fits = image.text_fit_width, image.text_fit_height
        row["aspect"] = (right - left) / (bottom - top)
        row["narrows"] = fits == ("proportional", "proportional")
        row["widens"] = row["narrows"] | (fits == ("stretchOnly", "proportional"))
        row["heightens"] = fits == ("proportional", "stretchOnly")
    row["first_y"], row["end_y"] = len(across.cuts), len(across.cuts) + len(down.cuts)
    return row, np.array(across.cuts + down.cuts, CUT)


def _cut(length: int, zones: Stretches | None, content: tuple[float, float], ratio: float) -> _Axis:
    """The cuts along one axis. The outermost take in a clear pixel, so that edges are smooth."""

    def elastic(place: float) -> float:
        """How much of the image before `place` can stretch."""
        return sum(min(max(place, low), high) - low for low, high in zones) if zones else place

    start, end = content
    inside = elastic(end) - elastic(start)
    if inside <= 0:
        return _cut(length, None, (0, length), ratio)
    rigid = end - start - inside
    cuts = []
    for place in (-1, *(edge for zone in zones or () for edge in zone), length + 1):
        before = elastic(place) - elastic(start)
        extra = place - start - before - rigid * elastic(place) / elastic(length)
        cuts.append((place / ratio, before / inside, extra / ratio))
    return _Axis(cuts, rigid / ratio)
