"""What clipping needs to know about each part, worked out once per geometry."""

from typing import NamedTuple

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Bytes, Doubles, Ints
from xgis_py.table.geometry import POLYGON, Geometry


class Survey(NamedTuple):
    """One row per part."""

    boxes: Doubles  # (parts, 4) least x and y, greatest x and y
    owners: Ints  # its feature
    shells: Ints  # for a hole, the ring that it is in; otherwise the part itself
    windings: Ints  # the sign of a ring's area; 0 for other parts


def survey(geometry: Geometry) -> Survey:
    count = len(geometry.points) - 1
    found = Survey(np.empty((count, 4)), *np.empty((3, count), np.int32))
    _survey(geometry.kinds, geometry.parts, geometry.points, geometry.xy, found)
    return found


@kernel
def box_round(xy: Doubles) -> tuple[float, float, float, float]:
    """The least x and y of (N, 2), and the greatest. Infinite and inside out if there are none."""
    west, north, east, south = np.inf, np.inf, -np.inf, -np.inf
    for i in range(len(xy)):
        west, east = min(west, xy[i, 0]), max(east, xy[i, 0])
        north, south = min(north, xy[i, 1]), max(south, xy[i, 1])
    return west, north, east, south


@subkernel
def ring_area(xy: Doubles, start: int, end: int) -> float:
    """The area of the closed ring `xy[start:end]`: positive if clockwise, with y running down."""
    twice = 0.0
    for i in range(start + 1, end - 1):
        # Measured from the first point, so that a small ring far from the origin keeps its digits.
        x, y = xy[start, 0], xy[start, 1]
        twice += (xy[i, 0] - x) * (xy[i + 1, 1] - y) - (xy[i + 1, 0] - x) * (xy[i, 1] - y)
    return twice / 2


@subkernel
def reverse(xy: Doubles, start: int, end: int) -> None:
    """Turn `xy[start:end]` round."""
    for step in range((end - start) // 2):
        i, j = start + step, end - 1 - step
        xy[i, 0], xy[j, 0] = xy[j, 0], xy[i, 0]
        xy[i, 1], xy[j, 1] = xy[j, 1], xy[i, 1]


@kernel
def _survey(kinds: Bytes, parts: Ints, points: Ints, xy: Doubles, found: Survey) -> None:
    boxes, owners, shells, windings = found
    for feature in range(len(kinds)):
        outward, shell = 0, 0
        for part in range(parts[feature], parts[feature + 1]):
            start, end = wide(points[part]), wide(points[part + 1])
            boxes[part, 0], boxes[part, 1], boxes[part, 2], boxes[part, 3] = box_round(xy[start:end])
            area = ring_area(xy, start, end) if kinds[feature] == POLYGON else 0.0
            winding = 1 if area > 0 else -1 if area < 0 else 0
            outward = outward or winding
            if winding and winding == outward:
                shell = part
            owners[part], windings[part] = feature, winding
            shells[part] = shell if winding else part
