"""Sorting a tile's walls into lots, so that a frame can skip those that it cannot see.

Half of all walls face away from the eye, and a tile is seldom wholly in view. The GPU would drop those
too, but only after working on their vertices, which is most of what a software adapter spends on them.
A lot is the walls in one cell of a grid that face within one sector of the compass. Lot 0 is the roofs.
"""

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import footprint_of_air, sides_of
from xgis_py.kernel import kernel, subkernel
from xgis_py.table.arrays import Doubles, Floats, Ints, Longs
from xgis_py.table.geometry import EXTENT

_GRID = 4
_CELL = EXTENT / _GRID
_SPILL = _CELL / 8
"""How far a wall may reach out of its cell. A longer one goes in a last cell, which is the whole tile."""
_SECTORS = 8
LOTS = 1 + (_GRID * _GRID + 1) * _SECTORS


@subkernel
def lot_of_wall(x0: float, y0: float, x1: float, y1: float) -> int:
    """For a wall in tile units with its outside on the left."""
    column = min(int((x0 + x1) / 2 / _CELL), _GRID - 1)
    row = min(int((y0 + y1) / 2 / _CELL), _GRID - 1)
    east, south = y1 - y0, x0 - x1
    cell = row * _GRID + column if max(abs(east), abs(south)) <= 2 * _SPILL else _GRID * _GRID
    return 1 + cell * _SECTORS + 4 * (east < 0) + 2 * (south < 0) + (abs(south) > abs(east))


def lots_in_view(lots: Ints, tiles: Longs, places: Floats, camera: Camera, margin: float) -> Ints:
    """The positions of those of `lots` that may show, at any height, if moved by up to `margin` pixels.

    Each lot has a row of `places`, by `tiles`: its tile's corner and a tile unit's size, in ground pixels.
    """
    seen, sides = np.empty(len(lots), np.int32), np.array(sides_of(footprint_of_air(camera)))
    return seen[: _cull(lots, tiles, places, _SHAPES, sides, (*camera.eye[:2], float(margin)), seen)]


@kernel
def _cull(
    lots: Ints,
    tiles: Longs,
    places: Floats,
    shapes: Doubles,
    sides: Doubles,
    eye: tuple[float, float, float],
    seen: Ints,
) -> int:
    """Keep the lots that face the `eye` (x, y and the margin) and lie within all `sides`."""
    count = 0
    for row in range(len(lots)):
        lot, tile = lots[row], tiles[row]
        x = places[tile, 0] + shapes[lot, 0] * places[tile, 2]
        y = places[tile, 1] + shapes[lot, 1] * places[tile, 2]
        radius, shows = shapes[lot, 2] * places[tile, 2] + eye[2], False
        for at in (3, 5):
            a, b = shapes[lot, at], shapes[lot, at + 1]
            shows |= a * (eye[0] - x) + b * (eye[1] - y) + (abs(a) + abs(b)) * radius >= 0
        for side in range(len(sides)):
            a, b = sides[side, 0], sides[side, 1]
            shows &= a * x + b * y - (abs(a) + abs(b)) * radius < sides[side, 2]
        seen[count] = row
        count += shows
    return count


def _shapes_of_lots() -> Doubles:
    """(LOTS, 7): the centre and half side of each one's square, and the normals that bound its sector."""
    whole = (EXTENT / 2, EXTENT / 2, EXTENT / 2 + 1)
    middles = [(step + 0.5) * _CELL for step in range(_GRID)]
    cells = [*((x, y, _CELL / 2 + _SPILL + 1) for y in middles for x in middles), whole]
    sectors = [
        ((east, south), (0, south) if steep else (east, 0))
        for east in (1, -1)
        for south in (1, -1)
        for steep in (False, True)
    ]
    squares = np.array([whole, *(cell for cell in cells for _ in sectors)])
    return np.hstack([squares, np.reshape([((0, 0), (0, 0)), *sectors * len(cells)], (-1, 4))])


_SHAPES = _shapes_of_lots()
