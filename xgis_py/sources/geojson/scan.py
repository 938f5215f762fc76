"""Kernels that walk JSON text without making Python objects.

They expect valid JSON, which msgspec has checked or written. On anything else they still stay
within the text.
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Bytes, Ints

QUOTE, BACKSLASH, COMMA, COLON, SPACE = b'"\\,: '
OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT = b"[]{}"

# The columns of a row from `find_objects`. The last three are where values start, or -1.
PARENT, TYPE, ID, PROPERTIES, COORDINATES, COLUMNS = range(6)

TYPES = (
    *("Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon"),
    *("GeometryCollection", "Feature", "FeatureCollection"),
)
"""An object's TYPE is its place here, or -1."""


@subkernel
def _digest(text: Bytes, start: int, end: int) -> int:
    digest = 0
    for at in range(start, end):
        digest = (digest * 131 + text[at]) & 0xFFFFFFFFFFFFFF
    return digest


def _word(word: str) -> int:
    digest = cast(Callable[[bytes, int, int], int], _digest.py_func)  # type: ignore[attr-defined]
    return digest(f'"{word}"'.encode(), 0, len(word) + 2)


_TYPE_WORDS = tuple(map(_word, TYPES))
_TYPE, _ID, _PROPERTIES, _COORDINATES = map(_word, ("type", "id", "properties", "coordinates"))
_FEATURES, _GEOMETRY, _GEOMETRIES = map(_word, ("features", "geometry", "geometries"))


@subkernel
def _string_end(text: Bytes, at: int) -> int:
    at += 1
    while at < len(text):
        byte = text[np.uint64(at)]
        if byte == QUOTE:
            return at + 1
        at += 2 if byte == BACKSLASH else 1
    return len(text)


@subkernel
def _value_start(text: Bytes, at: int) -> int:
    """Skip white space and the marks between values."""
    while at < len(text):
        byte = text[np.uint64(at)]
        if byte > SPACE and byte != COLON and byte != COMMA:
            break
        at += 1
    return at


@subkernel
def value_end(text: Bytes, at: int) -> int:
    """The position after the value that starts at `at`."""
    depth = 0
    while at < len(text):
        byte = text[np.uint64(at)]
        if byte == QUOTE:
            at = _string_end(text, at)
            if depth == 0:
                break
            continue
        folded = byte | 32  # makes square brackets into curly ones
        if folded == OPEN_OBJECT:
            depth += 1
        elif folded == CLOSE_OBJECT:
            depth -= 1
            if depth <= 0:
                return at + 1 + depth
        elif depth == 0 and (byte == COMMA or byte <= SPACE):
            break
        at += 1
    return at


@kernel
def find_objects(text: Bytes, at: int, objects: Ints) -> int:
    """Give each collection, feature and geometry a row of `objects`, in the order that they open.

    Returns their number, or -1 if the text cannot be GeoJSON.
    """
    count, current = 0, -1
    while at < len(text):
        byte = text[np.uint64(at)]
        if byte == QUOTE and current >= 0:
            end = _string_end(text, at)
            key, at = _digest(text, at, end), _value_start(text, end)
            while end < at and text[end] != COLON:
                end += 1
            if end == at:  # Not a key: a string stands where a feature or geometry should.
                return -1
            if key == _FEATURES or key == _GEOMETRY or key == _GEOMETRIES:  # noqa: SIM109
                continue
            end = value_end(text, at)
            if key == _TYPE:
                word = _digest(text, at, end)
                for number in range(len(_TYPE_WORDS)):
                    if word == _TYPE_WORDS[number]:
                        objects[current, TYPE] = number
            elif key == _ID:
                objects[current, ID] = at
            elif key == _PROPERTIES:
                objects[current, PROPERTIES] = at
            elif key == _COORDINATES:
                objects[current, COORDINATES] = at
            at = end
            continue
        if byte == OPEN_OBJECT:
            if count == len(objects):
                return -1
            for column in range(COLUMNS):
                objects[count, column] = -1
            objects[count, PARENT], current = current, count
            count += 1
        elif byte == CLOSE_OBJECT and current >= 0:
            current = objects[current, PARENT]
        at += 1
    return count


@kernel
def find_members(text: Bytes, starts: Ints, owners: Ints, keys: Ints, values: Ints) -> int:
    """List the members of the objects at `starts`: whose each is, and where its key and value start."""
    count = 0
    for owner in range(len(starts)):
        at = wide(starts[owner])
        if at < 0 or at >= len(text) or text[at] != OPEN_OBJECT:
            continue
        at = _value_start(text, at + 1)
        while at < len(text) and text[at] == QUOTE and count < len(owners):
            value = _value_start(text, _string_end(text, at))
            owners[count], keys[count], values[count] = owner, at, value
            count += 1
            at = _value_start(text, value_end(text, value))
    return count


@kernel
def gather_distinct(text: Bytes, starts: Ints, table: Ints, codes: Ints, offsets: Ints, out: Bytes) -> int:
    """Number the distinct values at `starts`, and copy each to `out` after a comma. Returns the bytes used.

    A start of -1 gets the code -1. `table` is zeros: a power of two of them, more than `starts`.
    `offsets` has one entry more than `starts`, and `out` one more than `text`.
    """
    count, mask = 0, len(table) - 1
    offsets[0] = 0
    for row in range(len(starts)):
        start, codes[row] = wide(starts[row]), -1
        if start < 0:
            continue
        size = value_end(text, start) - start
        slot = (_digest(text, start, start + size) * 0x2545F4914F6CDD1D >> 30) & mask
        while table[slot]:
            other = offsets[table[slot] - 1] + 1
            same = 0
            if offsets[table[slot]] - other == size:
                while same < size and out[other + same] == text[start + same]:
                    same += 1
                if same == size:
                    break
            slot = (slot + 1) & mask
        if not table[slot]:
            at = offsets[count]
            if at + 1 + size > len(out):
                continue
            out[at] = COMMA
            for i in range(size):
                out[at + 1 + i] = text[start + i]
            count += 1
            offsets[count], table[slot] = at + 1 + size, count
        codes[row] = table[slot] - 1
    return int(offsets[count])
