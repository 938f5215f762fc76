"""Šavrič, Jenny, Patterson, Petrovič and Hurni, "A polynomial equation for the Natural Earth projection"."""

import numpy as np

from xgis_py.geo.projections.projection import Mapped, Projection
from xgis_py.table.arrays import Doubles

# Polynomials in the square of the latitude, highest power first.
_WIDTH = (-0.001529, 0.003971, 0, 0, -0.013791, -0.131979, 0.8707)
_HEIGHT = (-0.005916, 0.028874, -0.044475, 0, 0.015085, 1.007226)
_SLOPE = np.multiply(_HEIGHT, (11, 9, 7, 5, 3, 1))
_POLE = float(np.pi / 2 * np.polyval(_HEIGHT, np.pi**2 / 4))


class NaturalEarth(Projection):
    proj = "+proj=natearth +lon_0={lon}"
    half_size = (np.pi * _WIDTH[-1], _POLE)
    is_centred = False

    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped:
        return Mapped(lam * np.polyval(_WIDTH, phi * phi), phi * np.polyval(_HEIGHT, phi * phi))

    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        phi = y = np.where(np.abs(y) <= _POLE + 1e-12, y, np.nan)
        for _ in range(7):
            phi = phi - (phi * np.polyval(_HEIGHT, phi * phi) - y) / np.polyval(_SLOPE, phi * phi)
        return x / np.polyval(_WIDTH, phi * phi), phi
