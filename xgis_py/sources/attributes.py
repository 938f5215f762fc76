"""Views of features' ids and properties."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from xgis_py.table.arrays import Ints
from xgis_py.table.column import ABSENT, Absent, Column
from xgis_py.table.features import Attributes

PromoteId = str | Mapping[str, str] | None
"""A source's promoteId: the property to use as id, for all source layers or by layer."""


class Rows:
    """Some rows of a larger table, taken column by column as they are asked for."""

    def __init__(self, whole: Attributes, rows: Ints) -> None:
        self._whole, self._rows = whole, rows
        self._columns: dict[str | None, Column] = {}

    def ids(self) -> Column:
        return self._columns.get(None) or self._columns.setdefault(None, self._take(self._whole.ids()))

    def column(self, name: str) -> Column:
        return self._columns.get(name) or self._columns.setdefault(name, self._take(self._whole.column(name)))

    def row(self, feature: int) -> Mapping[str, Any]:
        return self._whole.row(int(self._rows[feature]))

    def _take(self, column: Column) -> Column:
        taken = column.take(self._rows)
        if taken.codes is not None and len(taken.values) > len(taken.codes):
            # Expressions work on all of a column's values, so a small tile must not carry everyone's.
            used, codes = np.unique(taken.codes, return_inverse=True)
            return Column(taken.values[used], codes.astype(np.int32), taken.nan_is)
        return taken


def promote(attributes: Attributes, promote_id: PromoteId, layer: str) -> Attributes:
    """`attributes`, with ids taken from a property if `promote_id` names one for this layer."""
    name = promote_id.get(layer) if isinstance(promote_id, Mapping) else promote_id
    return _Renamed(attributes, lambda: _as_ids(attributes.column(name))) if name else attributes


def numbered(attributes: Attributes, count: int) -> Attributes:
    """`attributes`, with each feature's place as its id."""
    return _Renamed(attributes, lambda: Column(np.arange(count, dtype=np.float64)))


class _Renamed:
    def __init__(self, attributes: Attributes, make_ids: Callable[[], Column]) -> None:
        self._attributes, self._make_ids = attributes, make_ids
        self._ids: Column | None = None

    def ids(self) -> Column:
        self._ids = self._ids or self._make_ids()
        return self._ids

    def column(self, name: str) -> Column:
        return self._attributes.column(name)

    def row(self, feature: int) -> Mapping[str, Any]:
        return self._attributes.row(feature)


def _as_ids(column: Column) -> Column:
    if column.values.dtype != np.float64:
        return column_of([_as_id(value) for value in column.objects()], column.codes)
    return Column(column.values, column.codes, ABSENT) if column.has_gaps else column


def _as_id(value: Any) -> Any:
    if isinstance(value, bool):
        return int(value)
    return value if isinstance(value, str | int | float) else ABSENT


def column_of(values: Sequence[Any], codes: Ints | None) -> Column:
    """A column of Python values, in the narrowest array that holds them exactly."""
    types = set(map(type, values))
    if types == {bool}:
        return Column(np.array(values, bool), codes)
    gap = ABSENT if Absent in types else None
    if types - {type(gap)} <= {int, float} and types != {type(gap)}:
        known = [value for value in values if value is not gap] if type(gap) in types else values
        if int not in types or (min(known) >= -(2**53) and max(known) <= 2**53):
            if known is values:
                return Column(np.array(values, np.float64), codes)
            return Column(np.array([None if it is gap else it for it in values], np.float64), codes, gap)
    return Column(np.fromiter(values, object, len(values)), codes)
