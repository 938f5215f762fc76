"""From the coordinates of a plot's axes to world units."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo.georeference import WORLD_METRES
from xgis_py.geo.mercator import MAX_LATITUDE, to_world
from xgis_py.table.arrays import Doubles


class System(NamedTuple):
    to_world: Callable[[Doubles], Doubles]
    """For (rows, columns, 2). NaN where the map has nothing."""
    in_degrees: bool = False


_WEB_MERCATOR = System(lambda metres: metres / (WORLD_METRES, -WORLD_METRES) + 0.5)


def system_of(crs: Any) -> System:
    if crs is None:
        return _WEB_MERCATOR
    try:
        import pyproj
    except ModuleNotFoundError:
        raise XgisError('a crs needs pyproj: pip install "xgis-py[plot]"') from None
    try:
        own = pyproj.CRS.from_user_input(crs)
        transformer = pyproj.Transformer.from_crs(own, 4326, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise XgisError(f"crs {crs!r} is not one that a map can be drawn in: {error}") from None

    def through_degrees(points: Doubles) -> Doubles:
        degrees = np.stack(transformer.transform(points[..., 0], points[..., 1]), -1)
        known = np.abs(degrees[..., 1]) <= MAX_LATITUDE
        if known.any() and not own.is_geographic:  # its longitudes jump at the antimeridian
            middle = np.degrees(np.angle(np.exp(1j * np.radians(degrees[known, 0])).mean()))
            degrees[known, 0] -= 360 * np.round((degrees[known, 0] - middle) / 360)
        return np.where(known[..., None], to_world(degrees), np.nan)

    return _WEB_MERCATOR if own.to_epsg() == 3857 else System(through_degrees, own.is_geographic)
