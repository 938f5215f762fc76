"""Checking and changing a value's type while the expression runs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from xgis_py.style.color import Color, parse_color
from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, Gapped, failure, over_values, pack, refuse
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.node import Node, make, per_value
from xgis_py.style.expression.operators.branches import first_valid
from xgis_py.style.expression.types import BOOLEAN, COLOR, NUMBER, OBJECT, STRING, VALUE, Type, array
from xgis_py.style.expression.values import (
    ARRAYS,
    NUMBERS,
    Image,
    NoValueError,
    frozen,
    to_number,
    to_text,
    truthy,
    type_of,
)
from xgis_py.style.formatted import Formatted
from xgis_py.style.spec import SPEC

_SCALARS = {"string": STRING, "number": NUMBER, "boolean": BOOLEAN}
_ANCHORS = SPEC["layout_symbol"]["text-anchor"].values

_COERCED_FROM = {
    "color": ("string",),
    "formatted": ("string",),
    "resolvedImage": ("string",),
    "padding": ("number", "array"),
    "numberArray": ("number", "array"),
    "colorArray": ("string", "array"),
    "projectionDefinition": ("string", "array"),
    "variableAnchorOffsetCollection": ("array",),
}


def is_implied(found: Type, expected: Type) -> bool:
    """Whether `found` may stand where `expected` is wanted, subject to a check at run time."""
    if found == VALUE:
        return expected.kind != "collator"
    return found.kind in _COERCED_FROM.get(expected.kind, ())


def implied(node: Node, expected: Type) -> Node:
    return coercion(node, expected) if expected.kind in _COERCED_FROM else assertion(node, expected)


def assertion(node: Node, expected: Type) -> Node:
    """Fails for a value that does not already have the type."""
    return node if node.type == expected else make(run_assertion, expected, (node,))


def coercion(node: Node, wanted: Type) -> Node:
    """Fails for a value that cannot be turned into the type."""
    if wanted in (NUMBER, BOOLEAN):
        return make(_run_numeric_coercion, wanted, (node,))
    return node if node.type == wanted else per_value(COERCIONS[wanted.kind], wanted, node)


def type_name(node: Node) -> Node:
    return make(_run_typeof, STRING, (node,))


def _array_type(batch: Batch) -> Type | None:
    """The type of every entry, if the array alone tells it."""
    values = batch.values
    if values.dtype.hasobject:
        return None
    return COLOR if values.ndim == 2 else BOOLEAN if values.dtype == np.bool_ else NUMBER


def run_assertion(node: Node, context: Context) -> Batch:
    batch, expected = context.evaluate(node.args[0]), node.type
    if isinstance(batch, Gapped) and expected == NUMBER:
        gaps = np.isnan(batch.numbers)
        return refuse(Batch(np.where(gaps, 0, batch.numbers), batch.codes), gaps)
    if found := _array_type(batch):
        return batch if found == expected else failure(expected)
    if expected == NUMBER:
        bad = pack([type(value) not in NUMBERS for value in batch.values.tolist()], BOOLEAN)
    else:
        bad = pack([not expected.accepts(type_of(value)) for value in batch.values.tolist()], BOOLEAN)
    if expected in (NUMBER, BOOLEAN):
        values = np.where(bad, 0, batch.values).astype(np.float64 if expected == NUMBER else np.bool_)
        batch = Batch(values, batch.codes, batch.failed)
    return refuse(batch, bad)


def _run_numeric_coercion(node: Node, context: Context) -> Batch:
    batch = context.evaluate(node.args[0])
    if isinstance(batch, Gapped):
        batch = Batch(np.where(np.isnan(batch.numbers), 0, batch.numbers), batch.codes)
    elif _array_type(batch) not in (NUMBER, BOOLEAN):
        batch = over_values(to_number if node.type == NUMBER else truthy, node.type, [batch])
    numbers = batch.values.astype(np.float64, copy=False)
    if node.type == BOOLEAN:
        return Batch(abs(numbers) > 0, batch.codes, batch.failed)
    return refuse(Batch(numbers, batch.codes, batch.failed), np.isnan(numbers))


def _run_typeof(node: Node, context: Context) -> Batch:
    batch = context.evaluate(node.args[0])
    if isinstance(batch, Gapped) and not batch.lone:
        return Batch(pack(["number", "null"], STRING), np.isnan(batch.dense().entries).astype(np.int32))
    if batch.failed is None and (found := _array_type(batch)):
        return Batch(pack([str(found)], STRING))
    return over_values(lambda value: str(type_of(value)), STRING, [batch])


def _numbers(value: Any) -> tuple[float, ...]:
    items = value if type(value) in ARRAYS else [value]
    if any(type(item) not in NUMBERS for item in items):
        raise NoValueError
    return tuple(map(float, items))


def _color(value: Any) -> Color:
    if type(value) is Color:
        return value
    if type(value) is str and (color := parse_color(value)):
        return color
    if type(value) in ARRAYS and len(value) in (3, 4):
        r, g, b, a = (*_numbers(value), 1.0)[:4]
        color = Color(r / 255, g / 255, b / 255, a)
        if all(0 <= channel <= 1 for channel in color):
            return color
    raise NoValueError


def _colors(value: Any) -> tuple[Color, ...]:
    items = value if type(value) in ARRAYS else [value]
    if any(type(item) not in (str, Color) for item in items):
        raise NoValueError
    return tuple(map(_color, items))


def _padding(value: Any) -> tuple[float, ...]:
    """Top, right, bottom and left, from the one to four numbers that CSS allows."""
    sides = _numbers(value)
    if not 1 <= len(sides) <= 4:
        raise NoValueError
    return (*sides, sides[1]) if len(sides) == 3 else (sides * 4)[:4]


def _anchor_offsets(value: Any) -> Any:
    if type(value) not in ARRAYS or not value or len(value) % 2:
        raise NoValueError
    for anchor, offset in zip(value[::2], value[1::2], strict=True):
        if anchor not in _ANCHORS or len(_numbers(offset)) != 2:
            raise NoValueError
    return frozen(value)


def _projection(value: Any) -> Any:
    """A name, or two names and how far the first has turned into the second."""
    if type(value) is str or (
        type(value) in ARRAYS and list(map(type_of, value)) == [STRING, STRING, NUMBER]
    ):
        return frozen(value)
    raise NoValueError


def _formatted(value: Any) -> Formatted | str:
    return value if type(value) is str or type(value) is Formatted else to_text(value)


def _image(value: Any) -> Image | None:
    name = to_text(value)
    return Image(name, False) if name else None


COERCIONS: dict[str, Callable[[Any], Any]] = {
    "string": to_text,
    "color": _color,
    "colorArray": _colors,
    "numberArray": _numbers,
    "padding": _padding,
    "variableAnchorOffsetCollection": _anchor_offsets,
    "projectionDefinition": _projection,
    "formatted": _formatted,
    "resolvedImage": _image,
}


def _first_that(convert: Callable[[Node, Type], Node], wanted: Type, most: float | None = math.inf) -> Form:
    def parse(call: Call) -> Node:
        call.needs(1, most)
        args = call.args(VALUE)
        return first_valid([convert(arg, wanted) for arg in args], args)

    return parse


def _array(call: Call) -> Node:
    count = call.needs(1, math.inf)
    item, length = VALUE, None
    if count > 1:
        if not isinstance(call.json[1], str) or call.json[1] not in _SCALARS:
            raise call.error('the item type must be "string", "number" or "boolean"', 1)
        item = _SCALARS[call.json[1]]
    if count > 2 and call.json[2] is not None:
        if type(call.json[2]) not in NUMBERS or call.json[2] < 0 or call.json[2] % 1 != 0:
            raise call.error("the length must be a whole number or null", 2)
        length = int(call.json[2])
    args = call.args(VALUE, min(count, 3))
    return first_valid([assertion(arg, array(item, length)) for arg in args], args)


def _typeof(call: Call) -> Node:
    call.needs(1)
    return type_name(call.arg(1))


FORMS: dict[str, Form] = {
    **{name: _first_that(assertion, scalar) for name, scalar in _SCALARS.items()},
    "object": _first_that(assertion, OBJECT),
    "array": _array,
    "to-number": _first_that(coercion, NUMBER),
    "to-color": _first_that(coercion, COLOR),
    "to-boolean": _first_that(coercion, BOOLEAN, None),
    "to-string": _first_that(coercion, STRING, None),
    "typeof": _typeof,
}
