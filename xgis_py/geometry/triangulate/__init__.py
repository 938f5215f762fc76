"""Polygons to triangles, by ear clipping.

Each polygon's rings become loops of nodes (`loops`), its holes are joined to its outline (`holes`),
and the one loop that results is cut down, short ears first (`ears`, `corners`). Both steps search a
tree of bounding boxes (`boxes`). No point is added, so a ring that crosses itself is filled only roughly.
"""

import numpy as np

from xgis_py.geometry.triangulate.boxes import LEAF
from xgis_py.geometry.triangulate.ears import clip_ears
from xgis_py.geometry.triangulate.holes import join_holes
from xgis_py.geometry.triangulate.loops import ENTRY, NODE, Scratch, link_ring
from xgis_py.kernel import kernel, wide
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import POINT, Geometry


def triangulate(geometry: Geometry, features: Ints) -> tuple[Ints, Ints]:
    """Returns `(triangles, starts)`, where `features[i]` has `triangles[starts[i]:starts[i + 1]]`.

    Triangles are (n, 3) indices into `geometry.xy`, clockwise where y runs down, and never flat.
    Lines are filled as if closed. Points, and rings without a finite area, give nothing.
    """
    first = geometry.parts[features]
    last = np.where(geometry.kinds[features] == POINT, first, geometry.parts[features + 1])
    # A node for each point, and two for each bridge to a hole. Each triangle uses one up.
    sizes = geometry.points[last] - geometry.points[first] + 2 * (last - first)
    most = int(sizes.max(initial=0))
    triangles = np.empty((int(sizes.sum()), 3), np.int32)
    starts = np.zeros(len(features) + 1, np.int32)
    boxes = np.empty((4 * (most // LEAF + 1), 4))
    scratch = Scratch(np.empty(most, NODE), np.empty(most, ENTRY), boxes, np.empty((2, most + 1)))
    _triangulate(geometry.xy, geometry.points, (first, last), scratch, triangles, starts)
    return triangles[: starts[-1]], starts


@kernel
def _triangulate(
    xy: Doubles,
    points: Ints,
    rings: tuple[Ints, Ints],
    scratch: Scratch,
    triangles: Ints,
    starts: Ints,
) -> None:
    """Groups each feature's rings, `rings[0][i]:rings[1][i]`, into polygons and fills them."""
    nodes, entries = scratch.nodes, scratch.entries
    written = wide(0)
    for feature in range(len(starts) - 1):
        last = rings[1][feature]
        winding = 0.0  # the area of the feature's first ring
        size = holes = wide(0)  # of the polygon being gathered
        for ring in range(rings[0][feature], last + 1):
            area = winding  # one step past the last ring, as if another polygon began
            west = np.inf
            if ring < last:
                area = 0.0
                origin = points[ring]
                for point in range(origin, points[ring + 1]):
                    before = max(point - 1, origin)
                    x, y = xy[point, 0] - xy[origin, 0], xy[point, 1] - xy[origin, 1]
                    area += (xy[before, 0] - xy[origin, 0]) * y - (xy[before, 1] - xy[origin, 1]) * x
                    west = min(west, xy[point, 0])
            if not 0 < abs(area) < np.inf:
                continue
            if winding == 0:
                winding = area
            if (area > 0) != (winding > 0):
                entries[holes]["key"] = west
                entries[holes]["item"] = ring
                holes += 1
                continue
            if size and holes:
                size = join_holes(xy, points, winding < 0, scratch, size, holes)
            if size:
                written = clip_ears(scratch, size, triangles, written)
            size = holes = wide(0)
            if ring < last:
                size = link_ring(xy, points[ring], points[ring + 1], winding < 0, nodes, size)
        starts[feature + 1] = written
