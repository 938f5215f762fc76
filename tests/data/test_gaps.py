"""Numbers with gaps stay in float arrays, and mean what the same values do as objects."""

import numpy as np
import pytest

from xgis_py.geo.tile import TileID
from xgis_py.sources.attributes import column_of
from xgis_py.sources.datasets.points import point_geometry
from xgis_py.style.compile import compile_filter, compile_property
from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Gapped
from xgis_py.style.spec import SPEC
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.features import FeatureTable

V = ["get", "v"]
VECTORISED = [
    V,
    ["coalesce", V, 7],
    ["coalesce", V, ["get", "w"], 7],
    ["number", V, 7],
    ["to-number", V],
    ["+", V, 1],
    ["case", ["has", "v"], V, 7],
    ["case", ["==", V, None], 7, ["!=", V, 3], 8, ["==", V, "3"], 9, 10],
    ["case", [">", V, 2], 1, 2],
    ["case", ["to-boolean", V], 1, 2],
    ["match", V, [0, 3], 1, 2],
    ["match", ["typeof", V], "null", 1, 2],
    ["step", V, 1, 2, 3],
    ["interpolate", ["linear"], V, 0, 1, 9, 2],
]
GENERAL = [
    ["length", ["to-string", V]],
    ["case", ["==", V, V], 1, 2],
    ["case", ["in", V, ["literal", [3]]], 1, 2],
]


class OneColumn:
    def __init__(self, column):
        self._column = column

    def column(self, name):
        return self._column


def context(column, count):
    return Context(0, FeatureTable(TileID(0, 0, 0), point_geometry(np.zeros((count, 2))), OneColumn(column)))


@pytest.mark.parametrize("gap", [ABSENT, None])
@pytest.mark.parametrize("coded", [False, True])
@pytest.mark.parametrize("expression", VECTORISED + GENERAL, ids=str)
def test_gaps_mean_the_same_in_either_form(expression, coded, gap, monkeypatch):
    values = [0, 3, gap, 4.5] * (1 if coded else 60)
    codes = np.arange(240, dtype=np.int32) % 4 if coded else None
    radius = compile_property(SPEC["paint_circle"]["circle-radius"], expression)
    expected = radius.evaluate(context(Column(np.array(values, object), codes), 240)).dense(240)
    column = column_of(values, codes)
    assert column.values.dtype == np.float64 and column.objects() == values
    if expression in VECTORISED:
        monkeypatch.setattr(Gapped, "values", property(lambda _: pytest.fail("it became objects")))
    assert np.array_equal(radius.evaluate(context(column, 240)).dense(240), expected)


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        (["<", "v", 2], [1, 0, 0]),
        (["!=", "v", 3], [1, 0, 1]),
        (["in", "v", 0, 3], [1, 1, 0]),
        (["!has", "v"], [0, 0, 1]),
    ],
)
def test_legacy_filters(filter, expected):
    assert compile_filter(filter).evaluate(context(column_of([0, 3, ABSENT], None), 3)).tolist() == expected
