"""The style specification's own expression cases: values, and whether there is an error."""

import json
import math

import msgspec
import numpy as np

from xgis_py.style.color import Color
from xgis_py.style.compile import compile_property
from xgis_py.style.context import Context
from xgis_py.style.expression.call import ExpressionError
from xgis_py.style.expression.parser import Parser
from xgis_py.style.expression.types import field_type
from xgis_py.style.expression.values import Image
from xgis_py.style.formatted import Formatted, Section
from xgis_py.style.spec import Field

FAILED = object()


def field_of(spec):
    facts = {"type": "*", "interpolated": True, "parameters": ["zoom", "feature"]}
    facts |= spec | spec.get("expression", {}) | {"values": list(spec.get("values", ()))}
    if isinstance(facts.get("default"), dict):  # no property of version 8 has a function for its default
        del facts["default"]
    if "value" in spec:
        facts["item"] = {"type": spec["value"]}
    return msgspec.convert(facts, Field)


def compile_case(case):
    field, state = field_of(case.get("propertySpec", {})), case.get("globalState", {})
    expression = case["expression"]
    if isinstance(expression, dict) and "propertySpec" in case:
        return compile_property(field, expression).node
    node = Parser(state).root(expression, None if field.type == "*" else field_type(field))
    if node.reads:
        compile_property(field, expression, state)  # the rules on zoom
    return node


def evaluate(node, given, feature, table_of):
    tile = given.get("canonicalID", {"z": 0, "x": 0, "y": 0})
    table = table_of(
        [{"id": 0} | feature if "featureState" in feature else feature], [tile[k] for k in "zxy"]
    )
    context = Context(
        given.get("zoom", 0),
        table,
        states={str(feature.get("id", 0)): feature["featureState"]} if "featureState" in feature else None,
        images=given.get("availableImages", ()),
        ramp=np.array([given.get("heatmapDensity", given.get("elevation", 0))], np.float64),
    )
    batch = context.evaluate(node).dense()
    return FAILED if batch.failed is not None and batch.failed[0] else batch.objects()[0]


def same_six_figures(found, expected):
    """The suite floors to six figures, and floors the result again, which can take one more off the last."""
    if abs(found - expected) < 1e-12:
        return True
    scale = 10 ** max(0, 6 - math.ceil(math.log10(abs(found) or 1)))
    return expected in (
        math.floor(math.floor(found * scale) / scale * scale) / scale,
        math.floor(found * scale) / scale,
    ) or (abs(found - expected) * scale <= 1)


def as_section(given):
    image, font = (
        given["image"] and given["image"]["name"],
        given["fontStack"] and given["fontStack"].split(","),
    )
    return [given["text"], image, given["scale"], font, given["textColor"], given["verticalAlign"]]


def agrees(found, expected):
    if isinstance(expected, dict) and "error" in expected:
        return found is FAILED
    if isinstance(found, str) and isinstance(expected, dict) and "sections" in expected:
        found = Formatted((Section(found),))
    if isinstance(found, Formatted):
        return agrees(found.sections, list(map(as_section, expected["sections"])))
    if isinstance(found, Color | Image):
        return agrees(found.premultiplied() if isinstance(found, Color) else tuple(found), expected)
    if isinstance(found, tuple | list):
        if isinstance(expected, dict):
            expected = expected.get("values", list(expected.values()))
        return (
            isinstance(expected, list) and len(found) == len(expected) and all(map(agrees, found, expected))
        )
    if isinstance(found, dict):
        return found.keys() == expected.keys() and all(agrees(found[key], expected[key]) for key in found)
    if type(found) in (int, float):
        if expected is None:  # JSON has no other way to write these
            return not math.isfinite(found)
        return type(expected) in (int, float) and same_six_figures(found, expected)
    return type(found) is type(expected) and found == expected


def complaint(case, table_of):
    expected = case["expected"]
    try:
        node = compile_case(case)
    except ExpressionError as error:
        return None if expected["compiled"]["result"] == "error" else f"refused: {error}"
    if expected["compiled"]["result"] == "error":
        return "accepted"
    for (given, feature), output in zip(case.get("inputs", ()), expected.get("outputs", ()), strict=True):
        found = evaluate(node, given, feature, table_of)
        if not agrees(found, output):
            return f"{feature} gave {found}, not {output}"
    return None


def test_every_case(public_data, table_of):
    folder = public_data / "expression"
    cases = {
        str(path.parent.relative_to(folder)): json.loads(path.read_bytes())
        for path in folder.rglob("test.json")
    }
    assert cases
    assert {name: said for name, case in cases.items() if (said := complaint(case, table_of))} == {}
