"""Datasets from the files that GDAL reads."""

import contextlib
import math
from pathlib import Path
from typing import Any

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.sources.datasets.dataset import Dataset
from xgis_py.sources.datasets.points import read_table
from xgis_py.sources.datasets.shapes import dataset_of
from xgis_py.sources.datasets.wkb import read_wkb

GIS_SUFFIXES = (
    ".csv", ".dxf", ".fgb", ".gdb", ".gml", ".gpkg", ".gpx", ".kml", ".kmz", ".mif", ".shp", ".shz",
    ".sqlite", ".tab", ".topojson", ".zip",
)  # fmt: skip
READ_IT_FIRST = {
    **dict.fromkeys((".parquet", ".geoparquet", ".feather", ".xlsx"), "read it with geopandas or pandas"),
    **dict.fromkeys((".tif", ".tiff", ".nc"), "read its grid, and give that to add() with its bounds"),
    **dict.fromkeys((".pmtiles", ".mbtiles"), "name it as the url of a vector or raster source"),
}
"""Advice for files that people take for data."""
_CSV_OPTIONS = {
    "KEEP_GEOM_COLUMNS": "NO",
    "AUTODETECT_TYPE": "YES",
    "AUTODETECT_SIZE_LIMIT": "0",  # Types guessed from the first rows would lose later cells.
    "EMPTY_STRING_AS_NULL": "YES",
}
_GAPS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
"""What programs and people write in a column of numbers where there is none."""


def read_file(path: str) -> Dataset:
    """The first of the file's layers that has any shapes. Features are numbered from 0."""
    try:
        import pyogrio
        from pyogrio.errors import DataLayerError, DataSourceError
    except ImportError:
        raise SourceError(f'reading {path} needs the extra "geo": pip install "xgis-py[geo]"') from None
    if not Path(path).exists():
        raise SourceError(f"{path} is missing")
    is_csv, dataset = path.lower().endswith(".csv"), None
    options = _CSV_OPTIONS if is_csv else {}
    try:
        for layer in range(len(pyogrio.list_layers(path))):
            about, _, blobs, values = pyogrio.raw.read(path, layer=layer, force_2d=True, **options)
            columns = dict(zip(about["fields"], map(_as_declared, values, about["dtypes"]), strict=True))
            if is_csv:
                columns = {name: _as_numbers(column) for name, column in columns.items()}
            if blobs is not None:
                dataset = dataset_of(read_wkb(blobs.tolist()), about["crs"], columns, None)
                if len(blobs):
                    break
            elif is_csv:
                return read_table(columns)
    except (DataSourceError, DataLayerError, UnicodeError, SourceError) as error:
        raise SourceError(f"cannot read {path}: {error}") from None
    if dataset is None:
        raise SourceError(f"{path} has no geometry")
    return dataset


def _as_declared(values: Any, dtype: str) -> Any:
    """Integers and booleans with gaps arrive as floats."""
    if values.dtype.kind != "f" or not str(dtype).startswith(("int", "bool")):
        return values
    return np.ma.MaskedArray(np.nan_to_num(values).astype(dtype), np.isnan(values))


def _as_numbers(cells: Any) -> Any:
    """GDAL takes a whole column for text if one cell is "NA", or has a typographic minus."""
    if cells.dtype == object:
        with contextlib.suppress(ValueError):
            numbers = np.array([_number((cell or "").strip()) for cell in cells])
            return cells if np.isnan(numbers).all() else numbers
    return cells


def _number(text: str) -> float:
    if text.isdigit() and text != "0" and (text[0] == "0" or len(text) > 15):
        raise ValueError("a code, in which every digit matters")
    return math.nan if text.lower() in _GAPS else float(text.replace("−", "-"))
