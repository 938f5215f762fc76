"""Constants, "{token}" strings, and functions such as {"stops": [[10, 1], [14, 3]]}."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from xgis_py.style.expression.node import Node, failing, literal
from xgis_py.style.expression.operators.branches import case, first_valid, match
from xgis_py.style.expression.operators.comparisons import equality
from xgis_py.style.expression.operators.conversions import COERCIONS, assertion, coercion, implied
from xgis_py.style.expression.operators.curves import Curve, Easing, curve
from xgis_py.style.expression.operators.inputs import ZOOM, get
from xgis_py.style.expression.operators.text import concatenation
from xgis_py.style.expression.types import FORMATTED, IMAGE, NUMBER, field_type
from xgis_py.style.expression.values import frozen
from xgis_py.style.spec import Field

TOKEN = re.compile(r"{([^{}]+)}")

Stops = Sequence[tuple[Any, Node]]


def constant(json: Any, field: Field, tokens: bool = False) -> Node:
    """The node for a valid constant. With `tokens`, a field that has them reads "{name}" from the feature."""
    gives = field_type(field)
    if tokens and field.tokens and len(pieces := TOKEN.split(json)) > 1:
        parts = [get(piece) if index % 2 else literal(piece) for index, piece in enumerate(pieces) if piece]
        return coercion(parts[0] if len(parts) == 1 else concatenation(parts), gives)
    return literal(COERCIONS.get(gives.kind, frozen)(json), gives)


def is_composite(function: dict[str, Any]) -> bool:
    """Whether its stops have both a zoom and a value."""
    stops = function.get("stops")
    first = stops[0] if isinstance(stops, list) and stops else None
    return isinstance(first, list) and bool(first) and isinstance(first[0], dict)


def convert_function(function: dict[str, Any], field: Field) -> Node:
    """The node for a valid function."""
    kind = function.get("type") or ("exponential" if field.interpolated else "interval")
    easing, space = Easing(float(function.get("base", 1))), function.get("colorSpace", "rgb")
    of_zoom = "property" not in function
    stops = [(stop, constant(output, field, tokens=of_zoom)) for stop, output in function.get("stops", ())]
    if of_zoom:
        return _curve(ZOOM, stops, easing if kind == "exponential" else None, space)

    def of_property(stops: Stops, easing: Easing, space: str) -> Node:
        subject = get(function["property"])
        if kind == "identity":
            node = _identity(subject, field, "default" in function)
        elif kind == "categorical":
            node = _categories(subject, stops, function.get("default", field.default), field)
        else:
            node = _curve(assertion(subject, NUMBER), stops, easing if kind == "exponential" else None, space)
        return first_valid([node, constant(function["default"], field)]) if "default" in function else node

    if not is_composite(function):
        return of_property(stops, easing, space)
    # The base applies along zoom alone, and the colour space not at all.
    levels = [
        (zoom, of_property([(stop["value"], output) for stop, output in level], Easing(), "rgb"))
        for zoom, level in groupby(stops, lambda pair: pair[0]["zoom"])
    ]
    return _curve(ZOOM, levels, easing if field.interpolated else None, "rgb")


def _curve(subject: Node, stops: Stops, easing: Easing | None, space: str) -> Node:
    inputs: list[float] = []
    for stop, _ in stops:  # a repeated stop makes a jump just after it
        inputs.append(max(float(stop), math.nextafter(inputs[-1], math.inf)) if inputs else float(stop))
    if easing is None:
        inputs[0] = -math.inf
    outputs = [output for _, output in stops]
    return curve(Curve(tuple(inputs), easing, space), subject, outputs, outputs[0].type)


def _categories(subject: Node, stops: Stops, default: Any, field: Field) -> Node:
    gives = field_type(field)
    outputs = [
        *(output for _, output in stops),
        failing(gives) if default is None else constant(default, field),
    ]
    if isinstance(stops[0][0], bool):
        return case([equality(subject, literal(label)) for label, _ in stops], outputs, gives)
    return match(subject, [[label] for label, _ in stops], outputs, gives)


def _identity(subject: Node, field: Field, has_default: bool) -> Node:
    gives = field_type(field)
    node = implied(subject, gives)
    if gives in (FORMATTED, IMAGE):
        return case([equality(subject, literal(None))], [failing(gives), node], gives)
    if field.values and has_default:
        return match(subject, [field.values], [node, failing(gives)], gives)
    return node
