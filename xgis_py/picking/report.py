"""Hits as GeoJSON features, with the members that MapLibre adds."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from xgis_py.picking.hits import Hits, context_of
from xgis_py.sources.geojson.tiler import CutTable
from xgis_py.sources.geojson.write import write_features
from xgis_py.style.expression.types import COLOR
from xgis_py.style.formatted import Formatted
from xgis_py.style.property import Property
from xgis_py.table.geometry import EXTENT
from xgis_py.table.subset import subset
from xgis_py.tiles.content import Content

Feature = dict[str, Any]


def report(chosen: Iterable[tuple[Hits, int]], content: Content, zoom: float) -> list[Feature]:
    """The features of each table and layer are written together, and then put back in order."""
    batches: dict[int, tuple[Hits, list[int], list[int]]] = {}
    for place, (hits, row) in enumerate(chosen):
        _, rows, places = batches.setdefault(id(hits), (hits, [], []))
        rows.append(row)
        places.append(place)
    written: dict[int, Feature] = {}
    for hits, rows, places in batches.values():
        written.update(
            zip(places, _features(hits.take(np.array(rows, np.int32)), content, zoom), strict=True)
        )
    return [written[place] for place in range(len(written))]


def _features(hits: Hits, content: Content, zoom: float) -> list[Feature]:
    layer, table, rows, _ = hits
    if isinstance(table, CutTable):
        geometry = subset(table.whole.geometry, table.rows[rows])
    else:
        geometry = subset(table.geometry, rows)
        geometry = geometry._replace(xy=(geometry.xy / EXTENT + table.tile[1:]) / (1 << table.tile.z))
    features = write_features(geometry, table.attributes, rows)
    source = layer.source or ""
    origin = {"source": source} | ({"sourceLayer": layer.source_layer} if layer.source_layer else {})
    for feature, json in zip(features, _layers(hits, content, zoom), strict=True):
        state = content.states.get(source, layer.source_layer, feature["id"]) if "id" in feature else {}
        feature.update(origin, layer=json, state=state)
    return features


def _layers(hits: Hits, content: Content, zoom: float) -> list[dict[str, Any]]:
    """The layer as the style has it, with paint and layout evaluated for each feature."""
    layer, table, rows, _ = hits
    json = content.style.get_layer(layer.id) or {}
    copies, context = [dict(json) for _ in rows], None
    for side, properties in (("paint", layer.paint), ("layout", layer.layout)):
        shared, varying = json.get(side, {}), {}
        for name in [name for name in shared if name in properties]:
            it = properties[name]
            if it.per_feature:
                states = content.states.snapshot(layer.source or "").get(layer.source_layer)
                context = context or context_of(table, rows, zoom, states, content.images)
                varying[name] = [_as_json(it, value) for value in it.evaluate(context).objects(len(rows))]
            elif it.uses_zoom:
                shared[name] = _as_json(it, it.at(zoom, content.images))
        for row, copy in enumerate(copies):
            copy[side] = shared | {name: values[row] for name, values in varying.items()}
    return copies


def _as_json(of: Property, value: Any) -> Any:
    if of.node.type == COLOR and value is not None:
        *channels, alpha = value
        red, green, blue = (round(255 * channel / (alpha or 1)) for channel in channels)
        return f"rgba({red},{green},{blue},{alpha:g})"
    return str(value) if isinstance(value, Formatted) else list(value) if isinstance(value, tuple) else value
