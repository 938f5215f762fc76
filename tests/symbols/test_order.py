"""The order in which labels take room and are stacked, across the borders of tiles."""

import numpy as np

from tests.drawing import BLUE, RED, draw, feature, open_map, style
from tests.symbols.labelled import ink_box, point, square, symbols


def test_labels_are_evenly_spaced_along_a_line_past_its_sources_maxzoom():
    road = feature("LineString", [[45, 1], [45, 65]])
    marks = symbols(icon_image="dot", symbol_placement="line", symbol_spacing=25)
    with open_map(style([road], marks, maxzoom=2), size=(64, 1400), center=(45, 41), zoom=4) as map_:
        map_.add_image("dot", square(RED, 60))
        starts = np.flatnonzero(np.diff((map_.render()[:, 32, 3] > 127).astype(int)) == 1)
    assert len(starts) > 10 and np.ptp(np.diff(starts)) <= 1


def test_a_lower_tiles_halo_covers_a_higher_tiles_text():
    def red_pixels(south):
        places = [point(5.15, south + 0.1, color="red"), point(5, south, color="blue")]
        paint = {"text_color": ["get", "color"], "text_halo_color": "white", "text_halo_width": 4}
        text = symbols(text_field="HE", text_size=40, text_allow_overlap=True, **paint)
        return (draw(style(places, text), center=(5, south), zoom=4) == RED).all(2).sum()

    assert red_pixels(-0.05) < red_pixels(1) / 4


def test_icons_are_stacked_by_height_across_tiles():
    places = [point(-0.1, 1, icon="low"), point(0.1, 1.2, icon="high")]
    with open_map(style(places, symbols(icon_image=["get", "icon"], icon_allow_overlap=True))) as map_:
        map_.add_image("low", square(RED))
        map_.add_image("high", square(BLUE))
        assert (map_.render() == RED).all(2).sum() == 100


def test_an_icon_that_moves_with_its_text_is_not_drawn_without_one():
    fit = {"icon_image": "box", "icon_text_fit": "both", "text_variable_anchor": ["left"]}
    places = [point(1, 1, name="A"), point(1, 4)]
    with open_map(style(places, symbols(text_field="{name}", **fit)), zoom=3, size=(128, 128)) as map_:
        map_.add_image("box", square(RED))
        assert ink_box(map_.render(), RED)[1] > map_.project((1, 4))[1] + 10
