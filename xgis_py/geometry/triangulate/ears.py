"""Cuts a loop down to nothing, one ear at a time.

An ear is a convex corner whose triangle holds no concave corner. Nodes are tried in rounds from a
queue, and again only after a neighbour has gone. Longer cuts are allowed only as short ones run out, which
keeps triangles compact: they are quicker to test here, and quicker to draw.
"""

import numpy as np

from xgis_py.geometry.triangulate.corners import index_corners, is_ear
from xgis_py.geometry.triangulate.loops import GONE, Scratch, turn
from xgis_py.kernel import subkernel, wide
from xgis_py.table.arrays import Ints

_FEW = 32
"""The length of cuts hardly matters in a loop of so few nodes."""
_PATIENCE = 32
"""For so many attempts a tangled loop loses only its smallest corners; then ever larger ones."""
_ATTEMPTS = 160


@subkernel
def clip_ears(scratch: Scratch, size: int, triangles: Ints, written: int) -> int:
    """Writes the triangles of the loop in `nodes[:size]` from row `written` on, and returns the next row."""
    nodes, entries, corners = scratch.nodes, scratch.entries, scratch.corners
    left = size
    for attempt in range(_ATTEMPTS):
        if left < 3:
            break
        # Queue every node, and index the concave ones.
        queued = concave = wide(0)
        smallest = np.inf
        for index in range(size):
            b = nodes[index]
            if b["point"] != GONE:
                area = turn(nodes[b["before"]], b, nodes[b["after"]])
                smallest = min(smallest, abs(area))
                b["due"], b["corner"] = 1, size
                nodes[queued]["queue"] = entries[concave]["item"] = index
                queued += 1
                concave += area <= 0
        leaves = index_corners(scratch, concave) if concave else 0
        # Corners of no area go, ears or not. Only a loop that crosses itself runs out of ears twice,
        # and losing its smallest corners untangles it.
        expendable = 0.0
        if attempt and attempt % 2 == 0:
            expendable = smallest * (1 << max(attempt - _PATIENCE, 0) // 3)

        head, tail = 0, 0 if queued == size else queued
        this_round = 0
        reach = 0.0 if left > _FEW else np.inf  # the longest cut allowed, squared
        while queued and left > 2:
            this_round += 1
            shortest, tried, left_before = np.inf, queued, left
            for _ in range(tried):
                index = nodes[head]["queue"]
                head = head + 1 if head + 1 < size else 0
                b = nodes[index]
                a, c = nodes[b["before"]], nodes[b["after"]]
                area = turn(a, b, c)
                stays = area < -expendable
                if (
                    area == 0 and attempt == 0
                ):  # dropping a node on a straight edge could open a hairline crack
                    onward = (b["x"] - a["x"]) * (c["x"] - b["x"]) + (b["y"] - a["y"]) * (c["y"] - b["y"])
                    stays = onward > 0
                if not stays:
                    corners[0, b["corner"]] = np.nan
                cut = (c["x"] - a["x"]) ** 2 + (c["y"] - a["y"]) ** 2
                if area > expendable and (b["due"] > this_round or cut > reach):
                    shortest = min(shortest, cut)
                    nodes[tail]["queue"] = index
                    tail = tail + 1 if tail + 1 < size else 0
                    continue
                queued -= 1
                b["due"] = 0
                if stays or (area > expendable and concave and not is_ear(scratch, concave, leaves, b)):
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
                    nodes[neighbour]["due"] = this_round + 1  # waiting a round avoids fans
            if 6 * (left_before - left) < tried:
                reach = 2 * max(reach, shortest)
    return written
