"""Evaluating many rows at once gives what evaluating each alone gives, however they are stored."""

import random

import numpy as np
import pytest

from xgis_py.style.color import Color
from xgis_py.style.compile import compile_filter, compile_property
from xgis_py.style.context import Context
from xgis_py.style.expression.parser import Parser
from xgis_py.style.spec import SPEC

A, B, N, S = (["get", name] for name in "abns")
MIXED = [0, 1, 2.5, -3, "", "x", "1", "red", True, False, None, [1, 2], {"k": 1}]
SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [30, 0], [30, 30], [0, 30], [0, 0]]]}

EXPRESSIONS = [
    ["+", A, N],
    ["==", A, B],
    ["!=", A, 1],
    ["<", A, B],
    ["all", [">", N, 3], ["<", A, 2], ["has", "b"]],
    ["any", ["==", S, "p"], ["boolean", A], [">", B, 0]],
    ["all", ["boolean", A], False],
    ["case", ["<", A, 2], S, ["==", S, "q"], ["to-string", ["sqrt", B]], ["concat", A, N]],
    ["match", A, [0, 1], B, -3, N, ["to-color", B]],
    ["match", S, "p", ["number", A], "q", ["*", N, 2], 7],
    ["match", N, [1, 2, 3], "low", 5, "five", "other"],
    ["coalesce", A, B, N],
    ["coalesce", ["image", S], ["image", "q"]],
    ["number", A, ["+", B, 1], 9],
    ["string", N, ["upcase", A]],
    ["to-number", A, B],
    ["to-boolean", A],
    ["typeof", ["case", [">", N, 4], A, N]],
    ["step", A, "low", 1, S, 2, ["to-string", ["-", B]]],
    ["interpolate", ["exponential", 2], N, 1, ["number", A], 4, 10, 7, ["number", B]],
    ["interpolate", ["cubic-bezier", 0.4, 0, 0.6, 1], N, 1, 0, 8, 10],
    ["interpolate-hcl", ["linear"], N, 0, "blue", 5, ["to-color", A, "white"], 9, "black"],
    ["interpolate", ["linear"], A, 0, ["literal", [0, 0]], 4, ["literal", [4, 8]]],
    ["rgb", ["*", N, 40], A, 0],
    ["in", A, ["literal", [1, "x"]]],
    ["in", A, B],
    ["concat", S, N, ["geometry-type"], ["id"]],
    ["case", [">", N, 4], ["concat", S, N], ["geometry-type"]],
    ["get", ["case", [">", N, 4], "a", "b"]],
    ["case", [">", N, 6], ["feature-state", "hot"], A],
    ["format", S, {"font-scale": A}, B],
    ["within", SQUARE],
    ["distance", SQUARE],
]


@pytest.fixture(scope="module")
def features():
    rng = random.Random(1)

    def feature(index):
        properties = {name: rng.choice(MIXED) for name in "ab" if rng.random() < 0.8}
        properties |= {"n": rng.randrange(10), "s": rng.choice("pqr")}
        a, b, c = ([rng.uniform(-10, 40), rng.uniform(-10, 40)] for _ in range(3))
        kind, coordinates = rng.choice([("Point", a), ("LineString", [a, b]), ("Polygon", [[a, b, c, a]])])
        return {"id": index, "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}

    return [feature(index) for index in range(300)]


def context_of(table):
    return Context(3, table, states={str(id): {"hot": id} for id in range(0, 300, 3)}, images={"p"})


def rows_of(node, context):
    """As text, in which true is not 1, with "failed" for a row that did."""
    batch = context.evaluate(node).dense()
    failed = [False] * len(batch.values) if batch.failed is None else batch.failed
    values = [np.round(v, 6) + 0.0 if type(v) in (int, float, Color) else v for v in batch.objects()]
    rows = ["failed" if bad else repr(value) for value, bad in zip(values, failed, strict=True)]
    return rows * context.count if batch.lone else rows


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=lambda expression: expression[0])
def test_a_batch_equals_its_rows(expression, features, table_of):
    node = Parser({}).root(expression, None)
    alone = [rows_of(node, context_of(table_of([feature])))[0] for feature in features]
    assert len(set(alone)) > 1
    some = np.arange(0, 300, 7, dtype=np.int32)
    for coded in (False, True):
        context = context_of(table_of(features, coded=coded))
        assert rows_of(node, context) == alone
        assert rows_of(node, context.select(some)) == alone[::7]
        assert rows_of(node, context.select(some).select(some[:3])) == alone[::7][:21:7]


@pytest.fixture
def context_for(table_of):
    return lambda *rows, **options: Context(0, table_of([{"properties": row} for row in rows]), **options)


def test_a_row_that_fails_gets_the_default(context_for):
    width = compile_property(SPEC["paint_line"]["line-width"], ["sqrt", A])
    assert width.evaluate(context_for({"a": 9}, {"a": "9"}, {}, {"a": -1})).dense(4).tolist() == [3, 1, 1, 1]
    cap = compile_property(SPEC["layout_line"]["line-join"], A)
    assert cap.evaluate(context_for({"a": "round"}, {"a": "wavy"}, {})).dense(3).tolist() == [
        "round",
        "miter",
        "miter",
    ]


def test_a_branch_that_is_not_taken_cannot_fail(context_for):
    context = context_for({"a": 1}, {"a": "x"}, {})
    guarded = compile_filter(["any", ["==", A, "x"], [">", A, 0]])
    unguarded = compile_filter(["any", [">", A, 0], ["==", A, "x"]])
    assert guarded.evaluate(context).tolist() == [True, True, False]
    assert unguarded.evaluate(context).tolist() == [True, False, False]


def test_colors_blend_straight_and_come_out_premultiplied():
    ramp = ["interpolate", ["linear"], ["heatmap-density"], 0, "rgba(0, 0, 255, 0)", 1, "red"]
    colors = compile_property(SPEC["paint_heatmap"]["heatmap-color"], ramp)
    found = colors.evaluate(Context(ramp=np.array([0, 0.5, 1]))).dense(3)
    assert found.tolist() == [[0, 0, 0, 0], [0.25, 0, 0.25, 0.5], [1, 0, 0, 1]]


def test_an_object_column_has_only_entries_that_rows_use(context_for):
    pattern = compile_property(SPEC["paint_fill"]["fill-pattern"], ["match", A, 1, "one", 2, "two", "other"])
    assert sorted(pattern.evaluate(context_for({"a": 1}, {"a": 5}, {"a": 1})).values) == ["one", "other"]


def test_no_rows(context_for):
    for context in (context_for(), context_for({"a": 1}, {"a": 2}).select(np.zeros(0, np.int32))):
        assert compile_filter(["==", A, 1]).evaluate(context).shape == (0,)
        assert compile_property(SPEC["paint_fill"]["fill-color"], A).evaluate(context).dense(0).shape == (
            0,
            4,
        )


def test_layers_share_results_across_zooms(context_for):
    first, second = (compile_filter(["all", [">", A, one], ["has", "a"]]) for one in (1, 1.0))
    context = context_for({"a": 1}, {"a": 2})
    assert first.key == second.key != compile_filter(["all", [">", A, 2], ["has", "a"]]).key
    assert compile_filter(["==", A, 1]).key != compile_filter(["==", A, True]).key
    assert first.evaluate(context) is second.evaluate(context.at_zoom(5))
    by_zoom = compile_filter([">", ["zoom"], A])
    assert by_zoom.evaluate(context).tolist() == [False, False]
    assert by_zoom.evaluate(context.at_zoom(1.5)).tolist() == [True, False]


@pytest.mark.parametrize("others", [0, 100])
def test_state_is_found_by_the_printed_id(others, table_of):
    table = table_of([{"id": 7}, {"id": "7"}, {"id": "07"}, {"id": 8}, {}, *[{"id": 9}] * others])
    radius = compile_property(SPEC["paint_circle"]["circle-radius"], ["feature-state", "r"])
    found = radius.evaluate(Context(0, table, states={"7": {"r": 1}, "08": {"r": 2}, "": {"r": 3}}))
    assert radius.uses_state
    assert found.dense(len(table)).tolist() == [1, 1, 5, 5, 5] + [5] * others


def test_a_few_features_do_not_go_through_many_states(table_of, monkeypatch):
    monkeypatch.setattr("xgis_py.style.expression.operators.inputs.to_number", pytest.fail)
    radius = compile_property(SPEC["paint_circle"]["circle-radius"], ["feature-state", "r"])
    states = {str(id): {"r": id} for id in range(1000)}
    found = radius.evaluate(Context(0, table_of([{"id": 7}, {"id": 900}]), states=states))
    assert found.dense(2).tolist() == [7, 900]


def test_index_of_in_a_literal_is_the_first_strict_match(context_for):
    context = context_for(*({"a": value} for value in ["x", 1, "1", True, None, "y", [1]]))
    found = context.evaluate(
        Parser({}).root(["index-of", A, ["literal", [1, "x", 1, "x", "1"]]], None)
    ).dense()
    assert found.values[:6].tolist() == [1, 0, 4, -1, -1, -1]
    assert found.failed.tolist() == [False] * 6 + [True]


@pytest.mark.parametrize(
    ("group", "name", "json"),
    [
        ("paint_line", "line-width", ["interpolate", ["exponential", 1.4], ["zoom"], 2, 1, 5, 4, 9, 30]),
        ("paint_line", "line-color", ["interpolate", ["linear"], ["zoom"], 2, "#f008", 9, "blue"]),
        ("paint_line", "line-color", {"colorSpace": "lab", "stops": [[2, "red"], [9, "blue"]]}),
        ("paint_line", "line-translate", {"stops": [[2, [0, 0]], [5, [3, 9]], [5, [1, 1]], [9, [2, 2]]]}),
        ("paint_line", "line-dasharray", {"stops": [[2, [1, 1]], [5, [3, 9, 1]]]}),
        ("layout_symbol", "icon-padding", {"stops": [[2, 1], [5, [3, 9]]]}),
    ],
)
def test_at_agrees_with_evaluate(group, name, json):
    compiled = compile_property(SPEC[group][name], json)
    for zoom in np.arange(0, 11, 0.25).tolist():
        np.testing.assert_allclose(compiled.at(zoom), compiled.evaluate(Context(zoom)).dense(1)[0])
    assert compiled.at(0) != compiled.at(11)


def test_blend_follows_the_zoom_curve():
    width = SPEC["paint_line"]["line-width"]
    curved = compile_property(width, ["interpolate", ["exponential", 3], ["zoom"], 0, A, 9, B])
    assert (curved.zoom_stops, curved.columns) == ((0, 9), {"a", "b"})
    assert curved.blend(5, 4, 6) == pytest.approx(0.25)
    assert compile_property(width, ["step", ["zoom"], A, 5, B]).blend(5.5, 5, 6) == 0


@pytest.mark.parametrize(
    ("json", "passed"),
    [
        (["==", "a", 1], "100000"),
        (["!=", "a", 1], "011111"),
        (["<", "a", 2], "100000"),
        (["none", ["<", "a", 2]], "011111"),
        (["any", [">=", "a", "1"], [">", "a", False]], "011000"),
        (["in", "a", 1, True], "101000"),
        (["!in", "a", 1, "1"], "001111"),
        (["!has", "a"], "000001"),
        (["all", ["==", "$type", "Point"], ["!has", "$id"]], "111111"),
    ],
)
def test_legacy_filters_are_strict_about_types_and_never_fail(json, passed, context_for):
    context = context_for({"a": 1}, {"a": "1"}, {"a": True}, {"a": None}, {"a": [1]}, {})
    assert compile_filter(json).evaluate(context).tolist() == [digit == "1" for digit in passed]


def test_tokens_read_features(context_for):
    text = compile_property(SPEC["layout_symbol"]["text-field"], "{a} m {b}")
    found = text.evaluate(context_for({"a": 12.0, "b": "up"}, {"a": 1e-7})).dense(2)
    assert list(map(str, found)) == ["12 m up", "1e-7 m "]
