"""Data brings itself into view, and stays there, until the user places the camera."""

import contextlib

import numpy as np
import pytest
import shapely

from xgis_py import Map
from xgis_py.gpu.device import shared_gpu
from xgis_py.gpu.target import RenderTarget
from xgis_py.view import View

BLANK = {"version": 8, "sources": {}, "layers": []}
AREA = shapely.box(0, 45, 15, 55)


@pytest.fixture(params=["add", "add_overlay"])
def put(request):
    return getattr(Map, request.param)


@pytest.mark.parametrize("change", [lambda it: it.set_paper("A6"), lambda it: it.set_projection("globe")])
def test_the_fit_is_the_same_before_or_after_a_change(put, change):
    with Map() as first, Map() as second:
        put(first, AREA), change(first)
        change(second), put(second, AREA)
        assert first.zoom > 3
        assert (*first.center, first.zoom) == pytest.approx((*second.center, second.zoom))


def test_a_view_shows_what_was_added_before(put):
    with Map(BLANK, size=(900, 900)) as map_:
        put(map_, AREA)
        with contextlib.closing(View(map_)) as view:
            view.draw(RenderTarget(shared_gpu(), (100, 80)).texture, 1)
            west, south, east, north = map_.bounds
        assert -10 < west < 0 and 15 < east < 25 and south < 45 and north > 55


def test_a_new_style_or_the_users_place_ends_the_fit(put):
    with Map() as map_, Map() as fresh:
        put(map_, AREA)
        map_.set_style(None)
        assert map_.camera == fresh.camera
        put(map_, AREA)
        map_.jump_to(center=(100, 0), zoom=7)
        map_.set_paper("A6")
        assert (map_.center, map_.zoom) == ((100, 0), 7)


def test_the_users_angles_are_kept_by_the_fit(put):
    with Map(BLANK, pitch=40, bearing=20) as map_:
        put(map_, AREA)
        assert (map_.pitch, map_.bearing) == (40, 20)
        assert map_.center == pytest.approx((7.5, 50), abs=1)


def test_data_and_overlays_are_fitted_together_with_overlays_on_top():
    with Map(BLANK) as map_:
        map_.add(AREA, id="first")
        map_.add_overlay(shapely.Point(20, 50), id="pin")
        assert map_.bounds[0] < 0 and map_.bounds[2] > 20
        map_.add(AREA, id="second")
        assert map_.layers[-1] == "pin-markers"


@pytest.mark.parametrize("kind", ["segments", "cells"])
def test_shapes_far_smaller_than_a_pixel_still_add_up(put, kind):
    edges = np.linspace(0, 10, 5001)
    west, east, level = edges[:-1], edges[1:], np.zeros(5000)
    segments = shapely.linestrings(np.stack([west, level, east, level], 1).reshape(-1, 2, 2))
    cells = shapely.box(west, -0.1, east, 0.3)
    with Map(BLANK, size=(64, 64), center=(5, 0), zoom=2) as map_:
        put(map_, segments if kind == "segments" else shapely.segmentize(cells, 0.05))
        assert map_.render()[31, 8:56, 3].all()


def test_pins_are_drawn_for_the_resolution_of_the_picture_and_by_any_map():
    with Map(BLANK, size=(64, 128)) as early, Map(BLANK, size=(64, 128), pixel_ratio=3) as sharp:
        for map_ in (early, sharp):
            map_.add_overlay(shapely.Point(0, 0))
        early.render()
        early.dpi = 288
        assert np.array_equal(early.render(), sharp.render())
        with Map(sharp.style, size=(64, 128), pixel_ratio=3, center=sharp.center, zoom=sharp.zoom) as copy:
            assert np.array_equal(copy.render(), sharp.render())
