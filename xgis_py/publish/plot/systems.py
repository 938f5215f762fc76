"""From the coordinates of a plot's axes to a map that can be laid over them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo.georeference import WORLD_METRES
from xgis_py.geo.mercator import MAX_LATITUDE, to_lonlat, to_world
from xgis_py.table.arrays import Doubles


class System(NamedTuple):
    to_world: Callable[[Doubles], Doubles]
    """(rows, columns, 2) to units in which the projection is 1 wide, with y down. NaN off the map."""
    in_degrees: bool = False
    projection: str = "mercator"

    def look_at(self, world: complex) -> tuple[Doubles, complex, float]:
        """The nearest centre that a camera can have, in degrees and in world units, and a factor.

        The factor is how much larger than in Mercator a zoom makes the world there.
        """
        if self.projection == "mercator":
            world = complex(world.real, min(max(world.imag, 0), 1))
            return to_lonlat((world.real, world.imag)), world, 1
        latitude = min(max((0.5 - world.imag) * 360, -MAX_LATITUDE), MAX_LATITUDE)
        center = np.array([(world.real - 0.5) * 360, latitude])
        return center, complex(world.real, 0.5 - latitude / 360), 1 / math.cos(math.radians(latitude))


_WEB_MERCATOR = System(lambda metres: metres / (WORLD_METRES, -WORLD_METRES) + 0.5)


def systems_for(crs: Any) -> list[System]:
    """Those worth trying. Degrees are nearly Mercator over a region, but not over the world."""
    if crs is None:
        return [_WEB_MERCATOR]
    try:
        import pyproj
    except ModuleNotFoundError:
        raise XgisError('a crs needs pyproj: pip install "xgis-py[plot]"') from None
    try:
        own = pyproj.CRS.from_user_input(crs)
        transformer = pyproj.Transformer.from_crs(own, 4326, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise XgisError(f"crs {crs!r} is not one that a map can be drawn in: {error}") from None

    def to_degrees(points: Doubles) -> Doubles:
        return np.stack(transformer.transform(points[..., 0], points[..., 1]), -1)

    def to_mercator(points: Doubles) -> Doubles:
        degrees = to_degrees(points)
        known = np.abs(degrees[..., 1]) <= MAX_LATITUDE
        if known.any() and not own.is_geographic:  # its longitudes jump at the antimeridian
            middle = np.degrees(np.angle(np.exp(1j * np.radians(degrees[known, 0])).mean()))
            degrees[known, 0] -= 360 * np.round((degrees[known, 0] - middle) / 360)
        return np.where(known[..., None], to_world(degrees), np.nan)

    if not own.is_geographic:
        return [_WEB_MERCATOR if own.to_epsg() == 3857 else System(to_mercator)]
    plain = System(lambda points: to_degrees(points) / (360, -360) + 0.5, True, "equirectangular")
    return [System(to_mercator, True), plain]
