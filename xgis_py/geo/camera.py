"""The one camera: geometry, labels, picking and tile cover all project through it.

Three spaces appear here. *World* units span the Mercator square from 0 to 1. *Ground* pixels are logical
pixels on the map's plane, measured from the camera's centre, with z up; they are small numbers at any
zoom, so float32 holds them without jitter. *Screen* pixels are logical, from the top left corner.

In any projection but Mercator, the camera's `surface` bends the ground into what the matrices then look at.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.geo.mercator import EARTH_RADIUS, MAX_LATITUDE, to_lonlat, to_world
from xgis_py.geo.projections import Definition, surface_for
from xgis_py.geo.projections.globe import Globe
from xgis_py.geo.projections.surface import Surface
from xgis_py.geo.tile import TILE_SIZE
from xgis_py.table.arrays import Doubles

Vector = tuple[float, float, float]

DEFAULT_FOV = math.degrees(2 * math.atan(1 / 3))
HORIZON = math.radians(89.25)
"""No ground is drawn further than this from straight down."""


class Padding(NamedTuple):
    """Logical pixels at each edge that the camera's centre keeps clear of."""

    top: float = 0
    right: float = 0
    bottom: float = 0
    left: float = 0


class Piece(NamedTuple):
    """A rectangle of a larger picture, in its device pixels. It may reach past that picture's edges."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Camera:
    """A view of the map. Angles are in degrees, and `size` in logical pixels."""

    size: tuple[float, float]
    pixel_ratio: float = 1
    center: tuple[float, float] = (0, 0)
    zoom: float = 0
    bearing: float = 0
    pitch: float = 0
    roll: float = 0
    padding: Padding = Padding()  # noqa: RUF009 (it is immutable)
    fov: float = DEFAULT_FOV
    projection: str = "mercator"
    projection_at: Callable[[float], Definition] | None = None
    """Gives the projection for a zoom, where a style changes it with the zoom."""
    graticule: bool | float = False
    """Degrees between its lines, or True for as many as suit the zoom."""
    perspective: bool = True
    """False looks straight down from infinitely far, so that tall things line up from tile to tile."""
    seamless: bool = False
    """The picture is cut into tiles, so nothing in it may depend on where its edges are."""
    whole_labels: bool = False
    """Labels that the picture's edges would cut are left out."""
    piece_of: tuple[tuple[float, float], Piece] | None = None
    """Set by `cut`: the whole picture's `size`, and where in it this one lies."""

    def cut(self, piece: Piece) -> "Camera":
        """The camera that shows just `piece` of the whole picture, from the same eye.

        Its `size`, `pixels`, `center_shift` and screen are the piece's. What shapes the view is `whole`'s.
        """
        (width, height), (columns, rows) = self.whole.size, self.whole.pixels
        size = piece.width * width / columns, piece.height * height / rows
        return replace(self, size=size, piece_of=((width, height), piece))

    @property
    def whole(self) -> "Camera":
        """The camera that this one is a piece of, or else itself."""
        return self._uncut or self

    @cached_property
    def _uncut(self) -> "Camera | None":
        return self.piece_of and replace(self, size=self.piece_of[0], piece_of=None)

    @cached_property
    def origin(self) -> tuple[float, float]:
        """The top left corner, in the whole picture's screen pixels."""
        if not self.piece_of:
            return 0, 0
        piece = self.piece_of[1]
        return piece.left * self.size[0] / piece.width, piece.top * self.size[1] / piece.height

    def project(self, lonlat: ArrayLike) -> Doubles:
        """(..., 2) degrees to screen pixels. NaN for a place behind the camera, or on the far side."""
        if self.surface:
            return self.surface.project(lonlat)
        ground = (to_world(lonlat) - self.world_center) * self.world_size
        return _apply(self.ground_to_screen, ground)

    def unproject(self, screen: ArrayLike) -> Doubles:
        """(..., 2) screen pixels to degrees. NaN above the horizon, and off the map."""
        if self.surface:
            return self.surface.unproject(screen)
        ground = _apply(self.screen_to_ground, np.asarray(screen, np.float64))
        return to_lonlat(ground / self.world_size + self.world_center)

    @cached_property
    def surface(self) -> Surface | None:
        """None in Mercator, and on a globe that has turned into it."""
        if self.projection == "mercator":
            return None
        return surface_for(self, self.projection_at(self.zoom) if self.projection_at else self.projection)

    @cached_property
    def pixels(self) -> tuple[int, int]:
        """The picture's width and height in device pixels."""
        if self.piece_of:
            return self.piece_of[1][2:]
        width, height = (max(1, int(side * self.pixel_ratio + 1e-6)) for side in self.size)
        return width, height

    @cached_property
    def world_size(self) -> float:
        return float(TILE_SIZE * 2.0**self.zoom)

    @cached_property
    def world_center(self) -> tuple[float, float]:
        x, y = to_world(self.center).tolist()
        return x, y

    @cached_property
    def pixels_per_metre(self) -> float:
        latitude = math.radians(min(abs(self.center[1]), MAX_LATITUDE))
        return self.world_size / (2 * math.pi * EARTH_RADIUS * math.cos(latitude))

    @cached_property
    def distance(self) -> float:
        """From the eye to the centre, in ground pixels. It is also the clip-space w there."""
        return self.whole.size[1] / 2 / math.tan(math.radians(self.fov) / 2)

    @cached_property
    def eye(self) -> tuple[float, float, float]:
        """Where the eye is, in ground pixels."""
        pitch, bearing = math.radians(self.pitch), math.radians(self.bearing)
        back = self.distance * math.sin(pitch)
        return -back * math.sin(bearing), back * math.cos(bearing), self.distance * math.cos(pitch)

    @cached_property
    def center_shift(self) -> tuple[float, float]:
        """How far the centre lies from the middle of the screen, through padding or in a piece."""
        if self.piece_of:
            center = np.divide(self.whole.size, 2) + self.whole.center_shift
            x, y = (center - self.origin - np.divide(self.size, 2)).tolist()
            return x, y
        top, right, bottom, left = self.padding
        (width, height), x, y = self.size, (left - right) / 2, (top - bottom) / 2
        return min(max(x, -width / 2), width / 2), min(max(y, -height / 2), height / 2)

    @cached_property
    def upright_fov(self) -> float:
        """The angle that the view spans from its lowest to its highest corner, in radians."""
        roll, (width, height) = math.radians(self.roll), self.whole.size
        return math.radians(self.fov) * (abs(math.cos(roll)) + abs(math.sin(roll)) * width / height)

    @cached_property
    def horizon(self) -> float:
        """Screen pixels from the centre up to where the ground stops."""
        pitch = math.radians(self.pitch)
        return self.distance * min(0.85 * math.tan(math.pi / 2 - pitch), math.tan(HORIZON - pitch))

    @cached_property
    def depth_range(self) -> tuple[float, float]:
        """The near and far planes. The far one lies just past the top of the view, or at the horizon."""
        height, shift = self.whole.size[1], self.whole.center_shift[1]
        if isinstance(globe := self.surface, Globe):
            return height / 50, globe.horizon + min(globe.horizon, globe.radius)
        pitch = min(math.radians(self.pitch), HORIZON)
        to_horizon = math.atan(self.horizon / self.distance)
        least = math.pi / 2 - HORIZON
        to_horizon = to_horizon * (1 + shift / self.horizon) if to_horizon > least else least
        up = min(self.upright_fov * (0.5 + shift / height), to_horizon)
        # A low eye still sees 100 m down, for ground that lies below sea level.
        base = max(self.distance, 100 * self.pixels_per_metre / math.cos(pitch))
        across = base * math.sin(up) / math.sin(max(math.pi / 2 - math.radians(self.pitch) - up, 0.01))
        return height / 50, 1.01 * (base + math.sin(pitch) * across)

    @property
    def axes(self) -> tuple[Vector, Vector, Vector]:
        """The directions that are to the right, down and towards the eye."""
        (cos, sin), (flat, lean), (level, roll) = map(_cos_and_sin, (self.bearing, self.pitch, self.roll))
        return (
            (level * cos - roll * flat * sin, level * sin + roll * flat * cos, -roll * lean),
            (-roll * cos - level * flat * sin, -roll * sin + level * flat * cos, -level * lean),
            (-lean * sin, lean * cos, flat),
        )

    @cached_property
    def clip_rows(self) -> list[list[float]]:
        """`ground_to_clip` in plain floats, on which a frame's few sums are quicker than on arrays."""
        (width, height), (shift_x, shift_y), distance = self.size, self.center_shift, self.distance
        right, down, towards = self.axes
        if self.perspective:
            (near, far), w = self.depth_range, [-towards[0], -towards[1], -towards[2], distance]
            z = [it * far / (far - near) for it in (*w[:3], distance - near)]
        else:
            w, tallest = [0, 0, 0, distance], _TALLEST * self.pixels_per_metre
            z = [*(-it * distance / tallest for it in towards), 0.9 * distance]
        x = [(a * distance + b * shift_x) * 2 / width for a, b in zip((*right, 0), w, strict=True)]
        y = [(a * distance + b * shift_y) * -2 / height for a, b in zip((*down, 0), w, strict=True)]
        return [x, y, z, w]

    @cached_property
    def ground_to_clip(self) -> Doubles:
        """The (4, 4) matrix from ground pixels to clip space, with depth from 0 to 1."""
        return np.array(self.clip_rows, np.float64)

    @cached_property
    def ground_to_screen(self) -> Doubles:
        """The (3, 3) homography from the ground plane to screen pixels."""
        (x, y, _, w), half_width, half_height = self.clip_rows, self.size[0] / 2, self.size[1] / 2
        columns = [((w[it] + x[it]) * half_width, (w[it] - y[it]) * half_height, w[it]) for it in (0, 1, 3)]
        return np.array(list(zip(*columns, strict=True)))

    @cached_property
    def screen_to_ground(self) -> Doubles:
        """Its inverse, or zeros if the ground is seen exactly edge on."""
        (a, b, c), (d, e, f), (g, h, i) = self.ground_to_screen.tolist()
        minors = (
            (e * i - f * h, c * h - b * i, b * f - c * e),
            (f * g - d * i, a * i - c * g, c * d - a * f),
            (d * h - e * g, b * g - a * h, a * e - b * d),
        )
        determinant = a * minors[0][0] + b * minors[1][0] + c * minors[2][0]
        return np.array([[it / determinant if determinant else 0.0 for it in row] for row in minors])


_TALLEST = 12_000
"""The metres of height that depth spans in a view without perspective."""


def _cos_and_sin(degrees: float) -> tuple[float, float]:
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def _apply(homography: Doubles, points: Doubles) -> Doubles:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / np.where(mapped[..., 2:] > 0, mapped[..., 2:], np.nan))
