"""Cuts a loop down to nothing, one ear at a time.

An ear is a convex corner whose triangle holds no concave corner. Nodes are tried in rounds from a
queue, and again only after a neighbour has gone. Each round allows longer cuts than the last, which
keeps triangles compact: they are quicker to test here, and quicker to draw.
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
from xgis_py.geometry.triangulate.loops import GONE, Node, Records, turn
from xgis_py.kernel import subkernel
from xgis_py.table.arrays import Doubles, Ints

_FEW = 12
"""The order of cuts hardly matters in a loop of so few nodes."""
_SCATTERED = 512
"""More concave corners than this are worth sorting by place."""
_PATIENCE = 16
"""How often a tangled loop loses just its smallest corner, before more and more go at once."""


@subkernel
def clip_ears(
    nodes: Records, entries: Records, boxes: Doubles, size: int, triangles: Ints, written: int
) -> int:
    """Writes the triangles of the loop in `nodes[:size]` from row `written` on, and returns the next row."""
    left = size
    expendable = 0.0  # corners up to this size go, ears or not
    attempts = 0
    while left > 2:
        # Queue every node, and list the concave ones.
        queued = concave = np.int64(0)
        smallest = np.inf
        for index in range(size):
            b = nodes[index]
            if b["point"] != GONE:
                area = turn(nodes[b["before"]], b, nodes[b["after"]])
                smallest = min(smallest, abs(area))
                b["due"] = 1
                nodes[queued]["queue"] = index
                queued += 1
                entries[concave]["item"] = index
                concave += area <= 0
        leaves = _index_corners(nodes, entries, boxes, concave) if concave > LEAF else 0
        # Only a loop that crosses itself runs out of ears twice. Losing small corners untangles it.
        attempts += 1
        if attempts > 2 and attempts & 1:
            if not smallest < np.inf or attempts > 16 * _PATIENCE:
                break
            expendable = smallest * (1 << max(attempts // 4 - _PATIENCE, 0) % 62)
        else:
            expendable = 0.0

        head, tail = 0, queued % size
        this_round = 0
        reach = 0.0 if left > _FEW else np.inf  # the longest cut allowed, squared
        while queued and left > 2:
            this_round += 1
            shortest = np.inf
            for _ in range(queued):
                index = nodes[head]["queue"]
                head = head + 1 if head + 1 < size else 0
                b = nodes[index]
                a, c = nodes[b["before"]], nodes[b["after"]]
                area = turn(a, b, c)
                cut = (c["x"] - a["x"]) ** 2 + (c["y"] - a["y"]) ** 2
                if area > expendable and (b["due"] > this_round or cut > reach):
                    shortest = min(shortest, cut)
                    nodes[tail]["queue"] = index
                    tail = tail + 1 if tail + 1 < size else 0
                    continue
                queued -= 1
                b["due"] = 0
                if not abs(area) <= expendable and not (
                    area > 0 and (concave == 0 or _is_ear(nodes, entries, boxes, concave, leaves, b))
                ):
                    continue
                if area > 0:
                    triangles[written, 0] = a["point"]
                    triangles[written, 1] = b["point"]
                    triangles[written, 2] = c["point"]
                    written += 1
                a["after"], c["before"], b["point"] = b["after"], b["before"], GONE
                left -= 1
                if left < 3:
                    break
                for neighbour in (b["before"], b["after"]):
                    if not nodes[neighbour]["due"]:
                        nodes[tail]["queue"] = neighbour
                        tail = tail + 1 if tail + 1 < size else 0
                        queued += 1
                    nodes[neighbour]["due"] = this_round + 1
            reach = 2 * max(reach, shortest)
    return written


@subkernel
def _index_corners(nodes: Records, entries: Records, boxes: Doubles, count: int) -> int:
    """Builds the tree of boxes over the nodes listed in `entries[:count]`, and returns its leaves."""
    if count > _SCATTERED:
        for entry in range(count):
            node = nodes[entries[entry]["item"]]
            x, y = np.int64(node["x"] * 16), np.int64(node["y"] * 16)
            code = 0  # a Morton code, to a sixteenth of a unit
            for bit in range(26):
                code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1
            entries[entry]["key"] = code
        sort_entries(entries, count)
    leaves = clear_boxes(boxes, count)
    for entry in range(count):
        cover(boxes, leaves + entry // LEAF, nodes[entries[entry]["item"]])
    return leaves


@subkernel
def _is_ear(nodes: Records, entries: Records, boxes: Doubles, count: int, leaves: int, b: Node) -> bool:
    """Whether the convex corner `b` holds none of the corners `entries[:count]`. No leaves: no tree."""
    a, c = nodes[b["before"]], nodes[b["after"]]
    west, east = min(a["x"], b["x"], c["x"]), max(a["x"], b["x"], c["x"])
    north, south = min(a["y"], b["y"], c["y"]), max(a["y"], b["y"], c["y"])
    box = np.int64(1)
    while box:
        if leaves and (
            (boxes[box, WEST] > east) | (boxes[box, EAST] < west)
            | (boxes[box, NORTH] > south) | (boxes[box, SOUTH] < north)
            or _is_beyond(boxes, box, c, a) | _is_beyond(boxes, box, a, b) | _is_beyond(boxes, box, b, c)
        ):  # fmt: skip
            box = step_over(box)
            continue
        if box < leaves:
            box = 2 * box + 1
            continue
        first = (box - leaves) * LEAF if leaves else 0
        for entry in range(first, min(first + LEAF, count)):
            node = nodes[entries[entry]["item"]]
            x, y = node["x"], node["y"]
            outside = (turn(a, b, node) < 0) | (turn(b, c, node) < 0) | (turn(c, a, node) < 0)
            at_end = (x == a["x"]) & (y == a["y"]) | (x == c["x"]) & (y == c["y"])
            if outside | at_end | (node["point"] == GONE):
                continue
            before, after = nodes[node["before"]], nodes[node["after"]]
            if turn(before, node, after) > 0:
                continue
            # Where the loop touches itself at `b`, the other corner matters only if it lies within this one.
            within = min(turn(a, b, before), turn(b, c, before), turn(a, b, after), turn(b, c, after)) >= 0
            if within or x != b["x"] or y != b["y"]:
                return False
        box = step_over(box)
    return True


@subkernel
def _is_beyond(boxes: Doubles, box: int, a: Node, b: Node) -> bool:
    """Whether a whole box lies on the outer side of the edge from `a` to `b`."""
    dx, dy = b["x"] - a["x"], b["y"] - a["y"]
    x, y = boxes[box, WEST if dy > 0 else EAST], boxes[box, SOUTH if dx > 0 else NORTH]
    beyond: bool = dx * (y - a["y"]) < dy * (x - a["x"])
    return beyond
