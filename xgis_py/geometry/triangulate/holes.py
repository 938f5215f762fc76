"""Joins a polygon's holes to its outline by bridges of no width, which leaves a single loop.

Holes join from west to east, each by its westmost node, so all that a bridge could cross is
already part of the loop. In the tree of boxes, item `i` is the edge that leaves node `i`.
"""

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
from xgis_py.geometry.triangulate.loops import Node, Scratch, link_ring, turn
from xgis_py.kernel import subkernel, wide
from xgis_py.table.arrays import Doubles, Ints

_SLACK = 1e-6
"""Rounding may part the two sides of a bridge by less than this."""


@subkernel
def join_holes(xy: Doubles, points: Ints, reverse: bool, scratch: Scratch, size: int, holes: int) -> int:
    """Adds holes to the loop in `nodes[:size]`, and returns its new size.

    `entries[:holes]` hold each hole's least x and its ring. A hole outside the outline is left out.
    """
    nodes, entries, boxes, _ = scratch
    sort_entries(entries, holes)
    room = size
    for hole in range(holes):
        ring = entries[hole]["item"]
        room += points[ring + 1] - points[ring] + 2
    leaves = clear_boxes(boxes, room)
    covered = 0
    for hole in range(holes):
        for edge in range(covered, size):
            cover(boxes, leaves + edge // LEAF, nodes[edge])
            cover(boxes, leaves + edge // LEAF, nodes[nodes[edge]["after"]])
        covered = size
        ring = entries[hole]["item"]
        end = link_ring(xy, points[ring], points[ring + 1], reverse, nodes, size)
        tip = tail = size
        for node in range(size, end):
            if nodes[node]["x"] < nodes[tip]["x"]:
                tip = node
            if nodes[node]["x"] > nodes[tail]["x"]:
                tail = node
        edge, x, inside = _look_west(scratch, size, leaves, nodes[tip])
        if edge < 0 or not (inside or _look_west(scratch, size, leaves, nodes[tail])[2]):
            continue
        x_tip, y_tip = nodes[tip]["x"], nodes[tip]["y"]
        if x == x_tip and nodes[edge]["y"] > y_tip > nodes[nodes[edge]["after"]]["y"]:
            shore, copies = edge, 1  # the tip touches the edge, and splits it
        else:
            shore = _find_shore(scratch, size, leaves, nodes[tip], edge, x)
            copies = 0 if nodes[shore]["x"] == x_tip and nodes[shore]["y"] == y_tip else 2
        # Bring the loop to the tip: out to a copy of the tip, and for a bridge back to one of the shore.
        meeting = shore
        size = end + copies
        for copy in range(end, size):
            after = nodes[shore]["after"]
            nodes[copy] = nodes[tip if copy == size - 1 else shore]
            nodes[copy]["before"], nodes[copy]["after"] = shore, after
            nodes[shore]["after"] = nodes[after]["before"] = meeting = copy
        # Two loops that meet become one when they swap their ways onward.
        onward, round_hole = nodes[meeting]["after"], nodes[tip]["after"]
        nodes[meeting]["after"], nodes[round_hole]["before"] = round_hole, meeting
        nodes[tip]["after"], nodes[onward]["before"] = onward, tip
        cover(boxes, leaves + shore // LEAF, nodes[nodes[shore]["after"]])
    return size


@subkernel
def _look_west(scratch: Scratch, size: int, leaves: int, tip: Node) -> tuple[int, float, bool]:
    """The nearest edge due west of `tip` whose inner side faces it, or -1, and the x where it is met.

    Also tells whether `tip` is inside the loop: no edge that faces away is nearer.
    """
    nodes, _, boxes, _ = scratch
    nearest, nearest_x, averted_x = -1, -np.inf, -np.inf
    y = tip["y"]
    box = wide(1)
    while box:
        level = boxes[box, NORTH] <= y <= boxes[box, SOUTH]
        if level and boxes[box, WEST] <= tip["x"] and boxes[box, EAST] > nearest_x:
            if box < leaves:
                box = 2 * box + 1
                continue
            for edge in range((box - leaves) * LEAF, min((box - leaves + 1) * LEAF, size)):
                a = nodes[edge]
                b = nodes[a["after"]]
                if (a["y"] - y) * (b["y"] - y) <= 0 and a["y"] != b["y"]:
                    x = tip["x"] - turn(a, b, tip) / (a["y"] - b["y"])
                    if b["y"] < a["y"] and nearest_x < x <= tip["x"]:
                        nearest, nearest_x = edge, x
                    elif a["y"] < y < b["y"] and averted_x < x < tip["x"]:
                        averted_x = x
        box = step_over(box)
    return nearest, nearest_x, averted_x <= nearest_x + _SLACK


@subkernel
def _find_shore(scratch: Scratch, size: int, leaves: int, tip: Node, edge: int, x: float) -> int:
    """A node that `tip` can see, given the edge that lies due west of it at `x`.

    That is the edge's western end unless other nodes hide it; then it is the one closest to due west.
    """
    nodes, _, boxes, _ = scratch
    a = nodes[edge]
    b = nodes[a["after"]]
    shore = edge if a["y"] == tip["y"] or (a["x"] < b["x"] and b["y"] != tip["y"]) else a["after"]
    west = min(nodes[shore]["x"], x)
    north, south = min(nodes[shore]["y"], tip["y"]), max(nodes[shore]["y"], tip["y"])
    least_slope = least_run = np.inf
    box = wide(1)
    while box:
        level = boxes[box, NORTH] <= south and boxes[box, SOUTH] >= north
        if level and boxes[box, WEST] <= tip["x"] and boxes[box, EAST] >= west:
            if box < leaves:
                box = 2 * box + 1
                continue
            for index in range((box - leaves) * LEAF, min((box - leaves + 1) * LEAF, size)):
                node = nodes[index]
                run, rise = tip["x"] - node["x"], abs(tip["y"] - node["y"])
                if run < 0 or node["x"] < west or not north <= node["y"] <= south or turn(a, b, node) < 0:
                    continue
                slope = rise / run if rise else 0.0
                if slope < least_slope or (slope == least_slope and run < least_run):
                    # Several nodes may share a place. The right one opens towards the hole.
                    target = tip if run or rise else nodes[tip["after"]]
                    before, after = nodes[node["before"]], nodes[node["after"]]
                    sides = (turn(before, node, target) >= 0) + (turn(node, after, target) >= 0)
                    if sides > (turn(before, node, after) >= 0):
                        shore, least_slope, least_run = index, slope, run
        box = step_over(box)
    return shore
