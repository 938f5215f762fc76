"""JSON to nodes: type checking, implied conversions and constant folding."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from xgis_py.style.context import Context
from xgis_py.style.expression.call import Call, ExpressionError, Form
from xgis_py.style.expression.node import Node, failing, literal
from xgis_py.style.expression.operators import (
    arithmetic,
    branches,
    comparisons,
    conversions,
    curves,
    inputs,
    language,
    sequences,
    spatial,
    text,
    variables,
)
from xgis_py.style.expression.types import STRING, Type
from xgis_py.style.expression.values import describe, frozen

MAX_DEPTH = 128
TOO_DEEP = f"the expression is nested more than {MAX_DEPTH} levels deep"

FORMS: dict[str, Form] = {
    **arithmetic.FORMS,
    **branches.FORMS,
    **comparisons.FORMS,
    **conversions.FORMS,
    **curves.FORMS,
    **inputs.FORMS,
    **language.FORMS,
    **sequences.FORMS,
    **spatial.FORMS,
    **text.FORMS,
    **variables.FORMS,
}


def is_expression(json: Any) -> bool:
    return isinstance(json, list) and bool(json) and isinstance(json[0], str) and json[0] in FORMS


class Parser:
    """Parses the expression of one property, binding global state into it."""

    def __init__(self, global_state: Mapping[str, Any]) -> None:
        self.global_state = global_state
        self.globals: set[str] = set()
        """The global state that was read."""
        self.variables_read = 0
        """What the variables depend on, used or not, as `Node.reads`."""

    def root(self, json: Any, expected: Type | None) -> Node:
        """Raises ExpressionError."""
        call = Call(json, expected, (), {}, self)
        if expected == STRING:  # only here is any value taken as its text
            return self._fold(conversions.coercion(self.parse(call, convert=False), STRING), call)
        return self.parse(call)

    def parse(self, call: Call, convert: bool = True) -> Node:
        json, expected = call.json, call.expected
        if json is None or isinstance(json, str | int | float):
            node = literal(frozen(json))
        elif len(call.path) > MAX_DEPTH or (node := _form(call)(call)).depth > MAX_DEPTH:
            raise ExpressionError(TOO_DEEP)
        else:
            node = self._fold(node, call)
        if expected is None or expected.accepts(node.type):
            return node
        if not conversions.is_implied(node.type, expected):
            raise call.error(f"expected {expected}, found {node.type}")
        return self._fold(conversions.implied(node, expected), call) if convert else node

    def _fold(self, node: Node, call: Call) -> Node:
        if node.reads or not node.args:
            return node
        result = Context().evaluate(node)
        if result.failed is None or not result.failed[0]:
            return literal(result.objects()[0], node.type)
        # The style is not at fault for the global state, nor for an "error" that it asks for.
        if self.globals or _asks_to_fail(node):
            return failing(node.type)
        raise call.error(f"{describe(call.json)} does not give a valid {node.type}")


def _asks_to_fail(node: Node) -> bool:
    return node is failing(node.type) or any(map(_asks_to_fail, node.args))


def _form(call: Call) -> Form:
    json = call.json
    if not isinstance(json, list) or not json:
        raise call.error(
            f'{describe(json)} is not an expression; to use it as a value, write ["literal", ...]'
        )
    if not is_expression(json):
        close = get_close_matches(json[0], FORMS, 1, 0.75) if isinstance(json[0], str) else None
        hint = f'did you mean "{close[0]}"?' if close else 'for an array, write ["literal", [...]]'
        raise call.error(f"{describe(json[0])} is not an operator; {hint}", 0)
    return FORMS[json[0]]
