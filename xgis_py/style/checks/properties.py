"""Checks of properties and filters, which compile those that are sound."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from xgis_py.style.checks.legacy import check_function, check_legacy_filter
from xgis_py.style.checks.problems import Problems
from xgis_py.style.checks.values import check_object, check_value
from xgis_py.style.compile import compile_filter, compile_property, defaults
from xgis_py.style.expression.call import ExpressionError
from xgis_py.style.expression.node import READS_FEATURE, Node
from xgis_py.style.expression.operators.branches import branch_outputs
from xgis_py.style.expression.operators.conversions import run_assertion
from xgis_py.style.expression.operators.curves import Curve
from xgis_py.style.expression.parser import is_expression
from xgis_py.style.legacy.filters import is_legacy_filter, legacy_parts
from xgis_py.style.legacy.functions import TOKEN
from xgis_py.style.property import Filter, Property
from xgis_py.style.spec import SPEC, Field

_FONT = SPEC["layout_symbol"]["text-font"]


class PropertyReader(Problems):
    """Reads under one global state. Styles repeat themselves, so each distinct value is compiled once."""

    def __init__(self, global_state: Mapping[str, Any]) -> None:
        super().__init__()
        self.global_state = global_state
        self._compiled: dict[tuple[Field, str], Property] = {}

    def group(self, path: str, json: Any, group: str) -> Mapping[str, Property]:
        """All properties of a group such as "paint_line" or "light": those that `json` sets, and defaults."""
        if not self.is_object(path, json) or not json:
            return defaults(group)
        properties = dict(defaults(group))
        for name, value in json.items():
            if compiled := self.property(f"{path}.{name}", value, group, name):
                properties[name] = compiled
        return MappingProxyType(properties)

    def property(self, path: str, json: Any, group: str, name: str) -> Property | None:
        """None if it is invalid or unknown, or is a transition."""
        fields = SPEC[group]
        if name not in fields:
            animated = fields.get(name.removesuffix("-transition"))
            if animated is not None and animated.transition:
                check_object(self, path, json, SPEC["transition"])
            else:
                self.unknown(path, name, fields)
            return None
        compiled = self.expression(path, json, fields[name])
        if compiled and compiled.uses_state and group.startswith("layout"):
            self.error(path, "a layout property cannot read feature state")
            return None
        return compiled

    def expression(self, path: str, json: Any, field: Field) -> Property | None:
        """A constant, a legacy function or an expression for `field`. None if it is invalid."""
        key = field, repr(json)
        if key in self._compiled:
            return self._compiled[key]
        before = self.errors
        if isinstance(json, dict) and field.parameters:
            check_function(self, path, json, field)
        elif isinstance(json, str) and not field.tokens and (token := TOKEN.fullmatch(json)):
            self.error(path, f'this property has no tokens; write ["get", "{token[1]}"]')
        elif not (is_expression(json) and field.parameters):
            check_value(self, path, json, field)
        if self.errors > before:
            return None
        try:
            compiled = compile_property(field, json, self.global_state)
        except ExpressionError as error:
            self.error(path + error.path, str(error))
            return None
        if field is _FONT and not _lists_its_outputs(compiled.node):
            self.error(path, "every font stack that this can give must be written out in it")
            return None
        self._compiled[key] = compiled
        return compiled

    def filter(self, path: str, json: Any) -> Filter | None:
        """None if it is invalid."""
        before = self.errors
        if is_legacy_filter(json):
            check_legacy_filter(self, path, json)
        elif (part := next(legacy_parts(json), None)) is not None:
            self.warn(path + part, 'this legacy test is read as an expression here; use ["get", name] in it')
        try:
            return compile_filter(json, self.global_state) if self.errors == before else None
        except ExpressionError as error:
            self.error(path + error.path, str(error))
            return None


def _lists_its_outputs(root: Node) -> bool:
    """Whether features only choose among values that are written in the expression."""
    pending, seen = {root}, set()
    while pending:
        node = pending.pop()
        seen.add(node)
        if node.reads & READS_FEATURE:
            passed_on = node.args if node.run is run_assertion else branch_outputs(node)
            outputs = node.args[1:] if isinstance(node.data, Curve) else passed_on
            if not outputs:
                return False
            pending |= set(outputs) - seen
    return True
