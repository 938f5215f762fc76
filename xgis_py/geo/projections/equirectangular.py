"""Plate carrée: longitude and latitude as they are. Snyder (1987), chapter 12."""

import math

from xgis_py.geo.projections.projection import Mapped, Projection
from xgis_py.table.arrays import Doubles


class Equirectangular(Projection):
    proj = "+proj=eqc +lon_0={lon}"
    half_size = (math.pi, math.pi / 2)
    is_centred = False

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        return Mapped(lam, phi)

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        return x, y
