"""Following a line from a symbol's anchor, on the plane that the label lies in. Points are complex here."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import subkernel
from xgis_py.symbols.placement.lens import PLANE, Lens
from xgis_py.symbols.records import Records, record
from xgis_py.table.arrays import Doubles

Points = NDArray[np.complex128]
_FAR = 1e5

# A straight piece of the path beside the line. Distances are pixels along the path, from the anchor.
_STRETCH = record(start="c16", way="c16", heading="c16", begins="f8", ends="f8")

# How far a line has been walked in one direction.
_WALK = record(
    here="c16",  # the line's last corner
    start="c16",  # the same beside it, where the path is
    heading="c16",  # the line's forward direction after that, or 0 at the anchor
    beside="f8",
    length="f8",
    step="i8",
    index="i8",  # the next point
    count="i8",  # of its stretches
    ended="?",
)


class Desk(NamedTuple):
    """Scratch space for the kernels that place and draw."""

    planes: Records
    """One for each part of a symbol."""
    path: Points
    walks: Records
    """Backwards and forwards. A label's glyphs share them, so its line is projected only once."""
    stretches: Records
    """Those of the two walks, alternately."""

    @staticmethod
    def for_lens(lens: Lens) -> "Desk":
        room = 2 * len(lens.points) + 4
        path, stretches = np.empty(room, np.complex128), np.empty(room, _STRETCH)
        return Desk(np.empty(2, PLANE), path, np.empty(2, _WALK), stretches)


@subkernel
def set_out(symbol: Any, walks: Records, beside: float) -> None:
    """Start at the symbol's anchor, on a path that keeps `beside` pixels to the right of its line."""
    for side in range(2):
        walk = walks[side]
        walk["here"] = walk["heading"] = 0j
        walk["step"], walk["index"] = 2 * side - 1, symbol["next_point"] - 1 + side
        walk["beside"], walk["length"], walk["count"], walk["ended"] = beside, 0.0, 0, False


@subkernel
def follow(
    symbol: Any, ground: Any, plane: Any, points: Doubles, desk: Desk, along: float
) -> tuple[int, complex]:
    """The row of `desk.stretches` and the point that lie `along` pixels on, or back if that is negative.

    The row is negative if the line is too short.
    """
    row, distance = int(along > 0), abs(along)
    walk = desk.walks[row]
    while row // 2 < walk["count"] or _walk_on(symbol, ground, plane, points, walk, desk.stretches[row]):
        stretch = desk.stretches[row]
        if distance < stretch["ends"]:
            return row, stretch["start"] + stretch["way"] * (distance - stretch["begins"])
        row += 2
    return -1, 0j


@subkernel
def length_of(way: complex) -> float:
    """Several times as fast as `abs`, which guards against overflow."""
    return math.sqrt(way.real * way.real + way.imag * way.imag)


@subkernel
def _walk_on(symbol: Any, ground: Any, plane: Any, points: Doubles, walk: Any, stretch: Any) -> bool:
    """Set `stretch` to the walk's next one, if the line has another."""
    while not walk["ended"]:
        here, heading = walk["here"], walk["heading"]
        onward = heading
        walk["ended"] = not symbol["first_point"] <= walk["index"] < symbol["end_point"]
        if not walk["ended"]:
            ahead = _on_plane(plane, ground, points, walk["index"], here)
            walk["index"] += walk["step"]
            length = length_of(ahead - here)
            if length < 1e-6:
                continue
            walk["here"] = ahead
            walk["heading"] = onward = (ahead - here) * (walk["step"] / length)
        if heading == 0:
            walk["start"] = onward * 1j * walk["beside"]
            continue
        # The paths beside the two stretches meet at a mitre.
        mitre = 1 + heading.real * onward.real + heading.imag * onward.imag
        start, corner = walk["start"], here + (heading + onward) * 1j * (walk["beside"] / max(mitre, 1e-3))
        length = length_of(corner - start)
        stretch["start"], stretch["way"], stretch["heading"] = start, (corner - start) * (1 / length), heading
        stretch["begins"] = walk["length"]
        stretch["ends"] = walk["length"] = walk["length"] + length
        walk["start"] = corner
        walk["count"] += 1
        return True
    return False


@subkernel
def _on_plane(plane: Any, ground: Any, points: Doubles, index: int, previous: complex) -> complex:
    """Where a point of a line lies on the plane. One behind the camera is far off in its direction."""
    x = points[index, 0] + plane["x"] - ground["x"]
    y = points[index, 1] + plane["y"] - ground["y"]
    w = points[index, 2] + plane["w"] - ground["w"]
    # With the plane's origin at the screen's, the rest is a system of two equations.
    x0, y0 = plane["x"] / plane["w"], plane["y"] / plane["w"]
    ux, uy = plane["ux"] - x0 * plane["uw"], plane["uy"] - y0 * plane["uw"]
    vx, vy = plane["vx"] - x0 * plane["vw"], plane["vy"] - y0 * plane["vw"]
    x, y, area = x - x0 * w, y - y0 * w, ux * vy - uy * vx
    u, v = (x * vy - y * vx) / area, (y * ux - x * uy) / area
    weight = (w - u * plane["uw"] - v * plane["vw"]) / plane["w"]
    if weight > 1e-6:
        return complex(u / weight, v / weight)
    u, v = u - previous.real * weight, v - previous.imag * weight
    return previous + complex(u, v) * (_FAR / math.hypot(u, v))
