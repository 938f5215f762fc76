"""Operators that read the context: features, their state, the zoom and ramps."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Batch, Gapped, pack
from xgis_py.style.expression.call import Call, Form
from xgis_py.style.expression.choice import Labels
from xgis_py.style.expression.node import (
    READS_ALL_COLUMNS,
    READS_FEATURE,
    READS_OTHER,
    READS_STATE,
    READS_ZOOM,
    Named,
    Node,
    make,
    per_value,
)
from xgis_py.style.expression.types import BOOLEAN, NUMBER, OBJECT, STRING, VALUE
from xgis_py.style.expression.values import NUMBERS, to_number, to_text
from xgis_py.table.column import ABSENT, Column

_NOTHING = Column(pack([ABSENT], VALUE))
_NO_STATE: Mapping[str, Any] = {}
_IDS_PER_STATE = 4
"""About how many ids can be printed in the time that it takes to parse one state's key."""
_GEOMETRY_TYPES = pack(["Unknown", "Point", "LineString", "Polygon"], STRING)


def get(name: str) -> Node:
    """A feature property, null where there is none."""
    return make(_run_get, VALUE, (), Named(name), READS_FEATURE)


def has(name: str) -> Node:
    return make(_run_has, BOOLEAN, (), Named(name), READS_FEATURE)


def _column(node: Node, context: Context) -> Column:
    return _NOTHING if context.table is None else context.table.attributes.column(node.data.name)


def _with_nulls(column: Column) -> Batch:
    values = column.values
    if column.has_gaps:
        return Gapped(values, column.codes).trimmed()
    if values.dtype.hasobject:
        values = pack([None if value is ABSENT else value for value in values.tolist()], VALUE)
    return Batch(values, column.codes).trimmed()


def _run_get(node: Node, context: Context) -> Batch:
    return _with_nulls(_column(node, context))


def _run_has(node: Node, context: Context) -> Batch:
    column = _column(node, context)
    if column.nan_is is ABSENT:
        return Batch(~np.isnan(column.values), column.codes)
    if not column.values.dtype.hasobject:
        return Batch(np.ones(1, np.bool_))
    return Batch(pack([value is not ABSENT for value in column.values.tolist()], BOOLEAN), column.codes)


def _run_id(node: Node, context: Context) -> Batch:
    return _with_nulls(_NOTHING if context.table is None else context.table.attributes.ids())


def _run_geometry_type(node: Node, context: Context) -> Batch:
    """A multi-geometry has the type of its members."""
    if context.table is None:
        return Batch(_GEOMETRY_TYPES[:1])
    return Batch(_GEOMETRY_TYPES, context.table.geometry.kinds.astype(np.int32))


def _run_properties(node: Node, context: Context) -> Batch:
    table = context.table
    rows = [{}] if table is None else [dict(table.attributes.row(row)) for row in range(len(table))]
    return Batch(pack(rows, OBJECT))


def _run_state(node: Node, context: Context) -> Batch:
    """Each feature's state as an object. The work in Python is per state or per id, whichever is less."""
    states = context.states
    if not states:
        return Batch(pack([_NO_STATE], OBJECT))
    ids = context.evaluate(ID)
    if len(ids.entries) < _IDS_PER_STATE * len(states):
        found = [states.get(to_text(id), _NO_STATE) if _prints(id) else _NO_STATE for id in ids.objects()]
        return Batch(pack(found, OBJECT), ids.codes)
    places = Labels([_ids_printed_as(key) for key in states]).find(ids)
    return Batch(pack([*states.values(), _NO_STATE], OBJECT), places.dense().values)


def _prints(id: Any) -> bool:
    """Whether an id has a text of its own. NaN has none, nor an integer that a float would round."""
    return type(id) is str or (type(id) in NUMBERS and float(id) == id)


def _ids_printed_as(key: str) -> list[str | float]:
    number = to_number(key)
    return [key, number] if number == number and to_text(number) == key else [key]


def _run_zoom(node: Node, context: Context) -> Batch:
    return Batch(np.array([context.zoom], np.float64))


def _run_ramp(node: Node, context: Context) -> Batch:
    return Batch(np.zeros(1) if context.ramp is None else np.asarray(context.ramp, np.float64))


def _run_accumulated(node: Node, context: Context) -> Batch:
    return _with_nulls(context.accumulated or _NOTHING)


ID = make(_run_id, VALUE, reads=READS_FEATURE)
GEOMETRY_TYPE = make(_run_geometry_type, STRING, reads=READS_FEATURE)
ZOOM = make(_run_zoom, NUMBER, reads=READS_ZOOM)
_PROPERTIES = make(_run_properties, OBJECT, reads=READS_FEATURE | READS_ALL_COLUMNS)
_STATE = make(_run_state, OBJECT, reads=READS_FEATURE | READS_STATE)
_RAMP = make(_run_ramp, NUMBER, reads=READS_OTHER)


def _member(key: str, members: Mapping[str, Any]) -> Any:
    return members.get(key)


def _is_member(key: str, members: Mapping[str, Any]) -> bool:
    return key in members


def _get_or_has(call: Call) -> Node:
    of_feature = call.needs(1, 2) == 1
    getting = call.json[0] == "get"
    key = call.arg(1, STRING)
    if of_feature and key.constant is not None:
        return get(key.value) if getting else has(key.value)
    members = _PROPERTIES if of_feature else call.arg(2, OBJECT)
    return (
        per_value(_member, VALUE, key, members) if getting else per_value(_is_member, BOOLEAN, key, members)
    )


def _feature_state(call: Call) -> Node:
    call.needs(1)
    return per_value(_member, VALUE, call.arg(1, STRING), _STATE)


def _input(node: Node) -> Form:
    def parse(call: Call) -> Node:
        call.needs(0)
        return node

    return parse


FORMS: dict[str, Form] = {
    "get": _get_or_has,
    "has": _get_or_has,
    "feature-state": _feature_state,
    "properties": _input(_PROPERTIES),
    "id": _input(ID),
    "geometry-type": _input(GEOMETRY_TYPE),
    "zoom": _input(ZOOM),
    "heatmap-density": _input(_RAMP),
    "line-progress": _input(_RAMP),
    "elevation": _input(_RAMP),
    "accumulated": _input(make(_run_accumulated, VALUE, reads=READS_OTHER)),
}
