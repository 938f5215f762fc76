"""The key to the colours of added data, in the top right corner."""

import math
from collections.abc import Sequence

import numpy as np

from xgis_py.data.coloring import Key
from xgis_py.data.colormaps import read_color
from xgis_py.furniture.stamp import Stamp
from xgis_py.geo.camera import Camera
from xgis_py.symbols.typography import Typography
from xgis_py.table.arrays import Bytes

_TITLE, _LABEL, _SWATCH, _RAMP, _PAD, _MARGIN = 12, 11, 12, 180, 4, 10
"""In logical pixels."""
_INK, _SOFT_INK = (20, 20, 20), (60, 60, 60)
_LONGEST = 40
"""Characters in a label."""
_BACKING = 0.75
"""The white behind the text's own paper, since a legend has to be read over anything."""


def legend_stamp(picture: Bytes, camera: Camera) -> Stamp:
    margin = round(_MARGIN * camera.pixel_ratio)
    return Stamp(picture, max(camera.pixels[0] - margin - picture.shape[1], 0), margin)


def draw_legend(keys: Sequence[Key], typography: Typography, ratio: float) -> Bytes:
    """Premultiplied RGBA, with the keys one under another."""
    sheet = _Sheet(typography, ratio)
    for key in keys:
        if key.title:
            sheet.row([(0, sheet.text(key.title, _TITLE, _INK))])
        if key.ramp:
            _ramp(sheet, key)
        for label, color in key.swatches:
            side = sheet.pixels(_SWATCH)
            swatch = np.broadcast_to(_on_paper(color), (side, side, 4))
            sheet.row([(sheet.indent, swatch), (sheet.indent + side, sheet.text(label))])
        sheet.height += sheet.pixels(_PAD)
    return sheet.picture()


class _Sheet:
    """Small pictures, in rows."""

    def __init__(self, typography: Typography, ratio: float) -> None:
        self._typography, self._ratio = typography, ratio
        self._pieces: list[Stamp] = []
        self.height = self.pixels(_PAD)
        self.indent = self.pixels(_PAD + 1)
        """To where a plate's letters start."""

    def pixels(self, logical: float) -> int:
        return math.ceil(logical * self._ratio)

    def text(self, text: str, size: float = _LABEL, ink: Sequence[int] = _SOFT_INK) -> Bytes:
        text = " ".join(text.split()) or " "
        return self._typography.plate(
            text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…", size, self._ratio, ink
        )

    def row(self, pieces: Sequence[tuple[int, Bytes]]) -> None:
        height = max(len(picture) for _, picture in pieces)
        self._pieces += [Stamp(it, left, self.height + (height - len(it)) // 2) for left, it in pieces]
        self.height += height

    def picture(self) -> Bytes:
        pad, paper = self.pixels(_PAD), self.text("x")[0, 0]
        width = max((it.right for it in self._pieces), default=0) + 2 * pad
        picture = np.full((self.height, width, 4), paper)
        for piece in self._pieces:
            picture[piece.top : piece.bottom, pad + piece.left : pad + piece.right] = piece.picture
        return np.asarray(picture + (255 - picture[..., 3:]) * _BACKING, np.uint8)


def _ramp(sheet: _Sheet, key: Key) -> None:
    labels = [sheet.text(tick) for tick in key.ticks]
    widths = [label.shape[1] for label in labels]
    whole = max(sheet.pixels(_RAMP), max(widths[1:-1], default=0) + 2 * max(widths[0], widths[-1]))
    length, colors = whole - 2 * sheet.indent, np.array([_on_paper(color) for color in key.ramp])
    bar = colors[np.linspace(0, len(colors) - 1, length).round().astype(int)]
    sheet.height += sheet.pixels(1)
    sheet.row([(sheet.indent, np.broadcast_to(bar, (sheet.pixels(_SWATCH), length, 4)))])
    shares = np.linspace(0, 1, len(labels)).tolist()
    sheet.row([(round(share * (whole - it.shape[1])), it) for share, it in zip(shares, labels, strict=True)])


def _on_paper(color: str) -> Bytes:
    *rgb, alpha = read_color(color)
    return np.array([255 * (it * alpha + 1 - alpha) + 0.5 for it in (*rgb, 1)]).astype(np.uint8)
