"""Checks of layers, which build those that are sound."""

import math
from collections.abc import Mapping
from typing import Any

from xgis_py.style.checks.problems import suggestion
from xgis_py.style.checks.properties import PropertyReader
from xgis_py.style.checks.sources import SOURCE_TYPE
from xgis_py.style.checks.values import ANYTHING, check_object
from xgis_py.style.expression.values import describe
from xgis_py.style.layer import Layer
from xgis_py.style.spec import SPEC

_FIELDS = {**SPEC["layer"], "*": ANYTHING}
_INHERITED = ("type", "source", "source-layer", "minzoom", "maxzoom", "filter", "layout")
_DRAWS_FROM = {
    "raster": ("raster", "image", "video"),
    "hillshade": ("raster-dem",),
    "color-relief": ("raster-dem",),
}


def read_layer(reader: PropertyReader, path: str, json: Any, sources: Mapping[str, Any]) -> Layer | None:
    """None if it has an error."""
    before = reader.errors
    check_object(reader, path, json, _FIELDS)
    if not isinstance(json, dict):
        return None
    for key in json.keys() - _FIELDS.keys():  # editors keep their own keys here, so only near misses count
        if suggestion(key, _FIELDS) and "." not in key:
            reader.unknown(f"{path}.{key}", key, _FIELDS)
    kind = json.get("type")
    selection = reader.filter(f"{path}.filter", json["filter"]) if json.get("filter") is not None else None
    if kind not in _FIELDS["type"].values:
        return None
    if kind != "background" and (mismatch := _source_mismatch(json, sources)):
        reader.error(path, mismatch)
    layout = reader.group(f"{path}.layout", json.get("layout", {}), f"layout_{kind}")
    paint = reader.group(f"{path}.paint", json.get("paint", {}), f"paint_{kind}")
    if kind == "raster" and paint["resampling"].is_set and paint["raster-resampling"].is_set:
        reader.error(path, 'set "resampling" or "raster-resampling", not both')
    if reader.errors > before:
        return None
    return Layer(
        json["id"],
        json["type"],
        layout,
        paint,
        source=None if kind == "background" else json["source"],
        source_layer=json.get("source-layer", ""),
        minzoom=float(json.get("minzoom", 0)),
        maxzoom=float(json.get("maxzoom") or math.inf),
        filter=selection,
        metadata=json["metadata"] if isinstance(json.get("metadata"), dict) else {},
    )


def follow_ref(reader: PropertyReader, path: str, json: dict[str, Any], layers: list[Any]) -> Any:
    """A layer that has "ref", filled in from the layer that it names. None if that cannot be done."""
    parent = next((each for each in layers if isinstance(each, dict) and each.get("id") == json["ref"]), None)
    own = [key for key in _INHERITED if key in json and "zoom" not in key]
    if own:
        reader.error(path, f'a layer with "ref" cannot have its own {", ".join(own)}')
    elif parent is None:
        reader.error(path, f"there is no layer {describe(json['ref'])} to refer to")
    elif "ref" in parent:
        reader.error(path, '"ref" must name a layer that has no "ref" itself')
    else:
        inherited = {key: parent[key] for key in _INHERITED if key in parent}
        return {key: value for key, value in json.items() if key != "ref"} | inherited
    return None


def _source_mismatch(json: dict[str, Any], sources: Mapping[str, Any]) -> str | None:
    name, kind = json.get("source"), json["type"]
    if name is None:
        return '"source" is missing'
    if not isinstance(name, str):
        return None  # reported with the other types
    if name not in sources:
        return f"there is no source {describe(name)}{suggestion(name, sources)}"
    source = sources[name] if isinstance(sources[name], dict) else {}
    found, allowed = source.get("type"), _DRAWS_FROM.get(kind, ("vector", "geojson"))
    if found not in SOURCE_TYPE.values:
        return None  # reported with the source
    if found not in allowed:
        return f"a {kind} layer needs a {' or '.join(allowed)} source, which {describe(name)} is not"
    if found == "vector" and not json.get("source-layer"):
        return '"source-layer" is missing, which a layer of a vector source needs'
    paint = json.get("paint")
    gradient = kind == "line" and isinstance(paint, dict) and paint.get("line-gradient")
    if gradient and not (found == "geojson" and source.get("lineMetrics")):
        return '"line-gradient" needs a GeoJSON source with "lineMetrics": true'
    return None
