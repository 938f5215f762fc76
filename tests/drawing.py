"""Small styles, and pictures of them, for tests that draw."""

import io

import numpy as np
from PIL import Image

from xgis_py import Map

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
WHITE, CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)


def feature(kind, coordinates, /, id=None, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties} | ({"id": id} if id else {})


def area(west, south, east, north, **options):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return feature("Polygon", [ring], **options)


def collection(*features):
    return {"type": "FeatureCollection", "features": list(features)}


def layer(kind, id=None, source="data", **properties):
    """Properties are named without their layer type: `layer("line", width=2, cap="round")`."""
    result = {"id": id or kind, "type": kind, "paint": {}, "layout": {}}
    for name, value in properties.items():
        if name in ("filter", "minzoom", "maxzoom", "source_layer"):
            result[name.replace("_", "-")] = value
        else:
            side = "layout" if name in ("cap", "join", "sort_key") else "paint"
            result[side][f"{kind}-{name.replace('_', '-')}"] = value
    return result if kind == "background" else result | {"source": source}


def style(features, *layers, **source):
    data = {"type": "geojson", "data": collection(*features), **source}
    return {"version": 8, "sources": {"data": data}, "layers": list(layers)}


def open_map(style, size=(64, 64), center=(0, 0), zoom=2, **options):
    return Map(style, size=size, center=center, zoom=zoom, attribution=False, **options)


def draw(style, **options):
    with open_map(style, **options) as map_:
        return map_.render()


def decode(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


def colors(picture):
    return set(map(tuple, np.unique(picture.reshape(-1, 4), axis=0).tolist()))


def at(map_, picture, lonlat):
    x, y = map_.project(lonlat) * map_.camera.pixel_ratio
    return tuple(picture[int(y), int(x)].tolist())
