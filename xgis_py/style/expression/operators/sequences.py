"""Operators on arrays, and on strings as sequences of characters."""

import math
from typing import Any

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, pack, refuse
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.choice import Labels
from xgis_py.style.expression.node import Node, make, per_value
from xgis_py.style.expression.types import BOOLEAN, NUMBER, VALUE, array
from xgis_py.style.expression.values import ARRAYS, NUMBERS, NoValueError, same, to_text, truthy

_SEQUENCE_KINDS = ("array", "string", "value")
_NEEDLE_KINDS = ("boolean", "string", "number", "null", "value")
_NEEDLES = (str, bool, type(None), *NUMBERS)


def _arg_of_kind(call: Call, kinds: tuple[str, ...]) -> Node:
    first = call.arg(1)
    if first.type.kind not in kinds:
        raise call.error(f'"{call.json[0]}" needs {" or ".join(kinds[:-1])} first, not {first.type}')
    return first


def _sequence(value: Any) -> Any:
    if type(value) is not str and type(value) not in ARRAYS:
        raise NoValueError
    return value


def _position(number: float) -> int:
    return 0 if math.isnan(number) else int(max(-(2**31), min(number, 2**31)))


def _at(call: Call) -> Node:
    call.needs(2)
    index, items = call.arg(1, NUMBER), call.arg(2, array(call.expected or VALUE))
    return per_value(_item, items.type.item or VALUE, index, items)


def _item(index: float, items: Any) -> Any:
    if not 0 <= index < len(items) or index % 1:
        raise NoValueError
    return items[int(index)]


def _length(call: Call) -> Node:
    call.needs(1)
    return per_value(_count, NUMBER, _arg_of_kind(call, _SEQUENCE_KINDS))


def _count(value: Any) -> int:
    return len(_sequence(value))


def _slice(call: Call) -> Node:
    call.needs(2, 3)
    whole = _arg_of_kind(call, _SEQUENCE_KINDS)
    return per_value(_part, whole.type._replace(length=None), whole, *call.args(NUMBER, 2))


def _part(whole: Any, start: float, end: float = math.inf) -> Any:
    return _sequence(whole)[_position(start) : _position(end)]


def _index_of(call: Call) -> Node:
    call.needs(2, 3)
    needle, haystack, start = _arg_of_kind(call, _NEEDLE_KINDS), call.arg(2), call.args(NUMBER, 3)
    if start or not _is_list_of_labels(haystack):
        return per_value(_find, NUMBER, needle, haystack, *start)
    firsts = {item: place for place, item in reversed(list(enumerate(haystack.value)))}
    groups = Labels([[item] for item in firsts])
    return make(_run_listed, NUMBER, (needle,), (groups, (*firsts.values(), -1)))


def _find(needle: Any, haystack: Any, start: float = 0) -> int:
    if type(needle) not in _NEEDLES:
        raise NoValueError
    if type(_sequence(haystack)) is str:
        text = "null" if needle is None else to_text(needle)
        return int(haystack.find(text, min(max(_position(start), 0), len(haystack))))
    return next((i for i in range(len(haystack))[_position(start) :] if same(needle, haystack[i])), -1)


def _in(call: Call) -> Node:
    call.needs(2)
    needle, haystack = _arg_of_kind(call, _NEEDLE_KINDS), call.arg(2)
    if _is_list_of_labels(haystack):
        return make(_run_listed, BOOLEAN, (needle,), (Labels([haystack.value]), (True, False)))
    return per_value(_contains, BOOLEAN, needle, haystack)


def _contains(needle: Any, haystack: Any) -> bool:
    return truthy(haystack) and _find(needle, haystack) >= 0


def _is_list_of_labels(node: Node) -> bool:
    listed = node.value if node.constant is not None else None
    return type(listed) is tuple and all(type(item) in (str, float) for item in listed)


def _run_listed(node: Node, context: Context) -> Batch:
    """The node has an answer for each of its groups of labels, and a last one for all other needles."""
    needles, (groups, answers) = context.evaluate(node.args[0]), node.data
    found = Batch(pack(answers, node.type)[groups.find(needles).values], needles.codes, needles.failed)
    if needles.values.ndim == 1 and not needles.values.dtype.hasobject:
        return found
    return refuse(found, pack([type(needle) not in _NEEDLES for needle in needles.objects()], BOOLEAN))


FORMS: dict[str, Form] = {"at": _at, "length": _length, "slice": _slice, "index-of": _index_of, "in": _in}
