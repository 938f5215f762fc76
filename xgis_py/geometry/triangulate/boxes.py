"""A binary tree of bounding boxes over a list whose neighbours tend to lie close together.

Box 1 is the root, box `i` has the children `2i` and `2i + 1`, and box `leaves + k` covers the items
`k * LEAF:(k + 1) * LEAF`. A search starts at the root and needs no stack: it steps into a box with
`2 * box + 1`, or over it with `step_over`, and so meets the last items first.
"""

import numpy as np

from xgis_py.geometry.triangulate.loops import Node, Records
from xgis_py.kernel import subkernel
from xgis_py.table.arrays import Doubles

LEAF = 32
WEST, NORTH, EAST, SOUTH = range(4)


@subkernel
def clear_boxes(boxes: Doubles, items: int) -> int:
    """Makes an empty tree with room for so many items, and returns its number of leaves."""
    leaves = 1
    while leaves * LEAF < items:
        leaves *= 2
    for box in range(1, 2 * leaves):
        boxes[box, WEST] = boxes[box, NORTH] = np.inf
        boxes[box, EAST] = boxes[box, SOUTH] = -np.inf
    return leaves


@subkernel
def cover(boxes: Doubles, box: int, node: Node) -> None:
    """Grows a box and its ancestors to hold a node."""
    x, y = node["x"], node["y"]
    while box and not (
        boxes[box, WEST] <= x <= boxes[box, EAST] and boxes[box, NORTH] <= y <= boxes[box, SOUTH]
    ):
        boxes[box, WEST], boxes[box, EAST] = min(boxes[box, WEST], x), max(boxes[box, EAST], x)
        boxes[box, NORTH], boxes[box, SOUTH] = min(boxes[box, NORTH], y), max(boxes[box, SOUTH], y)
        box >>= 1


@subkernel
def step_over(box: int) -> int:
    """The box to search after this one and all inside it, or 0 at the end."""
    while not box & 1:
        box >>= 1
    return box - 1


@subkernel
def sort_entries(entries: Records, count: int) -> None:
    """Shell-sorts `entries[:count]` by key."""
    gap = count
    while gap > 1:
        gap = gap * 3 // 8 | 1
        for unsorted in range(gap, count):
            key, item = entries[unsorted]["key"], entries[unsorted]["item"]
            place = unsorted
            while place >= gap and entries[place - gap]["key"] > key:
                entries[place] = entries[place - gap]
                place -= gap
            entries[place]["key"], entries[place]["item"] = key, item
