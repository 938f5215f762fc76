"""The concave corners of a loop, indexed by place. Only they can keep a convex corner from being an ear."""

import numpy as np

from xgis_py.geometry.triangulate.boxes import (
    EAST,
    LEAF,
    NORTH,
    SOUTH,
    WEST,
    clear_boxes,
    cover,
    sort_entries,
    step_over,
)
from xgis_py.geometry.triangulate.loops import Node, Scratch, turn
from xgis_py.kernel import subkernel, wide

_SCATTERED = 1024
"""More corners than this are worth sorting by place."""


@subkernel
def index_corners(scratch: Scratch, count: int) -> int:
    """Builds the tree of boxes over the nodes in `entries[:count]`, and returns its number of leaves."""
    nodes, entries, boxes, corners = scratch
    if count > _SCATTERED:
        for entry in range(count):
            node = nodes[entries[entry]["item"]]
            x, y = int(node["x"] * 16), int(node["y"] * 16)
            code = 0  # a Morton code, to a sixteenth of a unit
            for bit in range(26):
                code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1
            entries[entry]["key"] = code
        sort_entries(entries, count)
    leaves = clear_boxes(boxes, count)
    for entry in range(count):
        node = nodes[entries[entry]["item"]]
        corners[0, entry], corners[1, entry], node["corner"] = node["x"], node["y"], entry
        if leaves > 1:
            cover(boxes, leaves + entry // LEAF, node)
    return leaves


@subkernel
def is_ear(scratch: Scratch, count: int, leaves: int, b: Node) -> bool:
    """Whether the triangle at the convex node `b` is clear of the `count` indexed corners."""
    nodes, entries, boxes, corners = scratch
    a, c = nodes[b["before"]], nodes[b["after"]]
    box = wide(1)
    while box:
        if box > 1 and _misses(
            boxes[box, WEST], boxes[box, NORTH], boxes[box, EAST], boxes[box, SOUTH], (a, b, c)
        ):
            box = step_over(box)
            continue
        if box < leaves:
            box = 2 * box + 1
            continue
        first = (box - leaves) * LEAF
        stop = min(first + LEAF, count)
        hits = 0
        for column in range(np.uint64(first), np.uint64(stop)):  # unsigned and branchless, so vectorised
            hits += _holds(a, b, c, corners[0, column], corners[1, column])
        for entry in range(first, stop if hits else first):
            if _holds(a, b, c, corners[0, entry], corners[1, entry]):
                node = nodes[entries[entry]["item"]]
                if node["x"] != b["x"] or node["y"] != b["y"]:
                    return False
                # The loop touches itself at `b`. That matters only if the other corner lies within this one.
                within = True
                for link in (node["before"], node["after"]):
                    within &= (turn(a, b, nodes[link]) >= 0) & (turn(b, c, nodes[link]) >= 0)
                if within:
                    return False
        box = step_over(box)
    return True


@subkernel
def _holds(a: Node, b: Node, c: Node, x: float, y: float) -> bool:
    """Whether a point is in a clockwise triangle or on its edge, but not at `a` or `c`. False for NaN."""
    ab = (b["x"] - a["x"]) * (y - a["y"]) - (b["y"] - a["y"]) * (x - a["x"])
    bc = (c["x"] - b["x"]) * (y - b["y"]) - (c["y"] - b["y"]) * (x - b["x"])
    ca = (a["x"] - c["x"]) * (y - c["y"]) - (a["y"] - c["y"]) * (x - c["x"])
    holds: bool = (ab >= 0) & (bc >= 0) & (ca > 0) | (ab > 0) & (bc > 0) & (ca == 0)
    return holds


@subkernel
def _misses(west: float, north: float, east: float, south: float, triangle: tuple[Node, Node, Node]) -> bool:
    """Whether a box is clear of a clockwise triangle: beyond its bounds, or beyond one of its edges."""
    a, b, c = triangle
    misses = (west > max(a["x"], b["x"], c["x"])) | (east < min(a["x"], b["x"], c["x"]))
    misses |= (north > max(a["y"], b["y"], c["y"])) | (south < min(a["y"], b["y"], c["y"]))
    for node in triangle:
        dx, dy = node["x"] - c["x"], node["y"] - c["y"]
        misses |= dx * ((south if dx > 0 else north) - c["y"]) < dy * ((west if dy > 0 else east) - c["x"])
        c = node
    return bool(misses)
