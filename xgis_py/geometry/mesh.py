"""What a tessellator returns."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import kernel
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import Geometry


class Mesh(NamedTuple):
    """Vertices in tile units. Each has a `feature`: its position in the list that was tessellated."""

    vertices: NDArray[Any]
    indices: tuple[Ints, ...]
    """One list for each way that the vertices are drawn, such as triangles and then outlines."""
    starts: Ints | None = None
    """Where each feature begins in the first list, if features must be sorted across tiles."""
    lots: Doubles | None = None
    """A rising number for each of `starts`, if those mark lots that a view may skip rather than features."""


def quad_indices(count: int) -> Ints:
    """Two triangles for each of `count` runs of four vertices, laid out as a Z."""
    indices = np.empty(count * 6, np.int32)
    _write_quads(indices)
    return indices


@kernel
def _write_quads(indices: Ints) -> None:
    for quad in range(len(indices) // 6):
        at, first = quad * 6, quad * 4
        indices[at] = first
        indices[at + 1] = indices[at + 4] = first + 1
        indices[at + 2] = indices[at + 3] = first + 2
        indices[at + 5] = first + 3


@kernel
def count_points(geometry: Geometry, features: Ints) -> int:
    """The number of points in all parts of `features`."""
    count = 0
    for feature in features:
        count += geometry.points[geometry.parts[feature + 1]] - geometry.points[geometry.parts[feature]]
    return count
