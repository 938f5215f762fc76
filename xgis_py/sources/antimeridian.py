"""Shapes that jump from one side of the world to the other. By RFC 7946 they go the long way round."""

import numpy as np

from xgis_py.errors import Reporter
from xgis_py.sources.geojson.simplify import rewind
from xgis_py.table.arrays import Bools, Longs
from xgis_py.table.geometry import LINE, POINT, Geometry

OPTION = "xgis:short-way"
_PLAIN_JUMP = 340 / 360
_EDGE = 1e-6
_BOX_POINTS = 5


def warn_of_jumps(geometry: Geometry, what: str, reporter: Reporter) -> None:
    """Boxes round the world, and rings that are closed along its edge or round a pole, are meant."""
    x = geometry.xy[:, 0]
    if len(x) < 2 or np.ptp(x) < _PLAIN_JUMP:
        return
    starts, parts = _jumps(geometry, _PLAIN_JUMP)
    at_edge = (
        np.minimum(abs(x[starts] - x[starts].round()), abs(x[starts + 1] - x[starts + 1].round())) < _EDGE
    )
    features = geometry.parts.searchsorted(parts, "right") - 1
    comes_back = np.bincount(parts, np.sign(x[starts + 1] - x[starts]))[parts] == 0
    is_outline = comes_back & (geometry.points[parts + 1] - geometry.points[parts] > _BOX_POINTS)
    if (suspects := starts[~at_edge & ((geometry.kinds[features] == LINE) | is_outline)]).size:
        before, after = (x[suspects[0] :][:2] - 0.5) * 360
        reporter.warn(
            f"{what} jumps from longitude {before:g} to {after:g}, and is drawn the long way round. To cross "
            f'the antimeridian write {after + np.copysign(360, before):g}, or set "{OPTION}": true',
            (OPTION, what),
        )


def the_short_way(geometry: Geometry) -> Geometry:
    """With longitudes running on past 180 where they jumped. A ring round a pole is left as it is."""
    x = geometry.xy[:, 0]
    starts, parts = _jumps(geometry, 0.5)
    turns = (x[starts] - x[starts + 1]).round()
    owners = np.arange(len(geometry.kinds)).repeat(np.diff(geometry.parts))
    is_line = geometry.kinds[owners[parts]] == LINE
    is_open = np.bincount(parts, turns)[parts] != 0
    steps = np.zeros(len(x))
    steps[starts + 1] = turns * ((is_line | ~is_open) & (abs(abs(x[starts] - x[starts + 1]) - 1) > _EDGE))
    if not steps.any():
        return geometry
    firsts, sizes, total = geometry.points[:-1], np.diff(geometry.points), steps.cumsum()
    # A hole must end up on the same copy of the world as its outer ring.
    is_moved = np.isin(owners, owners[parts[steps[starts + 1] != 0]])
    shifts = (x[firsts[geometry.parts[owners]]] - x[firsts]).round() * is_moved - total[firsts]
    moved = geometry._replace(xy=np.column_stack([x + total + shifts.repeat(sizes), geometry.xy[:, 1]]))
    rewind(moved, _are_clockwise(geometry))
    return moved


def _are_clockwise(geometry: Geometry) -> Bools:
    firsts = geometry.points[:-1]
    x, y = (geometry.xy - geometry.xy[firsts].repeat(np.diff(geometry.points), 0)).T
    return np.asarray(np.add.reduceat(x * np.roll(y, -1) - y * np.roll(x, -1), firsts) > 0)


def _jumps(geometry: Geometry, width: float) -> tuple[Longs, Longs]:
    """The first point, and the part, of each segment that spans more than `width` of the world."""
    starts = np.flatnonzero(abs(np.diff(geometry.xy[:, 0])) > width)
    parts = geometry.points.searchsorted(starts, "right") - 1
    kinds = geometry.kinds[geometry.parts.searchsorted(parts, "right") - 1]
    is_segment = (starts + 1 < geometry.points[parts + 1]) & (kinds != POINT)
    return starts[is_segment], parts[is_segment]
