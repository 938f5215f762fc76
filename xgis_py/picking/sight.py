"""A query as the camera sees it. This is all that picking knows of Mercator: see curved.py for the rest."""

import math
from typing import NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import Point, clipped, footprint
from xgis_py.geo.tile import TileID
from xgis_py.table.arrays import Doubles
from xgis_py.table.geometry import EXTENT
from xgis_py.table.grid import Box

_TILE_SIDES = ((1, 0, 0), (0, 1, 0), (-1, 0, EXTENT), (0, -1, EXTENT))
NUDGE = 1e-5
"""Screen pixels that keep a point off the edge between two tiles, where round numbers often put it."""
_FAR = 1e7
"""Pixels. A longer translation would leave a matrix no digits for anything else."""


class Lens(NamedTuple):
    """The query and the projection, for one tile."""

    ground: Doubles  # (corners, 2) the ground under the query, in tile units; one corner for a point
    screen: Doubles  # (corners, 2) the query in screen pixels
    matrix: (
        Doubles  # (4, 4) tile units and metres up to screen x and y, depth from 0 to 1, all times w; and w
    )
    pixel: float  # tile units in a ground pixel


class Sight:
    """`box` is in screen pixels. A point is a box with no size. Results have w = 1 at the view's centre."""

    def __init__(self, camera: Camera, box: Box) -> None:
        self.camera, self.box = camera, box
        left, top, right, bottom = box
        x, y, w = camera.ground_to_screen
        if (left, top) == (right, bottom):
            left, top = left + NUDGE, top + NUDGE / 2
            self.screen = np.array([(left, top)])
            east, south, scale = (camera.screen_to_ground @ (left, top, 1)).tolist()
            self._ground: tuple[Point, ...] = ((east / scale, south / scale),) if scale > 0 else ()
        else:
            self.screen = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            sides = np.array([x - left * w, right * w - x, y - top * w, bottom * w - y])
            self._ground = clipped(footprint(camera), sides.tolist())
        a, b, c = (w / camera.distance).tolist()
        far = max((a * east + b * south + c for east, south in self._ground), default=1.0)
        slant = 1.5 * max(far * far, 1) / max(math.cos(math.radians(camera.pitch)), 0.01)
        self.stretch = slant if camera.pitch else 1.0
        """The most ground pixels that a screen pixel near the query spans."""

    def region(self, tile: TileID, margin: float, height: float = 0) -> Box | None:
        """Tile units within `margin` ground pixels of the query, where it passes up to `height` metres."""
        corners = self._ground or (footprint(self.camera) if height else ())
        if not corners:
            return None
        if height:
            eye_x, eye_y, eye_z = self.camera.eye
            share = min(height * self.camera.pixels_per_metre / max(eye_z, 1e-9), 1)
            corners += tuple((x + share * (eye_x - x), y + share * (eye_y - y)) for x, y in corners)
        (xs, ys), (west, north, pixel) = zip(*corners, strict=True), self._frame(tile)
        west, north, east, south = min(xs) - west, min(ys) - north, max(xs) - west, max(ys) - north
        return (
            (west - margin) * pixel,
            (north - margin) * pixel,
            (east + margin) * pixel,
            (south + margin) * pixel,
        )

    def outline(self, tile: TileID, shift: Point, within_tile: bool = True) -> Doubles:
        """(corners, 2) tile units under the query, for a layer that is drawn `shift` ground pixels away."""
        west, north, pixel = self._frame(tile)
        corners = tuple(
            ((x - shift[0] - west) * pixel, (y - shift[1] - north) * pixel) for x, y in self._ground
        )
        return np.array(clipped(corners, _TILE_SIDES) if within_tile else corners).reshape(-1, 2)

    def lens(self, tile: TileID, shift: Point) -> Lens:
        camera, (west, north, pixel) = self.camera, self._frame(tile)
        to_ground = np.diag((1 / pixel, 1 / pixel, camera.pixels_per_metre, 1))
        to_ground[:2, 3] = west + shift[0], north + shift[1]
        return Lens(
            self.outline(tile, shift, within_tile=False), self.screen, self._to_screen(to_ground), pixel
        )

    def pixel(self, tile: TileID) -> float:
        """Tile units in a ground pixel."""
        return self._frame(tile)[2]

    def _to_screen(self, to_ground: Doubles) -> Doubles:
        camera = self.camera
        x, y, z, w = camera.ground_to_clip @ to_ground / camera.distance
        return np.array([(w + x) * camera.size[0] / 2, (w - y) * camera.size[1] / 2, z, w])

    def _frame(self, tile: TileID) -> tuple[float, float, float]:
        """The tile's north-west corner in ground pixels, and its units in one of them."""
        (x, y), world = self.camera.world_center, self.camera.world_size
        size = world / (1 << tile.z)
        return tile.x * size - x * world, tile.y * size - y * world, EXTENT / size


def translation(camera: Camera, offset: Point, anchor: str) -> Point:
    """A layer's `*-translate` in ground pixels."""
    angle = math.radians(camera.bearing) if anchor == "viewport" else 0.0
    x, y = (min(max(it, -_FAR), _FAR) for it in offset)
    cos, sin = math.cos(angle), math.sin(angle)
    return x * cos - y * sin, x * sin + y * cos
