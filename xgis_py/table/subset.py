"""A few features of a geometry, as one of their own."""

import numpy as np

from xgis_py.kernel import kernel
from xgis_py.table.arrays import Ints
from xgis_py.table.geometry import Geometry


def subset(geometry: Geometry, features: Ints) -> Geometry:
    """`features` may be in any order, and may repeat. Distances along lines are not kept."""
    parts, points = _count(geometry.parts, geometry.points, features)
    offsets = np.empty(len(features) + 1, np.int32), np.empty(parts + 1, np.int32)
    out = Geometry(geometry.kinds[features], *offsets, np.empty((points, 2)), np.zeros((parts, 2)))
    _copy(geometry, features, out)
    return out


@kernel
def _count(parts: Ints, points: Ints, features: Ints) -> tuple[int, int]:
    part_count, point_count = 0, 0
    for feature in features:
        part_count += parts[feature + 1] - parts[feature]
        point_count += points[parts[feature + 1]] - points[parts[feature]]
    return part_count, point_count


@kernel
def _copy(geometry: Geometry, features: Ints, out: Geometry) -> None:
    count, size = 0, 0
    out.parts[0], out.points[0] = 0, 0
    for row, feature in enumerate(features):
        for part in range(geometry.parts[feature], geometry.parts[feature + 1]):
            for i in range(geometry.points[part], geometry.points[part + 1]):
                out.xy[size, 0], out.xy[size, 1] = geometry.xy[i, 0], geometry.xy[i, 1]
                size += 1
            count += 1
            out.points[count] = size
        out.parts[row + 1] = count
