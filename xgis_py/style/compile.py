"""The JSON of one property or filter, in any of its syntaxes, to something that can be evaluated."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any

from xgis_py.style.expression.call import ExpressionError
from xgis_py.style.expression.node import HAS_ZOOM_CURVE, READS_FEATURE, READS_ZOOM, Node, literal
from xgis_py.style.expression.operators.curves import Easing
from xgis_py.style.expression.parser import MAX_DEPTH, TOO_DEEP, Parser, is_expression
from xgis_py.style.expression.types import BOOLEAN, field_type
from xgis_py.style.legacy.filters import convert_filter, is_legacy_filter
from xgis_py.style.legacy.functions import constant, convert_function, is_composite
from xgis_py.style.property import Filter, Property, zoom_curve
from xgis_py.style.spec import SPEC, Field

_NO_STATE: Mapping[str, Any] = MappingProxyType({})


def compile_property(field: Field, json: Any, global_state: Mapping[str, Any] = _NO_STATE) -> Property:
    """A constant or a legacy function must have been checked. A bad expression raises ExpressionError."""
    default = _default(field)
    if isinstance(json, dict):
        # Between two zooms, a function of zoom and a property blends in a straight line whatever its base.
        easing = Easing() if is_composite(json) and field.interpolated else None
        return Property(field, convert_function(json, field), default, easing=easing)
    if not is_expression(json):
        return Property(field, constant(json, field, tokens=True), default)
    parser = Parser(global_state)
    node = parser.root(json, field_type(field))
    if parser.variables_read & HAS_ZOOM_CURVE:
        raise ExpressionError('a "step" or "interpolate" of ["zoom"] must be outermost, not in a variable')
    _check_inputs(node, field)
    return Property(field, node, default, parser.globals)


def compile_filter(json: Any, global_state: Mapping[str, Any] = _NO_STATE) -> Filter:
    """A legacy filter must have been checked. A bad expression raises ExpressionError."""
    if is_legacy_filter(json):
        node = convert_filter(json)
        if node.depth > MAX_DEPTH:
            raise ExpressionError(TOO_DEEP)
        return Filter(node, ())
    parser = Parser(global_state)
    compiled = Filter(parser.root(json, BOOLEAN), parser.globals)
    if compiled.uses_state:
        raise ExpressionError("a filter cannot read feature state")
    return compiled


@cache
def defaults(group: str) -> Mapping[str, Property]:
    """Every property of a group, such as "paint_line" or "light", unset."""
    return MappingProxyType({name: _default(field) for name, field in SPEC[group].items()})


@cache
def _default(field: Field) -> Property:
    if is_expression(field.default):
        return Property(field, Parser({}).root(field.default, field_type(field)), None)
    return Property(field, literal(None) if field.default is None else constant(field.default, field), None)


def _check_inputs(node: Node, field: Field) -> None:
    if node.reads & READS_FEATURE and "feature" not in field.parameters:
        raise ExpressionError("this property cannot depend on features")
    if not node.reads & READS_ZOOM:
        return
    if "zoom" not in field.parameters:
        raise ExpressionError("this property cannot depend on zoom")
    curve = zoom_curve(node)
    if curve is None:
        raise ExpressionError('["zoom"] must be the input of an outermost "step" or "interpolate"')
    if _has_other_curve(node, curve):
        raise ExpressionError('an expression can have only one "step" or "interpolate" of ["zoom"]')
    if curve.data.easing is not None and not field.interpolated:
        raise ExpressionError('this property cannot be interpolated; use "step"')


def _has_other_curve(node: Node, curve: Node) -> bool:
    holders = [arg for arg in node.args if arg.reads & HAS_ZOOM_CURVE]
    if node is curve:
        return bool(holders)
    return len(holders) != 1 or _has_other_curve(holders[0], curve)
