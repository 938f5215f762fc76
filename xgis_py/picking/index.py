"""What picking remembers of a table from one query to the next."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Bools
from xgis_py.table.features import FeatureTable
from xgis_py.table.grid import make_grid

LayerStates = Mapping[str, Mapping[str, Any]] | None
"""One source layer's feature states."""

_MOST_ANSWERS = 16


class TableIndex:
    """It does not hold its table, so that it can be kept for just as long as the table is."""

    def __init__(self, table: FeatureTable) -> None:
        self.grid = make_grid(table.survey.boxes)
        self._drawn: dict[Hashable, Bools] = {}
        self._largest: dict[Hashable, tuple[LayerStates, float]] = {}

    def drawn(self, table: FeatureTable, layers: Sequence[Layer], zoom: int) -> Bools:
        """(layers, features): which features pass each layer's filter."""
        key = zoom, *(layer.filter and layer.filter.key for layer in layers)
        if key not in self._drawn:
            context, drawn = Context(zoom, table), np.ones((len(layers), len(table)), bool)
            for row, layer in enumerate(layers):
                if layer.filter:
                    drawn[row] = layer.filter.evaluate(context)
            _keep(self._drawn, key, drawn)
        return self._drawn[key]

    def largest(self, table: FeatureTable, paint: Property, zoom: float, states: LayerStates) -> float:
        """The greatest size that `paint` gives any feature."""
        key, states = (paint.key, paint.uses_zoom and zoom), states if paint.uses_state else None
        if key not in self._largest or self._largest[key][0] is not states:
            values = paint.evaluate(Context(zoom, table, states=states)).values
            _keep(self._largest, key, (states, float(np.abs(values).max(initial=0))))
        return self._largest[key][1]


def _keep(answers: dict[Hashable, Any], key: Hashable, answer: object) -> None:
    if len(answers) >= _MOST_ANSWERS:
        del answers[next(iter(answers))]
    answers[key] = answer
