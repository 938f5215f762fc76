"""True shapes round the centre. Snyder (1987), chapter 21."""

import math

import numpy as np

from xgis_py.geo.projections.projection import SLACK, Mapped, Projection, from_local, to_local
from xgis_py.table.arrays import Doubles

_FARTHEST = math.cos(math.radians(160))
"""The antipode is infinitely far, so the map ends at this angle from the centre."""


class Stereographic(Projection):
    proj = "+proj=stere +lon_0={lon} +lat_0={lat}"
    half_size = (2 * math.sqrt(3),) * 2  # out to 120 degrees
    fineness = 2

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        east, north, up = to_local(lam, phi, phi0)
        scale = 2 / np.maximum(1 + up, 1e-9)
        return Mapped(east * scale, north * scale, up >= _FARTHEST - SLACK)

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        shrink = 4 / (4 + x * x + y * y)
        up = 2 * shrink - 1
        return from_local(x * shrink, y * shrink, np.where(up >= _FARTHEST - 2 * SLACK, up, np.nan), phi0)
