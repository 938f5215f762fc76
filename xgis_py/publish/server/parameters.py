"""A static picture's parameters, from the query and a JSON body, and the paths and markers in them."""

import contextlib
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from xgis_py.errors import XgisError
from xgis_py.geo.mercator import to_lonlat
from xgis_py.overlays.markers import css_color
from xgis_py.overlays.simplestyle import MAX_OFFSET, MAX_SCALE
from xgis_py.publish.server.polyline import decode_polyline
from xgis_py.publish.server.settings import FEATURES, POINTS
from xgis_py.style.expression.values import to_text
from xgis_py.table.arrays import Doubles

_STROKE, _FILL = "rgba(0,64,255,0.7)", "rgba(255,255,255,0.4)"
_MAX_WIDTH = 500
_PATH_OPTIONS = ("fill", "stroke", "width", "border", "borderwidth", "linecap", "linejoin")
_EQUATOR_METRES = 2 * math.pi * 6378137

_Value = str | float | bool | None


class Parameters:
    """`raw` says that places are in Web Mercator metres. Parameters that mean nothing to us are ignored."""

    def __init__(self, query: Iterable[tuple[str, str]], body: bytes = b"", raw: bool = False) -> None:
        self._raw = raw
        self._values: dict[str, list[str]] = {}
        for name, text in query:
            self._values.setdefault(name, []).append(text)
        try:
            for name, json in msgspec.json.decode(body or b"{}", type=dict[str, msgspec.Raw]).items():
                if name in (*_PATH_OPTIONS, "path", "marker", "latlng", "padding", "maxzoom"):
                    value: Any = msgspec.json.decode(json, type=_Value | list[_Value])
                    values = value if isinstance(value, list) else [value]
                    self._values.setdefault(name, []).extend(to_text(it) for it in values if it is not None)
        except (ValueError, RecursionError) as error:
            raise XgisError(f"the body must be a JSON object of strings, or lists of them: {error}") from None

    def all(self, name: str) -> list[str]:
        return self._values.get(name, [])

    def last(self, name: str) -> str | None:
        return values[-1] if (values := self.all(name)) else None

    def number(self, name: str, default: float, most: float) -> float:
        return _number(self.last(name), default, 0, most)

    def lonlat(self, pairs: ArrayLike) -> Doubles:
        """(N, 2) places as the request writes them, in degrees."""
        places = np.asarray(pairs, np.float64)
        if self._raw:
            places = to_lonlat(places.clip(-1e9, 1e9) * (1, -1) / _EQUATOR_METRES + 0.5)
        return _checked(places)


class Sketch(NamedTuple):
    """GeoJSON features for an overlay. A marker's `marker-icon` is still as the request names it."""

    paths: list[dict[str, Any]]
    markers: list[dict[str, Any]]


def read_sketch(parameters: Parameters) -> Sketch:
    paths, markers = ([it for it in parameters.all(name) if it] for name in ("path", "marker"))
    if len(paths) + len(markers) > FEATURES:
        raise XgisError(f"a picture may have at most {FEATURES:,} paths and markers")
    lines = [_read_path(text, parameters) for text in paths]
    if sum(len(points) for points, _ in lines) > POINTS:
        raise XgisError(f"a picture's paths may have at most {POINTS:,} points")
    return Sketch(
        [feature for line in lines for feature in _path_features(*line)],
        [_read_marker(text, parameters) for text in markers],
    )


def numbers(text: str, what: str) -> list[float]:
    """The numbers between the commas."""
    with contextlib.suppress(ValueError):
        values = [float(part) for part in text.split(",")]
        if all(map(math.isfinite, values)):
            return values
    raise XgisError(f"{what} must be numbers with commas between them, not {text[:40]!r}")


def _read_path(text: str, parameters: Parameters) -> tuple[Doubles, dict[str, str]]:
    """`option:value|...|lon,lat|lon,lat|...`. After `enc:`, even a `|` is part of the encoded line."""
    plain, is_encoded, encoded = f"|{text}".partition("|enc:")
    options = {name: value for name in _PATH_OPTIONS if (value := parameters.last(name)) is not None}
    parts = [part for part in plain.split("|") if part]
    options |= _options(parts)
    if is_encoded:
        return _checked(decode_polyline(encoded)), options
    return _places([part for part in parts if ":" not in part], parameters), options


def _path_features(points: Doubles, options: dict[str, str]) -> list[dict[str, Any]]:
    """Its fill, its border and its stroke, bottom first. Only the stroke is there unasked."""
    if not len(points):
        return []
    points = points.repeat(2, axis=0) if len(points) == 1 else points  # It still counts for the fit.
    width = _number(options.get("width"), 1, 0, _MAX_WIDTH)
    border = _number(options.get("borderwidth"), width / 10, 0, _MAX_WIDTH / 2)
    strokes = [(_color(options.get("stroke"), _STROKE), width)]
    if border and (color := _color(options.get("border"), "")):
        strokes.insert(0, (color, width + 2 * border))
    # As a ring, a closed path has a join where it starts, and no caps.
    is_ring = len(points) > 3 and (points[0] == points[-1]).all()
    type, coordinates = ("Polygon", [points]) if is_ring else ("LineString", points)
    ends = {
        "stroke-linecap": it if (it := options.get("linecap")) in ("round", "square") else "butt",
        "stroke-linejoin": it if (it := options.get("linejoin")) in ("round", "bevel") else "miter",
        "fill-opacity": 0,
    }
    features = [
        _feature(type, coordinates, {"stroke": color, "stroke-width": it, **ends}) for color, it in strokes
    ]
    if "fill" in options and len(points) > 2:
        fill = {"fill": _color(options["fill"], _FILL), "fill-opacity": 1, "stroke-width": 0}
        features.insert(0, _feature("Polygon", [points], fill))
    return features


def _read_marker(text: str, parameters: Parameters) -> dict[str, Any]:
    """`lon,lat|icon|scale:0.5|offset:2,-4`, where all but the place may be left out."""
    place, *rest = text.split("|")
    options = _options(rest)
    x, _, y = options.get("offset", "").partition(",")
    properties = {
        "marker-icon": rest[0] if rest else "",
        "marker-scale": _number(options.get("scale"), 1, 0, MAX_SCALE) or 1,
        "marker-offset": [_number(it, 0, -MAX_OFFSET, MAX_OFFSET) for it in (x, y)],
    }
    return _feature("Point", _places([place], parameters)[0], properties)


def _places(texts: list[str], parameters: Parameters) -> Doubles:
    if any(text.count(",") != 1 for text in texts):
        raise XgisError("each place in a path or marker is two numbers, with a comma between them")
    pairs = np.reshape(numbers(",".join(texts), "places") if texts else [], (-1, 2))
    return parameters.lonlat(pairs[:, ::-1] if parameters.last("latlng") in ("1", "true") else pairs)


def _checked(lonlat: Doubles) -> Doubles:
    if (np.abs(lonlat) > (540, 90)).any():
        raise XgisError("a place is not a longitude and a latitude; for the other order, add latlng=1")
    return lonlat


def _feature(type: str, coordinates: Any, properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "Feature",
        "geometry": {"type": type, "coordinates": coordinates},
        "properties": properties,
    }


def _options(parts: list[str]) -> dict[str, str]:
    return {name: value for name, colon, value in (part.partition(":") for part in parts) if colon}


def _color(text: str | None, default: str) -> str:
    if text == "none":
        return "transparent"
    # Parsed colours are remembered by their text, so a long one must not get that far.
    return text if text and len(text) < 64 and css_color(text) else default


def _number(text: str | None, default: float, least: float, most: float) -> float:
    try:
        number = float(text or "nan")
    except ValueError:
        return default
    return default if math.isnan(number) else min(max(number, least), most)
