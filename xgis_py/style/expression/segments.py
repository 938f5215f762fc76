"""The kernels that compare each segment of a table's features with each segment of a shape.

Points are complex numbers. A feature's segment `i` runs from `points[i]` to `points[following[i]]`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import kernel, subkernel
from xgis_py.table.arrays import Bools, Bytes, Doubles, Ints, Longs
from xgis_py.table.geometry import POLYGON

Points = NDArray[np.complex128]


@kernel
def keep_enclosed(points: Points, following: Longs, starts: Points, ends: Points, inside: Bools) -> None:
    """Clear `inside` for each segment that does not start strictly inside the rings, or that crosses them."""
    for i in range(len(points)):
        if not inside[i]:
            continue
        a, b = points[i], points[following[i]]
        low, high = min(a.imag, b.imag), max(a.imag, b.imag)
        odd = False
        for j in range(len(starts)):
            c, d = starts[j], ends[j]
            if (c.imag < low and d.imag < low) or (c.imag > high and d.imag > high):
                continue
            if (_side(c, d, a) == 0 and _dot(c - a, d - a) <= 0) or _crosses(a, b, c, d):
                odd = False
                break
            odd ^= _ray_hits(a, c, d)
        inside[i] = odd


@kernel
def narrow_gaps(
    points: Points,
    following: Longs,
    east: Doubles,
    north: Doubles,
    starts: Points,
    ends: Points,
    is_area: bool,
    gaps: Doubles,
) -> None:
    """Lower each of `gaps` to its segment's distance from a shape, with `east` and `north` to a degree."""
    for i in range(len(points)):
        a, b = points[i], points[following[i]]
        end, least, odd = _scaled(b - a, east[i], north[i]), math.inf, False
        for j in range(len(starts)):
            shift = a + 360 * np.rint((starts[j].real - a.real) / 360)  # the short way round the world
            c, d = _scaled(starts[j] - shift, east[i], north[i]), _scaled(ends[j] - shift, east[i], north[i])
            least = min(least, _squared_gap(0j, c, d))
            if a != b:
                least = min(
                    least, _squared_gap(end, c, d), _squared_gap(c, 0j, end), _squared_gap(d, 0j, end)
                )
                least = 0.0 if _crosses(0j, end, c, d) else least
            if is_area:
                odd ^= _ray_hits(a, starts[j], ends[j])
        gaps[i] = 0.0 if odd else min(gaps[i], math.sqrt(least))


@kernel
def mark_covering(
    points: Points, following: Longs, kinds: Bytes, bounds: Ints, spots: Points, covers: Bools
) -> None:
    """Set `covers` for each polygon that has one of `spots` inside. `bounds` divides `points` by feature."""
    for feature in range(len(kinds)):
        if kinds[feature] == POLYGON:
            for j in range(len(spots)):
                odd = False
                for i in range(bounds[feature], bounds[feature + 1]):
                    odd ^= _ray_hits(spots[j], points[i], points[following[i]])
                covers[feature] |= odd


@subkernel
def _scaled(point: complex, x: float, y: float) -> complex:
    return complex(point.real * x, point.imag * y)


@subkernel
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@subkernel
def _side(start: complex, end: complex, point: complex) -> float:
    """Positive on one side of a line, negative on the other, and zero on it."""
    along, out = end - start, point - start
    return along.real * out.imag - along.imag * out.real


@subkernel
def _crosses(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Whether segments ab and cd cut through each other. Touching does not count."""
    return _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0


@subkernel
def _ray_hits(point: complex, start: complex, end: complex) -> bool:
    """Whether a level ray from the point meets the segment. An odd number of hits means inside."""
    rising = end.imag > point.imag
    return rising != (start.imag > point.imag) and rising == (_side(start, end, point) > 0)


@subkernel
def _squared_gap(point: complex, start: complex, end: complex) -> float:
    """The square of the distance from a point to a segment."""
    along = end - start
    reach, whole = _dot(point - start, along), _dot(along, along)
    share = 0.0 if reach <= 0 else 1.0 if reach >= whole else reach / whole
    gap = start + _scaled(along, share, share) - point
    return _dot(gap, gap)
