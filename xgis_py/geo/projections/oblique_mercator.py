"""Mercator round the great circle that runs due east through the centre. Snyder (1987), chapter 9."""

import numpy as np

from xgis_py.geo.projections.projection import SLACK, Mapped, Projection, from_local, to_local
from xgis_py.table.arrays import Doubles


class ObliqueMercator(Projection):
    """It is a square, as Mercator is. Its cut crosses tiles anywhere, so each half is drawn by itself."""

    proj = "+proj=ob_tran +o_proj=merc +lon_0={lon} +o_lat_p={colat} +o_lon_p=0"
    half_size = (np.pi, 2.0)  # out to 75 degrees from the great circle
    fineness = 2
    sides = (-1, 1)

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        east, north, up = to_local(lam, phi, phi0)
        y = np.arcsinh(north / np.maximum(np.hypot(east, up), 1e-9))
        return Mapped(np.arctan2(east, up), y, np.abs(y) <= np.pi + SLACK)

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        y = np.where(np.maximum(np.abs(x), np.abs(y)) <= np.pi + 2 * SLACK, y, np.nan)
        return from_local(np.sin(x), np.sinh(y), np.cos(x), phi0)
