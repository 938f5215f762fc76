"""Datasets from shapely geometries, frames of them, and the files that GDAL reads."""

from collections.abc import Mapping
from pathlib import Path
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

GIS_SUFFIXES = (
    ".csv", ".dxf", ".fgb", ".gdb", ".gml", ".gpkg", ".gpx", ".kml", ".kmz", ".mif", ".shp", ".shz",
    ".sqlite", ".tab", ".topojson", ".zip",
)  # fmt: skip
_CSV_OPTIONS = {
    "X_POSSIBLE_NAMES": "lon,lng,long,longitude,x",
    "Y_POSSIBLE_NAMES": "lat,latitude,y",
    "KEEP_GEOM_COLUMNS": "NO",
    "AUTODETECT_TYPE": "YES",
    "EMPTY_STRING_AS_NULL": "YES",
}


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
    return _dataset(shapes, crs, columns, ids)


def read_file(path: str) -> Dataset:
    """The first of the file's layers that has any shapes. Features are numbered from 0."""
    try:
        import pyogrio
        from pyogrio.errors import DataLayerError, DataSourceError
    except ImportError:
        raise SourceError(f'reading {path} needs the extra "geo": pip install "xgis-py[geo]"') from None
    if not Path(path).exists():
        raise SourceError(f"{path} is missing")
    options = _CSV_OPTIONS if path.lower().endswith(".csv") else {}
    dataset = None
    try:
        for layer in range(len(pyogrio.list_layers(path))):
            about, _, blobs, values = pyogrio.raw.read(path, layer=layer, force_2d=True, **options)
            if blobs is not None:
                columns = dict(zip(about["fields"], map(_as_declared, values, about["dtypes"]), strict=True))
                dataset = _dataset(read_wkb(blobs.tolist()), about["crs"], columns, None)
                if len(blobs):
                    break
    except (DataSourceError, DataLayerError, UnicodeError) as error:
        raise SourceError(f"cannot read {path}: {error}") from None
    if dataset is None:
        raise SourceError(f"{path} has no geometry")
    return dataset


def _as_declared(values: Any, dtype: str) -> Any:
    """Integers and booleans with gaps arrive as floats."""
    if values.dtype.kind != "f" or not str(dtype).startswith(("int", "bool")):
        return values
    return np.ma.MaskedArray(np.nan_to_num(values).astype(dtype), np.isnan(values))


def _dataset(shapes: Shapes, crs: Any, columns: Mapping[str, Any], ids: Field | None) -> Dataset:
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
