"""Cutting a tile's triangles along a grid, so that they can follow a curved projection.

The grid is the same for all of a tile's triangles, and an edge is cut only where it crosses the grid. So
neighbours get the same new vertices, and no crack opens between them.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Doubles, Ints


class Grid(NamedTuple):
    """In tile units. What lies outside it is dropped."""

    cell: float
    west: float
    north: float
    east: float
    south: float


class _Pieces(NamedTuple):
    xy: Doubles  # (room, 2) the new vertices
    sources: Ints  # (room,) an old vertex of the triangle that each came from
    indices: Ints  # new vertices are numbered after the old


def cut_triangles(vertices: NDArray[Any], indices: Ints, grid: Grid) -> tuple[NDArray[Any], Ints]:
    """The vertices with new ones after them, and triangles in the old order and winding.

    Only `position` may differ between the vertices of a triangle.
    """
    xy = np.ascontiguousarray(vertices["position"], np.float64)
    room = 8 * len(indices) + 8 * int((grid.east - grid.west) / grid.cell + 2) ** 2
    while True:
        pieces = _Pieces(np.empty((room, 2)), np.empty(room, np.int32), np.empty(3 * room, np.int32))
        count, used = _cut(xy, np.array(indices), grid, np.empty((4, 12, 2)), pieces)
        if count >= 0:
            added = vertices[pieces.sources[:count]]
            added["position"] = pieces.xy[:count]
            return np.concatenate([vertices, added]), pieces.indices[:used]
        room *= 4


@kernel
def _cut(xy: Doubles, indices: Ints, grid: Grid, rings: Doubles, pieces: _Pieces) -> tuple[int, int]:
    """Returns how many vertices and indices it wrote, or -1 if they do not fit. `rings` is scratch."""
    whole, half, strip, piece = rings[0], rings[1], rings[2], rings[3]
    count, used, three, x_axis, y_axis = 0, 0, wide(3), wide(0), wide(1)
    for first in range(0, len(indices), 3):
        for corner in range(3):
            whole[corner, 0], whole[corner, 1] = (
                xy[indices[first + corner], 0],
                xy[indices[first + corner], 1],
            )
        left, right = _span(whole, three, x_axis)
        top, bottom = _span(whole, three, y_axis)
        columns, rows = _cells(left, right, grid.cell), _cells(top, bottom, grid.cell)
        within = grid.west <= left and right <= grid.east and grid.north <= top and bottom <= grid.south
        if used + 3 > len(pieces.indices):
            return -1, -1
        if within and columns[1] - columns[0] <= 1 and rows[1] - rows[0] <= 1:
            for corner in range(3):
                pieces.indices[used + corner] = indices[first + corner]
            used += 3
            continue
        rows = _cells(max(top, grid.north), min(bottom, grid.south), grid.cell)
        for row in range(rows[0], rows[1]):
            size = _keep(whole, three, y_axis, max(row * grid.cell, grid.north), 1.0, half)
            size = _keep(half, size, y_axis, min((row + 1) * grid.cell, grid.south), -1.0, strip)
            if size < 3:
                continue
            left, right = _span(strip, size, x_axis)
            columns = _cells(max(left, grid.west), min(right, grid.east), grid.cell)
            for column in range(columns[0], columns[1]):
                corners = _keep(strip, size, x_axis, max(column * grid.cell, grid.west), 1.0, half)
                corners = _keep(half, corners, x_axis, min((column + 1) * grid.cell, grid.east), -1.0, piece)
                if count + corners > len(pieces.xy) or used + 3 * corners > len(pieces.indices):
                    return -1, -1
                for corner in range(corners):
                    at = count + corner
                    pieces.xy[at, 0], pieces.xy[at, 1] = piece[corner, 0], piece[corner, 1]
                    pieces.sources[at] = indices[first]
                    if corner >= 2:
                        pieces.indices[used] = len(xy) + count
                        pieces.indices[used + 1], pieces.indices[used + 2] = len(xy) + at - 1, len(xy) + at
                        used += 3
                count += corners
    return count, used


@subkernel
def _span(ring: Doubles, size: int, axis: int) -> tuple[float, float]:
    low, high = math.inf, -math.inf
    for corner in range(size):
        low, high = min(low, ring[corner, axis]), max(high, ring[corner, axis])
    return low, high


@subkernel
def _cells(low: float, high: float, cell: float) -> tuple[int, int]:
    """The first cell that a span lies in, and the one after the last."""
    return math.floor(low / cell), math.ceil(high / cell)


@subkernel
def _keep(ring: Doubles, size: int, axis: int, limit: float, sign: float, kept: Doubles) -> int:
    """Write the part of a convex ring that is past `limit` in the direction `sign`. Returns its size."""
    count = 0
    for corner in range(size):
        after = corner + 1 if corner + 1 < size else 0
        here, there = (ring[corner, axis] - limit) * sign, (ring[after, axis] - limit) * sign
        if here >= 0:
            kept[count, 0], kept[count, 1] = ring[corner, 0], ring[corner, 1]
            count += 1
        if here * there < 0:
            start, end = ring[corner, 1 - axis], ring[after, 1 - axis]
            kept[count, axis], kept[count, 1 - axis] = limit, (start * there - end * here) / (there - here)
            count += 1
    return count
