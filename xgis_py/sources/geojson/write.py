"""Geometry and attributes back to GeoJSON objects."""

import contextlib
from collections.abc import Iterator
from typing import Any

from xgis_py.geo.mercator import to_lonlat
from xgis_py.memory import no_collections
from xgis_py.table.arrays import Ints
from xgis_py.table.column import ABSENT
from xgis_py.table.features import Attributes
from xgis_py.table.geometry import LINE, POINT, POLYGON, Geometry
from xgis_py.table.survey import survey

_NAMES = {POINT: "Point", LINE: "LineString", POLYGON: "Polygon"}
_DECIMALS = 11
"""About a micrometre, which hides the rounding of the way through world units."""
_MANY_POINTS = 10_000
"""Each becomes a list. With more, the garbage collector would take longer than making them does."""


def write_features(geometry: Geometry, attributes: Attributes, rows: Ints) -> list[dict[str, Any]]:
    """`geometry` is in world units, and has a feature for each of the `rows` of `attributes`."""
    ids = attributes.ids().take(rows).objects(len(rows))
    with no_collections() if len(geometry.xy) > _MANY_POINTS else contextlib.nullcontext():
        shapes = list(_shapes(geometry))
    features = []
    for shape, row, id in zip(shapes, rows.tolist(), ids, strict=True):
        feature: dict[str, Any] = {
            "type": "Feature",
            "geometry": shape,
            "properties": dict(attributes.row(row)),
        }
        if id is not ABSENT:
            feature["id"] = int(id) if isinstance(id, float) and id.is_integer() else id
        features.append(feature)
    return features


def _shapes(geometry: Geometry) -> Iterator[dict[str, Any] | None]:
    """Outer rings run anticlockwise, as GeoJSON asks."""
    kinds, parts, points = (array.tolist() for array in geometry[:3])
    lonlat = to_lonlat(geometry.xy).round(_DECIMALS).tolist()
    shells, windings = (it.tolist() for it in survey(geometry)[2:]) if POLYGON in kinds else ((), ())
    for kind, first, last in zip(kinds, parts, parts[1:], strict=False):
        members: list[Any] = []
        for part in range(first, last):
            run = lonlat[points[part] : points[part + 1]]
            if kind == POLYGON:
                if shells[part] == part or not members:
                    members.append([])
                members[-1].append(run[::-1] if windings[shells[part]] > 0 else run)
            else:
                members += run if kind == POINT else [run]
        if len(members) == 1:
            yield {"type": _NAMES[kind], "coordinates": members[0]}
        else:
            yield {"type": "Multi" + _NAMES[kind], "coordinates": members} if members else None
