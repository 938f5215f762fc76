"""Where a picture lies in projected coordinates, for GIS programs and for plots."""

import math
from typing import NamedTuple

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo.camera import Camera
from xgis_py.geo.mercator import EARTH_RADIUS
from xgis_py.geo.projections.surface import Plane
from xgis_py.table.arrays import Doubles

WGS84_RADIUS = 6378137.0
"""The equator's radius in metres. EPSG:3857 takes it for a sphere's, where styles take the mean radius."""
WORLD_METRES = 2 * math.pi * WGS84_RADIUS
"""The side of the Mercator square in EPSG:3857."""


class Extent(NamedTuple):
    """A picture's outer edges, in the order that matplotlib's `imshow` takes."""

    left: float
    right: float
    bottom: float
    top: float


class Georeference(NamedTuple):
    crs: str
    matrix: Doubles
    """(2, 3): from (column, row, 1) to the CRS's x and y. (0, 0) is the outer corner of the first pixel."""


def crs_of(camera: Camera) -> str:
    if isinstance(camera.surface, Plane):
        return camera.surface.crs
    if camera.surface:
        raise XgisError('the globe is in perspective, so it has no coordinate system: try "orthographic"')
    return "EPSG:3857"


def georeference(camera: Camera) -> Georeference:
    """Of the picture's device pixels."""
    if camera.pitch:
        raise XgisError(
            f"a pitched picture has no one scale, so it cannot be placed in {crs_of(camera)}: "
            f"set the pitch to 0, from {camera.pitch:g}"
        )
    # The picture's axes in the CRS, whose y runs up. A quarter turn leaves no crumbs in the other terms.
    turn = math.radians(camera.bearing + camera.roll)
    cos, sin = round(math.cos(turn), 15), round(math.sin(turn), 15)
    if isinstance(camera.surface, Plane):
        metres, center = 1 / camera.pixels_per_metre, np.array([0, camera.surface.northing * EARTH_RADIUS])
    else:
        x, y = camera.world_center
        metres, center = WORLD_METRES / camera.world_size, np.array([x - 0.5, 0.5 - y]) * WORLD_METRES
    axes = np.array([[cos, -sin], [-sin, -cos]]) * metres
    corner = center - axes @ (np.divide(camera.size, 2) + camera.center_shift)
    matrix = np.column_stack([axes * np.divide(camera.size, camera.pixels), corner])
    return Georeference(crs_of(camera), matrix + 0.0)  # no negative zeros


def extent_of(camera: Camera) -> Extent:
    (across, skew, left), (_, down, top) = georeference(camera).matrix.tolist()
    if skew or across < 0:
        raise XgisError("a turned picture has no extent: set bearing and roll to 0, or use `transform`")
    width, height = camera.pixels
    return Extent(left, left + across * width, top + down * height, top)
