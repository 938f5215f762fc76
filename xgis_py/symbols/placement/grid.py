"""The screen's collision index: square cells, each with a linked list of the shapes that touch it."""

import math
from typing import Any, NamedTuple

import numpy as np

from xgis_py.kernel import subkernel
from xgis_py.symbols.records import ALWAYS, NEVER, Records, record
from xgis_py.table.arrays import Ints

_CELL = 32.0

# The room that a part takes is one box, or a row of circles. Either is a box, grown by a radius.
SHAPE = record(
    left="f8",
    top="f8",
    right="f8",
    bottom="f8",
    radius="f8",
    group="i8",  # shapes of one group never collide
    symbol="i4",
    part="u1",
    overlap="u1",
    blocks="?",
    placed="?",
)


class Grid(NamedTuple):
    shapes: Records
    heads: Ints
    """(rows, columns): each cell's first link, or 0."""
    links: Ints
    """(n, 2): a shape and the next link. Row 0 counts those asked for, which may be more than there are."""
    west: float
    north: float

    @staticmethod
    def over(bounds: tuple[float, ...], shapes: Records, room: int) -> "Grid":
        west, north, east, south = bounds
        heads = np.zeros((math.ceil((south - north) / _CELL), math.ceil((east - west) / _CELL)), np.int32)
        links = np.empty((room, 2), np.int32)
        links[0] = 0
        return Grid(shapes, heads, links, float(west), float(north))

    @property
    def overflowed(self) -> bool:
        return bool(self.links[0, 0] >= len(self.links))


@subkernel
def collides(grid: Grid, first: int, end: int) -> bool:
    """Whether any of the shapes `first:end` meets one in the grid that it may not overlap."""
    for index in range(first, end):
        shape = grid.shapes[index]
        if shape["overlap"] == ALWAYS:
            continue
        west, north, east, south = _cells(grid, shape)
        for row in range(north, south):
            for column in range(west, east):
                link = grid.heads[row, column]
                while link:
                    other, link = grid.shapes[grid.links[link, 0]], grid.links[link, 1]
                    x = max(shape["left"] - other["right"], other["left"] - shape["right"], 0.0)
                    y = max(shape["top"] - other["bottom"], other["top"] - shape["bottom"], 0.0)
                    reach = shape["radius"] + other["radius"]
                    minds = shape["overlap"] == NEVER or other["overlap"] == NEVER
                    if x * x + y * y <= reach * reach and minds and shape["group"] != other["group"]:
                        return True
    return False


@subkernel
def insert(grid: Grid, index: int) -> None:
    west, north, east, south = _cells(grid, grid.shapes[index])
    for row in range(north, south):
        for column in range(west, east):
            link = grid.links[0, 0] = min(grid.links[0, 0] + 1, len(grid.links))
            if link < len(grid.links):
                grid.links[link, 0], grid.links[link, 1] = index, grid.heads[row, column]
                grid.heads[row, column] = link


@subkernel
def _cells(grid: Grid, shape: Any) -> tuple[int, int, int, int]:
    """The columns and rows that a shape touches. The outermost cells take all that lies beyond them."""
    rows, columns = grid.heads.shape
    return (
        _cell(shape["left"] - shape["radius"] - grid.west, columns),
        _cell(shape["top"] - shape["radius"] - grid.north, rows),
        _cell(shape["right"] + shape["radius"] - grid.west, columns) + 1,
        _cell(shape["bottom"] + shape["radius"] - grid.north, rows) + 1,
    )


@subkernel
def _cell(pixels: float, count: int) -> int:
    return count - 1 if pixels >= count * _CELL else int(pixels / _CELL) if pixels > 0 else 0
