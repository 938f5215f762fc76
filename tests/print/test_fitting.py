"""`fit_bounds` is exact, wherever the bounds are."""

import numpy as np
import pytest

from xgis_py import Map


@pytest.mark.parametrize("bearing", [0, 25])
@pytest.mark.parametrize("padding", [(0, 0, 0, 0), (300, 10, 20, 40), (0, 90, 300, 0)])
@pytest.mark.parametrize(
    ("bounds", "east"),
    [
        ((170, -20, -170, 30), 190),
        ((170, -20, 190, 30), 190),
        ((350, 0, -170, 10), 550),
        ((-180, 80, 180, 90), 180),
        ((-60, -90, 60, -84), 60),
        ((-180, -90, 180, 90), 180),
        ((5, 6, 5, 7), 5),
    ],
)
def test_bounds_are_centred_and_touch_the_padding(bounds, east, padding, bearing):
    top, right, bottom, left = padding
    with Map(None, (800, 500), bearing=bearing) as m:
        m.fit_bounds(bounds, padding)
        corners = m.project([(x, y) for x in (bounds[0], east) for y in bounds[1::2]])
    before, after = corners.min(0) - (left, top), np.subtract((800 - right, 500 - bottom), corners.max(0))
    assert before == pytest.approx(after, abs=1e-6)
    assert before.min() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("point", [(5, 6), (180, 90), (0, -90)])
def test_a_point_is_centred_within_the_padding(point):
    with Map(None, (800, 500)) as m:
        m.fit_bounds((*point, *point), {"top": 100})
        assert m.project(point) == pytest.approx((400, 300), abs=1e-4)
