"""Sorting a tile's walls into lots, so that a frame can skip those that it cannot see.

Half of all walls face away from the eye, and a tile is seldom wholly in view. The GPU would drop those
too, but only after working on their vertices, which is most of what a software adapter spends on them.
A lot is the walls in one cell of a grid that face within one sector of the compass. Lot 0 is the roofs.
"""

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import footprint_of_air, sides_of
from xgis_py.kernel import subkernel
from xgis_py.table.arrays import Bools, Doubles, Floats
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


def lots_in_view(lots: Doubles, places: Floats, camera: Camera, margin: float) -> Bools:
    """Which of `lots` may show, at any height, if moved by up to `margin` ground pixels.

    `places` starts with the corner of each one's tile and the size of a tile unit, in ground pixels.
    """
    rows = lots.astype(np.intp)
    centers = places[:, :2] + _CENTERS[rows] * places[:, 2:3]
    radii = _RADII[rows] * places[:, 2:3] + margin
    normals = _NORMALS[rows]
    ahead = (normals * (camera.eye[:2] - centers)[:, None]).sum(2) + np.abs(normals).sum(2) * radii
    sides = np.array(sides_of(footprint_of_air(camera)))
    within = centers @ sides[:, :2].T - np.abs(sides[:, :2]).sum(1) * radii < sides[:, 2]
    return np.asarray((ahead >= 0).any(1) & within.all(1))


def _shapes_of_lots() -> tuple[Doubles, Doubles, Doubles]:
    """The centre and half the side of each lot's square, and the normals at both ends of its sector."""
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
    return squares[:, :2], squares[:, 2:], np.array([((0, 0), (0, 0)), *sectors * len(cells)], np.float64)


_CENTERS, _RADII, _NORMALS = _shapes_of_lots()
