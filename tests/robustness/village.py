"""A small vector tile, a style that draws it with every kind of feature layer, and ways to spoil it."""

import random

import numpy as np

from tests.makers import box, line, mvt, point, polygon
from xgis_py import Map, XgisError

NAMES = ("Mill Lane", "Große Straße", "Οδός Ερμού", "Улица Мира", "Quay\nside")
LAYERS = {
    "fill": ("houses", {}, {"fill-color": "tan", "fill-outline-color": "black"}),
    "line": ("roads", {"line-join": "round"}, {"line-width": 3}),
    "dashes": ("roads", {"line-cap": "round"}, {"line-dasharray": [2, 1], "line-offset": 2}),
    "fill-extrusion": ("houses", {}, {"fill-extrusion-height": ["*", 9e4, ["get", "size"]]}),
    "circle": ("shops", {"circle-sort-key": ["get", "size"]}, {"circle-radius": ["get", "size"]}),
    "heatmap": ("shops", {}, {"heatmap-weight": ["get", "size"], "heatmap-radius": 6}),
    "signs": ("shops", {"text-field": "{name}", "icon-image": "dot", "icon-text-fit": "both"}, {}),
    "streets": ("roads", {"text-field": "{name}", "symbol-placement": "line", "symbol-spacing": 40}, {}),
    "arrows": ("roads", {"icon-image": "dot", "symbol-placement": "line", "symbol-spacing": 30}, {}),
    "owners": ("houses", {"text-field": "{name}", "text-variable-anchor": ["top", "left"]}, {}),
}
_TYPES = {"dashes": "line"} | dict.fromkeys(("signs", "streets", "arrows", "owners"), "symbol")


def tile(scatter=lambda x, y: (x, y), **properties):
    def places(points):
        return [scatter(x, y) for x, y in points]

    layers = {"houses": [], "roads": [], "shops": []}
    for n, name in enumerate(NAMES):
        x, own = 1500 + 200 * n, {"id": n + 1, "name": name, "size": 2.5 + n} | properties
        rings = box(x, 1900, x + 180, 2200), box(x + 40, 1950, x + 90, 2100)[::-1]
        layers["houses"].append(polygon(*map(places, rings), **own))
        layers["roads"].append(line(places([(900, x), (2000, x + 50), (2100, x), (3200, x + 90)]), **own))
        layers["shops"].append(point(*places([(x, 2048), (x + 9, 1800)]), **own))
    return mvt(layers)


def layer(id, **changes):
    """`changes` has "layout" or "paint" to add."""
    source_layer, layout, paint = LAYERS[id]
    own = {"layout": layout | changes.get("layout", {}), "paint": paint | changes.get("paint", {})}
    return {"id": id, "type": _TYPES.get(id, id), "source": "village", "source-layer": source_layer} | own


def source(path):
    """Its one tile is the file at `path`."""
    return {"type": "vector", "tiles": [str(path)], "maxzoom": 0}


def open_map(path, layers=None, **options):
    layers = [layer(id) for id in LAYERS] if layers is None else layers
    style = {"version": 8, "sources": {"village": source(path)}, "layers": layers}
    map_ = Map(style, **{"size": (96, 96), "zoom": 0, "attribution": False} | options)
    map_.add_image("dot", np.full((6, 6, 4), 200, np.uint8))
    return map_


def mutated(data: bytes, chance: random.Random):
    """Most changes keep the length, or the tile would be refused before any of it was drawn."""
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 4))):
        at, how = chance.randrange(len(data)), chance.random()
        if how < 0.4:
            data[at] ^= 1 << chance.randrange(7)
        elif how < 0.7:
            data[at] = chance.randrange(256)
        elif how < 0.9:  # a huge number, a NaN or an infinity
            odd = chance.choice((b"\xff\xff\xff\x7f", b"\xfe\xff\xff\xff\x0f", b"\xf8\x7f", b"\xf0\xff"))
            data[at : at + len(odd)] = odd
        else:
            data[at : at + chance.randrange(9)] = chance.randbytes(chance.randrange(9))
    return bytes(data)


def show(map_, path, data, zoom=0, pitch=0):
    """Draw and pick `data` as the tile. False if it is refused."""
    path.write_bytes(data)
    style = map_.style
    style["sources"]["village"] = source(path)
    try:
        map_.set_style(style)
        map_.jump_to(zoom=zoom, pitch=pitch)
        map_.render()
        map_.query_rendered_features([[0, 0], list(map_.camera.size)])
    except XgisError:
        return False
    return True


def show_mutants(map_, path, seeds):
    """Yields whether each was drawn. They are seen from above, at a slant, and zoomed past the data."""
    sound = tile()
    for seed in seeds:
        chance = random.Random(seed)
        data = mutated(sound, chance) if seed % 5 else tile(lambda x, y, it=chance: _flung(x, y, it))
        yield show(map_, path, data, chance.choice((0, 0, 1.5, 6)), chance.choice((0, 50)))


def _flung(x, y, chance):
    """Now and then, far outside the tile."""
    reach = chance.choice((10**4, 10**6, 10**9)) if chance.random() < 0.1 else 0
    return x + chance.randint(-reach, reach), y + chance.randint(-reach, reach)
