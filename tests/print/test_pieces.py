"""A picture drawn in pieces is the picture drawn whole."""

import numpy as np
import pytest

from tests.drawing import area, decode, feature, layer, open_map, style
from xgis_py import LimitError, Map, XgisError

RANDOM = np.random.default_rng(5)
POINTS = [
    feature("Point", it, name=f"Place {n}")
    for n, it in enumerate(RANDOM.uniform(-0.02, 0.02, (400, 2)).tolist())
]
BLOCKS = [area(x, y, x + 0.001, y + 0.001) for x, y in RANDOM.uniform(-0.015, 0.015, (200, 2)).tolist()]
ROADS = [
    feature("LineString", it, name="Long Road") for it in RANDOM.uniform(-0.02, 0.02, (12, 3, 2)).tolist()
]
GROUND = layer("background", color="#dde")
NAMES = {"id": "names", "type": "symbol", "source": "data", "layout": {"text-field": ["get", "name"]}}
SCENES = {
    "circles": style(POINTS, GROUND, layer("circle", radius=30, color="red", opacity=0.3)),
    "heatmap": style(POINTS, GROUND, layer("heatmap", radius=30)),
    "glass": style(BLOCKS, GROUND, layer("fill-extrusion", height=400, color="teal", opacity=0.6)),
    "roads": style(ROADS, layer("line", width=9, dasharray=[2, 1], layer_opacity=0.5)),
    "labels": style(POINTS + ROADS, GROUND, NAMES),
}
VIEWS = {
    "flat": {},
    "pitched": {"pitch": 55, "bearing": 25, "pixel_ratio": 1.25},
    "to the horizon": {"pitch": 78, "roll": 10, "padding": (80, 0, 0, 40), "samples": 4},
}


def share_unlike(first, second, levels=2):
    weighed = [it[..., :3] * (it[..., 3:] / 255) for it in (first, second)]
    apart = np.maximum(
        np.abs(weighed[0] - weighed[1]).max(2), np.abs(first[..., 3].astype(int) - second[..., 3])
    )
    return (apart > levels).mean()


def whole_and_in_pieces(map_, piece_size):
    whole = map_.render()
    map_.piece_size = piece_size
    return whole, map_.render()


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("scene", SCENES)
def test_pieces_match_the_whole(scene, view):
    with open_map(SCENES[scene], (563, 401), zoom=14.1, **VIEWS[view]) as m:
        whole, pieced = whole_and_in_pieces(m, 160)
    assert len(np.unique(whole.view(np.uint32))) > 2
    assert share_unlike(whole, pieced) < 0.001


@pytest.mark.filterwarnings("ignore:these images are not in the style")
def test_a_pitched_city_with_labels_and_buildings_matches_in_pieces_of_512(public_data):
    view = {"center": (2.34, 48.879), "zoom": 15.6, "pitch": 55, "bearing": 20}
    with Map(public_data / "basemap/liberty.json", (1500, 1500), **view) as m:
        m.scale_bar = "metric"
        m.add_marker(view["center"])
        whole, pieced = whole_and_in_pieces(m, 512)
        assert {"symbol", "fill-extrusion"} <= {it["layer"]["type"] for it in m.query_rendered_features()}
    assert share_unlike(whole, pieced) < 0.001


@pytest.mark.parametrize("view", [{"projection": "globe", "pitch": 30}, {"projection": "equal-earth"}])
def test_pieces_match_the_whole_in_other_projections(view):
    with Map(None, (560, 400), center=(20, 30), zoom=1, bearing=15, **view) as m:
        assert share_unlike(*whole_and_in_pieces(m, 256)) < 0.001


def test_labels_are_placed_once(monkeypatch):
    from xgis_py.painters.labels import placer

    calls, place = [], placer.place
    monkeypatch.setattr(placer, "place", lambda *args: calls.append(args) or place(*args))
    with open_map(SCENES["labels"], (400, 400), zoom=14) as m:
        m.piece_size = 128
        first = m.render()
        assert len(calls) == 1
        m.set_filter("names", ["==", ["get", "name"], "Long Road"])
        assert share_unlike(first, m.render()) > 0.01


def test_overdraw_is_counted_once_at_the_borders():
    with open_map(SCENES["glass"] | {"layers": [GROUND, layer("fill")]}, (301, 203), zoom=13, pitch=30) as m:
        counts, report = m.overdraw_counts(), m.overdraw_report()
        m.piece_size = 96
        assert (m.overdraw_counts() != counts).mean() < 0.001
        assert m.overdraw_report().fragments == pytest.approx(report.fragments, rel=0.002)
        assert [it.fragments for it in m.overdraw_report().layers] == [m.overdraw_counts().sum()]


def test_a_picture_wider_than_any_texture():
    with open_map(SCENES["circles"], (40_001, 37), zoom=19.5) as m:
        m.add_marker(m.unproject((39_000, 36)), "blue")
        picture = m.render()
        assert picture.shape == (37, 40_001, 4)
        assert (decode(m.to_png()) == picture).all()
        assert (picture[..., 3] == 255).all()
        assert np.flatnonzero(picture[5, :, 0] < 50).mean() == pytest.approx(39_000, abs=1)


@pytest.mark.parametrize(
    ("size", "name"), [((100_001, 9), "a.png"), ((50_000, 50_000), "a.tif"), ((17_000, 9), "a.webp")]
)
def test_a_picture_past_a_limit_is_refused_before_drawing(tmp_path, size, name):
    with open_map(SCENES["circles"], size) as m:
        with pytest.raises(LimitError, match="a side"):
            m.save(tmp_path / name)
        assert m.last_frame is None
    assert not list(tmp_path.iterdir())


def test_a_useless_piece_size_is_named():
    with open_map(SCENES["circles"]) as m, pytest.raises(XgisError, match="piece_size"):
        m.piece_size = 10
