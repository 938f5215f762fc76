"""Values written in the style or bound by name. None of these is left to run: they are substituted."""

import math
import re

from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.node import Node, failing, literal, per_value
from xgis_py.style.expression.types import STRING, VALUE, array
from xgis_py.style.expression.values import NoValueError, describe, frozen

MAX_ARRAY_SIZE = 1 << 16
"""Variables can double an array at every level, so building one stops here."""


def _literal(call: Call) -> Node:
    call.needs(1)
    value, expected = frozen(call.json[1]), call.expected
    if value == () and expected and expected.kind == "array" and not expected.length:
        return literal(value, expected)
    return literal(value)


def _semiliteral(call: Call) -> Node:
    """An array whose items are expressions."""
    call.needs(1)
    if not isinstance(call.json[1], list) or not call.json[1]:
        return _literal(call)
    items = [call.part(item, VALUE) for item in call.json[1]]
    types = {item.type for item in items}
    return per_value(_gather, array(types.pop() if len(types) == 1 else VALUE, len(items)), *items)


def _gather(*items: object) -> tuple[object, ...]:
    if _size(items) > MAX_ARRAY_SIZE:
        raise NoValueError
    return items


def _size(value: object) -> int:
    return 1 + sum(map(_size, value)) if isinstance(value, tuple) else 1


def _let(call: Call) -> Node:
    last = call.needs(3, math.inf)
    scope = dict(call.scope)
    for index in range(1, last, 2):
        name = call.json[index]
        if not isinstance(name, str) or not re.fullmatch(r"\w*", name, re.ASCII):
            raise call.error(
                f"a variable's name has only letters, digits and _, unlike {describe(name)}", index
            )
        scope[name] = call.arg(index + 1, None)
        call.parser.variables_read |= scope[name].reads
    return call._replace(scope=scope).arg(last, call.expected)


def _var(call: Call) -> Node:
    name = _name(call)
    if name not in call.scope:
        raise call.error(f'no enclosing "let" binds {describe(name)}', 1)
    return call.scope[name]


def _global_state(call: Call) -> Node:
    name = _name(call)
    call.parser.globals.add(name)
    return literal(frozen(call.parser.global_state.get(name)), VALUE)


def _name(call: Call) -> str:
    call.needs(1)
    name = call.json[1]
    if not isinstance(name, str):
        raise call.error(f'"{call.json[0]}" needs a name written as a string, not {describe(name)}')
    return name


def _error(call: Call) -> Node:
    call.needs(1)
    call.arg(1, STRING)
    return failing(call.expected or VALUE)


FORMS: dict[str, Form] = {
    "literal": _literal,
    "semiliteral": _semiliteral,
    "let": _let,
    "var": _var,
    "global-state": _global_state,
    "error": _error,
}
