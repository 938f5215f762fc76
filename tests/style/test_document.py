import copy
import subprocess
import sys

import numpy as np
import pytest

from xgis_py.errors import Reporter, StyleError, XgisWarning
from xgis_py.style.document import Style

POINTS = {"type": "FeatureCollection", "features": []}


@pytest.fixture
def document():
    shown = ["case", ["to-boolean", ["global-state", "hide"]], "none", "visible"]
    return {
        "version": 8,
        "state": {"size": {"default": 3}},
        "sources": {"points": {"type": "geojson", "data": POINTS}},
        "layers": [
            {"id": "back", "type": "background", "layout": {"visibility": shown}},
            {"id": "line", "type": "line", "source": "points", "minzoom": 2, "filter": ["has", "a"]},
            {
                "id": "dot",
                "type": "circle",
                "source": "points",
                "paint": {"circle-radius": ["global-state", "size"]},
            },
        ],
    }


@pytest.fixture
def style(document):
    return Style(document, Reporter())


def ids(style):
    return [layer.id for layer in style.layers]


def test_the_document_is_copied_but_its_geojson_is_not(document, style):
    original = copy.deepcopy(document)
    assert style.to_json() == original
    assert style.sources["points"]["data"] is POINTS
    style.set_paint_property("dot", "circle-color", "red")
    assert document == original
    document["layers"][1]["filter"].append("changed")
    style.get_filter("line").append("changed")
    assert style.get_filter("line") == ["has", "a"]


def test_a_paint_edit_keeps_everything_else(style):
    back, line, dot = style.layers
    style.set_paint_property("line", "line-translate", (np.float32(1), np.int64(2)))
    edited = style.layers[1]
    assert edited.paint["line-translate"].at(0) == (1, 2)
    assert style.layers == (back, edited, dot)
    assert edited.layout is line.layout
    assert edited.filter is line.filter
    style.set_paint_property("line", "line-translate", None)
    assert style.layers[1].paint == line.paint
    assert style.get_paint_property("line", "line-translate") is None


def test_global_state_rebuilds_only_its_readers(style):
    back, line, dot = style.layers
    assert dot.paint["circle-radius"].at(0) == 3
    for value, radius in ((8, 8), ("not a number", 5), (None, 3)):
        style.set_global_state_property("size", value)
        assert style.layers[2].paint["circle-radius"].at(0) == radius
        assert style.layers[:2] == (back, line)
    style.set_global_state_property("hide", True)
    assert back.visible
    assert not style.layers[0].shown_at(0)


def test_layer_order(style):
    style.add_layer({"id": "new", "type": "fill", "source": {"type": "geojson", "data": POINTS}}, "line")
    assert (ids(style), style.layers[1].source) == (["back", "new", "line", "dot"], "new")
    style.move_layer("back", "dot")
    style.move_layer("new")
    assert ids(style) == ["line", "back", "dot", "new"]
    style.remove_layer("new")
    style.remove_source("new")
    assert (ids(style), list(style.sources)) == (["line", "back", "dot"], ["points"])


def test_zoom_range_light_and_data(style):
    source = style.sources["points"]
    style.set_layer_zoom_range("line", None, 5)
    assert [style.layers[1].shown_at(zoom) for zoom in (1.9, 2, 4.9, 5)] == [False, True, True, False]
    style.set_light({"intensity": 0.2})
    style.set_light({"anchor": "map"})
    assert style.get_light() == {"intensity": 0.2, "anchor": "map"}
    assert style.light["intensity"].at(0) == 0.2
    style.set_data("points", "other.geojson")
    assert (source["data"], style.sources["points"]["data"]) == (POINTS, "other.geojson")


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (
            "set_paint_property",
            ("line", "line-width", "wide"),
            r"layers\[1\].paint.line-width: expected a number",
        ),
        ("set_filter", ("line", ["==", ["get"], 1]), r"layers\[1\].filter\[1\]: "),
        ("set_layer_zoom_range", ("line", 1, 99), r"layers\[1\].maxzoom: "),
        ("set_light", ({"color": "nope"},), "light.color: "),
        ("remove_source", ("points",), "still uses"),
        ("remove_layer", ("lime",), 'did you mean "line"'),
        ("move_layer", ("line", "nope"), "no layer"),
        ("add_source", ("points", {"type": "geojson", "data": POINTS}), "already"),
        (
            "add_layer",
            ({"id": "dot", "type": "fill", "source": {"type": "geojson", "data": POINTS}},),
            "already",
        ),
    ],
)
def test_a_refused_edit_changes_nothing(document, edit, arguments, message):
    for policy, outcome in (("raise", pytest.raises), ("warn", pytest.warns)):
        style = Style(document, Reporter(policy))
        layers = style.layers
        with outcome(StyleError if policy == "raise" else XgisWarning, match=message):
            getattr(style, edit)(*arguments)
        assert style.layers is layers
        assert style.to_json() == document


def test_bad_parts_are_reported_together_and_can_be_left_out(document):
    document["sources"]["bad"] = {"type": "vector", "tiles": 3}
    document["layers"][0]["paint"] = {"background-color": 3}
    document["layers"].append({"id": "orphan", "type": "fill", "source": "bad", "source-layer": "x"})
    with pytest.raises(StyleError, match=r"sources.bad.tiles: .*\nlayers\[0\].paint.background-color: "):
        Style(document, Reporter())
    with pytest.warns(XgisWarning):
        style = Style(document, Reporter("warn"))
    assert (ids(style), list(style.sources)) == (["line", "dot"], ["points"])


def test_an_unknown_property_is_one_warning(document):
    document["layers"][1]["paint"] = {"line-colour": "red"}
    with pytest.warns(XgisWarning, match='"line-colour".*did you mean "line-color"') as warned:
        style = Style(document, Reporter())
    assert (len(warned), len(style.layers)) == (1, 3)


def test_reading_a_style_does_not_load_numba():
    script = "import sys, xgis_py.style.document; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
