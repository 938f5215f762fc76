"""Lines as one quad for each segment. The shader gives them their width, and rounds their ends.

Each end of a quad is described by how far its two corners reach past the segment's end point, in half
widths. That covers every cap and join with no extra triangles, except the small wedge of a bevel:

      butt       square or      miter or round join:       a bevel leaves the outer
                 round cap      both quads stop at m       corner at 0, and adds a wedge
    ------+     --------+       ----------m                --------+
          |             |               / |                       / \\
    - - - o     - - - o |       - - - o   |                - - - o   +
          |             |           / :   |                     /:   |
    ------+     --------+       ---+  :   |                ----+ :   |

A corner flagged round makes the shader cut away what lies beyond the end point and outside its circle.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.tile import TileID
from xgis_py.geometry.mesh import Mesh, count_points, quad_indices
from xgis_py.geometry.simplify import next_corner
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.column import Column
from xgis_py.table.geometry import POINT, POLYGON, Geometry

LINE_VERTEX = np.dtype(
    [
        ("position", "f4", 2),
        ("push", "i2", 4),  # where one pixel of half width moves this corner, and one pixel of offset
        ("span", "i2", 2),  # this corner's reach, and the segment's length in tile units
        ("travel", "f4", 2),  # tile units from the line's start, and the share of its whole length
        ("feature", "u4"),  # above FLAG_BITS bits of flags
    ]
)
UNIT = 63
"""A half width, in `push` and in the reach. MapLibre rounds to the same steps, so edges fall where its do."""
LEFT_SIDE, FAR_END, ROUND_START, ROUND_END, ROUND_CAPS, FLAG_BITS = 1, 2, 4, 8, 16, 5

_JOINS, _CAPS = {"miter": 0, "bevel": 1, "round": 2}, {"butt": 0, "square": 1, "round": 2}
_BEVEL, _SQUARE, _ROUND = 1, 1, 2
_MOST_VERTICES = (8, 24)
"""For each segment of a plain line and of a textured one: its quads and a wedge."""
_SPARE_VERTICES = 1 << 14
LONGEST_MITER = 60.0
_SHARP = math.cos(math.radians(75))
_STRAIGHT_RUN = 240.0
"""Tile units before and after a sharp corner within which dashes and patterns may be bent."""
_MEASURED_LENGTH = 32767.0
"""With lineMetrics, MapLibre lays dashes and patterns out as if every line were this long."""
_LONGEST_RUN = 16384.0
"""Without it, MapLibre starts them afresh at the first point past this many tile units."""


class _Stroke(NamedTuple):
    feature: int
    join: float
    cap: float
    miter_limit: float
    round_limit: float
    closed: bool
    before: float
    middle: float
    total: float


class _End(NamedTuple):
    """The reach of the right and left corners, and of the centre line under a pixel of offset."""

    right: float
    left: float
    shift: float
    rounded: bool
    wedge: bool


class _Edge(NamedTuple):
    """One end of a quad: its share of the way along a segment, and the quad's direction and length."""

    segment: int
    share: float
    dx: float
    dy: float
    length: float
    far_end: bool


def line_mesh(
    geometry: Geometry, features: Ints, tiles: tuple[TileID, TileID], textured: bool, *layout: Column
) -> Mesh:
    """`layout` is the join, cap, miter limit and round limit. A `textured` line has dashes or the like.

    `tiles` are the one being laid out, and the source's own that it lies in.
    """
    options = _options(*layout) if any(len(it.values) > 1 for it in layout) else _shared_options(*layout)
    points = count_points(geometry, features)
    path, worst = np.empty((points + 1, 4)), points * _MOST_VERTICES[textured]
    # Lines seldom need a third of the worst, and a large block comes fresh from the system each time.
    for room in (min(worst // 3 + _SPARE_VERTICES, worst), worst):
        vertices = np.empty(room, LINE_VERTEX)
        if (used := _stroke_lines(geometry, features, options, textured, path, vertices)) >= 0:
            break
    if textured and tiles[0] != tiles[1] and geometry.along[:, 1].any():
        # _MEASURED_LENGTH is in the units of the source's tile.
        vertices["travel"][:used, 0] *= 2 ** (tiles[0].z - tiles[1].z)
    return Mesh(vertices[:used], (quad_indices(used // 4),))


def _options(join: Column, cap: Column, *limits: Column) -> Doubles:
    """A row of the four for each feature, or one row for all."""
    columns = (_numbered(join, _JOINS), _numbered(cap, _CAPS), *limits)
    rows = (it.values if it.codes is None or len(it.values) == 1 else it.values[it.codes] for it in columns)
    return np.stack(np.broadcast_arrays(*rows), 1, dtype=np.float64)


_shared_options = functools.lru_cache(256)(_options)


def _numbered(names: Column, numbers: dict[str, int]) -> Column:
    return Column(np.array([numbers.get(name, 0) for name in names.values]), names.codes)


@kernel
def _stroke_lines(
    geometry: Geometry,
    features: Ints,
    options: Doubles,
    textured: bool,
    path: Doubles,
    vertices: NDArray[Any],
) -> int:
    """Fill `vertices` and return how many, or -1 if there is no room. `path` is scratch, for `_trace`."""
    used = wide(0)
    for row in range(len(features)):
        feature = features[row]
        if geometry.kinds[feature] == POINT:
            continue
        for part in range(geometry.parts[feature], geometry.parts[feature + 1]):
            first, last = wide(geometry.points[part]), wide(geometry.points[part + 1] - 1)
            count = _trace(geometry.xy, first, last, path) if first < last else 0
            # A ring that overzoom has cut open is a plain line.
            closed = count > 1 and path[0, 0] == path[count - 1, 0] and path[0, 1] == path[count - 1, 1]
            closed &= geometry.kinds[feature] == POLYGON
            if count < 2:
                continue
            if used + (count - 1) * _MOST_VERTICES[wide(textured)] > len(vertices):
                return -1
            own = min(row, len(options) - 1)
            join, cap = options[own, 0], options[own, 1]
            miter_limit, round_limit = options[own, 2], options[own, 3]
            before, total = geometry.along[part, 0], geometry.along[part, 1]
            # Rounding the points has changed the length a little. The line's end must still be at 1.
            if abs(total - before - path[count - 1, 2]) < last - first:
                total = before + path[count - 1, 2] if total else 0.0
            middle = before + path[count - 1, 2] / 2
            stroke = _Stroke(row, join, cap, miter_limit, round_limit, closed, before, middle, total)
            used = _stroke_path(path, count, stroke, textured, vertices, used)
    return used


@subkernel
def _trace(xy: Doubles, first: int, last: int, path: Doubles) -> int:
    """The corners worth drawing, none repeated: x, y, the true distance along, and where dashes began."""
    path[0, 0], path[0, 1], path[0, 2], path[0, 3] = xy[first, 0], xy[first, 1], 0.0, 0.0
    count, distance, began = 1, 0.0, 0.0
    while first < last:
        corner = next_corner(xy, first, last)
        for point in range(first, corner):
            distance += math.sqrt(
                (xy[point + 1, 0] - xy[point, 0]) ** 2 + (xy[point + 1, 1] - xy[point, 1]) ** 2
            )
            began = distance if distance - began > _LONGEST_RUN else began
        if xy[corner, 0] != path[count - 1, 0] or xy[corner, 1] != path[count - 1, 1]:
            path[count, 0], path[count, 1], path[count, 2] = xy[corner, 0], xy[corner, 1], distance
            path[count, 3] = began
            count += 1
        first = corner
    return count


@subkernel
def _stroke_path(path: Doubles, count: int, stroke: _Stroke, textured: bool, vertices: Any, used: int) -> int:
    reach = 0.0 if stroke.cap == 0 else 1.0
    cap = _End(reach, reach, 0.0, stroke.cap == _ROUND, False)
    dx, dy, length = _direction(path, wide(0))
    start, cosine = cap, 1.0
    if stroke.closed:
        px, py, _ = _direction(path, count - 2)
        start, cosine = _join(px, py, dx, dy, stroke), px * dx + py * dy
    for segment in range(count - 1):
        end, nx, ny, next_length, next_cosine = cap, dx, dy, length, 1.0
        following = segment + 1 if segment < count - 2 else 0
        if segment < count - 2 or stroke.closed:
            nx, ny, next_length = _direction(path, following)
            end, next_cosine = _join(dx, dy, nx, ny, stroke), dx * nx + dy * ny
        run = _STRAIGHT_RUN / length if length > 2 * _STRAIGHT_RUN else 0.0
        cuts = (run * (cosine < _SHARP), 1 - run * (next_cosine < _SHARP))
        for piece in range(5 if textured else 1):
            near, far, ends = _piece(piece, start, end, cuts) if textured else (0.0, 1.0, (start, end))
            if near < far or ends[0].rounded or ends[1].rounded:
                for ahead in range(2):
                    edge = _Edge(segment, far if ahead else near, dx, dy, length * (far - near), ahead == 1)
                    _write(vertices, used, path, edge, ends, stroke)
                    used += 2
        if end.wedge:
            _write(vertices, used, path, _Edge(segment, 1.0, dx, dy, 0.0, True), (end, end), stroke)
            _write(vertices, used + 2, path, _Edge(following, 0.0, nx, ny, 0.0, False), (end, end), stroke)
            used += 4
        start, cosine, dx, dy, length = end, next_cosine, nx, ny, next_length
    return used


@subkernel
def _piece(piece: int, start: _End, end: _End, cuts: Any) -> tuple[float, float, tuple[_End, _End]]:
    """One of the five quads of a textured segment: its two shares of the segment, and its ends.

    A round end is a quad of no length, so that it takes the texture of one point. A skewed end shears the
    texture of its whole quad, so a sharp corner gets a short one, up to its share in `cuts`.
    """
    flat = _End(0.0, 0.0, 0.0, False, False)
    if piece == 0:
        return 0.0, 0.0, (start, _unrounded(start, -1.0))
    if piece == 4:
        return 1.0, 1.0, (_unrounded(end, -1.0), end)
    near, far = (0.0, cuts[0], cuts[1])[piece - 1], (cuts[0], cuts[1], 1.0)[piece - 1]
    return near, far, (flat if near else _unrounded(start, 1.0), flat if far < 1 else _unrounded(end, 1.0))


@subkernel
def _unrounded(end: _End, facing: float) -> _End:
    """`end` without the part that its rounding covers. A `facing` of -1 sees it from that part."""
    if not end.rounded:
        return end
    return _End(facing * min(end.right, 0.0), facing * min(end.left, 0.0), facing * end.shift, False, False)


@subkernel
def _direction(path: Doubles, segment: int) -> tuple[float, float, float]:
    dx, dy = path[segment + 1, 0] - path[segment, 0], path[segment + 1, 1] - path[segment, 1]
    length = math.sqrt(dx * dx + dy * dy)
    return dx / length, dy / length, length


@subkernel
def _join(dx: float, dy: float, next_dx: float, next_dy: float, stroke: _Stroke) -> _End:
    """How both quads end where a line turns from one unit direction to the next."""
    cosine = max(dx * next_dx + dy * next_dy, -1 + 1e-12)
    miter = math.sqrt(2 / (1 + cosine))
    # The tangent of half the turn, positive to the right: a mitered corner reaches this far.
    skew = math.copysign(math.sqrt(max(miter * miter - 1, 0.0)), dx * next_dy - dy * next_dx)
    if stroke.join == _ROUND and miter >= stroke.round_limit:
        return _End(-skew, skew, -skew, True, False) if miter <= 2 else _End(1.0, 1.0, 0.0, True, False)
    if miter <= (1.05 if stroke.join == _BEVEL else min(stroke.miter_limit, LONGEST_MITER)):
        return _End(-skew, skew, -skew, False, False)
    if miter <= 2:
        return _End(min(-skew, 0.0), min(skew, 0.0), -skew, False, True)
    # Too sharp for the inner corners to meet: the quads overlap, cut square to the corner's point.
    return _End(1 / skew, -1 / skew, 1 / skew, False, False)


@subkernel
def _write(vertices: Any, at: int, path: Doubles, edge: _Edge, ends: Any, stroke: _Stroke) -> None:
    """The right and the left corner at one end of a quad, as vertices `at` and `at + 1`."""
    segment, share, dx, dy, length, far_end = edge
    end, outward = (ends[1], 1.0) if far_end else (ends[0], -1.0)
    here, there = np.uint64(segment), np.uint64(segment + 1)
    x = path[here, 0] * (1 - share) + path[there, 0] * share
    y = path[here, 1] * (1 - share) + path[there, 1] * share
    distance = stroke.before + path[here, 2] * (1 - share) + path[there, 2] * share
    travel, progress = distance - path[here, 3], 0.0
    if stroke.total:
        travel = distance / stroke.total * _MEASURED_LENGTH
        # MapLibre reads a gradient from 256 samples of each part, the first and last at its very ends.
        progress = distance / stroke.total + (distance - stroke.middle) / (255 * stroke.total)
    flags = FAR_END * far_end | ROUND_START * ends[0].rounded | ROUND_END * ends[1].rounded
    flags |= stroke.feature << FLAG_BITS | ROUND_CAPS * (stroke.cap == _ROUND)
    for left in range(2):
        vertex = vertices[np.uint64(at + left)]
        side, reach = (-1.0, end.left) if left else (1.0, end.right)
        vertex.position[0], vertex.position[1] = x, y
        vertex.push[0] = math.floor((outward * reach * dx - side * dy) * UNIT + 0.5)
        vertex.push[1] = math.floor((outward * reach * dy + side * dx) * UNIT + 0.5)
        vertex.push[2] = math.floor((outward * end.shift * dx - dy) * UNIT + 0.5)
        vertex.push[3] = math.floor((outward * end.shift * dy + dx) * UNIT + 0.5)
        vertex.span[0], vertex.span[1] = reach * UNIT, min(length + 0.5, 32767.0)
        vertex.travel[0], vertex.travel[1] = 2 * math.floor(travel / 2), progress
        vertex.feature = flags | LEFT_SIDE * left
