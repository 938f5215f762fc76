"""A quad for each point, which the shader sizes."""

from typing import Any

import numpy as np

from xgis_py.geometry.mesh import Mesh, count_points, quad_indices
from xgis_py.kernel import kernel
from xgis_py.table.arrays import Ints
from xgis_py.table.geometry import EXTENT, Geometry

POINT_VERTEX = np.dtype([("position", "f4", 2), ("feature", "u4")])
"""The low two bits of `feature` number the quad's corner."""


def point_mesh(geometry: Geometry, features: Ints) -> Mesh:
    """Lines and rings count as their points. A point outside the tile is left to the tile that holds it."""
    vertices = np.empty(4 * count_points(geometry, features), POINT_VERTEX)
    starts = np.empty(len(features) + 1, np.int32)
    count = _write_corners(geometry, features, vertices, starts)
    return Mesh(vertices[: 4 * count], (quad_indices(count),), starts)


@kernel
def _write_corners(geometry: Geometry, features: Ints, vertices: Any, starts: Ints) -> int:
    count = 0
    for row in range(len(features)):
        starts[row] = 6 * count
        feature = features[row]
        for point in range(
            geometry.points[geometry.parts[feature]], geometry.points[geometry.parts[feature + 1]]
        ):
            x, y = geometry.xy[point, 0], geometry.xy[point, 1]
            if 0 <= x < EXTENT and 0 <= y < EXTENT:
                for corner in range(4):
                    vertex = vertices[4 * count + corner]
                    vertex.position[0], vertex.position[1], vertex.feature = x, y, row << 2 | corner
                count += 1
    starts[len(features)] = 6 * count
    return count
