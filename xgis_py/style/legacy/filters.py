"""Filters such as ["==", "class", "river"], which name a property where an expression would get it."""

from collections.abc import Iterator
from typing import Any

from xgis_py.style.expression.node import Node, literal
from xgis_py.style.expression.operators.branches import all_of, any_of, first_valid, match, negation
from xgis_py.style.expression.operators.comparisons import ORDERS, equality, order
from xgis_py.style.expression.operators.conversions import assertion, coercion
from xgis_py.style.expression.operators.inputs import GEOMETRY_TYPE, ID, get, has
from xgis_py.style.expression.types import BOOLEAN, NUMBER
from xgis_py.style.expression.values import frozen, type_of

COMPARISONS = ("==", "!=", *ORDERS)
COMBINATIONS = ("all", "any", "none")


def is_legacy_filter(json: Any) -> bool:
    return _syntax(json) == "legacy"


def _syntax(json: Any) -> str:
    """One of "legacy", "expression" and "either"."""
    if isinstance(json, bool):
        return "either"
    if not isinstance(json, list) or not json:
        return "legacy"
    name, *args = json
    if name in ("all", "any"):
        found = set(map(_syntax, args))
        return next((syntax for syntax in ("expression", "legacy") if syntax in found), "either")
    if name in COMPARISONS:
        legacy = len(args) == 2 and not isinstance(args[0], list) and not isinstance(args[1], list)
    elif name == "in":
        legacy = len(args) < 2 or (isinstance(args[0], str) and not isinstance(args[1], list))
    elif name == "has":
        legacy = not args or args[0] in ("$id", "$type")
        if not legacy and len(args) == 1:
            return "either"
    else:
        legacy = name in ("!in", "!has", "none")
    return "legacy" if legacy else "expression"


def legacy_parts(json: Any, path: str = "") -> Iterator[str]:
    """The paths of the tests in an expression that are written as legacy filters."""
    if not isinstance(json, list) or not json:
        return
    tests = range(1, len(json) - 1, 2) if json[0] == "case" else range(1, len(json))
    for index in tests if json[0] in ("all", "any", "!", "case") else ():
        if isinstance(json[index], list) and is_legacy_filter(json[index]):
            yield f"{path}[{index}]"
        else:
            yield from legacy_parts(json[index], f"{path}[{index}]")


def convert_filter(json: list[Any]) -> Node:
    """The node for a valid legacy filter. It never fails: a value of the wrong type just does not match."""
    name, *args = json
    if not args:
        return literal(name != "any")
    if name in COMBINATIONS:
        parts = list(map(convert_filter, args))
        return all_of(parts) if name == "all" else any_of(parts) if name == "any" else negation(any_of(parts))
    key, *values = frozen(args)
    subject = GEOMETRY_TYPE if key == "$type" else ID if key == "$id" else get(key)
    if name in ORDERS:
        sides = [assertion(subject, type_of(values[0])), literal(values[0])]
        if isinstance(values[0], bool):
            sides = [coercion(side, NUMBER) for side in sides]
        return first_valid([order(name, *sides), literal(False)])
    if name in ("has", "!has"):
        test = negation(equality(subject, literal(None))) if key in ("$type", "$id") else has(key)
    else:
        test = _is_one_of(subject, values)
    return negation(test) if name.startswith("!") else test


def _is_one_of(subject: Node, values: list[Any]) -> Node:
    labels = [value for value in values if not isinstance(value, bool)] if len(values) > 1 else []
    tests = [equality(subject, literal(value)) for value in values if not labels or isinstance(value, bool)]
    if labels:
        tests.append(match(subject, [labels], [literal(True), literal(False)], BOOLEAN))
    return tests[0] if len(tests) == 1 else any_of(tests)
