"""Geometry from well-known binary, which is how both shapely and GDAL hand over shapes in bulk."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Bools, Bytes, Ints, Longs
from xgis_py.table.geometry import POINT, POLYGON, Geometry, shrink

_COLLECTION = 7
_HEADER, _POSITION = 5, 16
_LEAST_SHAPE = _HEADER + 4


class Shapes(NamedTuple):
    """In the units that they came in. A collection has a feature for each run of members of one kind."""

    geometry: Geometry
    outer: Bools  # which parts are outer rings
    rows: Ints  # the shape that each feature came from


def read_wkb(blobs: Sequence[bytes | None]) -> Shapes:
    """Each is two-dimensional and little-endian. None, like an empty shape, is a feature with no parts."""
    present = [blob or b"" for blob in blobs]
    data = np.frombuffer(b"".join(present), np.uint8)
    ends = np.fromiter(map(len, present), np.int64, len(present)).cumsum()
    room = len(data) // _POSITION + len(present) + 1
    offsets = np.empty(room + 1, np.int32), np.empty(room + 1, np.int32)
    geometry = Geometry(np.empty(room, np.uint8), *offsets, np.empty((2 * room, 2)), np.empty((0, 2)))
    shapes = Shapes(geometry, np.empty(room, bool), np.empty(room, np.int32))
    count = _read(data, ends, shapes)
    if count < 0:
        raise SourceError(f"feature {-1 - count} is not made of points, lines and polygons")
    parts = geometry.parts[count]
    shrink(geometry.xy, geometry.points[parts])
    for array, size in ((geometry.kinds, count), (geometry.parts, count + 1), (geometry.points, parts + 1)):
        shrink(array, size)
    return Shapes(geometry._replace(along=np.zeros((parts, 2))), shapes.outer[:parts], shapes.rows[:count])


@subkernel
def _integer(data: Bytes, at: int, size: int) -> int:
    value = 0
    for i in range(size):
        value |= wide(data[at + i]) << (8 * i)
    return value


@subkernel
def _read_part(data: Bytes, at: int, length: int, kind: int, out: Geometry, part: int) -> bool:
    """Write the finite ones of `length` positions as `part`, closing a ring. False if too few."""
    xy, first = out.xy, wide(out.points[part])
    size = first
    for start in range(at, at + _POSITION * length, _POSITION):
        x = np.int64(_integer(data, start, wide(8))).view(np.float64)
        y = np.int64(_integer(data, start + 8, wide(8))).view(np.float64)
        if math.isfinite(x) and math.isfinite(y):
            xy[size, 0], xy[size, 1] = x, y
            size += 1
    if size - first < kind:  # A point needs one, a line two and a ring three.
        return False
    if kind == POLYGON and (xy[size - 1, 0] != xy[first, 0] or xy[size - 1, 1] != xy[first, 1]):
        xy[size, 0], xy[size, 1] = xy[first, 0], xy[first, 1]
        size += 1
    out.points[part + 1] = size
    return True


@kernel
def _read(data: Bytes, ends: Longs, shapes: Shapes) -> int:
    """Returns the number of features, or -1 less the number of a shape that cannot be read.

    Members follow their collection's header, so passing over those headers flattens any nesting.
    """
    out, outer, rows = shapes
    at, count, part = wide(0), 0, wide(0)
    out.parts[0], out.points[0] = 0, 0
    for row, end in enumerate(ends):
        out.kinds[count], rows[count] = POINT, row
        while at < end:
            kind = _integer(data, at + 1, wide(4)) if at + _LEAST_SHAPE <= end and data[at] == 1 else 0
            if not POINT <= kind <= _COLLECTION:
                return -1 - row
            rings = _integer(data, at + _HEADER, wide(4)) if kind == POLYGON else wide(kind < POLYGON)
            at += _LEAST_SHAPE if kind >= POLYGON else _HEADER
            has_shell = True
            for ring in range(rings):
                length = _integer(data, at, wide(4)) if kind != POINT and at + 4 <= end else wide(1)
                at += 4 * (kind != POINT)
                if at + _POSITION * length > end:
                    return -1 - row
                if has_shell and _read_part(data, at, length, kind, out, part):
                    if kind != out.kinds[count] and part > out.parts[count]:
                        count += 1
                        out.parts[count], rows[count] = part, row
                    out.kinds[count], outer[part] = kind, ring == 0
                    part += 1
                elif ring == 0:
                    has_shell = False
                at += _POSITION * length
        count += 1
        out.parts[count] = part
    return count
