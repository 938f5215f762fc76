"""The shapes of many features in four flat arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.table.arrays import Bytes, Doubles, Ints

EXTENT = 8192
"""A tile's width in tile units. x runs east and y south, from its north-west corner."""

POINT, LINE, POLYGON = 1, 2, 3


class Geometry(NamedTuple):
    """Feature `f` has parts `parts[f]:parts[f + 1]`, and part `p` has `xy[points[p]:points[p + 1]]`.

    A part is one line, one ring, or all the points of a point feature. A ring repeats its first
    point at the end. A ring wound like its feature's first ring starts a polygon, and the rings
    wound the other way that follow are its holes. A feature may have no parts.
    """

    kinds: Bytes  # (features,) POINT, LINE or POLYGON
    parts: Ints  # (features + 1,)
    points: Ints  # (parts + 1,)
    xy: Doubles  # (points, 2)
    along: Doubles  # (parts, 2) length of the uncut line before this part, and in all; zeros if not kept

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


def concatenate(geometries: Sequence[Geometry]) -> Geometry:
    """The features of one or more geometries, in order."""
    if len(geometries) == 1:
        return geometries[0]
    kinds, parts, points, xy, along = zip(*geometries, strict=True)
    return Geometry(
        np.concatenate(kinds), _chain(parts), _chain(points), np.concatenate(xy), np.concatenate(along)
    )


def _chain(offsets: Sequence[Ints]) -> Ints:
    chained = [offsets[0]]
    total = offsets[0][-1]
    for more in offsets[1:]:
        chained.append(more[1:] + total)
        total += more[-1]
    return np.concatenate(chained)


def shrink(array: NDArray[Any], rows: int) -> None:
    """Give back the end of an array that was made for a kernel's worst case. It must have no views."""
    array.resize((rows, *array.shape[1:]), refcheck=False)
