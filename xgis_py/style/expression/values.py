"""Single values, with the rules for types, equality and text that styles inherit from JavaScript."""

import json
import math
import re
from decimal import Decimal
from typing import Any, NamedTuple

from xgis_py.style.color import Color
from xgis_py.style.expression.types import (
    BOOLEAN,
    COLOR,
    FORMATTED,
    IMAGE,
    NULL,
    NUMBER,
    OBJECT,
    STRING,
    VALUE,
    Type,
    array,
)
from xgis_py.style.formatted import Formatted

# Test with `type(value) in ...`: isinstance would take a bool for a number and a Color for an array.
NUMBERS = (float, int)
ARRAYS = (tuple, list)


class NoValueError(Exception):
    """An operator has no answer for one row's values."""


class Image(NamedTuple):
    name: str
    available: bool

    def __str__(self) -> str:
        return self.name


_TYPES: dict[type, Type] = {
    type(None): NULL,
    str: STRING,
    bool: BOOLEAN,
    int: NUMBER,
    float: NUMBER,
    Color: COLOR,
    Formatted: FORMATTED,
    Image: IMAGE,
}
_DECIMAL = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|Infinity)", re.ASCII)
_RADIX = re.compile(r"0(?:x[0-9a-f]{1,255}|o[0-7]{1,255}|b[01]{1,255})", re.IGNORECASE)


def type_of(value: Any) -> Type:
    if type(value) not in ARRAYS:
        return _TYPES.get(type(value), OBJECT)
    items = {type_of(item) for item in value}
    item = items.pop() if len(items) == 1 else VALUE
    return array(VALUE if item.kind == "array" and len(value) > 1 else item, len(value))


def frozen(value: Any) -> Any:
    """JSON with tuples for lists and floats for integers."""
    kind = type(value)
    if kind in ARRAYS:
        return tuple(map(frozen, value))
    if kind is dict:
        return {key: frozen(item) for key, item in value.items()}
    return float(value) if kind is int else value


def same(a: Any, b: Any) -> bool:
    """Strict equality: true is not 1, and arrays and objects equal only themselves."""
    if type(a) in NUMBERS:
        return type(b) in NUMBERS and bool(a == b)
    return a is b or (type(a) is str and a == b)


def truthy(value: Any) -> bool:
    return value is not None and value == value and value not in (0, "")


def to_number(value: Any) -> float:
    """NaN if the value does not spell a number."""
    if value is None or type(value) in (float, int, bool):
        return float(value or 0)
    if type(value) in ARRAYS and len(value) < 2:
        value = to_text(value[0]) if value else ""
    if type(value) is not str:
        return math.nan
    text = value.strip() or "0"
    if _DECIMAL.fullmatch(text):
        return float(text)
    return float(int(text, 0)) if _RADIX.fullmatch(text) else math.nan


def to_text(value: Any) -> str:
    """What `to-string` gives."""
    kind = type(value)
    if kind is str or kind is Formatted or kind is Image:
        return str(value)
    if kind in NUMBERS:
        return _number_text(float(value))
    if kind is Color:
        channels = ",".join(str(int(channel * 255 + 0.5)) for channel in value[:3])
        return f"rgba({channels},{_number_text(value.a)})"
    return "" if value is None else _json_text(value)


def _number_text(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    text = repr(number + 0.0)  # adding zero drops the sign of -0
    if "e" not in text:
        return text.removesuffix(".0")
    return format(Decimal(text), "f" if 1e-6 <= abs(number) < 1e21 else "e")


def _json_text(value: Any) -> str:
    if isinstance(value, ARRAYS):
        return f"[{','.join(map(_json_text, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json_text(key)}:{_json_text(item)}" for key, item in value.items()) + "}"
    if type(value) in NUMBERS:
        return _number_text(float(value)) if math.isfinite(value) else "null"
    return json.dumps(value, ensure_ascii=False, default=str)


def describe(value: Any) -> str:
    """A value as a message quotes it, cut short."""
    text = json.dumps(value, ensure_ascii=False, default=repr, skipkeys=True)
    return text if len(text) <= 60 else text[:57] + "..."
