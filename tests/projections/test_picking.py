"""What is picked is what is drawn, in every projection."""

import numpy as np
import pytest

from tests.drawing import area, feature, layer, open_map, style
from tests.projections.views import CURVED, screen_grid

SIZE = (300, 240)
SHAPES = {
    "fill": (area(100, 20, 179, 90), {}),
    "line": (
        feature("LineString", [[90, 60], [179, 60], [179, -20]]),
        {"width": 12, "join": "round", "cap": "round"},
    ),
    "circle": (feature("MultiPoint", [[150, 60], [-170, 30], [-10, -45]]), {"radius": 14}),
    "fill-extrusion": (area(140, 20, 175, 60), {"height": 1000}),
}


def names(found):
    return {it["properties"]["name"] for it in found}


@pytest.mark.parametrize("name", CURVED)
@pytest.mark.parametrize("kind", SHAPES)
def test_a_point_finds_what_is_drawn_there(name, kind):
    shape, paint = SHAPES[kind]
    with open_map(
        style([shape], layer(kind, **paint)), size=SIZE, center=(170, 50), zoom=-0.5, projection=name
    ) as map_:
        drawn = map_.render()[..., 3] > 127
        around = np.lib.stride_tricks.sliding_window_view(np.pad(drawn, 2, "edge"), (5, 5))
        points, generator = screen_grid(SIZE), np.random.default_rng(0)
        for sure, expected in ((around.all((2, 3)), True), (~around.any((2, 3)), False)):
            for point in generator.choice(points[sure], 25):
                assert bool(map_.query_rendered_features(point.tolist())) == expected, point


@pytest.mark.parametrize("name", ["globe", "orthographic"])
def test_a_box_finds_nothing_on_the_far_side(name):
    shapes = []
    for side, lon in (("near", 0), ("far", 170)):
        shapes += [area(lon - 5, -5, lon + 5, 5, name=side), feature("Point", [lon, 20], name=side)]
    layers = [layer(kind) for kind in ("fill", "line", "circle", "fill-extrusion")]
    layers.append({"id": "text", "type": "symbol", "source": "data", "layout": {"text-field": "x"}})
    with open_map(style(shapes, *layers), size=SIZE, zoom=0, projection=name) as map_:
        map_.render()
        for it in layers:
            assert names(map_.query_rendered_features([[0, 0], SIZE], layers=[it["id"]])) == {"near"}, it[
                "id"
            ]
        assert not map_.query_rendered_features([[0, 0], [30, 30]])


@pytest.mark.parametrize("name", CURVED)
def test_picking_holds_at_street_level(name):
    road = feature("LineString", [[2.3, 48.8], [2.4, 48.9]], name="road")
    house = area(2.3502, 48.8495, 2.3506, 48.8498, name="house")
    layers = (
        layer("line", width=4, filter=["==", "name", "road"]),
        layer("fill-extrusion", height=30, filter=["==", "name", "house"]),
    )
    with open_map(
        style([road, house], *layers), size=SIZE, center=(2.35, 48.85), zoom=16, pitch=40, projection=name
    ) as map_:
        picture = map_.render()[..., 3]
        assert names(map_.query_rendered_features([[0, 0], SIZE])) == {"road", "house"}
        for point in screen_grid(SIZE, 29).reshape(-1, 2):
            x, y = point.astype(int)
            near = picture[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
            if near.min() == 255 or near.max() == 0:
                assert bool(map_.query_rendered_features(point.tolist())) == bool(near.max()), point
