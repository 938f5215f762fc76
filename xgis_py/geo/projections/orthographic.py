"""The near hemisphere, seen from infinitely far. Snyder (1987), chapter 20."""

import numpy as np

from xgis_py.geo.projections.projection import SLACK, Mapped, Projection, from_local, to_local
from xgis_py.table.arrays import Doubles


class Orthographic(Projection):
    proj = "+proj=ortho +lon_0={lon} +lat_0={lat}"
    half_size = (1, 1)

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        east, north, up = to_local(lam, phi, phi0)
        return Mapped(east, north, up >= -SLACK)

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        square = 1 - x * x - y * y
        return from_local(x, y, np.where(square > -1e-14, np.sqrt(np.abs(square)), np.nan), phi0)
