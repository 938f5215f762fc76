"""Checks of legacy functions and filters."""

import math
from typing import Any

from xgis_py.style.checks.problems import Problems
from xgis_py.style.checks.values import ANYTHING, NUMBER, STRING, check_object, check_value
from xgis_py.style.expression.operators.comparisons import ORDERS
from xgis_py.style.expression.parser import is_expression
from xgis_py.style.expression.values import NUMBERS, describe, type_of
from xgis_py.style.legacy.filters import COMBINATIONS, COMPARISONS
from xgis_py.style.legacy.functions import is_composite
from xgis_py.style.spec import Field

_FUNCTION = {
    "type": Field("enum", values=("identity", "exponential", "interval", "categorical")),
    "property": STRING,
    "base": Field("number", minimum=0),
    "colorSpace": Field("enum", values=("rgb", "lab", "hcl")),
    "stops": ANYTHING,
}
_OPERATOR = Field("enum", values=(*COMPARISONS, "in", "!in", "has", "!has", *COMBINATIONS))
_GEOMETRY_TYPE = Field("enum", values=("Point", "LineString", "Polygon"))
_SCALARS = (str, bool, *NUMBERS)


def check_function(problems: Problems, path: str, function: dict[str, Any], field: Field) -> None:
    check_object(problems, path, function, {**_FUNCTION, "default": field})
    kind = function.get("type")
    if "stops" not in function:
        if kind != "identity":
            problems.error(path, '"stops" is missing')
    elif kind == "identity":
        problems.error(f"{path}.stops", "an identity function has no stops")
    elif not isinstance(function["stops"], list) or not function["stops"]:
        problems.expected(f"{path}.stops", "an array of at least one stop", function["stops"])
    else:
        _check_stops(problems, path, function, field)
    if kind == "exponential" and not field.interpolated:
        problems.error(path, 'this property cannot be interpolated; use "type": "interval"')
    if "property" in function:
        if "feature" not in field.parameters:
            problems.error(path, "this property cannot depend on features")
    elif kind in ("identity", "categorical") or is_composite(function):
        problems.error(path, '"property" is missing')
    elif "zoom" not in field.parameters:
        problems.error(path, "this property cannot depend on zoom")


def _check_stops(problems: Problems, path: str, function: dict[str, Any], field: Field) -> None:
    composite, inputs, zoom = is_composite(function), _Inputs(function.get("type")), -math.inf
    for index, stop in enumerate(function["stops"]):
        here = f"{path}.stops[{index}]"
        if not isinstance(stop, list) or len(stop) != 2:
            problems.expected(here, "[input, output]", stop)
            continue
        given, output = stop
        if not composite:
            inputs.check(problems, f"{here}[0]", given)
        elif not isinstance(given, dict) or "zoom" not in given or "value" not in given:
            problems.expected(here, 'an input with "zoom" and "value"', given)
        else:
            check_object(problems, f"{here}[0]", given, {"zoom": NUMBER, "value": ANYTHING})
            if type(given["zoom"]) in NUMBERS and given["zoom"] != zoom:
                if given["zoom"] < zoom:
                    problems.error(here, f"zooms must rise, but {given['zoom']} follows {zoom}")
                zoom, inputs.seen = given["zoom"], {}
            inputs.check(problems, f"{here}[0].value", given["value"])
        if is_expression(output):
            problems.error(f"{here}[1]", "the output of a stop cannot be an expression")
        else:
            check_value(problems, f"{here}[1]", output, field)


class _Inputs:
    """The inputs of a function's stops so far."""

    def __init__(self, kind: Any) -> None:
        self._categorical = kind == "categorical"
        self._type: str | None = None
        self.seen: dict[Any, None] = {}  # in order

    def check(self, problems: Problems, path: str, value: Any) -> None:
        found = type_of(value).kind
        self._type = self._type or found
        if found != self._type:
            problems.expected(path, f"a {self._type}, like the first stop", value)
        elif type(value) not in _SCALARS or value != value:
            problems.expected(path, "a number, string or boolean", value)
        elif not self._categorical and found != "number":
            problems.expected(path, 'a number (or "type": "categorical")', value)
        elif self._categorical and found == "number" and value % 1 != 0:
            problems.expected(path, "an integer", value)
        elif self._categorical and value in self.seen:
            problems.error(path, f"the category {describe(value)} is used twice")
        elif not self._categorical and value < (last := next(reversed(self.seen), value)):
            problems.error(path, f"stops must rise, but {value} follows {last}")
        else:
            self.seen[value] = None


def check_legacy_filter(problems: Problems, path: str, json: Any) -> None:
    if not isinstance(json, list) or not json:
        problems.expected(path, "an array that starts with an operator", json)
        return
    name, *args = json
    if name not in _OPERATOR.values:
        check_value(problems, f"{path}[0]", name, _OPERATOR)
    elif name in COMBINATIONS:
        for index, part in enumerate(args, 1):
            check_legacy_filter(problems, f"{path}[{index}]", part)
    elif name in COMPARISONS and len(args) != 2:
        problems.error(path, f'"{name}" takes a property and a value')
    elif name in ("has", "!has") and len(args) != 1:
        problems.error(path, f'"{name}" takes one property')
    elif args:
        check_value(problems, f"{path}[1]", args[0], STRING)
        if args[0] == "$type" and name in ORDERS:
            problems.error(path, f'"$type" has no order, so "{name}" cannot test it')
        for index, value in enumerate(args[1:], 2):
            if args[0] == "$type":
                check_value(problems, f"{path}[{index}]", value, _GEOMETRY_TYPE)
            elif type(value) not in _SCALARS:
                problems.expected(f"{path}[{index}]", "a string, number or boolean", value)
