import gc
import json

import numpy as np
import pytest

from tests.drawing import area, collection, feature, layer, open_map, style
from xgis_py import Map, StyleError, XgisError


def ids(map_, *args, **options):
    return [it["id"] for it in map_.query_rendered_features(*args, **options)]


def scattered(make, count=12):
    """Features that each have a colour of their own, whose red channel is ten times their id."""
    places = np.random.default_rng(3).uniform(-9, 9, (count, 2)).tolist()
    return [
        make(x, y, id=n, color=f"rgb({10 * n},0,0)", size=2 + n % 5) for n, (x, y) in enumerate(places, 1)
    ]


def squares(x, y, **options):
    square = area(x - 3, y - 3, x + 3, y + 3, **options)
    square["geometry"]["coordinates"].append([[x - 1, y - 1], [x + 1, y - 1], [x, y + 1], [x - 1, y - 1]])
    return square


def bends(x, y, **options):
    return feature("LineString", [[x - 5, y], [x, y + 1], [x + 4, y - 2]], **options)


def dots(x, y, **options):
    return feature("Point", [x, y], **options)


COLOR, SIZE = ["get", "color"], ["get", "size"]
MOVED = {"translate": [7, -4], "translate_anchor": "viewport"}
LAYERS = {
    "fill": (squares, layer("fill", color=COLOR, **MOVED)),
    "line": (bends, layer("line", color=COLOR, width=["*", 2, SIZE], cap="round", join="round", **MOVED)),
    "circle": (dots, layer("circle", color=COLOR, radius=["*", 2, SIZE], sort_key=["-", SIZE], **MOVED)),
    "lying": (dots, layer("circle", color=COLOR, radius=9, pitch_alignment="map", pitch_scale="viewport")),
    "fixed": (dots, layer("circle", color=COLOR, radius=9, pitch_scale="viewport")),
    "extrusion": (
        squares,
        layer("fill-extrusion", color=COLOR, base=1e5, height=["*", 1.3e5, SIZE], **MOVED),
    ),
}


@pytest.mark.parametrize(
    "view", [{}, {"pitch": 55, "bearing": 30, "center": (360, 0)}], ids=["flat", "steep"]
)
@pytest.mark.parametrize("kind", LAYERS)
def test_the_topmost_feature_is_the_one_in_the_picture(kind, view):
    make, drawn = LAYERS[kind]
    document = style(scattered(make), drawn) | {"light": {"intensity": 0}}
    if kind == "extrusion":
        drawn["paint"]["fill-extrusion-vertical-gradient"] = False
    with open_map(document, size=(160, 160), zoom=2.4, **view) as map_:
        picture = map_.render().astype(int)
        # An extrusion has some ambient light added.
        shown = np.where(picture[..., 3], (picture[..., 0] - picture[..., 1]) / 10, 0).round()
        checked = set()
        for y, x in np.mgrid[2:158:4, 2:158:4].reshape(2, -1).T.tolist():
            if not np.ptp(picture[y - 1 : y + 2, x - 1 : x + 2].reshape(9, 4), axis=0).any():
                assert ids(map_, [x + 0.5, y + 0.5])[:1] == ([shown[y, x]] if shown[y, x] else []), (x, y)
                checked.add(shown[y, x])
        assert len(checked) > 6


@pytest.mark.parametrize("kind", LAYERS)
def test_a_box_finds_all_that_its_points_do_and_little_else(kind):
    make, drawn = LAYERS[kind]
    with open_map(style(scattered(make), drawn), size=(160, 160), zoom=2, pitch=40, bearing=70) as map_:

        def under(low, high):
            xs, ys = (np.linspace(a, b, 16) for a, b in zip(low, high, strict=True))
            return {id for x in xs for y in ys for id in ids(map_, [x, y])}

        for corner in np.array([(60, 60), (90, 75), (45, 90)]):
            found = ids(map_, [corner + 14, corner])
            assert len(found) == len(set(found))
            assert under(corner, corner + 14) <= set(found) <= under(corner - 1, corner + 15)
        assert sorted(ids(map_)) == list(range(1, 13))


def test_a_result_has_the_whole_feature_its_layer_and_its_state():
    wide = area(-20, -10, 20, 10, id=7, name="a", tags={"b": [1]})
    color = ["case", ["boolean", ["feature-state", "hot"], False], "red", "blue"]
    with open_map(style([wide], layer("fill", color=color), layer("line"))) as map_:
        map_.set_feature_state("data", 7, {"hot": True})
        (found,) = map_.query_rendered_features()
    assert json.loads(json.dumps(found)) == found and type(found["id"]) is int
    assert found.pop("layer")["paint"] == {"fill-color": "rgba(255,0,0,1)"}
    assert found == wide | {"source": "data", "state": {"hot": True}}


def test_layers_filter_and_limit():
    points = [dots(0, 0, id=n, n=n) for n in (1, 2, 3)]
    layers = (
        layer("circle", "low"),
        layer("heatmap", filter=["<", ["get", "n"], 3]),
        layer("circle", minzoom=5),
    )
    with open_map(style(points, *layers)) as map_:
        assert ids(map_, [32, 32]) == [2, 1, 3, 2, 1]
        assert ids(map_, [45, 32]) == [2, 1]
        assert ids(map_, [32, 32], ["low"], ["!=", "n", 2]) == [3, 1]
        assert ids(map_, layers="low", limit=2) == [3, 2]
        assert ids(map_, layers=[]) == []
        with pytest.raises(StyleError, match="lwo"):
            ids(map_, layers=["lwo"])
        with pytest.raises(StyleError, match="filter"):
            ids(map_, filter=["nonsense"])
        for bad in ([1], [1, 2, 3, 4], [float("nan"), 1], "here"):
            with pytest.raises(XgisError, match="a query is"):
                ids(map_, bad)


def test_answers_follow_edits_and_state():
    radius = ["coalesce", ["feature-state", "radius"], 2]
    with open_map(style([dots(0, 0, id=1)], layer("circle", radius=radius))) as map_:
        assert ids(map_, [52, 32]) == []
        map_.set_feature_state("data", 1, {"radius": 25})
        assert ids(map_, [52, 32]) == [1]
        map_.set_data("data", collection(dots(0, 0, id=2)))
        assert (ids(map_, [52, 32]), ids(map_, [32, 32])) == ([], [2])
        map_.set_filter("circle", False)
        assert ids(map_) == []


def test_a_tower_is_found_against_the_sky_and_nothing_else_is():
    tower = area(-0.001, -0.001, 0.001, 0.001, id=1)
    with open_map(
        style([tower], layer("fill"), layer("fill-extrusion", height=900)), zoom=13, pitch=85
    ) as map_:
        assert np.isnan(map_.unproject([32, 2])).all()
        assert [it["layer"]["id"] for it in map_.query_rendered_features([32, 2])] == ["fill-extrusion"]
        assert ids(map_, [[30, 0], [34, 4]]) == [1]
        assert ids(map_, [2, 2]) == []


def test_only_placed_symbols_are_found_wherever_the_camera_has_gone():
    points = [dots(0, 0, id=1), dots(0.1, 0, id=2), dots(4, 0, id=3)]
    icons = {"id": "icons", "type": "symbol", "source": "data", "layout": {"icon-image": "dot"}}
    with open_map(style(points, icons)) as map_:
        map_.add_image("dot", np.full((8, 8, 4), 255, np.uint8))
        assert (sorted(ids(map_)), ids(map_, [32, 32]), ids(map_, [32, 42])) == ([1, 3], [1], [])
        map_.render_tile(0, 0, 0)
        assert ids(map_, [32, 32]) == [1]
        map_.jump_to(center=(4, 0))
        assert ids(map_, [32, 32]) == [3]
        map_.set_data("data", collection(dots(4, 0, id=9)))
        assert ids(map_) == [9]


def test_many_points_are_found_as_by_looking_at_them_all():
    lonlat = np.random.default_rng(0).uniform(-5, 5, (20_000, 2))
    with open_map(style([], layer("circle", radius=1)), zoom=2) as map_:
        map_.set_data("data", lonlat)
        for place in ([32, 32], [10.3, 50.1], [57, 9]):
            distances = np.hypot(*(map_.project(lonlat) - place).T)
            found = set(ids(map_, place))
            assert set(np.flatnonzero(distances < 0.95)) <= found <= set(np.flatnonzero(distances < 1.05))
            assert found


def test_vector_features_that_span_tiles_come_once(public_data):
    url = f"{public_data}/assets/tiles/counties-{{z}}-{{x}}-{{y}}.mvt"
    sources = {"data": {"type": "vector", "tiles": [url], "minzoom": 7, "maxzoom": 7}}
    document = {"version": 8, "sources": sources, "layers": [layer("fill", source_layer="counties")]}
    with Map(document, size=(500, 500), center=(-74.5, 40.4), zoom=8) as map_:
        found = map_.query_rendered_features()
    names = [it["properties"]["id"] for it in found]
    assert len(names) == len(set(names)) > 10
    assert {it["sourceLayer"] for it in found} == {"counties"}


def test_a_large_shape_is_reported_whole_without_setting_off_the_collector():
    line = [[x / 10_000, 0] for x in range(-25_000, 25_000)]
    with open_map(style([feature("LineString", line)], layer("line", width=4))) as map_:
        map_.query_rendered_features()
        before = gc.get_stats()[0]["collections"]
        (found,) = map_.query_rendered_features()
        assert gc.get_stats()[0]["collections"] - before < 5
    assert gc.isenabled()
    assert found["geometry"] == {"type": "LineString", "coordinates": line}
