"""Equality and order."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, Gapped, over_arrays, over_values
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.node import Node, literal, make, per_value
from xgis_py.style.expression.operators.branches import negation
from xgis_py.style.expression.operators.conversions import assertion
from xgis_py.style.expression.operators.language import Collator
from xgis_py.style.expression.types import BOOLEAN, COLLATOR, NULL, NUMBER, STRING, VALUE
from xgis_py.style.expression.values import NUMBERS, NoValueError, same

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def equality(left: Node, right: Node) -> Node:
    return make(_run_equal, BOOLEAN, (right, left) if left.constant is not None else (left, right))


def order(name: str, left: Node, right: Node) -> Node:
    """Fails unless both sides are strings or both are numbers."""
    return make(_run_order, BOOLEAN, (left, right), name)


def _compare(call: Call) -> Node:
    name = call.json[0]
    collated = call.needs(2, 3) == 3
    sides = [call.arg(1), call.arg(2)]
    for index, side in enumerate(sides, 1):
        if side.type not in (STRING, NUMBER, VALUE) and (name in ORDERS or side.type not in (BOOLEAN, NULL)):
            raise call.error(f'"{name}" cannot compare {side.type} values', index)
    known = {side.type for side in sides} - {VALUE}
    if len(known) > 1:
        raise call.error(f'"{name}" cannot compare {sides[0].type} with {sides[1].type}')
    if name in ORDERS and known:
        sides = [assertion(side, *known) for side in sides]
    if collated and sides[0].type == sides[1].type not in (STRING, VALUE):
        raise call.error("a collator compares only strings")
    left, right = sides
    if name in ORDERS:
        if collated:
            return per_value(_in_order, BOOLEAN, literal(name), left, right, call.arg(3, COLLATOR))
        return order(name, left, right)
    equal = (
        per_value(_collate_equal, BOOLEAN, *sides, call.arg(3, COLLATOR)) if collated else equality(*sides)
    )
    return equal if name == "==" else negation(equal)


def _run_equal(node: Node, context: Context) -> Batch:
    left, right = map(context.evaluate, node.args)
    if isinstance(left, Gapped) and right.lone and right.failed is None:
        (other,), numbers = right.objects(), left.numbers
        number = other if type(other) in NUMBERS else np.nan
        return Batch(np.isnan(numbers) if other is None else numbers == number, left.codes)
    a, b = left.values, right.values
    if a.dtype.hasobject or b.dtype.hasobject:
        if right.lone and right.failed is None and type(b[0]) is str and a.dtype.hasobject:
            return Batch(a == b, left.codes, left.failed)  # against text, Python's equality is strict too
    elif a.dtype == b.dtype and a.ndim == b.ndim == 1:
        return over_arrays(np.equal, (left, right))
    return over_values(same, BOOLEAN, (left, right))


def _collate_equal(left: Any, right: Any, collator: Collator) -> bool:
    if type(left) is type(right) is str:
        return collator.key(left) == collator.key(right)
    return same(left, right)


def _run_order(node: Node, context: Context) -> Batch:
    sides = list(map(context.evaluate, node.args))
    if all(side.values.dtype == np.float64 and side.values.ndim == 1 for side in sides):
        return over_arrays(ORDERS[node.data], sides)
    return over_values(lambda left, right: _in_order(node.data, left, right), BOOLEAN, sides)


def _in_order(name: str, left: Any, right: Any, collator: Collator | None = None) -> bool:
    if type(left) is type(right) is str:
        if collator is not None:
            left, right = collator.key(left), collator.key(right)
    elif type(left) not in NUMBERS or type(right) not in NUMBERS:
        raise NoValueError
    return bool(ORDERS[name](left, right))


FORMS: dict[str, Form] = dict.fromkeys(("==", "!=", *ORDERS), _compare)
