"""Labels in a view fade, and never blink."""

import numpy as np
import pytest

from tests.drawing import collection, feature, style
from tests.view.screen import difference

RED_OR_BLUE = ["match", ["get", "name"], "HHH", "red", "blue"]


def labelled(*features):
    layout = {"text-field": ["get", "name"], "text-size": 30, "symbol-sort-key": ["get", "rank"]}
    return style(
        features,
        {
            "id": "names",
            "type": "symbol",
            "source": "data",
            "layout": layout,
            "paint": {"text-color": RED_OR_BLUE},
        },
    )


def town(longitude, name="HHH", rank=0):
    return feature("Point", (longitude, 0.5), name=name, rank=rank)


def strengths(pictures, channel):
    return [int(it[..., channel].max()) for it in pictures]


def test_labels_fade_in_and_end_as_render_draws_them(show):
    screen = show(labelled(town(1)))
    pictures = list(screen.frames())
    reds = strengths(pictures, 0)
    assert reds == sorted(reds) and len(set(reds)) > 6 and reds[-1] == 255
    assert difference(pictures[-1][..., 0], screen.map.render()[..., 3]) <= 1


@pytest.mark.parametrize("zoom", [4.1, 3.9])
def test_a_label_that_loses_its_room_fades_out_while_the_other_stays(show, zoom):
    screen = show(labelled(town(1), town(3.5, "III", 1)), size=(300, 100), zoom=4.9)
    assert strengths([screen.settle()], 2) == [255]
    screen.map.jump_to(zoom=zoom)
    screen.map.ease_to(zoom=zoom - 0.5, duration=0.1)
    pictures = list(screen.frames())
    blues = strengths(pictures, 2)
    assert blues == sorted(blues, reverse=True) and len(set(blues)) > 6 and (blues[0], blues[-1]) == (255, 0)
    assert set(strengths(pictures, 0)) == {255}


@pytest.mark.parametrize(
    "edit",
    [
        lambda it: it.ease_to(zoom=5, duration=1),
        lambda it: it.ease_to(zoom=0, bearing=90, duration=1),
        lambda it: it.set_data("data", collection(town(4))),
        lambda it: it.set_layout_property("names", "text-size", 40),
        lambda it: it.set_paint_property("names", "text-color", ["case", ["has", "name"], "red", "blue"]),
        lambda it: it.add_image("dot", np.zeros((1, 1, 4), np.uint8)),
        lambda it: it.get_image("dot") or it.add_image("dot", np.zeros((1, 1, 4), np.uint8)),
        lambda it: it.set_style(labelled(town(2))),
    ],
)
def test_a_label_never_blinks(show, edit):
    screen = show(labelled(town(0.1)))
    screen.settle()
    edit(screen.map)
    pictures = list(screen.frames(seconds=1 / 100))
    assert set(strengths(pictures, 0)) == {255}
    assert difference(pictures[-1][..., 0], screen.map.render()[..., 3]) <= 1


def test_labels_follow_data_that_changes_in_every_frame(show):
    screen = show(labelled(town(0.1)), size=(400, 64))
    screen.settle()
    seen = set()
    for step in range(1000):
        screen.map.set_data("data", collection(town(1 + step % 20)))
        _, columns = np.nonzero(screen.frame()[..., 0] == 255)
        assert 40 < np.ptp(columns) < 70
        seen.add(columns.min())
        if len(seen) == 15:
            break
    assert len(seen) == 15
    screen.settle()
    assert screen._renderer._studio.stage.cells.used < 100


def test_a_labels_colour_has_its_transition(show):
    screen = show(labelled(town(1)))
    screen.map.set_paint_property("names", "text-color", "red")
    screen.settle()
    screen.map.set_paint_property("names", "text-color", "blue")
    assert len(set(strengths(screen.frames(), 2))) > 6
