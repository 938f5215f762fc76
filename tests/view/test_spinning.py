"""Gestures in the projections other than Mercator."""

import pytest

from tests.drawing import area, layer, style
from xgis_py.geo.projections import PROJECTIONS

LAND = style([area(-100, -70, 100, 70)], layer("fill", color="red"))


def test_dragging_spins_the_globe(show):
    screen = show(LAND, size=(300, 200), center=(0, 20), zoom=0, projection="globe")
    screen.settle()
    place, scale = screen.map.unproject((170, 90)), screen.map.camera.pixels_per_metre
    screen.drag((170, 90), (130, 120))
    screen.settle()
    assert screen.map.project(place) == pytest.approx((130, 120), abs=0.1)

    longitude = screen.map.camera.center[0]
    screen.drag((10, 10), (40, 10))  # beside the globe
    screen.settle()
    assert screen.map.camera.center[0] < longitude - 10
    assert screen.map.camera.pixels_per_metre == pytest.approx(scale)


def test_a_key_cycles_through_the_projections(show):
    screen, seen = show(LAND, size=(300, 200), zoom=0), []
    for _ in PROJECTIONS:
        screen.send("key_down", key="p")
        screen.settle()
        seen.append(screen.map.projection)
    assert seen == [*PROJECTIONS[1:], "mercator"]
    screen.send("key_down", key="P", modifiers=("Shift",))
    assert screen.map.projection == "globe"
