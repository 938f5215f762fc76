"""Glyph ranges: ready-made distance fields of 256 code points each, in protocol buffers."""

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.kernel import kernel, subkernel
from xgis_py.sources.mvt.protobuf import SIZED, VARINT, field
from xgis_py.symbols.text.glyphs import SDF_BORDER, Metrics
from xgis_py.table.arrays import Bytes, Longs

RANGE_SIZE = 256

# A glyph's row has its fields by their numbers in the format, and in column 0 where its bitmap ends.
_BITMAP_END, _CODE, _BITMAP, _WIDTH, _HEIGHT, _LEFT, _TOP, _ADVANCE = range(8)
_MAX_METRIC = 1024
_FONT_STACK, _GLYPH = 1 << 3 | SIZED, 3 << 3 | SIZED  # the keys of the two outer messages


class GlyphRange:
    """The glyphs of one file, the one that holds `code`. `name` is for errors."""

    def __init__(self, data: bytes, code: int, name: str) -> None:
        self._data = np.frombuffer(data, np.uint8)
        self._first = code - code % RANGE_SIZE
        self._rows = np.full((RANGE_SIZE + 1, 8), -1, np.int64)
        if not _index_glyphs(self._data, 0, self._first, self._rows):
            raise SourceError(f"{name} is damaged, or is not a glyph PBF file")

    def __contains__(self, code: int) -> bool:
        return bool(self._rows[code - self._first, _CODE] >= 0)

    def metrics(self, code: int) -> Metrics:
        *_, width, height, left, top, advance = self._rows[code - self._first].tolist()
        return Metrics((left >> 1) ^ -(left & 1), (top >> 1) ^ -(top & 1), width, height, advance)

    def bitmap(self, code: int) -> Bytes:
        row = self._rows[code - self._first]
        shape = (row[_HEIGHT] + 2 * SDF_BORDER, row[_WIDTH] + 2 * SDF_BORDER)
        pixels = self._data[row[_BITMAP] : row[_BITMAP_END]]
        return pixels.reshape(shape) if len(pixels) else np.zeros(shape, np.uint8)


@kernel
def _index_glyphs(data: Bytes, at: int, first: int, rows: Longs) -> bool:
    """Fill rows[code - first] for each glyph in data[at:]. The last row is scratch. False if malformed."""
    while at < len(data):
        key, inside, at = field(data, at, len(data))
        if at > len(data):
            return False
        while key == _FONT_STACK and inside < at:
            inner_key, start, inside = field(data, inside, at)
            if inside > at or (
                inner_key == _GLYPH and not _read_glyph(data, start, inside, rows[RANGE_SIZE])
            ):
                return False
            place = rows[RANGE_SIZE, _CODE] - first
            if inner_key == _GLYPH and 0 <= place < RANGE_SIZE:
                for column in range(rows.shape[1]):
                    rows[place, column] = rows[RANGE_SIZE, column]
    return True


@subkernel
def _read_glyph(data: Bytes, at: int, end: int, row: Longs) -> bool:
    """Fill `row` from the message in data[at:end]. False if it is malformed."""
    for column in range(len(row)):
        row[column] = 0
    while at < end:
        key, value, at = field(data, at, end)
        number = key >> 3
        if key == _BITMAP << 3 | SIZED:
            row[_BITMAP], row[_BITMAP_END] = value, at
        elif key & 7 == VARINT and (number == _CODE or _WIDTH <= number <= _ADVANCE):
            if number != _CODE and not 0 <= value <= _MAX_METRIC:
                return False
            row[number] = value
    size = row[_BITMAP_END] - row[_BITMAP]
    area = (row[_WIDTH] + 2 * SDF_BORDER) * (row[_HEIGHT] + 2 * SDF_BORDER)
    return bool(at == end and (size == 0 or size == area))
