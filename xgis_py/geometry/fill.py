"""Polygons as triangles, and their rings as hairlines that smooth or outline the edge."""

from typing import Any

import numpy as np

from xgis_py.geometry.mesh import Mesh, count_points
from xgis_py.geometry.simplify import next_corner
from xgis_py.geometry.triangulate import triangulate
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Ints
from xgis_py.table.geometry import EXTENT, POINT, Geometry

FILL_VERTEX = np.dtype([("position", "f4", 2), ("feature", "u4")])


def fill_mesh(geometry: Geometry, features: Ints, borders: bool) -> Mesh:
    """Edges on the tile's border get a hairline only with `borders`: on a cut, it would be a seam."""
    triangles, starts = triangulate(geometry, features)
    count = count_points(geometry, features)
    vertices, edges = np.empty(count, FILL_VERTEX), np.empty(2 * count, np.int32)
    indices = triangles.reshape(-1)
    _gather(geometry, features, indices, starts, vertices)
    used = _outline(geometry, features, float(EXTENT // 512 * borders), edges)
    return Mesh(vertices, (indices, edges[:used]))


@kernel
def _gather(geometry: Geometry, features: Ints, indices: Ints, starts: Ints, vertices: Any) -> None:
    """Copy the points of `features` to `vertices`, and renumber the triangles' `indices` to match."""
    at = 0
    for row in range(len(features)):
        first = geometry.points[geometry.parts[features[row]]]
        for index in range(3 * starts[row], 3 * starts[row + 1]):
            indices[index] += at - first
        for point in range(first, geometry.points[geometry.parts[features[row] + 1]]):
            for axis in range(2):
                # A tile without a buffer must still reach past its border, for clipping to decide there.
                value = geometry.xy[point, axis]
                vertices[at].position[axis] = value + 0.25 * ((value == EXTENT) - (value == 0))
            vertices[at].feature = row
            at += 1


@kernel
def _outline(geometry: Geometry, features: Ints, margin: float, edges: Ints) -> int:
    """Write the vertex pairs of the edges within `margin` tile units of the tile. Returns how many."""
    xy, at, used = geometry.xy, 0, 0
    for feature in features:
        for part in range(geometry.parts[feature], geometry.parts[feature + 1]):
            first, last = wide(geometry.points[part]), wide(geometry.points[part + 1] - 1)
            start = first
            while start <= last and geometry.kinds[feature] != POINT:
                end = next_corner(xy, start, last) if start < last else first
                same = xy[start, 0] == xy[end, 0] and xy[start, 1] == xy[end, 1]
                if not (
                    same
                    or _beyond(xy[start, 0], xy[end, 0], margin)
                    or _beyond(xy[start, 1], xy[end, 1], margin)
                ):
                    edges[used], edges[used + 1] = at + start - first, at + end - first
                    used += 2
                start = max(end, start + 1)
            at += last + 1 - first
    return used


@subkernel
def _beyond(a: float, b: float, margin: float) -> bool:
    return max(a, b) <= -margin or min(a, b) >= EXTENT + margin
