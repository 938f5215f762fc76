"""Picking in the projections other than Mercator, where a box on the screen is no polygon on the ground.

So the test goes the other way: what lies near the query is projected, and met on the screen.
"""

import math

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import Point, footprint
from xgis_py.geo.mercator import EARTH_RADIUS
from xgis_py.geo.projections.surface import Surface
from xgis_py.geo.survey import samples_in
from xgis_py.geo.tile import TileID
from xgis_py.geometry.caps import NEAR_EDGE
from xgis_py.picking.sight import Lens, Sight
from xgis_py.table.arrays import Doubles
from xgis_py.table.geometry import EXTENT
from xgis_py.table.grid import Box

_NEAREST = 2
"""How many times larger than at the centre things near the eye are allowed to be."""


def sight_of(camera: Camera, box: Box) -> Sight:
    return CurvedSight(camera, box, camera.surface) if camera.surface else Sight(camera, box)


class CurvedSight(Sight):
    def __init__(self, camera: Camera, box: Box, surface: Surface) -> None:
        super().__init__(camera, box)
        self.surface, self.stretch = surface, 1.0
        self._samples: dict[float, Doubles] = {}

    def region(self, tile: TileID, margin: float, height: float = 0) -> Box | None:
        """`margin` counts both on the screen and on the ground, since translation is on the ground."""
        camera = self.camera
        world = self._under(
            margin * _NEAREST + min(height * camera.pixels_per_metre * _NEAREST, max(camera.size))
        )
        if height and camera.pitch and footprint(camera):
            ground = np.array([*footprint(camera), camera.eye[:2]])
            world = (ground / camera.world_size + camera.world_center).clip((-np.inf, 0), (np.inf, 1))
        if not len(world):
            return None
        low, high = self._in_tile(tile, np.array([world.min(0), world.max(0)]))
        more = (high - low) / 8 + margin * self.pixel(tile) + NEAR_EDGE
        west, north, east, south = np.append(low - more, high + more).tolist()
        return west, north, east, south

    def point_in(self, tile: TileID, shift: Point) -> Doubles:
        """(1, 2) tile units: some place of the tile that is under the query. Empty if none was found."""
        inset = NEAR_EDGE / EXTENT / 2**tile.z
        # A cap shows what is at the edge of the world.
        world = self._under(0).clip((-np.inf, inset), (np.inf, 1 - inset))
        xy = self._in_tile(tile, world) - np.multiply(shift, self.pixel(tile))
        return xy[((xy >= 0) & (xy < EXTENT)).all(1)][:1]

    def angles(self, tile: TileID, xy: Doubles, shift: Point) -> Doubles:
        world = (xy / EXTENT + tile[1:]) / 2**tile.z + np.divide(shift, self.camera.world_size)
        return self.surface.from_world(world)

    def lens(self, tile: TileID, shift: Point) -> Lens:
        """Through the plane that touches the surface at the tile's place nearest to the query."""
        under = self._in_tile(tile, self._under(0)).clip(0, EXTENT)
        middle = under[len(under) // 2] if len(under) else np.full(2, EXTENT / 2)
        angles = self.angles(tile, middle, shift)
        metres = math.tau * EARTH_RADIUS * math.cos(angles[1]) / (EXTENT << tile.z)
        to_metres = np.diag((metres, metres, 1, 1))
        to_metres[:2, 3] = -middle * metres
        matrix = self._to_screen(self.surface.from_metres(angles) @ to_metres)
        return Lens(self.point_in(tile, shift), self.screen, matrix, self.pixel(tile))

    def _under(self, margin: float) -> Doubles:
        """(n, 2) world units within `margin` screen pixels of the query."""
        if margin not in self._samples:
            (left, top), (right, bottom) = self.screen.min(0) - margin, self.screen.max(0) + margin
            count = int(min(max(right - left, bottom - top) / 2, 32)) + 2
            world = samples_in(self.surface, (left, top, right, bottom), count).world
            self._samples[margin] = world.clip((-np.inf, 0), (np.inf, 1))
        return self._samples[margin]

    def _in_tile(self, tile: TileID, world: Doubles) -> Doubles:
        return np.asarray((world * 2**tile.z - tile[1:]) * EXTENT)
