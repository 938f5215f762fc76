"""Datasets from shapely geometries, and from frames of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.geo.mercator import to_world
from xgis_py.sources.datasets.dataset import Dataset, check_degrees
from xgis_py.sources.datasets.fields import Field, Fields, read_field
from xgis_py.sources.datasets.points import point_geometry
from xgis_py.sources.datasets.reproject import reproject
from xgis_py.sources.datasets.wkb import Shapes, read_wkb
from xgis_py.sources.geojson.simplify import rewind


def read_shapely(
    geometries: Any, crs: Any = None, columns: Mapping[str, Any] = {}, ids: Field | None = None
) -> Dataset:
    import shapely

    array = np.empty(len(geometries), object)
    array[:] = geometries
    if not (known := shapely.is_valid_input(array)).all():
        stray = known.argmin()
        raise SourceError(f"item {stray} is a {type(array[stray]).__name__}, among shapely geometries")
    if (shapely.get_type_id(array) <= 0).all():  # Points and None need no bytes each.
        geometry = point_geometry(np.ascontiguousarray(shapely.bounds(array)[:, :2]))
        shapes = Shapes(geometry, np.empty(0, bool), np.arange(len(array), dtype=np.int32))
    else:
        shapes = read_wkb(shapely.to_wkb(array, output_dimension=2, byte_order=1).tolist())
    return dataset_of(shapes, crs, columns, ids)


def dataset_of(shapes: Shapes, crs: Any, columns: Mapping[str, Any], ids: Field | None) -> Dataset:
    geometry, outer, rows = shapes
    if crs is None:
        check_degrees(geometry.xy, "The data has no CRS: give it one, as with GeoDataFrame.set_crs.")
    else:
        geometry = reproject(geometry, outer, crs)
        check_degrees(geometry.xy, "Check that the data's CRS is the right one.")
    geometry = geometry._replace(xy=to_world(geometry.xy))
    rewind(geometry, outer)
    count = int(rows[-1]) + 1 if len(rows) else 0
    fields = Fields({name: read_field(name, column, count) for name, column in columns.items()}, count, ids)
    return Dataset(geometry, fields if len(rows) == count else fields.take(rows))
