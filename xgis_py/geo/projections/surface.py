"""A projection other than Mercator, as one camera sees it.

*Angles* are (..., 2) radians: the longitude from the camera's centre, and the latitude. *Space* is what
ground pixels are to Mercator: logical pixels east, south and up from the centre. The camera looks at space
in the same way in every projection.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.geo.mercator import EARTH_RADIUS
from xgis_py.geo.projections.projection import SLACK, Projection
from xgis_py.table.arrays import Bools, Doubles

if TYPE_CHECKING:
    from xgis_py.geo.camera import Camera

_STEP = 1e-6
"""Radians over which directions are measured."""


def cells_across(zoom: int) -> int:
    """Cells along the side of a tile, in the grid that its geometry is cut by.

    They span at most 3 degrees, and their sides stray from the curve by a fifth of a pixel or so.
    """
    return 1 << max(7 - zoom, math.ceil((12 - zoom) / 2), 0)


class Tangents(NamedTuple):
    """For each place, (3,) homogeneous screen pixels: the place, and a step of one pixel on the surface."""

    east: Doubles
    south: Doubles
    origin: Doubles
    shown: Bools


class Surface(ABC):
    shader: str
    """Its module in wgsl/projections/."""
    fineness = 1
    sides: tuple[int, ...] = (0,)
    roundness = 1.0
    """Under 1 while the globe unrolls."""

    def __init__(self, camera: "Camera") -> None:
        self.camera = camera
        self.phi0 = math.radians(camera.center[1])
        self.radius = camera.pixels_per_metre * EARTH_RADIUS
        """The earth's, in logical pixels."""

    @abstractmethod
    def to_space(self, angles: Doubles) -> tuple[Doubles, Bools]:
        """(..., 3), and whether each place is on the map and on its near side."""

    @abstractmethod
    def _meet(self, rays: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        """The longitude, latitude and w at which rays from the eye, in space for each unit of w, land."""

    @abstractmethod
    def _level(self, east: Doubles, south: Doubles) -> tuple[Doubles, Doubles]:
        """The square pair of unit vectors that is closest to these steps on the surface."""

    def _up(self, space: Doubles) -> Doubles:
        return np.array([0.0, 0, 1])

    def to_angles(self, lonlat: ArrayLike) -> Doubles:
        degrees = np.array(lonlat, np.float64)
        degrees[..., 0] = _wrapped(degrees[..., 0] - self.camera.center[0])
        return np.radians(degrees)

    def project(self, lonlat: ArrayLike) -> Doubles:
        return self.to_screen(self.to_angles(lonlat))

    def unproject(self, screen: ArrayLike) -> Doubles:
        degrees = np.degrees(self.under(screen))
        degrees[..., 0] = _wrapped(degrees[..., 0] + self.camera.center[0])
        return degrees

    def to_screen(self, angles: Doubles) -> Doubles:
        """(..., 2) screen pixels. NaN for what is off the map, on the far side or behind the camera."""
        screen, shown = self.to_homogeneous(angles)
        return np.asarray(screen[..., :2] / np.where(shown, screen[..., 2], np.nan)[..., None])

    def to_homogeneous(self, angles: Doubles) -> tuple[Doubles, Bools]:
        """(..., 3) screen pixels times w, and w; and which can be seen."""
        space, shown = self.to_space(angles)
        screen = space @ self.space_to_screen[:, :3].T + self.space_to_screen[:, 3]
        return screen, shown & (screen[..., 2] > 0) & (np.abs(angles[..., 0]) <= math.pi + SLACK)

    def under(self, screen: ArrayLike, farthest: float = math.inf) -> Doubles:
        """The angles under screen pixels. NaN off the map, and where w is past `farthest`."""
        inverse, (x, y, height) = self.camera.screen_to_ground, self.camera.eye
        level = np.asarray(screen, np.float64) @ inverse[:, :2].T + inverse[:, 2]
        with np.errstate(invalid="ignore", divide="ignore"):
            lam, phi, w = self._meet(level * (1, 1, 0) - level[..., 2:] * (x, y, height))
        found = (np.abs(lam) <= math.pi + SLACK) & (np.abs(phi) <= math.pi / 2 + SLACK) & (w > 0)
        return np.where((found & (w <= farthest))[..., None], np.stack([lam, phi], -1), np.nan)

    def tangents(self, angles: Doubles) -> Tangents:
        """The planes that touch the surface at (n, 2) places. They turn with it, but do not stretch."""
        steps = np.zeros((3, len(angles), 2))
        # Cuts run along the central meridian and the one opposite, so step away from those.
        way = np.where((np.abs(angles[:, 0]) < math.pi / 2) == (angles[:, 0] >= 0), 1.0, -1.0)
        steps[1, :, 0], steps[2, :, 1] = _STEP * way, -_STEP * np.cos(angles[:, 1])
        here, aside, below = self.to_space(angles + steps)[0]
        east, south = self._level((aside - here) * way[:, None], below - here)
        turn = self.space_to_screen[:, :3].T
        return Tangents(east @ turn, south @ turn, *self.to_homogeneous(angles))

    def from_metres(self, angles: Doubles) -> Doubles:
        """The (4, 4) matrix to space from metres east, south and up of one place, for what is near it."""
        steps = np.array([(0, 0), (_STEP / max(math.cos(angles[1]), _STEP * 1e3), 0), (0, -_STEP)])
        here, aside, below = self.to_space(angles + steps)[0]
        matrix = np.eye(4)
        matrix[:3, :2] = np.transpose([aside - here, below - here]) / (_STEP * EARTH_RADIUS)
        matrix[:3, 2], matrix[:3, 3] = self._up(here) * self.camera.pixels_per_metre, here
        return matrix

    def from_world(self, world: Doubles) -> Doubles:
        """World units to angles. Only the copy of a place within half a turn of the centre is shown."""
        lam = (world[..., 0] - self.camera.world_center[0]) * math.tau
        return np.stack([lam, np.arctan(np.sinh((0.5 - world[..., 1]) * math.tau))], -1)

    def to_world(self, angles: Doubles) -> Doubles:
        """The caps lie beyond 0 and 1."""
        x = angles[..., 0] / math.tau + self.camera.world_center[0]
        phi = angles[..., 1].clip(-math.pi / 2, math.pi / 2)
        return np.stack([x, 0.5 - np.arcsinh(np.tan(phi)) / math.tau], -1)

    @cached_property
    def space_to_screen(self) -> Doubles:
        """(3, 4): to screen pixels times w, and w."""
        (width, height), (x, y, _, w) = self.camera.size, self.camera.ground_to_clip
        return np.array([(w + x) * width / 2, (w - y) * height / 2, w])


class Plane(Surface):
    """A flat projection, which lies at height 0 in space."""

    def __init__(self, camera: "Camera", name: str, projection: Projection) -> None:
        super().__init__(camera)
        self.projection, self.shader = projection, name.replace("-", "_")
        self.fineness, self.sides = projection.fineness, projection.sides
        self.northing = float(projection.forward(np.array(0.0), np.array(self.phi0), self.phi0).y)
        """The centre's y on the plane, in radii."""

    @property
    def crs(self) -> str:
        lon, lat = math.remainder(self.camera.center[0], 360), self.camera.center[1]
        definition = self.projection.proj.format(lon=lon, lat=lat, colat=90 - lat)
        return f"{definition} +R={EARTH_RADIUS} +units=m +no_defs +type=crs"

    def to_space(self, angles: Doubles) -> tuple[Doubles, Bools]:
        x, y, shown = self.projection.forward(angles[..., 0], angles[..., 1], self.phi0)
        space = np.stack([x, self.northing - y, np.zeros_like(x)], -1) * self.radius
        return space, np.broadcast_to(shown, np.shape(x))

    def _meet(self, rays: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        x, y, height = self.camera.eye
        w = -height / rays[..., 2]
        east, south = (x + w * rays[..., 0]) / self.radius, (y + w * rays[..., 1]) / self.radius
        return *self.projection.inverse(east, self.northing - south, self.phi0), w

    def _level(self, east: Doubles, south: Doubles) -> tuple[Doubles, Doubles]:
        angle = np.arctan2(east[:, 1] - south[:, 0], east[:, 0] + south[:, 1])
        cos, sin, zero = np.cos(angle), np.sin(angle), np.zeros(len(angle))
        return np.stack([cos, sin, zero], -1), np.stack([-sin, cos, zero], -1)


def _wrapped(degrees: Doubles) -> Doubles:
    """From -180 to 180. A longitude at either end stays on its side."""
    return np.where(np.abs(degrees) <= 180 + 1e-9, degrees, (degrees + 180) % 360 - 180)
