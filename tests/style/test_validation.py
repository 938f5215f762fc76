import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xgis_py.style.expression.parser import FORMS
from xgis_py.style.validation import validate


def style_with(**parts):
    layer = {"id": "a", "type": "line", "source": "s", **parts}
    return {"version": 8, "sources": {"s": {"type": "geojson", "data": "a.json"}}, "layers": [layer]}


def as_the_suite_writes(path):
    """The suite drops "light." and "terrain." from a path, and renames the parts of a cluster property."""
    return re.sub(r"clusterProperties\.(\w+)\[1\]", r"\1.map", re.sub(r"^(light|terrain)\.", "", path))


def test_the_public_cases_flag_the_same_paths(public_data):
    found, expected = {}, {}
    for path in (public_data / "validation").glob("*.input.json"):
        errors = json.loads(path.with_name(path.name.replace(".input", ".output")).read_bytes())
        expected[path.name] = {re.match(r"(?:(\S+): )?", error["message"])[1] or "" for error in errors}
        found[path.name] = {
            as_the_suite_writes(each.path) for each in validate(json.loads(path.read_bytes()))
        }
    assert expected
    assert found == expected


def test_the_public_styles_are_accepted(public_data):
    paths = [*(public_data / "basemap").glob("*.json"), *(public_data / "render").rglob("style.json")]
    problems = {str(problem) for path in paths for problem in validate(json.loads(path.read_bytes()))}
    assert problems == {"sources.canvas: a canvas source exists only in a browser"}


@pytest.mark.parametrize("depth", [150, 5000])
@pytest.mark.parametrize(("operator", "core"), [("!", ["has", "a"]), ("none", ["==", "a", 1])])
def test_deep_nesting_is_a_clear_error(operator, core, depth):
    for _ in range(depth):
        core = [operator, core]
    (problem,) = validate(style_with(filter=core))
    assert problem.path.startswith("layers[0]")
    assert "levels deep" in problem.message


@pytest.mark.parametrize("double", [lambda x: ["concat", x, x], lambda x: ["semiliteral", [x, x]]])
def test_variables_cannot_blow_a_value_up(double):
    expression = ["length", ["var", "x"]]
    for _ in range(60):
        expression = ["let", "x", double(["var", "x"]), expression]
    assert validate(style_with(paint={"line-width": ["let", "x", "ha", expression]}))


KEYS = [
    "stops",
    "type",
    "property",
    "default",
    "base",
    "zoom",
    "value",
    "coordinates",
    "locale",
    "id",
    "source",
]
WORDS = [*FORMS, *KEYS, "identity", "categorical", "linear", "red", "Polygon", "$type", "!in", "none", ""]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats() | st.sampled_from(WORDS),
    lambda inner: (
        st.builds(lambda name, args: [name, *args], st.sampled_from(WORDS), st.lists(inner, max_size=4))
        | st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=150, deadline=None, database=None)
@given(JUNK)
def test_junk_gives_problems_and_not_exceptions(junk):
    documents = [junk, style_with(paint={"line-width": junk, "line-color": junk, "line-dasharray": junk})]
    documents += [style_with(**{key: junk}) for key in ("id", "type", "source", "filter", "layout", "ref")]
    roots = ("layers", "sources", "light", "sprite", "state", "projection", "font-faces")
    documents += [style_with() | {key: junk} for key in roots] + [style_with() | {"sources": {"s": junk}}]
    for document in documents:
        assert all(problem.message for problem in validate(document))
