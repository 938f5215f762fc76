"""Finding the parts near a place without looking at them all."""

import math
from typing import NamedTuple

import numpy as np

from xgis_py.kernel import kernel, subkernel
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import EXTENT

Box = tuple[float, float, float, float]
"""Least x and y, greatest x and y."""

_PARTS_IN_CELL = 16
_MOST_CELLS_ACROSS = 256


class Grid(NamedTuple):
    """A part is in the cell of its box's first corner. Those wider than a cell share an extra one."""

    boxes: Doubles  # (parts, 4) in tile units
    side: int  # cells across the tile
    starts: Ints  # (side * side + 2,) where each cell's run of `parts` starts
    parts: Ints

    def near(self, box: Box) -> Ints:
        """The parts whose boxes meet `box`, in rising order."""
        found = np.empty(_search(self, box, self.parts[:0]), np.int32)
        if len(found):
            _search(self, box, found)
            found.sort()
        return found


def make_grid(boxes: Doubles) -> Grid:
    side = min(math.isqrt(len(boxes) // _PARTS_IN_CELL) + 1, _MOST_CELLS_ACROSS)
    grid = Grid(boxes, side, np.zeros(side * side + 2, np.int32), np.empty(len(boxes), np.int32))
    _file(grid, np.empty(len(boxes), np.int32))
    return grid


@subkernel
def _cell(position: float, side: int) -> int:
    return int(min(max(position * side / EXTENT, 0.0), side - 1.0))


@kernel
def _file(grid: Grid, cells: Ints) -> None:
    boxes, side, starts, parts = grid
    for part in range(len(boxes)):
        west, north = boxes[part, 0], boxes[part, 1]
        small = max(boxes[part, 2] - west, boxes[part, 3] - north) * side <= EXTENT
        cells[part] = _cell(north, side) * side + _cell(west, side) if small else side * side
        starts[cells[part]] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    for part in range(len(boxes) - 1, -1, -1):
        starts[cells[part]] -= 1
        parts[starts[cells[part]]] = part


@kernel
def _search(grid: Grid, box: Box, found: Ints) -> int:
    """Count the parts that meet `box`, and write as many as `found` has room for."""
    boxes, side, starts, parts = grid
    west, north, east, south = box
    left, right = _cell(west - EXTENT / side, side), _cell(east, side) + 1
    top, bottom = _cell(north - EXTENT / side, side), _cell(south, side) + 1
    count = 0
    for row in range(top, bottom + 1):
        first, last = (row * side + left, row * side + right) if row < bottom else (side**2, side**2 + 1)
        for i in range(starts[first], starts[last]):
            part = parts[i]
            across = (boxes[part, 0] <= east) & (boxes[part, 2] >= west)
            if across & (boxes[part, 1] <= south) & (boxes[part, 3] >= north):
                if count < len(found):
                    found[count] = part
                count += 1
    return count
