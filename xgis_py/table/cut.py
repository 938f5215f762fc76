"""The cutting of one line or ring, for the kernel in clip.py."""

import math
from typing import NamedTuple

from xgis_py.kernel import subkernel, wide
from xgis_py.table.arrays import Doubles, Ints


class Pieces(NamedTuple):
    """Clipped parts in tile units, laid out as in `Geometry`, and the feature that each came from."""

    owners: Ints
    points: Ints
    xy: Doubles
    along: Doubles


@subkernel
def cut_line(line: Doubles, size: int, low: float, high: float, out: Pieces, count: int) -> tuple[int, float]:
    """Add the runs of `line[:size]` inside the square to `out`. Returns the new count and the length."""
    length, running, end = 0.0, False, wide(out.points[count])
    for i in range(1, size):
        x, y = line[i - 1, 0], line[i - 1, 1]
        dx, dy = line[i, 0] - x, line[i, 1] - y
        enter, leave = 0.0, 1.0
        for origin, step in ((x, dx), (y, dy)):
            if step != 0:
                a, b = (low - origin) / step, (high - origin) / step
                enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
            elif origin < low or origin > high:
                leave = -1.0
        span = math.sqrt(dx * dx + dy * dy)
        if enter < leave:
            if not running:
                out.xy[end, 0] = min(max(x + dx * enter, low), high)
                out.xy[end, 1] = min(max(y + dy * enter, low), high)
                out.along[count, 0] = length + span * enter
                count, end = count + 1, end + 1
            out.xy[end, 0] = min(max(x + dx * leave, low), high)
            out.xy[end, 1] = min(max(y + dy * leave, low), high)
            end += 1
            out.points[count] = end
        running = enter < leave and leave == 1.0
        length += span
    return count, length


@subkernel
def cut_ring(
    ring: Doubles, span: tuple[int, int], u: int, low: float, high: float, out: Doubles, start: int
) -> int:
    """Write the closed `ring[span]`, cut to `low .. high` on axis `u`, from `out[start]`.

    Returns where it ends. Each edge gives at most two points.
    """
    v, end = 1 - u, start
    for i in range(span[0], span[1] - 1):
        a, b = ring[i, u], ring[i + 1, u]
        if (a < low and b < low) or (a > high and b > high):
            continue
        enter, leave = min(max(a, low), high), min(max(b, low), high)
        slope = (ring[i + 1, v] - ring[i, v]) / (b - a)
        out[end, u], out[end, v] = enter, ring[i, v] if enter == a else ring[i, v] + (enter - a) * slope
        end += 1
        if leave != b and leave != enter:
            out[end, u], out[end, v] = leave, ring[i, v] + (leave - a) * slope
            end += 1
    if end > start:
        out[end, 0], out[end, 1] = out[start, 0], out[start, 1]
        end += 1
    return end
