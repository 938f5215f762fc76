"""The kernel that turns the text of "coordinates" members into flat arrays."""

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.sources.geojson.scan import CLOSE_ARRAY, COMMA, OPEN_ARRAY, SPACE
from xgis_py.table.arrays import Bools, Bytes, Ints
from xgis_py.table.geometry import LINE, POINT, POLYGON, Geometry

KINDS = np.array([POINT, POINT, LINE, LINE, POLYGON, POLYGON], np.uint8)
DEPTHS = np.array([1, 2, 2, 3, 3, 4], np.uint8)
"""For the first six of `scan.TYPES`: the kind of feature, and how many arrays enclose a number."""

_ZERO, _NINE, _MINUS, _PLUS, _DOT, _E, _N = b"09-+.en"
_POWERS = 10.0 ** np.arange(309)


@subkernel
def _number(text: Bytes, at: int) -> tuple[float, int]:
    """The JSON number at `text[at]`, to about its last bit, and the position after it."""
    sign = -1.0 if text[at] == _MINUS else 1.0
    at += sign < 0
    digits, exponent, fraction = 0, 0, 0
    while at < len(text):
        byte = text[np.uint64(at)]
        if _ZERO <= byte <= _NINE:
            if digits < 10**17:
                digits, exponent = digits * 10 + (byte - _ZERO), exponent - fraction
            else:
                exponent += 1 - fraction
        elif byte == _DOT:
            fraction = 1
        else:
            break
        at += 1
    if at + 1 < len(text) and text[at] | 32 == _E:
        direction, power = -1 if text[at + 1] == _MINUS else 1, 0
        at += 2 if direction < 0 or text[at + 1] == _PLUS else 1
        while at < len(text) and _ZERO <= text[at] <= _NINE:
            power = power * 10 + (text[at] - _ZERO) if power < 10**6 else power
            at += 1
        exponent += direction * power
    scale = _POWERS[abs(exponent) if abs(exponent) < len(_POWERS) else len(_POWERS) - 1]
    return sign * (digits / scale if exponent < 0 else digits * scale), at


@kernel
def read_coordinates(text: Bytes, starts: Ints, depths: Bytes, out: Geometry, outer: Bools) -> int:
    """Read one feature from each of `starts`, in degrees. Returns the first that is malformed, or -1.

    `out` has its kinds, and room for a point and a part per four bytes of text. Rings are closed, and
    `outer` marks each polygon's first. Values after a position's second are skipped.
    """
    kinds, parts, points, xy, _ = out
    count, size = 0, 0
    parts[0], points[0] = 0, 0
    for feature in range(len(kinds)):
        at, kind, deepest = wide(starts[feature]), kinds[feature], wide(depths[feature])
        part_depth = 1 if kind == POINT else deepest - 1
        depth, axis, ring, has_shell = 0, 0, 0, False
        while 0 <= at < len(text):
            byte = text[np.uint64(at)]
            if byte == _MINUS or _ZERO <= byte <= _NINE:
                value, at = _number(text, at)
                if depth != deepest:
                    return feature
                if axis < 2:
                    xy[size, axis] = value
                axis += 1
                continue
            at += 1
            if byte == OPEN_ARRAY:
                depth, axis = depth + 1, 0
                ring = 0 if depth < part_depth else ring
                if depth > deepest or size + 2 > len(xy):
                    return feature
            elif byte == CLOSE_ARRAY:
                if depth == deepest:
                    if axis == 1:
                        return feature
                    size += axis > 0
                if depth == part_depth:
                    first = points[count]
                    if kind == POLYGON and size > first:  # noqa: SIM102
                        if xy[size - 1, 0] != xy[first, 0] or xy[size - 1, 1] != xy[first, 1]:
                            xy[size, 0], xy[size, 1] = xy[first, 0], xy[first, 1]
                            size += 1
                    enough = size - first >= (1 if kind == POINT else 2)
                    has_shell = enough if ring == 0 else has_shell
                    if enough and (has_shell or kind != POLYGON):
                        outer[count] = ring == 0
                        count += 1
                        points[count] = size
                    size, ring = wide(points[count]), ring + 1
                depth -= 1
                if depth <= 0:
                    break
            elif byte == _N and depth == 0:  # null
                break
            elif byte == _N and depth == deepest and axis >= 2:
                at += 3
            elif byte > SPACE and byte != COMMA:
                return feature
        parts[feature + 1] = count
    return -1
