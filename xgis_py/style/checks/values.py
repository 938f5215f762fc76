"""Checks of plain JSON against the fields of the specification."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from xgis_py.style.checks.problems import Problems, suggestion
from xgis_py.style.color import parse_color
from xgis_py.style.expression.operators.conversions import COERCIONS
from xgis_py.style.expression.values import NUMBERS, NoValueError, describe, same
from xgis_py.style.spec import Field

ANYTHING, NUMBER, STRING = Field("*"), Field("number"), Field("string")

_FONT_FACE = {"url": Field("string", required=True), "unicode-range": Field("array", item=STRING)}
_SPRITE = {"id": Field("string", required=True), "url": Field("string", required=True)}
_SHAPES = {
    "padding": "one to four numbers",
    "variableAnchorOffsetCollection": "pairs of an anchor and [x, y]",
    "projectionDefinition": "a projection's name, or two names and a number",
}


def check_value(problems: Problems, path: str, value: Any, field: Field) -> None:
    """Types that hold expressions, such as layers and filters, are passed over: their owners check them."""
    if check := _CHECKS.get(field.type):
        check(problems, path, value, field)


def check_object(problems: Problems, path: str, value: Any, fields: Mapping[str, Field]) -> None:
    """A field named "*" lets in keys that are not listed."""
    if not problems.is_object(path, value):
        return
    for key, item in value.items():
        if key in fields:
            check_value(problems, f"{path}.{key}" if path else key, item, fields[key])
        elif "*" not in fields:
            problems.unknown(path, key, fields)
    for key, field in fields.items():
        if field.required and key not in value:
            problems.error(path, f'"{key}" is missing')


def _number(problems: Problems, path: str, value: Any, field: Field) -> None:
    if type(value) not in NUMBERS or not math.isfinite(value):
        problems.expected(path, "a number", value)
    elif field.minimum is not None and value < field.minimum:
        problems.expected(path, f"at least {field.minimum:g}", value)
    elif field.maximum is not None and value > field.maximum:
        problems.expected(path, f"at most {field.maximum:g}", value)


def _string(problems: Problems, path: str, value: Any, field: Field) -> None:
    if not isinstance(value, str):
        problems.expected(path, "a string", value)


def _boolean(problems: Problems, path: str, value: Any, field: Field) -> None:
    if not isinstance(value, bool):
        problems.expected(path, "true or false", value)


def _color(problems: Problems, path: str, value: Any, field: Field) -> None:
    if not isinstance(value, str) or parse_color(value) is None:
        problems.expected(path, "a CSS color", value)


def _enum(problems: Problems, path: str, value: Any, field: Field) -> None:
    if not any(same(choice, value) for choice in field.values):
        choices = ", ".join(map(str, field.values))
        problems.error(
            path, f"expected one of {choices}, found {describe(value)}{suggestion(value, field.values)}"
        )


def _array(problems: Problems, path: str, value: Any, field: Field) -> None:
    if not isinstance(value, list) or field.length not in (None, len(value)):
        problems.expected(path, f"an array of {field.length}" if field.length else "an array", value)
        return
    for index, item in enumerate(value):
        check_value(problems, f"{path}[{index}]", item, field.item or ANYTHING)


def _one_or_more(problems: Problems, path: str, value: Any, field: Field) -> None:
    check = _number if field.type == "numberArray" else _color
    if not isinstance(value, list) or not value:
        check(problems, path, value, field)
        return
    for index, item in enumerate(value):
        check(problems, f"{path}[{index}]", item, field)


def _shape(problems: Problems, path: str, value: Any, field: Field) -> None:
    try:
        COERCIONS[field.type](value)
    except NoValueError:
        problems.expected(path, _SHAPES[field.type], value)


def _promote_id(problems: Problems, path: str, value: Any, field: Field) -> None:
    if not isinstance(value, dict):
        _string(problems, path, value, field)
        return
    for layer, name in value.items():
        _string(problems, f"{path}.{layer}", name, field)


def _url_or_objects(problems: Problems, path: str, value: Any, fields: Mapping[str, Field]) -> None:
    if isinstance(value, list):
        for index, item in enumerate(value):
            check_object(problems, f"{path}[{index}]", item, fields)
    elif not isinstance(value, str):
        problems.expected(path, "a URL or an array", value)


def _sprite(problems: Problems, path: str, value: Any, field: Field) -> None:
    before = problems.errors
    _url_or_objects(problems, path, value, _SPRITE)
    if isinstance(value, list) and problems.errors == before:
        for key in _SPRITE:
            if len({sheet[key] for sheet in value}) < len(value):
                problems.error(path, f'two sprites have the same "{key}"')


def _font_faces(problems: Problems, path: str, value: Any, field: Field) -> None:
    if problems.is_object(path, value):
        for name, faces in value.items():
            _url_or_objects(problems, f"{path}.{name}", faces, _FONT_FACE)


_CHECKS: dict[str, Callable[[Problems, str, Any, Field], None]] = {
    "number": _number,
    "boolean": _boolean,
    "color": _color,
    "enum": _enum,
    "array": _array,
    "promoteId": _promote_id,
    "sprite": _sprite,
    "fontFaces": _font_faces,
    **dict.fromkeys(("string", "formatted", "resolvedImage"), _string),
    **dict.fromkeys(("numberArray", "colorArray"), _one_or_more),
    **dict.fromkeys(_SHAPES, _shape),
}
