"""Points from arrays of longitude and latitude."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.geo.mercator import to_world
from xgis_py.sources.datasets.dataset import Dataset, check_degrees
from xgis_py.sources.datasets.fields import Field, Fields, read_field
from xgis_py.table.arrays import Doubles
from xgis_py.table.geometry import POINT, Geometry

_LONGITUDES = ("lon", "lng", "long", "longitude", "x")
_LATITUDES = ("lat", "latitude", "y")


def is_table(record: Mapping[str, Any]) -> bool:
    return "geometry" not in record and None not in _place_names(record)


def read_table(columns: Mapping[str, Any], ids: Field | None = None) -> Dataset:
    """Two of the columns are the places, and the rest are properties."""
    lon, lat = _place_names(columns)
    if lon is None or lat is None:
        raise SourceError(
            f'a table needs columns "lon" and "lat", and GeoJSON a "type". This has {list(columns)}'
        )
    rest = {name: column for name, column in columns.items() if name not in (lon, lat)}
    return read_points(columns[lon], columns[lat], rest, ids)


def read_points(lon: Any, lat: Any, columns: Mapping[str, Any], ids: Field | None = None) -> Dataset:
    lon, lat = _degrees(lon, "longitudes"), _degrees(lat, "latitudes")
    if len(lon) != len(lat):
        raise SourceError(f"there are {len(lon):,} longitudes and {len(lat):,} latitudes")
    geometry = point_geometry(np.stack((lon, lat), axis=1))
    check_degrees(geometry.xy, "Reproject the points to longitude and latitude.")
    named = {str(name): read_field(name, column, len(lon)) for name, column in columns.items()}
    return Dataset(geometry._replace(xy=to_world(geometry.xy)), Fields(named, len(lon), ids))


def point_geometry(xy: Doubles) -> Geometry:
    """A feature for each row of (N, 2). One that is not finite keeps its row, and has no parts."""
    kinds, parts = np.full(len(xy), POINT, np.uint8), np.arange(len(xy) + 1, dtype=np.int32)
    points = parts
    if not np.isfinite(xy).all():
        placed = np.isfinite(xy).all(axis=1)
        xy, parts = xy[placed], np.append(0, placed.cumsum()).astype(np.int32)
        points = points[: len(xy) + 1]
    return Geometry(kinds, parts, points, xy, np.zeros((len(xy), 2)))


def _place_names(columns: Mapping[str, Any]) -> list[str | None]:
    names = {str(name).strip().lower(): name for name in columns}
    return [next((names[it] for it in own if it in names), None) for own in (_LONGITUDES, _LATITUDES)]


def _degrees(values: Any, what: str) -> Doubles:
    try:
        if np.ma.isMA(values):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        elif hasattr(values, "isna") and values.dtype == object:
            values = values.to_numpy(na_value=np.nan)
        degrees = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise SourceError(f"{what} must be numbers: {error}") from None
    if degrees.ndim != 1:
        raise SourceError(f"{what} must be one-dimensional, not of shape {degrees.shape}")
    return degrees
