"""True distances and directions from the centre, out to the antipode. Snyder (1987), chapter 25."""

import numpy as np

from xgis_py.geo.projections.projection import SLACK, Mapped, Projection, from_local, to_local
from xgis_py.table.arrays import Doubles


class AzimuthalEquidistant(Projection):
    proj = "+proj=aeqd +lon_0={lon} +lat_0={lat}"
    half_size = (np.pi, np.pi)
    fineness = 2

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        east, north, up = to_local(lam, phi, phi0)
        aside = np.maximum(np.hypot(east, north), 1e-300)
        angle = np.arctan2(aside, up)
        return Mapped(east / aside * angle, north / aside * angle, angle < np.pi - SLACK)

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        angle = np.hypot(x, y)
        shrink = np.where(angle <= np.pi, np.sinc(angle / np.pi), np.nan)
        return from_local(x * shrink, y * shrink, np.cos(angle), phi0)
