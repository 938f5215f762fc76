"""`step` and `interpolate`: an output for each stop along a number."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xgis_py.style.color import Color, in_space, mix_colors
from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Array, Batch, over_arrays, over_values, refuse
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.choice import choose
from xgis_py.style.expression.node import HAS_ZOOM_CURVE, Node, literal, make
from xgis_py.style.expression.operators.branches import first_valid, parse_outputs
from xgis_py.style.expression.operators.inputs import ZOOM
from xgis_py.style.expression.types import (
    ANCHOR_OFFSETS,
    COLOR,
    COLOR_ARRAY,
    NUMBER,
    NUMBER_ARRAY,
    PADDING,
    PROJECTION,
    Type,
)
from xgis_py.style.expression.values import ARRAYS, NUMBERS, NoValueError, describe

_BLENDED = (NUMBER, COLOR, PADDING, NUMBER_ARRAY, COLOR_ARRAY, ANCHOR_OFFSETS, PROJECTION)


class Easing(NamedTuple):
    """How an output moves from one stop to the next."""

    base: float = 1.0
    bezier: tuple[float, ...] = ()

    def share(self, progress: Any, span: Any) -> Any:
        """From 0 to 1 as `progress` goes from 0 to `span`. For floats or arrays."""
        if self.base != 1:
            return (self.base**progress - 1) / (self.base**span - 1)
        return _along_bezier(progress / span, *self.bezier) if self.bezier else progress / span


class Curve(NamedTuple):
    """The data of a curve's node, whose arguments are the input and then an output for each stop."""

    stops: tuple[float, ...]  # a step's first is -inf
    easing: Easing | None  # None for a step
    space: str = "rgb"


def curve(shape: Curve, subject: Node, outputs: Sequence[Node], gives: Type) -> Node:
    return make(_run_curve, gives, (subject, *outputs), shape, HAS_ZOOM_CURVE if subject is ZOOM else 0)


def _step(call: Call) -> Node:
    stops = _stops(call)
    subject = call.arg(1, NUMBER)
    outputs = parse_outputs(call, range(2, len(call.json), 2), call.wanted)
    return curve(Curve((-math.inf, *stops), None), subject, outputs, call.wanted or outputs[0].type)


def _interpolate(call: Call) -> Node:
    stops, easing = _stops(call), _easing(call)
    subject = call.arg(2, NUMBER)
    space = call.json[0].partition("-")[2] or "rgb"
    gives = call.wanted if space == "rgb" or call.wanted == COLOR_ARRAY else COLOR
    outputs = parse_outputs(call, range(4, len(call.json), 2), gives)
    gives = gives or outputs[0].type
    if gives not in _BLENDED and (gives.item != NUMBER or gives.length is None):
        raise call.error(f"{gives} values cannot be interpolated")
    if len(stops) == 1 and subject is not ZOOM:  # the input cannot matter, so it cannot fail
        subject = first_valid([subject, literal(0.0)])
    return curve(Curve(stops, easing, space), subject, outputs, gives)


def _stops(call: Call) -> tuple[float, ...]:
    if call.needs(4, math.inf) % 2:
        raise call.error(f'"{call.json[0]}" needs an output for each stop')
    for index in range(3, len(call.json), 2):
        stop = call.json[index]
        if type(stop) not in NUMBERS:
            raise call.error(f"a stop must be written as a number, not {describe(stop)}", index)
        if index > 3 and not stop > call.json[index - 2]:
            raise call.error(f"stops must rise, but {stop} follows {call.json[index - 2]}", index)
    return tuple(map(float, call.json[3::2]))


def _easing(call: Call) -> Easing:
    given: list[Any] = call.json[1] if isinstance(call.json[1], list) and call.json[1] else [None]
    name, *numbers = given
    if name == "linear":
        return Easing()
    if name == "exponential":
        if not numbers or type(numbers[0]) not in NUMBERS:
            raise call.error('"exponential" needs a number for its base', 1, 1)
        return Easing(float(numbers[0]))
    if name == "cubic-bezier":
        if len(numbers) != 4 or not all(type(number) in NUMBERS and 0 <= number <= 1 for number in numbers):
            raise call.error('"cubic-bezier" needs four numbers from 0 to 1', 1)
        return Easing(bezier=tuple(numbers))
    raise call.error('expected ["linear"], ["exponential", base] or ["cubic-bezier", x1, y1, x2, y2]', 1)


def _run_curve(node: Node, context: Context) -> Batch:
    shape: Curve = node.data
    subject, outputs = context.evaluate(node.args[0]), node.args[1:]
    subject = refuse(subject, np.isnan(subject.values))
    x, stops = subject.values, np.array(shape.stops)
    index = stops[1:].searchsorted(x, "right")
    lower = choose(Batch(index, subject.codes, subject.failed), outputs, context)
    if shape.easing is None:
        return lower
    between = (x > stops[0]) & (x < stops[-1])
    if not between.any():
        return lower
    upper = choose(Batch(index + between, subject.codes), outputs, context)
    with np.errstate(all="ignore"):
        progress = x - stops.take(index)
        share = shape.easing.share(progress, np.diff(stops).take(index, mode="clip"))
        ends = (lower, upper, Batch(np.where(between & (progress > 0), share, 0), subject.codes))
        if node.type == NUMBER:
            return over_arrays(lerp, ends)
        if node.type == COLOR:
            colors = [Batch(in_space(end.values, shape.space), end.codes, end.failed) for end in ends[:2]]
            return over_arrays(lambda a, b, t: mix_colors(a, b, t, shape.space), (*colors, ends[2]))
        if node.type == PROJECTION:
            return over_values(lambda a, b, t: (a, b, t) if t else a, PROJECTION, ends)
        return over_values(lambda a, b, t: _mix(a, b, t, shape.space) if t else a, node.type, ends)


def lerp(start: Any, end: Any, share: Any) -> Any:
    return start + (end - start) * share


def _mix(start: Any, end: Any, share: float, space: str) -> Any:
    """Blend arrays of the same shape. Strings in them, which are anchors, must agree."""
    if type(start) is Color:
        colors = in_space(np.array([start, end]), space)
        return Color(*mix_colors(colors[:1], colors[1:], np.array([share]), space)[0].tolist())
    if type(start) in NUMBERS:
        return lerp(start, end, share)
    if type(start) in ARRAYS and len(start) == len(end):
        return tuple(_mix(a, b, share, space) for a, b in zip(start, end, strict=True))
    if start != end:
        raise NoValueError
    return start


def _along_bezier(x: Array, x1: float, y1: float, x2: float, y2: float) -> Any:
    """The height at `x` of the cubic from (0, 0) to (1, 1) with these control points."""

    def cubic(t: Any, first: float, second: float) -> Any:
        return 3 * t * (1 - t) * lerp(first, second, t) + t * t * t

    t = 0.5
    for halving in range(2, 30):  # x rises with t, so bisection finds it
        t = t + 0.5**halving * np.sign(x - cubic(t, x1, x2))
    return cubic(t, y1, y2)


FORMS: dict[str, Form] = {
    "step": _step,
    "interpolate": _interpolate,
    "interpolate-lab": _interpolate,
    "interpolate-hcl": _interpolate,
}
