"""From whatever a user calls data to a copy of it that a source can read.

Other libraries' objects are told by their shape, so none is imported unless the user has done so.
"""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.sources.datasets.dataset import Dataset, Snapshot
from xgis_py.sources.datasets.fields import Field, read_field
from xgis_py.sources.datasets.points import is_table, read_points, read_table
from xgis_py.sources.datasets.shapes import read_shapely
from xgis_py.sources.geojson.read import encode_geojson


def capture(data: Any) -> Dataset | Snapshot | str:
    """A file is read when first drawn. A Path starts from the working folder, text from the style's."""
    if isinstance(data, Dataset | Snapshot | str):
        return data
    if isinstance(data, bytes):
        return Snapshot(data)
    if isinstance(data, os.PathLike):
        return str(Path(data).absolute())
    if _is_from("pandas", "DataFrame", data):
        return _read_frame(data)
    if _is_from("pandas", "Series", data):
        return read_shapely(np.asarray(data), getattr(data.array, "crs", None), {}, _index(data))
    if _is_from("shapely", "Geometry", data):
        return read_shapely([data])
    if isinstance(data, Mapping) and isinstance(data.get("type"), str):
        return Snapshot(encode_geojson(data, "the data"))
    if isinstance(data, Mapping):
        return _read_columns({str(name): column for name, column in data.items()})
    if hasattr(data, "__geo_interface__"):
        return Snapshot(encode_geojson(data.__geo_interface__, "the data"))
    if hasattr(data, "to_pandas") and hasattr(data, "columns"):
        return _read_frame(data.to_pandas())
    if isinstance(data, np.ndarray) and data.dtype.names:
        return read_table({name: data[name] for name in data.dtype.names})
    if isinstance(data, list | tuple) or getattr(data, "shape", None):
        return _read_sequence(data)
    raise SourceError(
        "data must be GeoJSON, a path, a data frame, shapely geometry, or longitudes and latitudes, "
        f"not {type(data).__name__}"
    )


def _is_from(library: str, name: str, value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def _read_frame(frame: Any) -> Dataset:
    shapes = {name: column for name, column in frame.items() if column.dtype.name == "geometry"}
    columns = {str(name): column for name, column in frame.items() if name not in shapes}
    if not shapes:
        return _read_columns(columns, _index(frame))
    active = shapes.get(getattr(frame, "active_geometry_name", None), next(iter(shapes.values())))
    return read_shapely(np.asarray(active), active.array.crs, columns, _index(frame))


def _read_columns(columns: dict[str, Any], ids: Field | None = None) -> Dataset:
    shapes = columns.get("geometry")
    if np.iterable(shapes) and any(_is_from("shapely", "Geometry", it) for it in shapes):
        crs = getattr(columns.pop("geometry"), "crs", None)
        return read_shapely(np.asarray(shapes, object), crs, columns, ids)
    return read_table(columns, ids)


def _index(frame: Any) -> Field:
    """An id is a number or text, so an index of several levels becomes the text of its tuples."""
    index = frame.index
    return read_field("index", list(map(str, index)) if index.nlevels > 1 else index, len(index))


def _read_sequence(items: Any) -> Dataset | Snapshot:
    first = next((item for item in items if item is not None), None)
    if first is None:
        return read_points([np.nan] * len(items), [np.nan] * len(items), {})
    if _is_from("shapely", "Geometry", first):
        return read_shapely(items, getattr(items, "crs", None))
    if isinstance(first, Mapping) and is_table(first) and all(isinstance(it, Mapping) for it in items):
        names = dict.fromkeys(name for record in items for name in record)
        return read_table({str(name): [record.get(name) for record in items] for name in names})
    if isinstance(first, Mapping) or hasattr(first, "__geo_interface__"):
        members = [getattr(item, "__geo_interface__", item) for item in items]
        features = [it if _is_feature(it) else {"type": "Feature", "geometry": it} for it in members]
        return Snapshot(encode_geojson({"type": "FeatureCollection", "features": features}, "the data"))
    if isinstance(items, tuple) and np.ndim(first) and not isinstance(first, tuple):
        if len(items) == 2 or (len(items) == 3 and isinstance(items[2], Mapping)):
            return read_points(items[0], items[1], items[2] if len(items) == 3 else {})
        raise SourceError("a tuple of arrays is (longitudes, latitudes) or (longitudes, latitudes, columns)")
    try:
        pairs = np.atleast_2d(np.asanyarray(items, np.float64))
    except (TypeError, ValueError) as error:
        raise SourceError(f"points must be pairs of numbers: {error}") from None
    if pairs.shape[1:] != (2,):
        raise SourceError(
            f"an array of points has shape (N, 2), not {np.shape(items)}. "
            "A raster needs bounds, and (longitudes, latitudes) are lists or arrays."
        )
    return read_points(pairs[:, 0], pairs[:, 1], {})


def _is_feature(member: object) -> bool:
    return isinstance(member, Mapping) and member.get("type") == "Feature"
