"""Following a line from a symbol's anchor, on the plane that the label lies in. Points are complex here."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import subkernel
from xgis_py.symbols.placement.lens import PLANE, Lens
from xgis_py.symbols.records import Records
from xgis_py.table.arrays import Doubles

Points = NDArray[np.complex128]
_FAR = 1e5


class Desk(NamedTuple):
    """Scratch space for the kernels that place and draw."""

    planes: Records
    """One for each part of a symbol."""
    path: Points

    @staticmethod
    def for_lens(lens: Lens) -> "Desk":
        return Desk(np.empty(2, PLANE), np.empty(2 * len(lens.points) + 4, np.complex128))


@subkernel
def follow(
    symbol: Any, ground: Any, plane: Any, points: Doubles, goal: complex, path: Points, count: int
) -> tuple[int, complex]:
    """Walk `goal.real` pixels along the line, backwards if negative, keeping `goal.imag` to the right of it.

    Appends the corners on the way and the end to `path[:count]`. Returns the new count, or 0 if the line is
    too short, and the line's forward direction at the end.
    """
    step = 1 if goal.real > 0 else -1
    index = symbol["next_point"] - (step < 0)
    left = abs(goal.real)
    here = start = heading = 0j  # the line's last corner; the same beside it, where the path is; the way on
    ahead = 0j
    while True:
        ended = not symbol["first_point"] <= index < symbol["end_point"]
        onward = heading
        if not ended:
            ahead = _on_plane(plane, ground, points, index, here)
            index += step
            length = abs(ahead - here)
            if length < 1e-6:
                continue
            onward = (ahead - here) * (step / length)
        if heading == 0:
            start = onward * 1j * goal.imag
        else:
            # The paths beside the two stretches meet at a mitre.
            mitre = 1 + heading.real * onward.real + heading.imag * onward.imag
            corner = here + (heading + onward) * 1j * (goal.imag / max(mitre, 1e-3))
            length = abs(corner - start)
            if left < length:
                path[count] = start + (corner - start) * (left / length)
                return count + 1, heading
            path[count] = start = corner
            count += 1
            left -= length
        if ended:
            return 0, heading
        here, heading = ahead, onward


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
