"""One font file at one weight, read through HarfBuzz, with glyphs made to match those of PBF ranges."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from xgis_py.errors import SourceError
from xgis_py.symbols.text.glyphs import SDF_BORDER, Metrics
from xgis_py.symbols.text.sdf import OVERSAMPLING, distance_field
from xgis_py.symbols.text.shapes import ONE_EM
from xgis_py.table.arrays import Bytes

_UNITS = 64  # HarfBuzz counts in whole numbers: this many to a glyph pixel
_MAX_SIZE = 16 * ONE_EM  # a larger outline is a fault in the font, and is not drawn
_WEIGHTS = {
    "thin|hairline": 100,
    "(extra|ultra) ?light": 200,
    "light": 300,
    "medium": 500,
    "(semi|demi) ?bold": 600,
    "(extra|ultra) ?bold": 800,
    "bold": 700,
    "black|heavy": 900,
}


class Look(NamedTuple):
    """The weight and slant of a font."""

    weight: float = 400
    italic: bool = False

    @classmethod
    def from_name(cls, name: str) -> "Look":
        """What a name such as "Open Sans Semibold Italic" asks for."""
        weights = (weight for words, weight in _WEIGHTS.items() if re.search(rf"\b({words})\b", name, re.I))
        return cls(next(weights, 400), bool(re.search(r"\b(italic|oblique)\b", name, re.I)))


ShapedGlyph = tuple[int, int, float, float, float]
"""Its number in its font, the index of the first character that it stands for, its advance, dx and dy.

Lengths are in glyph pixels, with y down.
"""


class Face:
    """The first font in a file. A path is mapped into memory, not read. `name` is for errors."""

    def __init__(self, source: Path | bytes, name: str) -> None:
        try:
            self.tables = hb.Face(hb.Blob.from_file_path(source) if isinstance(source, Path) else source)
        except hb.HarfBuzzError:
            raise SourceError(f"cannot read the font file {name}") from None
        if not {"glyf", "CFF ", "CFF2"}.intersection(self.tables.table_tags):
            raise SourceError(f"{name} is not a TrueType or OpenType font with outlines")
        self._font = hb.Font(self.tables)

    def has(self, code: int) -> bool:
        return bool(self._font.get_nominal_glyph(code))


class FontFile:
    """A face, which if it is variable is set as near to `look` as it goes."""

    def __init__(self, face: Face, look: Look) -> None:
        self._font = hb.Font(face.tables)
        self._font.scale = (int(ONE_EM) * _UNITS,) * 2
        self._font.set_variations({"wght": look.weight, "ital": float(look.italic)})
        names = (hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY, hb.OTNameIdPredefined.FONT_FAMILY)
        self.family: str = face.tables.get_name(names[0]) or face.tables.get_name(names[1]) or ""
        weight, italic, width = (
            self._font.get_style_value(tag)
            for tag in (hb.StyleTag.WEIGHT, hb.StyleTag.ITALIC, hb.StyleTag.WIDTH)
        )
        # How unlike `look` it is: the lowest is the best.
        self.mismatch = (bool(italic) != look.italic, abs(width - 100), abs(weight - look.weight))

    def glyph_number(self, code: int) -> int:
        """0 if the font lacks the code point."""
        return self._font.get_nominal_glyph(code) or 0

    def shape(self, text: str, start: int, end: int, right_to_left: bool) -> list[ShapedGlyph]:
        """The glyphs of text[start:end], from left to right. The rest of `text` is context for joining."""
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)), start, end - start)
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.language = "und"  # or the process's locale would choose among the font's forms
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        return [
            (it.codepoint, it.cluster, at.x_advance / _UNITS, at.x_offset / _UNITS, -at.y_offset / _UNITS)
            for it, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        ]

    def metrics(self, number: int, ascent: float) -> Metrics:
        """With the glyph's origin `ascent` above the baseline, as in a glyph range."""
        left, top, width, height = self._box(number)
        return Metrics(left, top - ascent, width, height, self._font.get_glyph_h_advance(number) / _UNITS)

    def bitmap(self, number: int) -> Bytes:
        left, top, width, height = self._box(number)
        box = (left - SDF_BORDER, top - height - SDF_BORDER, width + 2 * SDF_BORDER, height + 2 * SDF_BORDER)
        x, y, columns, rows = (OVERSAMPLING * length for length in box)
        raster = hb.RasterDraw()
        raster.transform = (OVERSAMPLING / _UNITS, 0, 0, OVERSAMPLING / _UNITS, 0, 0)
        raster.extents = hb.RasterExtents(x, y, columns, rows, 0)
        raster.draw_glyph(self._font, number)
        bottom_up = np.frombuffer(raster.render().buffer, np.uint8).reshape(rows, -1)
        return distance_field(bottom_up[::-1, :columns])

    def _box(self, number: int) -> tuple[int, int, int, int]:
        """Left, top above the baseline, width and height, in whole glyph pixels."""
        ink = self._font.get_glyph_extents(number)
        if ink is None or not all(0 < size <= _MAX_SIZE * _UNITS for size in (ink.width, -ink.height)):
            return 0, 0, 0, 0
        left, right = math.floor(ink.x_bearing / _UNITS), math.ceil((ink.x_bearing + ink.width) / _UNITS)
        top, bottom = math.ceil(ink.y_bearing / _UNITS), math.floor((ink.y_bearing + ink.height) / _UNITS)
        return left, top, right - left, top - bottom
