"""Kernels that read a vector tile's bytes. Each returns a negative number if they are malformed."""

import numpy as np

from xgis_py.kernel import kernel, wide
from xgis_py.sources.mvt.protobuf import FIXED32, FIXED64, SIZED, VARINT, field, varint
from xgis_py.table.arrays import Bytes, Doubles, Ints, Longs
from xgis_py.table.geometry import POINT, POLYGON, Geometry

MALFORMED, TOO_MANY = -1, -2

# Field keys, from the specification's vector_tile.proto.
_LAYER = 3 << 3 | SIZED
_NAME, _FEATURE, _KEY, _VALUE = (number << 3 | SIZED for number in (1, 2, 3, 4))
_EXTENT = 5 << 3 | VARINT
_ID, _TAGS, _TYPE, _SHAPE = 1 << 3 | VARINT, 2 << 3 | SIZED, 3 << 3 | VARINT, 4 << 3 | SIZED
STRING, FLOAT, DOUBLE = 1 << 3 | SIZED, 2 << 3 | FIXED32, 3 << 3 | FIXED64
INT, UINT, SINT, BOOL = (number << 3 | VARINT for number in (4, 5, 6, 7))
_MOVE_TO, _LINE_TO, _CLOSE_PATH = 1, 2, 7

# The columns of a layer's feature index. Tags and shape each take two: where they start and end.
TAGS, SHAPE, HAS_ID, INDEX_COLUMNS = 0, 2, 4, 5


@kernel
def find_layers(data: Bytes, at: int, layers: Longs) -> int:
    """Count the layers, and give each a row of `layers`.

    A row has the layer's start and end, its name's start and end, its extent, and its numbers of
    features, keys and values.
    """
    count = 0
    while at < len(data):
        key, start, at = field(data, at, len(data))
        if key != _LAYER:
            continue
        if count == len(layers):
            return TOO_MANY
        name, name_end, extent, features, keys, values = 0, 0, 4096, 0, 0, 0
        inner = start
        while inner < at:
            key, value, inner = field(data, inner, at)
            features += key == _FEATURE
            keys += key == _KEY
            values += key == _VALUE
            if key == _NAME:
                name, name_end = value, inner
            elif key == _EXTENT:
                extent = value
        if inner > at or extent <= 0:
            return MALFORMED
        row = (start, at, name, name_end, extent, features, keys, values)
        for column in range(8):
            layers[count, column] = row[column]
        count += 1
    return count if at == len(data) else MALFORMED


@kernel
def index_layer(
    data: Bytes, span: tuple[int, int], kinds: Bytes, ids: Longs, index: Ints, keys: Ints, values: Ints
) -> tuple[int, int]:
    """Locate a layer's contents. Returns the number of features of a known kind, and their shapes' bytes.

    `keys` and `values` are (count, 2): starts and ends. The arrays have the sizes that `find_layers` gave.
    """
    at, end = span
    features, key_count, value_count, shape_bytes = 0, 0, 0, 0
    while at < end:
        key, inner, at = field(data, at, end)
        if key == _KEY:
            keys[key_count, 0], keys[key_count, 1] = inner, at
            key_count += 1
        elif key == _VALUE:
            values[value_count, 0], values[value_count, 1] = inner, at
            value_count += 1
        elif key == _FEATURE:
            kind, ids[features] = 0, 0
            for column in range(INDEX_COLUMNS):
                index[features, column] = 0
            while inner < at:
                key, value, inner = field(data, inner, at)
                if key == _ID:
                    ids[features], index[features, HAS_ID] = value, 1
                elif key == _TYPE:
                    kind = value
                elif key == _TAGS:
                    index[features, TAGS], index[features, TAGS + 1] = value, inner
                elif key == _SHAPE:
                    index[features, SHAPE], index[features, SHAPE + 1] = value, inner
                elif key == _SHAPE - SIZED or key == _TAGS - SIZED:
                    return MALFORMED, 0  # They must be packed.
            if inner > at:
                return MALFORMED, 0
            if POINT <= kind <= POLYGON:
                kinds[features] = kind
                shape_bytes += index[features, SHAPE + 1] - index[features, SHAPE]
                features += 1
    return features, shape_bytes


@kernel
def decode_shapes(data: Bytes, index: Ints, scale: float, out: Geometry) -> int:
    """Run each feature's drawing commands, and return the number of parts.

    `out` has its kinds, and room for a point per byte of the shapes and a part per two.
    """
    kinds, parts, points, xy, _ = out
    count, size = 0, 0
    parts[0], points[0] = 0, 0
    for feature in range(len(kinds)):
        at, end = wide(index[feature, SHAPE]), wide(index[feature, SHAPE + 1])
        kind, first = kinds[feature], size  # `first` is where the open part starts
        x, y, command, repeats = 0, 0, 0, 0
        while True:
            if repeats == 0 and at < end:
                word, at = varint(data, at, end)
                command, repeats = word & 7, word >> 3
                if command == _CLOSE_PATH:
                    repeats = 1
                elif command != _MOVE_TO and command != _LINE_TO:
                    return MALFORMED
                continue
            done = repeats == 0
            ends_part = done or (command == _MOVE_TO and kind != POINT)
            closes = (ends_part and kind == POLYGON) or (
                not done and command == _CLOSE_PATH and kind != POINT
            )
            if (
                closes
                and size > first
                and (xy[size - 1, 0] != xy[first, 0] or xy[size - 1, 1] != xy[first, 1])
            ):
                xy[size, 0], xy[size, 1] = xy[first, 0], xy[first, 1]
                size += 1
            if ends_part:
                if size - first >= kind:  # As it happens, a kind's number is the fewest points it needs.
                    count += 1
                    points[count], first = size, size
                size = first
            if done:
                break
            if command != _CLOSE_PATH:
                dx, at = varint(data, at, end)
                dy, at = varint(data, at, end)
                if at > end:
                    return MALFORMED
                x += ((dx & 0xFFFFFFFF) >> 1) ^ -(dx & 1)
                y += ((dy & 0xFFFFFFFF) >> 1) ^ -(dy & 1)
                xy[size, 0], xy[size, 1] = x * scale, y * scale
                size += 1
            repeats -= 1
        parts[feature + 1] = count
    return count


@kernel
def find_property(data: Bytes, index: Ints, wanted: Bytes, slots: Ints, codes: Ints, used: Longs) -> int:
    """Give each feature a code for its value of the keys marked in `wanted`. Returns the number of codes.

    `used[code]` is the value's number in the layer, or -1 for none. `slots` is zeros, one per value
    and one more.
    """
    count = 0
    for feature in range(len(index)):
        at, end = wide(index[feature, TAGS]), wide(index[feature, TAGS + 1])
        found = -1
        while at < end and found < 0:
            key, at = varint(data, at, end)
            value, at = varint(data, at, end)
            if at > end or key < 0 or key >= len(wanted) or value < 0 or value >= len(slots) - 1:
                return MALFORMED
            if wanted[key]:
                found = value
        if slots[found + 1] == 0:
            used[count] = found
            count += 1
            slots[found + 1] = count
        codes[feature] = slots[found + 1] - 1
    return count


@kernel
def read_values(data: Bytes, values: Ints, used: Longs, numbers: Doubles, raw: Longs) -> int:
    """Read the values numbered in `used`, and return how many of them are numbers.

    A row of `raw` has the type (0 for none), then an integer, or a string's start and end.
    """
    count = 0
    for row in range(len(used)):
        raw[row, 0], raw[row, 1], raw[row, 2], numbers[row] = 0, 0, 0, 0.0
        if used[row] < 0:
            continue
        at, end = wide(values[used[row], 0]), wide(values[used[row], 1])
        while at < end and raw[row, 0] == 0:
            key, value, at = field(data, at, end)
            if key == FLOAT:
                numbers[row] = np.uint32(value).view(np.float32)
            elif key == DOUBLE:
                numbers[row] = np.int64(value).view(np.float64)
            elif key == UINT:
                numbers[row] = np.uint64(value)
            elif key == INT or key == SINT:  # noqa: SIM109
                value = value if key == INT else ((value >> 1) & 0x7FFFFFFFFFFFFFFF) ^ -(value & 1)
                numbers[row] = value
            elif key != STRING and key != BOOL:
                continue
            raw[row, 0], raw[row, 1], raw[row, 2] = key, value, at
            count += key != STRING and key != BOOL
        if at > end:
            return MALFORMED
    return count
