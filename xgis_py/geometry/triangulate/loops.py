"""Rings as loops of linked nodes. Outlines run clockwise where y runs down, and holes the other way."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import subkernel
from xgis_py.table.arrays import Doubles

Records = NDArray[Any]
Node = Any
"""One record of an array of `NODE`: a view, so writing to it changes the array."""

NODE = np.dtype(
    [
        ("x", np.float64),
        ("y", np.float64),
        ("point", np.int32),  # its row in the geometry's coordinates, or GONE
        ("before", np.uint32),
        ("after", np.uint32),
        ("due", np.int32),  # the round in which it is next tried as an ear, or 0
        ("queue", np.uint32),  # not about this node: one slot of the queue of nodes to try
    ],
    align=True,
)
GONE = -1


@subkernel
def link_ring(xy: Doubles, start: int, stop: int, reverse: bool, nodes: Records, first: int) -> int:
    """Makes a loop of `xy[start:stop]`, less repeated points, in `nodes[first:end]`, and returns `end`."""
    while stop - 1 > start and xy[stop - 1, 0] == xy[start, 0] and xy[stop - 1, 1] == xy[start, 1]:
        stop -= 1
    end = first
    x = y = np.nan
    for step in range(stop - start):
        point = stop - 1 - step if reverse else start + step
        if xy[point, 0] != x or xy[point, 1] != y:
            x, y = xy[point, 0], xy[point, 1]
            node = nodes[end]
            node["x"], node["y"], node["point"] = x, y, point
            node["before"], node["after"] = end - 1, end + 1
            end += 1
    nodes[first]["before"] = end - 1
    nodes[end - 1]["after"] = first
    return end


@subkernel
def turn(a: Node, b: Node, c: Node) -> float:
    """Twice the area of a triangle: positive if it runs clockwise, so that `b` is a convex corner."""
    area: float = (b["x"] - a["x"]) * (c["y"] - a["y"]) - (b["y"] - a["y"]) * (c["x"] - a["x"])
    return area
