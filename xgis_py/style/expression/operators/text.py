"""Operators that make strings, formatted text and images."""

import math
from collections.abc import Sequence
from typing import Any

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, over_values
from xgis_py.style.expression.call import Call, Form, function_form
from xgis_py.style.expression.node import READS_IMAGES, READS_OTHER, Node, literal, make, per_value
from xgis_py.style.expression.types import (
    BOOLEAN,
    COLOR,
    FORMATTED,
    IMAGE,
    NULL,
    NUMBER,
    STRING,
    VALUE,
    array,
)
from xgis_py.style.expression.values import Image, NoValueError, describe, to_text
from xgis_py.style.formatted import Formatted, Section

MAX_TEXT_LENGTH = 1 << 20
"""Variables can double a string at every level, so joining stops here."""

_OVERRIDES = {"font-scale": NUMBER, "text-font": array(STRING), "text-color": COLOR, "vertical-align": STRING}


def concatenation(parts: Sequence[Node]) -> Node:
    return per_value(_concat, STRING, *parts) if parts else literal("")


def _concat(*values: Any) -> str:
    return _join([value if type(value) is str else to_text(value) for value in values], "")


def _join(parts: Sequence[str], separator: str) -> str:
    if sum(map(len, parts)) + len(separator) * len(parts) > MAX_TEXT_LENGTH:
        raise NoValueError
    return separator.join(parts)


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(text.split(separator) if separator else text)


def _format(call: Call) -> Node:
    call.needs(1, math.inf)
    sections = []
    for index, item in enumerate(call.json[1:], 1):
        if isinstance(item, dict):
            if index == 1 or isinstance(call.json[index - 1], dict):
                raise call.error('in "format", options must follow the text or image that they apply to')
            continue
        content = call.arg(index)
        if content.type not in (STRING, VALUE, NULL, IMAGE):
            raise call.error(f"a section must be a string or an image, not {content.type}")
        following = call.json[index + 1 : index + 2]
        options = following[0] if following and isinstance(following[0], dict) else {}
        align = options.get("vertical-align")
        if isinstance(align, str) and align not in ("bottom", "center", "top"):
            raise call.error(f'"vertical-align" must be bottom, center or top, not {describe(align)}')
        overrides = [
            call.part(options[name], expected, index) if options.get(name) else literal(None)
            for name, expected in _OVERRIDES.items()
        ]
        sections.append(per_value(_section, VALUE, content, *overrides))
    return per_value(_sections, FORMATTED, *sections)


def _section(content: Any, scale: float | None, font: Any, color: Any, align: str | None) -> Section:
    if type(content) is Image:
        return Section("", content.name, vertical_align=align)
    font = None if font is None else tuple(font)
    return Section(to_text(content), None, scale, font, color and color.premultiplied(), align)


def _sections(*sections: Section) -> Formatted:
    return Formatted(sections)


def _image(call: Call) -> Node:
    call.needs(1)
    return make(_run_image, IMAGE, (call.arg(1, STRING),), reads=READS_IMAGES)


def _run_image(node: Node, context: Context) -> Batch:
    names = context.evaluate(node.args[0])
    return over_values(lambda name: Image(name, name in context.images) if name else None, IMAGE, [names])


def _is_supported_script(call: Call) -> Node:
    call.needs(1)
    return make(_run_is_supported_script, BOOLEAN, (call.arg(1, STRING),), reads=READS_OTHER)


def _run_is_supported_script(node: Node, context: Context) -> Batch:
    if context.supports_script is None:
        return context.evaluate(literal(True))
    return over_values(context.supports_script, BOOLEAN, [context.evaluate(node.args[0])])


FORMS: dict[str, Form] = {
    "concat": lambda call: concatenation(call.args(VALUE)),
    "upcase": function_form(str.upper, STRING, STRING),
    "downcase": function_form(str.lower, STRING, STRING),
    "split": function_form(_split, array(STRING), STRING, STRING),
    "join": function_form(_join, STRING, array(STRING), STRING),
    "format": _format,
    "image": _image,
    "is-supported-script": _is_supported_script,
}
