"""Whatever a map has been through, it draws exactly what a fresh one does."""

import random

import numpy as np
import pytest

from tests.drawing import area, collection, feature, layer, open_map
from tests.makers import box, line, mvt, picture, point, polygon, write_mbtiles
from xgis_py.gpu import atlas
from xgis_py.painters import meshes, picture_tiles
from xgis_py.painters.relief import painter as relief
from xgis_py.tiles import content

ZOOM, STEPS = 14, 30
BY_STATE = ["case", ["boolean", ["feature-state", "on"], False]]
COLORS = ["red", "#08f8", ["match", ["get", "n"], 1, "lime", "navy"], [*BY_STATE, "gold", "teal"]]
COLORS += [
    ["to-color", ["global-state", "color"]],
    ["interpolate", ["linear"], ["zoom"], 13, "red", 17, "blue"],
]
SIZES = [2, 9, 40, ["*", 3, ["get", "n"]], [*BY_STATE, 12, 3], ["number", ["global-state", "size"]]]
SIZES += [["interpolate", ["linear"], ["zoom"], 13, ["get", "n"], 17, 20]]
SHARES, SHIFTS = [1, 0.5, 0, None], [[20, -9], None]
PATTERNS = [None, None, "a", ["coalesce", ["image", "c"], ["image", "b"]]]
PATTERNS += [["case", ["==", ["get", "n"], 1], ["coalesce", ["image", "c"], ["image", "a"]], ["image", "b"]]]
FILTERS = [None, ["<", ["get", "n"], 3], ["<", ["+", ["get", "n"], 12], ["zoom"]]]
FILTERS += [["<", ["get", "n"], ["number", ["global-state", "size"]]]]
KEYS = [None, ["get", "n"], ["-", ["get", "n"]]]


def ramps(over, top):
    return [["interpolate", ["linear"], [over], 0, "#0000", top, color] for color in ("red", "blue")]


CHOICES = {
    "background": {"color": ["white", "#f008"], "pattern": [None, "a"], "opacity": [0.3]},
    "fill": {"color": COLORS, "outline_color": [None, "black"], "pattern": PATTERNS, "translate": SHIFTS}
    | {"opacity": SHARES, "layer_opacity": SHARES, "sort_key": KEYS},
    "line": {"color": COLORS, "width": SIZES, "offset": [None, 25], "pattern": PATTERNS, "sort_key": KEYS}
    | {"dasharray": [None, [2, 1], [1, 3]], "cap": ["round", None], "layer_opacity": SHARES},
    "circle": {
        "color": COLORS,
        "radius": SIZES,
        "stroke_width": SIZES,
        "translate": SHIFTS,
        "sort_key": KEYS,
    },
    "fill-extrusion": {"color": COLORS, "height": SIZES, "opacity": SHARES, "pattern": PATTERNS},
    "heatmap": {"radius": SIZES, "opacity": SHARES, "color": ramps("heatmap-density", 1)},
    "raster": {"opacity": [0.3, 0.6], "hue_rotate": [0, 90], "resampling": ["nearest", None]},
    "hillshade": {"method": ["standard", "multidirectional"], "illumination_direction": [10, [20, 200]]},
    "color-relief": {"color": ramps("elevation", 300), "opacity": [0.3, 0.6]},
}
SOURCES = {"raster": ["photo"], "hillshade": ["heights"], "color-relief": ["heights"]}


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """The four tiles round longitude and latitude 0, of three kinds."""
    folder, noise, middle = tmp_path_factory.mktemp("history"), np.random.default_rng(0), 2 ** (ZOOM - 1)
    tiles = [(ZOOM, middle - x, middle - y) for x in (0, 1) for y in (0, 1)]

    def shapes():
        for id, (x, y) in enumerate(((noise.integers(-700, 700, (24, 2))) % 4096).tolist(), 1):
            options = {"id": id % 5 + 1, "n": id % 4 + 1}
            yield polygon(box(x - 150, y - 100, x + 150, y + 100), **options)
            yield line([(x - 300, y), (x, y + 200), (x + 300, y - 99)], **options)
            yield point((x, y), **options)

    def pixels(low, high):
        return picture(noise.integers(low, high, (64, 64, 4), np.uint8))

    makers = {
        "tiles": ("vector", "pbf", lambda: mvt({"all": list(shapes())})),
        "photo": ("raster", "png", lambda: pixels(0, 255)),
        "heights": ("raster-dem", "png", lambda: pixels((1, 135, 0, 255), (2, 140, 256, 256))),
    }
    for name, (_, format, make) in makers.items():
        made = {tile: make() for tile in tiles}
        write_mbtiles(folder / f"{name}.mbtiles", made, format=format, minzoom=ZOOM, maxzoom=ZOOM)
    return {name: {"type": it[0], "url": str(folder / f"{name}.mbtiles")} for name, it in makers.items()}


class Life:
    """Random things that happen to a map, with a note of those that its style does not show."""

    def __init__(self, seed, sources):
        self.random, self.count = random.Random(seed), 0
        self.images, self.states, self.globals = {}, {}, {"color": "pink", "size": 3}
        self.view, self.size, self.samples = {"center": (0, 0), "zoom": ZOOM + 0.5}, (96, 80), 1
        sources = sources | {"data": {"type": "geojson", "data": self.data()}}
        self.map = self.open({"version": 8, "sources": sources, "layers": [self.layer(it) for it in CHOICES]})
        for name in "ab":
            self.add_image(name)

    def open(self, style):
        defaults = {name: {"default": value} for name, value in self.globals.items()}
        map_ = open_map(style | {"state": defaults}, self.size, samples=self.samples, **self.view)
        for name, pixels in self.images.items():
            map_.add_image(name, pixels)
        for (source, id), state in self.states.items():
            map_.set_feature_state(source, id, state, "all")
        return map_

    def data(self):
        features = []
        for id in range(1, 7):
            x, y, n = self.random.uniform(-3e-3, 2e-3), self.random.uniform(-3e-3, 2e-3), id % 4 + 1
            features += [area(x, y, x + 1e-3, y + 1e-3, id=id, n=n), feature("Point", [y, x], id=id, n=n)]
        return collection(*features)

    def layer(self, kind):
        self.count += 1
        source = self.random.choice(SOURCES.get(kind, ["data", "tiles"]))
        chosen = {name: self.random.choice(values) for name, values in CHOICES[kind].items()}
        chosen["source_layer"] = "all" if source == "tiles" and kind != "background" else None
        return layer(kind, str(self.count), source, **{k: v for k, v in chosen.items() if v is not None})

    def some_layer(self):
        return self.map.get_layer(self.random.choice(self.map.layers))

    def set_property(self):
        edited = self.some_layer()
        name, values = self.random.choice(list(CHOICES[edited["type"]].items()))
        sides = layer(edited["type"], **{name: self.random.choice(values)})
        for side in ("paint", "layout"):
            for key, value in sides[side].items():
                getattr(self.map, f"set_{side}_property")(edited["id"], key, value)

    def set_filter(self):
        if "source" in (edited := self.some_layer()):
            self.map.set_filter(edited["id"], self.random.choice(FILTERS))

    def replace_layer(self):
        old = self.some_layer()
        self.map.remove_layer(old["id"])
        self.map.add_layer(self.layer(old["type"]) | {"id": old["id"]}, self.some_layer()["id"])

    def move_layer(self):
        self.map.move_layer(self.some_layer()["id"])

    def hide_or_show(self):
        self.map.set_layout_property(
            self.some_layer()["id"], "visibility", self.random.choice(["none", None])
        )

    def set_data(self):
        self.map.set_data("data", self.data())

    def set_style(self):
        self.map.set_style(self.map.style | {"state": {k: {"default": v} for k, v in self.globals.items()}})
        self.states = {}

    def set_light(self):
        self.map.set_light({"intensity": self.random.random()})

    def set_global_state(self):
        self.globals = {"color": self.random.choice(["pink", "gray"]), "size": self.random.choice([3, 30])}
        for name, value in self.globals.items():
            self.map.set_global_state_property(name, value)

    def toggle_state(self):
        key = self.random.choice(["data", "tiles"]), self.random.randint(1, 3)
        if self.states.pop(key, None):
            self.map.remove_feature_state(*key, source_layer="all")
        else:
            self.states[key] = {"on": True}
            self.map.set_feature_state(*key, {"on": True}, "all")

    def add_image(self, name=None):
        name, side = name or self.random.choice("ab"), self.random.choice([4, 7])
        self.images[name] = np.frombuffer(self.random.randbytes(side * 32), np.uint8).reshape(side, 8, 4)
        self.map.add_image(name, self.images[name])

    def toggle_image(self):
        if self.images.pop("c", None) is None:
            self.add_image("c")
        else:
            self.map.remove_image("c")

    def move(self):
        uniform, choice = self.random.uniform, self.random.choice
        self.view = {
            "center": (uniform(-1e-3, 1e-3), uniform(-1e-3, 1e-3)),
            "zoom": uniform(ZOOM - 1, ZOOM + 3),
        }
        self.view |= {"bearing": choice([0, 30]), "pitch": choice([0, 50])}
        self.map.jump_to(**self.view)

    def resize(self):
        self.size = self.random.randint(40, 130), self.random.randint(40, 130)
        self.map.resize(self.size)

    def draw_something_else(self):
        self.map.render_tile(ZOOM + 1, 2**ZOOM, 2**ZOOM, 64)
        self.map.overdraw_counts()


EVENTS = [Life.set_property] * 8 + [Life.move, Life.toggle_state, Life.set_filter, Life.toggle_image] * 2
EVENTS += [
    Life.replace_layer,
    Life.move_layer,
    Life.hide_or_show,
    Life.set_data,
    Life.set_style,
    Life.set_light,
]
EVENTS += [Life.set_global_state, Life.add_image, Life.resize, Life.draw_something_else]


@pytest.mark.parametrize("seed", range(4))
def test_a_map_with_a_history_draws_what_a_fresh_one_does(seed, archives, monkeypatch):
    if seed % 2:  # so that whatever a frame does not use is evicted
        budgets = {meshes: "_GPU_BYTES", picture_tiles: "_GPU_BYTES", relief: "_HEIGHT_BYTES"}
        for module, name in (budgets | {content: "_DECODED_BYTES", atlas: "_BUDGET"}).items():
            monkeypatch.setattr(module, name, 0)
    life, pictures = Life(seed, archives), set()
    with life.map:
        for step in range(STEPS):
            events = life.random.choices(EVENTS, k=2)
            for event in events:
                event(life)
            drawn = life.map.render()
            with life.open(life.map.style) as fresh:
                assert np.array_equal(drawn, fresh.render()), (step, events)
            pictures.add(drawn.tobytes())
    assert len(pictures) > STEPS / 3
