"""Rings as loops of linked nodes. Outlines run clockwise where y runs down, and holes the other way."""

from typing import Any, NamedTuple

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
        ("corner", np.uint32),  # its column in `Scratch.corners`; a spare one if it is not listed
        ("queue", np.uint32),  # not about this node: one slot of the queue of nodes to try
    ],
    align=True,
)
GONE = -1
ENTRY = np.dtype([("key", np.float64), ("item", np.uint32)], align=True)


class Scratch(NamedTuple):
    """Room to work on one polygon."""

    nodes: Records  # NODE
    entries: Records  # ENTRY: a list to sort, first of holes and then of concave corners
    boxes: Doubles  # (boxes, 4) a tree, first over edges and then over concave corners
    corners: Doubles  # (2, nodes + 1) the x and y of each concave corner; x is NaN once it is no longer one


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
