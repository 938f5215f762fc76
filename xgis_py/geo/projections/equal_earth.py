"""Šavrič, Patterson and Jenny, "The Equal Earth map projection" (2018)."""

import math

import numpy as np

from xgis_py.geo.projections.projection import Mapped, Projection
from xgis_py.table.arrays import Doubles

_SQUEEZE = math.sqrt(3) / 2
"""The sine of the parametric latitude, theta, over that of the latitude."""
# Polynomials in the square of theta, highest power first.
_HEIGHT = (0.003796, 0.000893, 0, -0.081106, 1.340264)
_SLOPE = np.multiply(_HEIGHT, (9, 7, 5, 3, 1))
_POLE = float(np.pi / 3 * np.polyval(_HEIGHT, np.pi**2 / 9))


class EqualEarth(Projection):
    proj = "+proj=eqearth +lon_0={lon}"
    half_size = (math.pi / _SQUEEZE / _HEIGHT[-1], _POLE)
    is_centred = False

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        theta = np.arcsin(_SQUEEZE * np.sin(phi))
        return Mapped(lam * _width(theta), theta * np.polyval(_HEIGHT, theta * theta))

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        y = np.where(np.abs(y) <= _POLE + 1e-12, y, np.nan)
        theta = y / _HEIGHT[-1]
        for _ in range(4):
            square = theta * theta
            theta = theta - (theta * np.polyval(_HEIGHT, square) - y) / np.polyval(_SLOPE, square)
        return x / _width(theta), np.arcsin(np.clip(np.sin(theta) / _SQUEEZE, -1, 1))


def _width(theta: Doubles) -> Doubles:
    return np.asarray(np.cos(theta) / _SQUEEZE / np.polyval(_SLOPE, theta * theta))
