"""Operators on numbers, and colours made from them."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Array, Batch, over_arrays, refuse
from xgis_py.style.expression.call import Call, Form, function_form
from xgis_py.style.expression.node import Node, literal, make, per_array
from xgis_py.style.expression.types import COLOR, NUMBER, array


def _constant(value: float) -> Form:
    def parse(call: Call) -> Node:
        call.needs(0)
        return literal(value)

    return parse


def _reduction(function: np.ufunc, identity: float) -> Form:
    def run(*arrays: Array) -> Array:
        return reduce(function, arrays)

    return lambda call: per_array(run, NUMBER, *(call.args(NUMBER) or [literal(identity)]))


def _minus(call: Call) -> Node:
    function = np.negative if call.needs(1, 2) == 1 else np.subtract
    return per_array(function, NUMBER, *call.args(NUMBER))


def _round(numbers: Array) -> Array:
    """Halves go away from zero."""
    whole = np.trunc(numbers)
    return np.where(abs(numbers - whole) >= 0.5, whole + np.sign(numbers), whole)


def _rgba(call: Call) -> Node:
    opaque = call.needs(len(call.json[0])) == 3
    return make(_run_rgba, COLOR, call.args(NUMBER) + [literal(1.0)] * opaque)


def _run_rgba(node: Node, context: Context) -> Batch:
    colors = over_arrays(_stack_channels, list(map(context.evaluate, node.args)))
    return refuse(colors, np.count_nonzero(colors.values.clip(0, 1) != colors.values, axis=1) > 0)


def _stack_channels(*channels: Array) -> Array:
    return np.asarray(np.stack(np.broadcast_arrays(*channels), axis=1) / (255, 255, 255, 1))


_UNARY: dict[str, Callable[[Array], Array]] = {
    "abs": np.abs,
    "acos": np.arccos,
    "asin": np.arcsin,
    "atan": np.arctan,
    "ceil": np.ceil,
    "cos": np.cos,
    "floor": np.floor,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "round": _round,
    "sin": np.sin,
    "sqrt": np.sqrt,
    "tan": np.tan,
}

FORMS: dict[str, Form] = {
    **{name: function_form(function, NUMBER, NUMBER, arrays=True) for name, function in _UNARY.items()},
    "/": function_form(np.divide, NUMBER, NUMBER, NUMBER, arrays=True),
    "%": function_form(np.fmod, NUMBER, NUMBER, NUMBER, arrays=True),
    "^": function_form(np.power, NUMBER, NUMBER, NUMBER, arrays=True),
    "-": _minus,
    "+": _reduction(np.add, 0.0),
    "*": _reduction(np.multiply, 1.0),
    "min": _reduction(np.minimum, math.inf),
    "max": _reduction(np.maximum, -math.inf),
    "e": _constant(math.e),
    "ln2": _constant(math.log(2)),
    "pi": _constant(math.pi),
    "rgb": _rgba,
    "rgba": _rgba,
    "to-rgba": function_form(lambda c: (c.r * 255, c.g * 255, c.b * 255, c.a), array(NUMBER, 4), COLOR),
}
