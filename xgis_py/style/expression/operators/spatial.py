"""`within` and `distance`: features against a GeoJSON shape written in the style."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, failure
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.node import READS_FEATURE, Node, make
from xgis_py.style.expression.shapes import Shape, distances, within
from xgis_py.style.expression.types import BOOLEAN, NUMBER

_AREAS = ("Polygon", "MultiPolygon")


def _within(call: Call) -> Node:
    areas = tuple(shape for shape in _shapes(call) if shape.is_area)
    if not areas:
        raise call.error('"within" needs GeoJSON that has a polygon')
    return make(_run_against, BOOLEAN, (), (within, areas), READS_FEATURE)


def _distance(call: Call) -> Node:
    return make(_run_against, NUMBER, (), (distances, _shapes(call)), READS_FEATURE)


def _run_against(node: Node, context: Context) -> Batch:
    if context.table is None:
        return failure(node.type)
    measure, shapes = node.data
    with np.errstate(all="ignore"):
        return Batch(measure(context.table, shapes))


def _shapes(call: Call) -> tuple[Shape, ...]:
    call.needs(1)
    try:
        shapes = tuple(_read(call.json[1]))
    except (KeyError, TypeError, ValueError):
        shapes = ()
    if not shapes:
        raise call.error(f'"{call.json[0]}" needs a GeoJSON geometry, feature or feature collection')
    return shapes


def _read(geojson: Any) -> Iterator[Shape]:
    kind = geojson["type"]
    if kind in ("FeatureCollection", "GeometryCollection"):
        for member in geojson["features" if kind == "FeatureCollection" else "geometries"]:
            yield from _read(member)
    elif kind == "Feature":
        if geojson["geometry"] is not None:
            yield from _read(geojson["geometry"])
    else:
        given = geojson["coordinates"]
        if kind in _AREAS:
            members = [given] if kind == "Polygon" else given
        elif kind == "MultiPoint":
            members = [[[point] for point in given]]
        else:
            members = [{"Point": [[given]], "LineString": [given], "MultiLineString": given}[kind]]
        for parts in members:
            if any(parts):
                lines = tuple(tuple((float(x), float(y)) for x, y, *_ in part) for part in parts if part)
                yield Shape(lines, kind in _AREAS)


FORMS: dict[str, Form] = {"within": _within, "distance": _distance}
