"""Skipping points that nobody could see. On a software adapter, the count of primitives is the cost."""

from xgis_py.kernel import subkernel
from xgis_py.table.arrays import Doubles

TOLERANCE = 2.0
"""Tile units that a line may stray from its true course: an eighth of a pixel at the tile's own zoom."""
_LOOK_AHEAD = 24


@subkernel
def next_corner(xy: Doubles, start: int, last: int) -> int:
    """The furthest point, up to `last`, that a straight line from `start` can stand in for the way to."""
    x0, y0 = xy[start, 0], xy[start, 1]
    for end in range(start + 2, min(last, start + _LOOK_AHEAD) + 1):
        dx, dy = xy[end, 0] - x0, xy[end, 1] - y0
        square = dx * dx + dy * dy
        for point in range(start + 1, end):
            px, py = xy[point, 0] - x0, xy[point, 1] - y0
            aside, ahead = px * dy - py * dx, px * dx + py * dy
            strays = aside * aside >= TOLERANCE * TOLERANCE * square or ahead < 0 or ahead > square
            if strays and (px != 0 or py != 0):
                return end - 1
    return min(last, start + _LOOK_AHEAD)
