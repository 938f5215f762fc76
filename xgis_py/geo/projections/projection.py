"""What a flat projection is: a pair of formulas on the unit sphere, in radians."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from xgis_py.table.arrays import Bools, Doubles

SLACK = 1e-9
"""Radians by which rounding may carry a place past the edge of a map."""


class Mapped(NamedTuple):
    """Places on the plane, in radii, with y running north."""

    x: Doubles
    y: Doubles
    shown: Bools | bool = True


class Projection(ABC):
    """`lam` is a longitude from the central meridian, `phi` a latitude, and `phi0` the centre's latitude.

    The same formulas are in wgsl/projections/, in the file named like the projection's module.
    """

    proj: ClassVar[str]
    """PROJ's definition, with `{lon}` and `{lat}` for the centre, and `{colat}` for 90 less `lat`."""
    half_size: ClassVar[tuple[float, float]]
    """Half the width and height, in radii, of what a view of the whole world shows."""
    is_centred: ClassVar[bool] = True
    """Whether it takes the centre's latitude from the camera, and not just its meridian."""
    fineness: ClassVar[int] = 1
    """How much more finely than usual geometry must be cut to follow it."""
    sides: ClassVar[tuple[int, ...]] = (0,)
    """The parts that it is drawn in, as values of its shader's `SIDE`."""

    @abstractmethod
    def forward(self, lam: Doubles, phi: Doubles, phi0: float) -> Mapped: ...

    @abstractmethod
    def inverse(self, x: Doubles, y: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
        """`lam` and `phi`. Off the map they are NaN, or past half a turn and a quarter."""


def to_local(lam: Doubles, phi: Doubles, phi0: float) -> tuple[Doubles, Doubles, Doubles]:
    """A place as a unit vector, along the directions that are east, north and up at the centre."""
    level, outward = np.sin(phi), np.cos(phi) * np.cos(lam)
    sin, cos = np.sin(phi0), np.cos(phi0)
    return np.cos(phi) * np.sin(lam), level * cos - outward * sin, level * sin + outward * cos


def from_local(east: Doubles, north: Doubles, up: Doubles, phi0: float) -> tuple[Doubles, Doubles]:
    sin, cos = np.sin(phi0), np.cos(phi0)
    outward = up * cos - north * sin
    return np.arctan2(east, outward), np.arctan2(up * sin + north * cos, np.hypot(east, outward))
