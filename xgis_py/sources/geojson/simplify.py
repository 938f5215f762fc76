"""Work that is done once for a whole dataset, so that any tile can be cut from it quickly."""

import math

import numpy as np

from xgis_py.kernel import kernel, wide
from xgis_py.table.arrays import Bools, Floats, Ints
from xgis_py.table.geometry import POINT, POLYGON, Geometry
from xgis_py.table.survey import reverse, ring_area

_PASSES = 100
"""How often a part's points may be measured before stretches are simply halved. Spirals get that far."""


@kernel
def rewind(geometry: Geometry, outer: Bools) -> None:
    """Wind the rings marked `outer` clockwise, with y running down, and the others the other way."""
    kinds, parts, points, xy, _ = geometry
    for feature in range(len(kinds)):
        if kinds[feature] == POLYGON:
            for part in range(parts[feature], parts[feature + 1]):
                start, end = wide(points[part]), wide(points[part + 1])
                if (ring_area(xy, start, end) > 0) != outer[part]:
                    reverse(xy, start, end)


def rank_points(geometry: Geometry, finest: float, keeps_small: bool) -> Floats:
    """For each point of a line or ring, the square of the largest tolerance at which it is still drawn.

    This is Douglas-Peucker for all tolerances from `finest` up. No point outlasts its part, which goes
    when its length, or the root of its area, is under the tolerance. With `keeps_small` no part goes: a line
    keeps its ends, and a ring four corners.
    """
    ranks = np.zeros(len(geometry.xy), np.float32)
    if (geometry.kinds != POINT).any():
        stack = np.empty(np.diff(geometry.points).max(initial=0), np.int32)
        _rank(geometry, finest**2, keeps_small, stack, ranks)
    return ranks


@kernel
def _rank(geometry: Geometry, least: float, keeps_small: bool, stack: Ints, ranks: Floats) -> None:
    kinds, parts, points, xy, _ = geometry
    for feature in range(len(kinds)):
        for part in range(parts[feature], parts[feature + 1]):
            first, end = wide(points[part]), wide(points[part + 1])
            if end - first < 2:
                continue
            if keeps_small:
                size = np.inf
            elif kinds[feature] == POLYGON:
                size = abs(ring_area(xy, first, end))
            else:
                size = 0.0
                for i in range(first + 1, end):
                    size += math.sqrt((xy[i, 0] - xy[i - 1, 0]) ** 2 + (xy[i, 1] - xy[i - 1, 1]) ** 2)
                size *= size
            ranks[first], ranks[end - 1] = size, size

            # The stack has the ends of the stretches still to do; each starts where the last one ended.
            stack[0], height = end - 1, 1
            budget, start, apex = _PASSES * (end - first), first, end - 1
            while height:
                last = stack[height - 1]
                x, y = xy[first, 0], xy[first, 1]
                dx, dy = xy[last, 0] - x, xy[last, 1] - y
                inverse = 1 / (dx * dx + dy * dy) if dx * dx + dy * dy > 1e-300 else 0.0
                farthest, reach, middle = -1, least, (first + last) // 2
                for i in range(first + 1, last):
                    px, py = xy[i, 0] - x, xy[i, 1] - y
                    t = min(max((px * dx + py * dy) * inverse, 0.0), 1.0)
                    distance = (px - t * dx) ** 2 + (py - t * dy) ** 2
                    # Of equals, the one nearest the middle keeps the splits of a zigzag even.
                    if distance > reach or (distance == reach and farthest >= 0 and i <= middle):
                        farthest, reach = i, distance
                budget -= last - first
                if farthest < 0:
                    first, height = wide(last), height - 1
                else:
                    farthest = farthest if budget > 0 else middle
                    ranks[farthest], stack[height] = min(reach, size), farthest
                    # The corners are the point farthest from the start, and one on each side of that.
                    on_a_side = (first == start and last == apex) or (first == apex and last == end - 1)
                    if keeps_small and kinds[feature] == POLYGON and on_a_side:
                        ranks[farthest] = size
                        apex = farthest if apex == end - 1 else apex
                    height += 1
