"""Kernels that test fills, lines and circles against a query.

Each looks at `parts`, which are in rising order, writes the features that it hits to `found`, and returns
how many. A query is the (corners, 2) outline of a convex shape, clockwise, or a single point.
"""

import math
from typing import NamedTuple

from xgis_py.geo.cover import Point
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.picking.sight import Lens
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import EXTENT, Geometry
from xgis_py.table.survey import Survey


class Candidates(NamedTuple):
    """Parts of a table that lie near the query."""

    geometry: Geometry
    survey: Survey
    parts: Ints


@subkernel
def _side(a: Point, b: Point, p: Point) -> float:
    """Positive if `p` is to the right of the way from `a` to `b`, with y running down."""
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


@subkernel
def _to_segment(p: Point, a: Point, b: Point) -> float:
    """The square of the distance."""
    dx, dy, x, y = b[0] - a[0], b[1] - a[1], p[0] - a[0], p[1] - a[1]
    length = dx * dx + dy * dy
    t = min(max((x * dx + y * dy) / length, 0.0), 1.0) if length else 0.0
    return (x - t * dx) ** 2 + (y - t * dy) ** 2


@subkernel
def _meets(query: Doubles, a: Point, b: Point, radius: float) -> bool:
    """Whether the segment from `a` to `b` comes within `radius` of the query."""
    least, most = math.inf, -math.inf
    for i in range(len(query)):
        c, d = (query[i - 1, 0], query[i - 1, 1]), (query[i, 0], query[i, 1])
        if min(_to_segment(c, a, b), _to_segment(a, c, d), _to_segment(b, c, d)) < radius * radius:
            return True
        side = _side(c, d, a)
        if side * _side(c, d, b) < 0 and _side(a, b, c) * _side(a, b, d) <= 0:
            return True
        least, most = min(least, side), max(most, side)
    return least >= 0 and most > 0


@subkernel
def encloses(xy: Doubles, start: int, end: int, p: Point) -> bool:
    """Whether the ring `xy[start:end]` goes round `p`."""
    inside, a = False, (xy[end - 1, 0], xy[end - 1, 1])
    for i in range(start, end):
        b = xy[i, 0], xy[i, 1]
        if (a[1] > p[1]) != (b[1] > p[1]) and (_side(a, b, p) > 0) == (b[1] > a[1]):
            inside = not inside
        a = b
    return inside


@kernel
def hit_fills(among: Candidates, query: Doubles, found: Ints) -> int:
    """`query` is in tile units."""
    points, xy, owners, parts = among.geometry.points, among.geometry.xy, among.survey.owners, among.parts
    count, depth, crossed = 0, 0, False
    for index, part in enumerate(parts):
        start, end = wide(points[part]), wide(points[part + 1])
        if encloses(xy, start, end, (query[0, 0], query[0, 1])):
            depth += 1 if among.survey.shells[part] == part else -1
        for i in range(start + 1, end if len(query) > 1 else start):
            crossed = crossed or _meets(query, (xy[i - 1, 0], xy[i - 1, 1]), (xy[i, 0], xy[i, 1]), 0.0)
        if index + 1 == len(parts) or owners[parts[index + 1]] != owners[part]:
            if crossed or depth > 0:
                found[count] = owners[part]
                count += 1
            depth, crossed = 0, False
    return count


@kernel
def hit_lines(among: Candidates, query: Doubles, sizes: Doubles, found: Ints) -> int:
    """`sizes` is (parts, 2): the half width, and the offset to the right. All is in tile units."""
    points, xy, owners = among.geometry.points, among.geometry.xy, among.survey.owners
    count = 0
    for index, part in enumerate(among.parts):
        if count and found[count - 1] == owners[part]:
            continue
        radius, offset = sizes[index, 0], sizes[index, 1]
        # Each corner is known once the segment after it is, so segments are tested one step late.
        last, normal, started = (0.0, 0.0), (0.0, 0.0), False
        for i in range(points[part], points[part + 1]):
            x, y, before = xy[i, 0], xy[i, 1], normal
            if i + 1 < points[part + 1]:
                dx, dy = xy[i + 1, 0] - x, xy[i + 1, 1] - y
                if dx == 0 and dy == 0:
                    continue
                length = math.sqrt(dx * dx + dy * dy) if offset else 1.0
                normal = -dy / length, dx / length
            if offset:
                before = before if started else normal
                mitre = offset / max(1 + before[0] * normal[0] + before[1] * normal[1], 0.5)
                x, y = x + (before[0] + normal[0]) * mitre, y + (before[1] + normal[1]) * mitre
            if started and _meets(query, last, (x, y), radius):
                found[count] = owners[part]
                count += 1
                break
            last, started = (x, y), True
    return count


@kernel
def hit_circles(among: Candidates, lens: Lens, radii: Doubles, on_map: tuple[bool, bool], found: Ints) -> int:
    """`radii` is (parts,) pixels. `on_map` says whether circles lie on the map, and scale with it."""
    points, xy, owners, matrix = among.geometry.points, among.geometry.xy, among.survey.owners, lens.matrix
    (lies, scales), count = on_map, 0
    for index, part in enumerate(among.parts):
        for i in range(points[part], points[part + 1]):
            x, y = xy[i, 0], xy[i, 1]
            w = matrix[3, 0] * x + matrix[3, 1] * y + matrix[3, 3]
            if w <= 0 or min(x, y) < 0 or max(x, y) >= EXTENT or (count and found[count - 1] == owners[part]):
                continue
            radius = radii[index] * (1.0 if scales else w)
            if lies:
                query, center, radius = lens.ground, (x, y), radius * lens.pixel
            else:
                across = matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 3]
                down = matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 3]
                query, center, radius = lens.screen, (across / w, down / w), radius / w
            if _meets(query, center, center, max(radius, 0.0)):
                found[count] = owners[part]
                count += 1
    return count
