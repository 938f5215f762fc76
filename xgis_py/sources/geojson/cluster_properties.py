"""What a style can read of clusters, and of the points that stay alone among them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.sources.attributes import Rows, column_of
from xgis_py.sources.geojson.cluster import Level, Total
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.features import Attributes, FeatureTable

Evaluate = Callable[[Any, FeatureTable], Column]
"""Gives the values of an expression, as written in a style, for a table's features."""

_OPERATORS: dict[str, tuple[np.ufunc, float | bool]] = {
    "+": (np.add, 0.0),
    "*": (np.multiply, 1.0),
    "max": (np.fmax, np.nan),
    "min": (np.fmin, np.nan),
    "any": (np.logical_or, False),
    "all": (np.logical_and, True),
}
"""How each combines two values, and the value that changes nothing."""


def read_total(name: str, definition: list[Any], table: FeatureTable, evaluate: Evaluate) -> Total | None:
    """One of `clusterProperties`, or None if it combines values in a way that is not supported."""
    operator, expression = definition
    operands = [["accumulated"], ["get", name]]
    if isinstance(operator, list) and operator[1:] in (operands, operands[::-1]):
        operator = operator[0]
    if not isinstance(operator, str) or operator not in _OPERATORS:
        return None
    combine, neutral = _OPERATORS[operator]
    column, types = evaluate(expression, table), (bool,) if isinstance(neutral, bool) else (int, float)
    values = np.array([v if type(v) in types else neutral for v in column.values.tolist()], type(neutral))
    return Total(combine, Column(values, column.codes).dense(len(table)))


class ClusterAttributes:
    """The rows of one level. `points` are the attributes of the features that were clustered."""

    def __init__(self, level: Level, points: Attributes) -> None:
        self._level, self._points = level, points
        self._alone = level.counts == 1
        self._lone_points = Rows(points, level.origins[self._alone].astype(np.int32))
        self._columns: dict[str | None, Column] = {}
        self._made: dict[str, NDArray[Any]] = {
            **level.totals,
            "cluster": ~self._alone,
            "cluster_id": level.origins,
            "point_count": level.counts,
            "point_count_abbreviated": level.counts,
        }

    def ids(self) -> Column:
        if None not in self._columns:
            self._columns.setdefault(None, self._mix(self._lone_points.ids(), "cluster_id"))
        return self._columns[None]

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns.setdefault(name, self._mix(self._lone_points.column(name), name))
        return self._columns[name]

    def row(self, feature: int) -> Mapping[str, Any]:
        if self._alone[feature]:
            return self._points.row(int(self._level.origins[feature]))
        return {name: _shown(name, values[feature].item()) for name, values in self._made.items()}

    def _mix(self, lone: Column, name: str) -> Column:
        """`lone` for the lone points, and the clusters' property `name` for the rest."""
        codes = np.full(len(self._alone), len(lone.values), np.int32)
        codes[self._alone] = np.arange(len(lone.values)) if lone.codes is None else lone.codes
        made = [ABSENT]
        if name in self._made:
            distinct, places = np.unique(self._made[name][~self._alone], return_inverse=True)
            made = [_shown(name, value) for value in distinct.tolist()]
            codes[~self._alone] += places
        return column_of(lone.objects() + made, codes)


def _shown(name: str, value: Any) -> Any:
    if name != "point_count_abbreviated" or value < 1000:
        return value
    return f"{(value + 500) // 1000}k" if value >= 10_000 else f"{(value + 50) // 100 / 10:g}k"
