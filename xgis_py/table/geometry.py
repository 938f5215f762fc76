"""The shapes of many features in four flat arrays."""

from typing import NamedTuple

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
