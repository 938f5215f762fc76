"""A camera path as frames."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from tests.drawing import feature, layer, open_map, style
from xgis_py import LimitError, XgisError
from xgis_py.sources.sprites import Image
from xgis_py.symbols.stock import Stock
from xgis_py.symbols.text.glyphs import GlyphTable

WORDS = {"id": "words", "type": "symbol", "source": "data", "layout": {"text-field": ["get", "name"]}}
PAIR = style([feature("Point", (0, 0), name="HHHH"), feature("Point", (0, -6), name="EEEE")], WORDS)


def cameras_of(map_, *args, **options):
    return [map_.camera for _ in map_.frames(*args, **options)]


def test_steps_follow_one_another_and_the_camera_is_put_back():
    steps = [
        {"zoom": 4, "duration": 1, "easing": lambda it: it},
        {"center": (30, 10), "fly": True, "duration": 0.5},
    ]
    with open_map(PAIR) as m:
        before, cameras = m.camera, cameras_of(m, steps, fps=4)
        assert [it.zoom for it in cameras[:5]] == pytest.approx([2, 2.5, 3, 3.5, 4])
        assert (len(cameras), cameras[-1].center, cameras[5].zoom < 4) == (7, (30, 10), True)
        assert (m.camera, m.clock, m.is_moving) == (before, None, False)
        for _ in m.frames(lambda _: {"zoom": 9}, duration=1):
            break
        assert m.camera == before


def test_a_function_gives_the_camera_for_each_time():
    with open_map(PAIR) as m:
        cameras = cameras_of(m, lambda seconds: {"bearing": 90 * seconds}, fps=10, duration=0.3)
    assert [it.bearing for it in cameras] == pytest.approx([0, 9, 18])


@pytest.mark.parametrize("piece_size", [None, 80])
def test_labels_fade_rather_than_blink_and_a_film_is_always_the_same(piece_size):
    # Zooming out crosses into other tiles twice, and makes the two labels collide.
    steps = [{"zoom": 0.2, "duration": 1}, {"duration": 0.7}]
    with open_map(PAIR, (96, 128), zoom=2.5) as m:
        m.piece_size = piece_size
        first, film, again = m.render(), np.array(list(m.frames(steps))), np.array(list(m.frames(steps)))
        m.jump_to(zoom=0.2)
        last = m.render()
    assert (film == again).all()
    assert (film[0] == first).all()
    assert (film[-1] == last).all()
    ink = film[..., 3].sum((1, 2), np.int64)
    assert ink[-1] < 0.6 * ink[0]
    assert np.abs(np.diff(ink)).max() < 0.2 * (ink[0] - ink[-1])


def test_an_icon_has_one_number_however_many_threads_meet_it_first():
    # A label is known from frame to frame by this number. With two, it would fade out and in again.
    both, image = threading.Barrier(2, timeout=10), Image(np.zeros((4, 4, 4), np.uint8))

    def find_image(name):
        both.wait()
        return image

    stock = Stock(SimpleNamespace(table=GlyphTable()), find_image)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(stock.icon, ["bus"] * 2, [False] * 2)
    assert first == second


def test_an_edit_between_frames_eases_on_the_films_clock():
    with open_map(style([], layer("background", color="black"))) as m:
        reds = []
        for frame in m.frames([{"duration": 0.5}], fps=10):
            reds.append(int(frame[0, 0, 0]))
            m.set_paint_property("background", "background-color", "red")
    assert reds[0] == reds[1] == 0 < reds[2] < reds[3] < reds[4] == reds[5] == 255


@pytest.mark.parametrize(
    ("path", "options", "error"),
    [
        ([{"zom": 3}], {}, XgisError),
        ([(2, 48)], {}, XgisError),
        (lambda _: {}, {}, XgisError),
        ([{}], {"fps": 0}, XgisError),
        ([{"zoom": 3}, {"duration": 1e9}], {}, LimitError),
    ],
)
def test_a_bad_path_is_refused_at_the_call(path, options, error):
    with open_map(PAIR) as m:
        before = m.camera
        with pytest.raises(error):
            m.frames(path, **options)
        assert (m.camera, m.clock) == (before, None)
