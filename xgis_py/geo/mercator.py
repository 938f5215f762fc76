"""Degrees to and from world units, in which the Mercator square spans 0 to 1, with y running south."""

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.table.arrays import Doubles

MAX_LATITUDE = 85.0511287798066
EARTH_RADIUS = 6371008.8
"""The mean radius in metres, by which styles measure heights."""


def to_world(lonlat: ArrayLike) -> Doubles:
    """(..., 2) degrees to world units. Latitudes past the square's edge land on it."""
    degrees = np.asarray(lonlat, np.float64)
    world = np.empty(degrees.shape)
    world[..., 0] = degrees[..., 0] / 360 + 0.5
    latitude = np.radians(degrees[..., 1].clip(-MAX_LATITUDE, MAX_LATITUDE))
    world[..., 1] = (0.5 - np.arcsinh(np.tan(latitude)) / (2 * np.pi)).clip(0, 1)
    return world


def to_lonlat(world: ArrayLike) -> Doubles:
    """(..., 2) world units to degrees."""
    units = np.asarray(world, np.float64)
    degrees = np.empty(units.shape)
    degrees[..., 0] = (units[..., 0] - 0.5) * 360
    degrees[..., 1] = np.degrees(np.arctan(np.sinh((0.5 - units[..., 1]).clip(-100, 100) * 2 * np.pi)))
    return degrees
