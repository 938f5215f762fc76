"""The sphere in perspective. It touches the plane of space at the camera's centre.

It unrolls into Mercator by growing, while the map on it keeps its size. Mercator's coordinates shrink
towards the centre's for that, so shapes stay true all the way, and the inverse stays a formula.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from xgis_py.geo.mercator import MAX_LATITUDE
from xgis_py.geo.projections.projection import from_local, to_local
from xgis_py.geo.projections.surface import Surface
from xgis_py.table.arrays import Bools, Doubles

if TYPE_CHECKING:
    from xgis_py.geo.camera import Camera

_EDGE = math.radians(MAX_LATITUDE)


class Globe(Surface):
    shader = "globe"

    def __init__(self, camera: "Camera", roundness: float) -> None:
        super().__init__(camera)
        self.roundness = roundness
        self.radius /= roundness
        if roundness < 1:
            self.phi0 = min(max(self.phi0, -_EDGE), _EDGE)
        x, y, height = camera.eye
        self.horizon = math.sqrt(max(x * x + y * y + height * (height + 2 * self.radius), 0))
        """Pixels from the eye to the horizon."""

    def to_space(self, angles: Doubles) -> tuple[Doubles, Bools]:
        lam, phi = self._scaled(angles[..., 0], angles[..., 1], self.roundness)
        east, north, up = to_local(lam, phi, self.phi0)
        x, y, height = self.camera.eye
        facing = east * x - north * y + up * height + (up - 1) * self.radius
        return np.stack([east, -north, up - 1], -1) * self.radius, facing >= 0

    def _meet(self, rays: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        eye = self.camera.eye
        towards = -(rays @ eye + rays[..., 2] * self.radius)
        w = self.horizon**2 / (towards + np.sqrt(towards**2 - (rays * rays).sum(-1) * self.horizon**2))
        east, south, up = np.moveaxis(eye + w[..., None] * rays, -1, 0) / self.radius
        lam, phi = self._scaled(*from_local(east, -south, up + 1, self.phi0), 1 / self.roundness)
        return lam, phi if self.roundness == 1 else np.where(np.abs(phi) <= _EDGE, phi, np.nan), w

    def _level(self, east: Doubles, south: Doubles) -> tuple[Doubles, Doubles]:
        east, south = (it / np.linalg.norm(it, axis=-1, keepdims=True) for it in (east, south))
        return east, south

    def _up(self, space: Doubles) -> Doubles:
        return np.asarray(space / self.radius + (0, 0, 1))

    def _scaled(self, lam: Doubles, phi: Doubles, factor: float) -> tuple[Doubles, Doubles]:
        """The place `factor` times as far from the centre on Mercator's map."""
        if factor == 1:
            return lam, phi
        center = math.asinh(math.tan(self.phi0))
        northing = center + (np.arcsinh(np.tan(phi)) - center) * factor
        return lam * factor, np.arctan(np.sinh(np.clip(northing, -40, 40)))
