"""Edits show in the next picture, and redo no more work than they must."""

import inspect
import io
import json

import numpy as np
import pytest

from tests.drawing import BLUE, CLEAR, GREEN, RED, area, collection, colors, draw, layer, open_map, style
from xgis_py import Map, StyleError, XgisError, XgisWarning
from xgis_py.geometry import fill
from xgis_py.painters.labels.plan import Plan

HOVER = ["case", ["boolean", ["feature-state", "hover"], False], "blue", "red"]


@pytest.fixture
def map_():
    with open_map(style([area(-50, -50, 50, 50, id=7, kind="park")], layer("fill", color="red"))) as map_:
        assert colors(map_.render()) == {RED}
        yield map_


def test_setting_a_part_of_the_camera_moves_it(map_):
    map_.center, map_.zoom, map_.bearing, map_.pitch = parts = (120, 0), 6, 30, 20
    assert (map_.center, map_.zoom, map_.bearing, map_.pitch) == parts
    assert colors(map_.render()) == {CLEAR}


def test_no_argument_of_map_can_be_assigned_to_in_vain(map_):
    map_.size, map_.roll = (20, 10), 5
    assert (map_.render().shape, map_.camera.roll) == ((10, 20, 4), 5)
    with pytest.raises(AttributeError, match="another Map with language="):
        map_.language = "de"
    assert all(hasattr(getattr(Map, name), "__set__") for name in inspect.signature(Map).parameters)


def test_an_image_that_nothing_has_asked_for_redoes_no_labels(monkeypatch):
    with Map(size=(256, 256)) as world:
        before = world.render()
        monkeypatch.setattr(Plan, "symbols", None)
        world.add_image("unused", np.zeros((4, 4, 4), np.uint8))
        assert np.array_equal(world.render(), before)


def test_a_slip_in_a_style_file_is_named_by_line_and_column(map_, tmp_path):
    (tmp_path / "style.json").write_text('{\n  "version": 8,\n  "layers": [,]\n}')
    with pytest.raises(XgisError, match=r"line 3, column 14"):
        map_.set_style(tmp_path / "style.json")


def test_paint_and_state_changes_tessellate_nothing(map_, monkeypatch):
    monkeypatch.setattr(fill, "triangulate", None)
    map_.set_paint_property("fill", "fill-color", "#0f0")
    assert colors(map_.render()) == {GREEN}
    map_.set_paint_property("fill", "fill-color", HOVER)
    assert colors(map_.render()) == {RED}
    map_.set_feature_state("data", 7, {"hover": True})
    assert colors(map_.render()) == {BLUE}
    assert map_.get_feature_state("data", "7") == {"hover": True}
    map_.remove_feature_state("data", 7, "hover")
    assert colors(map_.render()) == {RED}


def test_layers_are_added_moved_filtered_and_removed(map_):
    map_.add_layer(layer("fill", id="blue", color="blue"), before="fill")
    assert (map_.layers, colors(map_.render())) == (["blue", "fill"], {RED})
    map_.move_layer("blue")
    assert colors(map_.render()) == {BLUE}
    map_.set_filter("blue", ["==", ["get", "kind"], "lake"])
    assert (map_.get_filter("blue")[2], colors(map_.render())) == ("lake", {RED})
    map_.set_layer_zoom_range("fill", 5, 9)
    assert (map_.get_layer_zoom_range("fill"), colors(map_.render())) == ((5, 9), {CLEAR})
    map_.set_filter("blue", None)
    map_.remove_layer("fill")
    assert (map_.layers, colors(map_.render())) == (["blue"], {BLUE})


def test_new_data_replaces_the_old(map_):
    map_.set_data("data", collection())
    assert colors(map_.render()) == {CLEAR}


def test_global_state_reaches_paint(map_):
    map_.set_global_state_property("tint", "blue")
    map_.set_paint_property("fill", "fill-color", ["global-state", "tint"])
    assert colors(map_.render()) == {BLUE}
    map_.set_global_state_property("tint", "#0f0")
    assert colors(map_.render()) == {GREEN}


@pytest.mark.parametrize("pattern", ["park", ["get", "kind"]])
def test_replacing_an_image_repaints_its_pattern(map_, pattern):
    map_.set_paint_property("fill", "fill-pattern", pattern)
    for color in (BLUE, GREEN):
        map_.add_image("park", np.full((4, 4, 4), color, np.uint8))
        assert colors(map_.render()) == {color}
    map_.remove_image("park")
    with pytest.warns(XgisWarning, match="'park'"):
        assert colors(map_.render()) == {CLEAR}


def test_a_refused_edit_changes_nothing(map_):
    before = map_.style
    with pytest.raises(StyleError, match=r"layers\[0\]\.paint\.fill-color"):
        map_.set_paint_property("fill", "fill-color", "reddish")
    with pytest.raises(StyleError, match="version"):
        map_.set_style({"layers": [], "sources": {}})
    with pytest.raises(XgisError, match="uint8"):
        map_.add_image("flat", np.zeros((4, 4)))
    assert (map_.style, colors(map_.render())) == (before, {RED})


def test_endless_edits_do_not_pile_up_on_the_gpu(map_):
    def used():
        stage = map_._renderer._studio.stage
        return stage.geometry.used + stage.cells.used

    sizes = []
    for step in range(30):
        map_.set_filter("fill", ["!=", ["get", "kind"], str(step)])
        map_.set_paint_property("fill", "fill-opacity", ["coalesce", ["get", str(step)], 1])
        assert colors(map_.render()) == {RED}
        sizes.append(used())
    assert sizes[-1] == sizes[2]


def test_a_new_style_moves_the_camera_only_until_the_user_has():
    with Map(style([]) | {"center": [10, 20], "zoom": 5}, size=(64, 64)) as map_:
        map_.set_style(style([]) | {"zoom": 7})
        assert (map_.camera.center, map_.camera.zoom) == ((10, 20), 7)
        map_.jump_to(zoom=3)
        map_.set_style(style([]) | {"zoom": 9})
        assert map_.camera.zoom == 3


def test_feature_state_takes_numpy_values_and_keeps_its_own_copy(map_):
    map_.set_paint_property("fill", "fill-color", HOVER)
    map_.set_feature_state("data", np.float32(7), {"hover": np.True_, "ranks": (ranks := [1])})
    ranks.append(2)
    assert colors(map_.render()) == {BLUE}
    assert map_.get_feature_state("data", 7) == {"hover": True, "ranks": [1]}


def test_a_sources_filter_follows_the_global_state():
    chosen = ["==", ["get", "kind"], ["global-state", "kind"]]
    parks = style([area(-50, -50, 50, 50, kind="park")], layer("fill", color="red"), filter=chosen)
    with open_map(parks) as map_:
        assert colors(map_.render()) == {CLEAR}
        map_.set_global_state_property("kind", "park")
        assert colors(map_.render()) == {RED}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda it: it.set_feature_state("data", 7, None), "state is a dict"),
        (lambda it: it.set_feature_state("data", [7], {}), "id is a number or a string"),
        (lambda it: it.get_feature_state({"source": "data"}, 7), "no vector or GeoJSON source"),
        (lambda it: it.add_image(np.zeros((2, 2, 4), np.uint8), "dot"), "name is a string"),
        (lambda it: it.add_image("dot", np.zeros((2, 2, 4), np.uint8), "2"), "pixel_ratio"),
        (lambda it: it.project([[1, 2], [3]]), "one pair"),
        (lambda it: it.render_tile(1, 0.5, 0), "whole numbers"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(map_, call, cause):
    with pytest.raises(XgisError, match=cause):
        call(map_)


def test_a_copy_of_the_style_still_finds_its_files(tmp_path):
    (tmp_path / "a.geojson").write_text(json.dumps(area(-50, -50, 50, 50)))
    document = style([], layer("fill", color="red")) | {
        "sources": {"data": {"type": "geojson", "data": "a.geojson"}}
    }
    (tmp_path / "style.json").write_text(json.dumps(document))
    with open_map(tmp_path / "style.json") as map_:
        edited = map_.style
        edited["layers"][0]["paint"]["fill-color"] = "blue"
        map_.set_style(edited)
        assert colors(map_.render()) == colors(draw(edited)) == {BLUE}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda it: it.add_image("a", np.zeros((4, 4, 4), np.uint8), stretch_x=[1, 2]), "stretch_x"),
        (lambda it: it.add_image("a", np.zeros((4, 4, 4), np.uint8), stretchX=[[1, 2]]), "takes stretch_x"),
        (lambda it: it.save(io.BytesIO()), "to_png"),
        (lambda it: it.query_rendered_features(10, 10), "a query is"),
        (lambda it: it.set_style(json.dumps(it.style, indent=1)), "json.loads"),
        (lambda it: it.add('{"type": "Point", "coordinates": [0, 0]}'), "json.loads"),
        (lambda it: it.set_style({"type": "Point", "coordinates": [0, 0]}), "GeoJSON, not a style"),
        (lambda it: it.add({"x": [0], "y": [0], "v": [1]}, "v", color="red"), "not both"),
    ],
)
def test_a_likely_slip_is_explained(map_, call, cause):
    with pytest.raises(XgisError, match=cause):
        call(map_)
