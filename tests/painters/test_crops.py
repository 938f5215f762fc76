"""A picture of a new place lays out only what it shows. Nobody must be able to tell."""

import numpy as np
import pytest

from tests.drawing import area, feature, layer, open_map, style
from xgis_py.painters import meshes

VIEWS = [{}, {"zoom": 14.6, "bearing": 25}, {"zoom": 15.3, "pitch": 50, "bearing": -100}]


def scatter():
    random, features = np.random.default_rng(0), []
    for x, y in random.uniform(-0.02, 0.02, (900, 2)).tolist():
        way = np.cumsum([(x, y), *random.normal(0, 3e-4, (4, 2))], 0).tolist()
        block = area(x, y, x + 9e-4, y + 9e-4, tall=float(random.uniform(0, 300)))
        block["geometry"]["coordinates"] += area(x + 1e-4, y + 1e-4, x + 3e-4, y + 3e-4)["geometry"][
            "coordinates"
        ]
        features += [feature("LineString", way), block]
    shade = ["interpolate", ["linear"], ["number", ["get", "tall"], 0], 0, "red", 300, "blue"]
    layers = (
        layer("fill", color=shade, opacity=0.5, translate=[40, -25]),
        layer("line", width=9, offset=12, color="green", dasharray=[2, 1]),
        layer("fill-extrusion", height=["get", "tall"], color=shade, opacity=0.7),
    )
    return style(features, *layers, maxzoom=14)


@pytest.mark.parametrize("view", VIEWS)
def test_cropped_tiles_show_what_whole_ones_do(view, monkeypatch):
    def pictures():
        with open_map(scatter(), **{"size": (200, 150), "zoom": 14} | view) as map_:
            first, primitives = map_.render(), map_.last_frame.primitives
            map_.jump_to(center=map_.unproject((190, 20)))
            return primitives, first, map_.render()

    fewer, *cropped = pictures()
    monkeypatch.setattr(meshes, "crop_of", lambda *_: None)
    more, *whole = pictures()
    assert np.array_equal(cropped, whole)
    assert fewer < more * 0.75


SPIKE = feature("LineString", [[0.02, 0.0118], [0.0135, 0.011], [0.02, 0.0102]])
MITERED = {"layout": {"line-miter-limit": 20}}
SWELLING = ["interpolate", ["linear"], ["zoom"], 14, 2, 14.25, 100, 14.5, 2]
RINGS = [area(low, low, low + 0.001, low + 0.001)["geometry"]["coordinates"][0] for low in (0.002, 0.0105)]


@pytest.mark.parametrize(
    ("shape", "line", "zoom"),
    [
        (SPIKE, layer("line", width=13) | MITERED, 14),
        (SPIKE, layer("line", offset=6) | MITERED, 14),
        (feature("LineString", [[0.0133, 0.005], [0.0133, 0.02]]), layer("line", width=SWELLING), 14.25),
        (feature("Polygon", RINGS), layer("line"), 14),
    ],
    ids=["a long miter", "an offset miter", "a width that peaks between zooms", "a hole outside its shell"],
)
def test_what_reaches_in_from_afar_is_kept(shape, line, zoom, monkeypatch):
    def picture():
        with open_map(style([shape], line), size=(64, 64), center=(0.011, 0.011), zoom=zoom) as map_:
            return map_.render()

    cropped = picture()
    monkeypatch.setattr(meshes, "crop_of", lambda *_: None)
    assert cropped.any() and np.array_equal(cropped, picture())


def test_the_overdraw_report_counts_the_same_triangles_after_a_cropped_picture():
    with open_map(scatter(), zoom=14) as fresh, open_map(scatter(), zoom=14) as used:
        used.render()
        assert used.overdraw_report().as_dict() == fresh.overdraw_report().as_dict()
