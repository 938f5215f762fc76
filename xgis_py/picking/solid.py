"""Testing extrusions against a query, in three dimensions: tile units on the ground, and metres up.

A face is under the query if the ray through the query's middle meets it, or one of its edges passes
through the beam that the query's sides bound. Only what stands within the tile counts.
"""

import math
from typing import NamedTuple

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.picking.flat import Candidates, encloses
from xgis_py.picking.sight import NUDGE, Lens
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import EXTENT, POLYGON

Place = tuple[float, float, float]

_TILE_SIDES = ((1, 0, 0, 0), (0, 1, 0, 0), (-1, 0, 0, EXTENT), (0, -1, 0, EXTENT))


class Beam(NamedTuple):
    planes: Doubles  # (planes, 4), positive within; none for a point
    depth: Doubles  # (4,) the plane that measures distance from the eye
    near: Place  # the ray's ends
    far: Place


def beam(lens: Lens) -> Beam:
    (left, top), (right, bottom) = lens.screen.min(axis=0), lens.screen.max(axis=0)
    middle = (left + right) / 2 + NUDGE, (top + bottom) / 2 + NUDGE / 2
    ends = np.linalg.solve(lens.matrix, np.array([(*middle, 0, 1), (*middle, 1, 1)]).T)
    near, far = (ends[:3] / ends[3]).T.tolist()
    x, y, z, w = lens.matrix
    planes = np.empty((0, 4))
    if len(lens.screen) > 1:
        planes = np.array([x - left * w, right * w - x, y - top * w, bottom * w - y, z, *_TILE_SIDES])
    return Beam(planes, z, tuple(near), tuple(far))


@subkernel
def _measure(plane: Doubles, p: Place) -> float:
    return float(plane[0] * p[0] + plane[1] * p[1] + plane[2] * p[2] + plane[3])


@subkernel
def _edge(beam: Beam, a: Place, b: Place) -> float:
    """The least depth at which the edge is in the beam, or infinity."""
    enter, leave = 0.0, 1.0
    for plane in beam.planes:
        here, there = _measure(plane, a), _measure(plane, b)
        if here < 0 and there < 0:
            return math.inf
        if here < 0:
            enter = max(enter, here / (here - there))
        elif there < 0:
            leave = min(leave, here / (here - there))
    here, there = _measure(beam.depth, a), _measure(beam.depth, b)
    return here + (there - here) * (enter if here < there else leave) if enter <= leave else math.inf


@subkernel
def _on_ray(beam: Beam, t: float) -> tuple[Place, float]:
    """The place a share `t` of the way along the ray, and its depth: infinity off the ray or the tile."""
    (x, y, z), far = beam.near, beam.far
    p = x + t * (far[0] - x), y + t * (far[1] - y), z + t * (far[2] - z)
    inside = 0 <= t <= 1 and 0 <= p[0] < EXTENT and 0 <= p[1] < EXTENT
    return p, _measure(beam.depth, p) if inside else math.inf


@kernel
def hit_extrusions(among: Candidates, beam: Beam, levels: Doubles, found: Ints, depths: Doubles) -> int:
    """`levels` is (parts, 2): base and height in metres. Each hit comes with its least depth."""
    geometry, survey, parts = among
    xy, (x, y, z) = geometry.xy, beam.near
    dx, dy, dz = beam.far[0] - x, beam.far[1] - y, beam.far[2] - z
    count, rings, nearest = 0, 0, math.inf
    for index, part in enumerate(parts):
        base, top, owner = max(levels[index, 0], 0.0), max(levels[index, 1], 0.0), survey.owners[part]
        start, end = wide(geometry.points[part]), wide(geometry.points[part + 1])
        on_roof, roof_depth = _on_ray(beam, (top - z) / dz)
        if geometry.kinds[owner] == POLYGON and encloses(xy, start, end, (on_roof[0], on_roof[1])):
            rings += 1 if survey.shells[part] == part else -1
        for i in range(start + 1, end):
            ax, ay, bx, by = xy[i - 1, 0], xy[i - 1, 1], xy[i, 0], xy[i, 1]
            cross = dx * (by - ay) - dy * (bx - ax)
            if 0 <= ((ax - x) * dy - (ay - y) * dx) / cross <= 1:
                on_wall, depth = _on_ray(beam, ((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / cross)
                if min(base, top) <= on_wall[2] <= max(base, top):
                    nearest = min(nearest, depth)
            if len(beam.planes):
                nearest = min(nearest, _edge(beam, (ax, ay, top), (bx, by, top)))
                nearest = min(nearest, _edge(beam, (ax, ay, base), (bx, by, base)))
                nearest = min(nearest, _edge(beam, (ax, ay, base), (ax, ay, top)))
        if index + 1 == len(parts) or survey.owners[parts[index + 1]] != owner:
            nearest = min(nearest, roof_depth) if rings > 0 else nearest
            if nearest < math.inf:
                found[count], depths[count] = owner, nearest
                count += 1
            rings, nearest = 0, math.inf
    return count
