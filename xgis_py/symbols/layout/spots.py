"""Where labels that follow no line stand: on points, at the start of lines, and deep inside polygons."""

import math

import numpy as np

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.symbols.records import indices_of
from xgis_py.table.arrays import Doubles, Ints, Longs
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import POINT, POLYGON

_PRECISION = 16.0
"""Tile units by which a better spot in a polygon must be further from its edges to matter."""
_MOST_CELLS = 2048
_LONGEST_ROW = 256
_MOST_TWINS = 256
"""A multipoint's labels at one spot never collide, so placing them takes the square of their number."""


def spots_of(table: FeatureTable, features: Ints) -> tuple[Longs, Doubles]:
    """For each spot, its feature's position in `features`, and (n, 2) tile units."""
    kinds, parts, points, xy, _ = table.geometry
    counts = parts[features + 1] - parts[features]
    own_parts, owners = indices_of(parts[features], counts), np.arange(len(features)).repeat(counts)
    kind, firsts = kinds[features][owners], points[own_parts]
    counts = points[own_parts + 1] - firsts
    counts = np.where(kind == POINT, counts, (kind != POLYGON) & (counts > 0))
    spots, spot_owners = xy.take(indices_of(firsts, counts), 0), owners.repeat(counts)
    if counts.max(initial=0) > _MOST_TWINS:
        rows = np.sort(np.unique(np.column_stack([spot_owners, spots]), axis=0, return_index=True)[1])
        spots, spot_owners = spots[rows], spot_owners[rows]
    if POLYGON not in kind:
        return spot_owners, spots
    found = table.survey
    shells = (kind == POLYGON) & (found.shells[own_parts] == own_parts) & (found.windings[own_parts] != 0)
    poles = np.empty((shells.sum(), 2))
    cells = np.empty((_MOST_CELLS, 4))
    _find_poles(xy, points, found.shells, found.boxes, own_parts[shells], cells, poles)
    return np.concatenate([spot_owners, owners[shells]]), np.concatenate([spots, np.floor(poles)])


@kernel
def _find_poles(
    xy: Doubles, points: Ints, shell_of: Ints, boxes: Doubles, shells: Longs, cells: Doubles, poles: Doubles
) -> None:
    """For each of `shells`, the place furthest from the edges of it and its holes, or else its centroid.

    Square cells are split, most promising first. A row of `cells` is a centre, half a side, and the depth
    there.
    """
    for n in range(len(shells)):
        shell = end = shells[n]
        while end < len(shell_of) and shell_of[end] == shell:
            end += 1
        area = centre_x = centre_y = 0.0
        for i in range(points[shell], points[shell + 1] - 1):
            twice = xy[i, 0] * xy[i + 1, 1] - xy[i + 1, 0] * xy[i, 1]
            area += 3 * twice
            centre_x += (xy[i, 0] + xy[i + 1, 0]) * twice
            centre_y += (xy[i, 1] + xy[i + 1, 1]) * twice
        poles[n, 0], poles[n, 1] = centre_x, centre_y = centre_x / area, centre_y / area
        best = central = _depth(xy, points, boxes, shell, end, centre_x, centre_y)

        west, north = boxes[shell, 0], boxes[shell, 1]
        width, height = boxes[shell, 2] - west, boxes[shell, 3] - north
        side = max(min(width, height), max(width, height) / _LONGEST_ROW)
        columns, rows, count = math.ceil(width / side), math.ceil(height / side), wide(0)
        while True:
            for cell in range(min(columns * rows, _MOST_CELLS - count)):
                x, y = west + (cell // rows + 0.5) * side, north + (cell % rows + 0.5) * side
                cells[count, 0], cells[count, 1], cells[count, 2] = x, y, side / 2
                cells[count, 3] = _depth(xy, points, boxes, shell, end, x, y)
                count += 1
            chosen, promise = 0, -math.inf
            for cell in range(count):
                if cells[cell, 3] + cells[cell, 2] * math.sqrt(2.0) > promise:
                    chosen, promise = cell, cells[cell, 3] + cells[cell, 2] * math.sqrt(2.0)
            if promise <= best:
                break
            x, y, side = cells[chosen, 0], cells[chosen, 1], cells[chosen, 2]
            if cells[chosen, 3] > best:
                best, poles[n, 0], poles[n, 1] = cells[chosen, 3], x, y
            count -= 1
            for field in range(4):
                cells[chosen, field] = cells[count, field]
            west, north = x - side, y - side
            columns = rows = 2 * (promise - best > _PRECISION)
        if central > 0 and best - central <= _PRECISION:
            poles[n, 0], poles[n, 1] = centre_x, centre_y


@subkernel
def _depth(xy: Doubles, points: Ints, boxes: Doubles, first: int, end: int, x: float, y: float) -> float:
    """The distance to the nearest edge of the rings `first:end`, negative outside them."""
    inside, nearest = False, math.inf
    for ring in range(first, end):
        across = max(boxes[ring, 0] - x, x - boxes[ring, 2], 0.0)
        down = max(boxes[ring, 1] - y, y - boxes[ring, 3], 0.0)
        if across * across + down * down > nearest:  # neither nearer, nor round the point
            continue
        for i in range(points[ring], points[ring + 1] - 1):
            ax, ay = xy[i, 0] - x, xy[i, 1] - y
            dx, dy = xy[i + 1, 0] - xy[i, 0], xy[i + 1, 1] - xy[i, 1]
            if (xy[i, 1] > y) != (xy[i + 1, 1] > y) and ax - dx * ay / dy > 0:
                inside = not inside
            share = min(max(-(ax * dx + ay * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
            ax, ay = ax + dx * share, ay + dy * share
            nearest = min(nearest, ax * ax + ay * ay)
    return math.sqrt(nearest) if inside else -math.sqrt(nearest)
