import itertools

import numpy as np
import pytest

from tests.drawing import open_map
from xgis_py import XgisError

EMPTY = {"version": 8, "sources": {}, "layers": []}


@pytest.fixture
def map_():
    with open_map(EMPTY, size=(400, 300), center=(2, 48), zoom=10) as map_:
        yield map_


def cameras(map_, start, seconds=1, steps=50):
    """The cameras of a move on a virtual clock."""
    map_.clock = lambda: 0
    start()
    for step in range(steps + 1):
        map_.clock = lambda step=step: seconds * step / steps
        map_.advance()
        yield map_.camera


@pytest.mark.parametrize("move", ["ease_to", "fly_to"])
def test_without_a_clock_a_move_ends_at_once(map_, move):
    getattr(map_, move)(center=(30, 10), zoom=3)
    assert (map_.camera.center, map_.camera.zoom, map_.is_moving) == ((30, 10), 3, False)


@pytest.mark.parametrize("move", ["ease_to", "fly_to"])
@pytest.mark.parametrize("center", [(2, 48), (2.0000001, 48), (2.3, 48.1), (-120, -30)])
def test_a_move_is_smooth_and_ends_exactly(map_, move, center):
    goal = {"center": center, "zoom": 13, "bearing": 40, "pitch": 30}
    path = list(cameras(map_, lambda: getattr(map_, move)(duration=1, **goal), steps=400))
    assert path[0].center == pytest.approx((2, 48)) and path[0].zoom == pytest.approx(10)
    assert {name: getattr(path[-1], name) for name in goal} == goal and not map_.is_moving
    assert np.abs(np.diff([it.zoom for it in path])).max() < 0.2
    assert path[-2].center == pytest.approx(center, abs=0.01)


def test_a_flight_climbs_so_that_the_ground_never_rushes_past(map_):
    path = list(cameras(map_, lambda: map_.fly_to(center=(100, 10), duration=1), steps=200))
    assert min(it.zoom for it in path) < 3
    steps = [np.hypot(*(a.project(b.center) - (200, 150))) for a, b in itertools.pairwise(path)]
    assert max(steps) < 60


def test_moves_take_the_short_way_round(map_):
    map_.jump_to(center=(170, 0), bearing=170)
    for camera in cameras(map_, lambda: map_.ease_to(center=(-170, 0), bearing=-170, duration=1)):
        assert abs(camera.center[0]) >= 169.999 and abs(camera.bearing) >= 169.999


def test_the_place_that_a_move_goes_around_keeps_still(map_):
    map_.jump_to(pitch=50)
    place = map_.unproject((60, 220))
    for camera in cameras(map_, lambda: map_.ease_to(zoom=14, bearing=90, around=place, duration=1)):
        assert camera.project(place) == pytest.approx((60, 220), abs=0.01)


@pytest.mark.parametrize(
    ("interrupt", "goes_on"),
    [
        (lambda it: it.jump_to(pitch=5), False),
        (lambda it: it.stop(), False),
        (lambda it: it.resize(9, 9), True),
    ],
)
def test_what_interrupts_a_move(map_, interrupt, goes_on):
    for step, _ in enumerate(cameras(map_, lambda: map_.ease_to(zoom=12, duration=1))):
        if step == 25:
            interrupt(map_)
    assert map_.camera.zoom == (12 if goes_on else 11)
    assert map_.camera.size == ((9, 9) if goes_on else (400, 300))


@pytest.mark.parametrize(
    ("options", "words"),
    [({"zom": 3}, "zom"), ({"duration": -1}, "seconds"), ({"center": (0, 0), "around": (1, 1)}, "not both")],
)
def test_a_bad_move_is_refused(map_, options, words):
    with pytest.raises(XgisError, match=words):
        map_.ease_to(**options)
