"""GeoJSON text or objects to geometry in world units, and attributes."""

import datetime
import re
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from xgis_py.errors import LimitError, Reporter, SourceError
from xgis_py.geo.mercator import to_world
from xgis_py.limits import GEOJSON_BYTES, check_size
from xgis_py.sources.attributes import Rows
from xgis_py.sources.fetch import as_utf8, not_json
from xgis_py.sources.geojson import scan
from xgis_py.sources.geojson.coordinates import DEPTHS, KINDS, read_coordinates
from xgis_py.sources.geojson.properties import TextAttributes
from xgis_py.sources.geojson.simplify import rewind
from xgis_py.table.arrays import Bools, Bytes, Doubles, Ints
from xgis_py.table.features import Attributes
from xgis_py.table.geometry import Geometry, shrink

_FEATURE, _COLLECTION = scan.TYPES.index("Feature"), scan.TYPES.index("FeatureCollection")
_TEXT_OR_NAN = re.compile(rb'("(?:[^"\\]|\\.)*+"?)|NaN', re.DOTALL)


def read_geojson(
    data: object, what: str, reporter: Reporter, generate_ids: bool = False
) -> tuple[Geometry, Attributes]:
    """Read a file's bytes, or the same as Python objects. Each member of a GeometryCollection is a row."""
    text = np.frombuffer(
        _checked(data, what) if isinstance(data, bytes) else encode_geojson(data, what), np.uint8
    )
    check_size(len(text), GEOJSON_BYTES, what)
    objects = np.empty((len(text) // len('{"type":"Point"}') + 16, scan.COLUMNS), np.int32)
    count = scan.find_objects(text, 0, objects)
    if count <= 0:
        raise SourceError(f"{what} is not GeoJSON")
    objects = objects[:count]

    parents, types = objects[:, scan.PARENT].copy(), objects[:, scan.TYPE].copy()
    listed = (types[parents] == _COLLECTION) & (parents >= 0)
    is_feature = (listed | (parents < 0)) & (types != _COLLECTION)
    numbers = is_feature.cumsum(dtype=np.int32) - 1
    untyped = (types < 0) & (~listed | (objects[:, scan.COORDINATES] >= 0))
    if untyped.any():
        first = untyped.argmax()
        place = "it" if first == 0 else f"feature {numbers[first]}"
        raise SourceError(f'{what} is not GeoJSON: {place} has no "type" such as Feature or Polygon')

    shapes = np.flatnonzero((types >= 0) & (types < len(KINDS)))
    rows = numbers[shapes]
    geometry, outer = _read_shapes(text, objects[shapes, scan.COORDINATES], types[shapes], rows, what)
    _check_degrees(geometry.xy, what, reporter)
    geometry = geometry._replace(xy=to_world(geometry.xy))
    rewind(geometry, outer)

    features = np.flatnonzero(is_feature)
    ids = None if generate_ids else objects[features, scan.ID]
    attributes = TextAttributes(text, ids, objects[features, scan.PROPERTIES], what)
    one_each = np.array_equal(rows, np.arange(len(features)))
    return geometry, attributes if one_each else Rows(attributes, rows)


def _checked(data: bytes, what: str) -> bytes:
    """The text of a file that is known to be one JSON value, or one on each line."""
    text, decoder = as_utf8(data, what), msgspec.json.Decoder(msgspec.Raw)
    if text.startswith(b"\x1e"):  # RFC 8142 puts this before each feature.
        text = text.replace(b"\x1e", b" ")
    try:
        try:
            decoder.decode(text)
        except msgspec.DecodeError:
            decoder.decode_lines(text)
    except msgspec.DecodeError as error:
        # Python's json module writes a missing number as NaN. Given as objects, the same data has null.
        if b"NaN" in text and (mended := _TEXT_OR_NAN.sub(lambda it: it[1] or b"null", text)) != text:
            return _checked(mended, what)
        raise not_json(what, text, error) from None
    except RecursionError:
        raise LimitError(f"{what} is nested too deeply") from None
    return text


def encode_geojson(data: object, what: str) -> bytes:
    """Python objects as text, which the scanner reads far faster than Python could walk them."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if hasattr(value, "__geo_interface__"):
            return value.__geo_interface__
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, datetime.date):  # a subclass, such as pandas's
            return value.isoformat() if value == value else None
        raise TypeError(f"it holds a {type(value).__name__}")

    try:
        return msgspec.json.encode(data, enc_hook=plain)
    except (TypeError, ValueError, msgspec.EncodeError) as error:
        raise SourceError(f"{what} is not GeoJSON: {error}") from None
    except RecursionError:
        raise LimitError(f"{what} is nested too deeply") from None


def _read_shapes(text: Bytes, starts: Ints, types: Ints, rows: Ints, what: str) -> tuple[Geometry, Bools]:
    """Geometry in degrees, and which parts are outer rings."""
    room = len(text) // 4 + 2
    parts, points = np.empty(len(starts) + 1, np.int32), np.empty(room + 1, np.int32)
    out = Geometry(KINDS[types], parts, points, np.empty((room, 2)), np.empty((0, 2)))
    outer = np.empty(room, bool)
    bad = read_coordinates(text, starts, DEPTHS[types], out, outer)
    if bad >= 0:
        depth, name = int(DEPTHS[types[bad]]), scan.TYPES[types[bad]]
        form = "[" * depth + "longitude, latitude]" + ", ...]" * (depth - 1)
        raise SourceError(f"{what}: feature {rows[bad]} is a {name}, whose coordinates must be {form}")
    shrink(points, parts[-1] + 1)
    shrink(out.xy, points[-1])
    return out._replace(along=np.zeros((parts[-1], 2))), outer


def _check_degrees(lonlat: Doubles, what: str, reporter: Reporter) -> None:
    if not len(lonlat):
        return
    longitude, latitude = (max(-axis.min(), axis.max()) for axis in lonlat.T)
    if longitude > 3600 or latitude > 360:
        raise SourceError(
            f"{what} has coordinates as large as {max(longitude, latitude):.7g}, which are not degrees. "
            "Reproject it to longitude and latitude (EPSG:4326)."
        )
    if latitude > 90.001:
        reporter.warn(f"{what} has a latitude of {latitude:g} degrees. Positions are [longitude, latitude].")
