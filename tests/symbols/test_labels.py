"""Labels and icons in views."""

import pickle

import numpy as np
import pytest

from tests.drawing import BLUE, GREEN, RED, area, collection, draw, feature, open_map, style
from tests.symbols.labelled import ink_box, one_label, point, square, symbols
from xgis_py import XgisError, XgisWarning
from xgis_py.errors import Reporter

WIDE = {"size": (200, 100)}


def test_text_needs_no_glyphs_url_and_is_drawn_by_the_labels_pass():
    with open_map(one_label(), **WIDE) as map_:
        left, top, right, bottom = ink_box(map_.render())
        assert map_.last_frame.passes == ("background", "opaque", "labels")
    assert abs(left + right - 200) <= 3 and abs(top + bottom - 100) <= 5 and 30 < right - left < 50


@pytest.mark.parametrize("camera", [{}, {"bearing": 70, "pitch": 50}, {"zoom": 21.5, "pixel_ratio": 2}])
def test_an_icon_stands_on_its_point(camera):
    place = 2.3456789, 48.87654321
    with open_map(
        style([point(*place)], symbols(icon_image="dot"), maxzoom=22), center=place, **camera
    ) as map_:
        map_.add_image("dot", square(RED))
        map_.jump_to(center=map_.unproject((40, 25)))
        box = np.reshape(ink_box(map_.render()), (2, 2)) / map_.camera.pixel_ratio
        assert box.mean(0) == pytest.approx(map_.project(place), abs=0.6)


def test_the_upper_layer_and_the_lower_sort_key_win():
    points = [point(color="red", rank=2), point(0.5, color="blue", rank=1)]
    lower = symbols(text_field="Low", text_color=["get", "color"], symbol_sort_key=["get", "rank"])
    picture = draw(style(points, lower))
    assert ink_box(picture, BLUE) and not ink_box(picture, RED)
    picture = draw(style(points, lower, symbols("upper", text_field="Up", text_color="lime")))
    assert ink_box(picture, GREEN) and not ink_box(picture, BLUE)


def test_layers_with_the_same_layout_show_the_same_labels():
    points = [point(), point(0.5)]
    shadow = symbols("shadow", text_field="M", text_color="red", text_translate=[0, 6])
    picture = draw(style(points, shadow, symbols(text_field="M", text_color="blue")))
    assert ink_box(picture, RED)[::2] == pytest.approx(ink_box(picture, BLUE)[::2], abs=1)


def test_a_variable_anchor_moves_a_label_out_of_the_way():
    moving = symbols(
        text_field="A", text_color="red", text_variable_anchor=["left", "right"], text_radial_offset=1
    )
    assert ink_box(draw(style([point()], moving)), RED)[0] > 32
    blocker = symbols("blocker", text_field="B", text_offset=[1.3, 0])
    assert ink_box(draw(style([point()], moving, blocker)), RED)[2] < 32


@pytest.mark.parametrize("optional", [False, True])
def test_an_icon_goes_with_its_text_unless_that_is_optional(optional):
    both = symbols(icon_image="dot", text_field="A", text_offset=[0, 1.5], text_optional=optional)
    with open_map(style([point()], both, symbols("blocker", text_field="B", text_offset=[0, 1.5]))) as map_:
        map_.add_image("dot", square(RED))
        assert bool(ink_box(map_.render(), RED)) == optional


def test_text_along_a_line_reads_the_same_whichever_way_that_runs():
    def along(places):
        layer = symbols(text_field="River", symbol_placement="line-center")
        return draw(style([feature("LineString", places)], layer))

    places = [[2, 2], [18, 12]]
    one, other = (along(np.subtract(way, (10, 7)).tolist()) for way in (places, places[::-1]))
    assert ink_box(one) and abs(one.astype(int) - other)[..., 3].max() < 40


def test_short_lines_of_one_name_are_joined_to_make_room():
    pieces = [
        feature("LineString", [[x, 10], [x + 4, 10]], name="Long Road") for x in (22, 10, 26, 14, 18, 30)
    ]
    layer = symbols(text_field=["get", "name"], symbol_placement="line")
    assert ink_box(draw(style(pieces, layer), center=(22, 10), **WIDE))
    assert not ink_box(draw(style(pieces[:3], layer), center=(22, 10), **WIDE))


def test_a_polygons_label_lies_inside_it_and_not_in_its_hole():
    frame = area(1, 1, 21, 11)
    frame["geometry"]["coordinates"] += area(2, 2, 14, 10)["geometry"]["coordinates"]
    with open_map(style([frame], symbols(icon_image="dot")), center=(11, 6), **WIDE) as map_:
        map_.add_image("dot", square(RED, 4))
        lon, _ = map_.unproject(np.reshape(ink_box(map_.render()), (2, 2)).mean(0))
    assert lon == pytest.approx(17.5, abs=0.4)


def test_a_polygons_label_finds_the_one_clearing_among_many_holes():
    frame = area(1, 1, 21, 11)
    for x, y in np.mgrid[1:21, 1:11].reshape(2, -1).T.tolist():
        if not (4 <= x < 8 and 5 <= y < 9):
            frame["geometry"]["coordinates"] += area(x + 0.1, y + 0.1, x + 0.9, y + 0.9)["geometry"][
                "coordinates"
            ]
    with open_map(style([frame], symbols(icon_image="dot")), center=(11, 6), **WIDE) as map_:
        map_.add_image("dot", square(RED, 4))
        spot = map_.unproject(np.reshape(ink_box(map_.render()), (2, 2)).mean(0))
    assert tuple(spot) == pytest.approx((6, 7), abs=0.4)


def test_feature_state_and_paint_change_colours_without_a_new_layout():
    color = ["case", ["boolean", ["feature-state", "hot"], False], "red", "blue"]
    with open_map(
        style([point(-3, id=1), point(3, id=2)], symbols(text_field="M", text_color=color))
    ) as map_:
        assert not ink_box(map_.render(), RED)
        laid_out = map_._renderer.labels._planner.tiles
        map_.set_feature_state("data", 2, {"hot": True})
        picture = map_.render()
        assert ink_box(picture, BLUE)[2] < 32 < ink_box(picture, RED)[0]
        map_.set_paint_property("labels", "text-color", "lime")
        assert ink_box(map_.render(), GREEN) == ink_box(picture)
        assert map_._renderer.labels._planner.tiles is laid_out


def test_edits_to_layout_data_and_images_show():
    with open_map(style([point()], symbols(icon_image="dot"))) as map_:
        map_.add_image("dot", square(RED))
        assert ink_box(map_.render(), RED) == (27, 27, 37, 37)
        map_.add_image("dot", square(BLUE, 20))
        assert ink_box(map_.render(), BLUE) == (22, 22, 42, 42)
        map_.set_layout_property("labels", "icon-anchor", "left")
        assert ink_box(map_.render()) == (32, 22, 52, 42)
        map_.set_data("data", collection())
        assert not ink_box(map_.render())


def test_a_missing_icon_costs_one_warning_and_not_the_text():
    with (
        pytest.warns(XgisWarning, match="nowhere") as caught,
        open_map(one_label(icon_image="nowhere")) as map_,
    ):
        assert ink_box(map_.render()) and ink_box(map_.render())
    assert len(caught) == 1


@pytest.mark.parametrize("size", [0, -5, 1e30])
@pytest.mark.parametrize("placement", ["point", "line"])
def test_absurd_sizes_do_no_harm(size, placement):
    road = feature("LineString", [[1, 1], [40, 1]], size=size)
    layer = symbols(text_field="A b", text_size=["get", "size"], symbol_placement=placement, symbol_spacing=1)
    with open_map(style([road], layer), pitch=60) as map_:
        picture = map_.render()
        map_.render_tile(2, 2, 1)
    assert size > 0 or not ink_box(picture)


@pytest.mark.parametrize(
    ("field", "language", "expected"),
    [
        (["get", "name"], None, "Wien"),
        (["get", "name"], "fr", "Vienne"),
        ("{name:latin}{name:nonlatin}", "FR_ca", "Vienne"),
        (["coalesce", ["get", "name_en"], ["get", "name"]], "it", "Vienna!"),
        (["concat", ["get", "name"], ["get", "ele"]], "fr", "Vienne170"),
        (["get", "name"], "sv", "Wien"),
    ],
)
def test_language_picks_the_name_where_the_data_has_it(field, language, expected):
    names = {
        "name": "Wien",
        "name:latin": "Wien",
        "name:nonlatin": "Вена",
        "name:fr": "Vienne",
        "name:sv": "",
    }
    city = point(name_en="Vienna", name_it="Vienna!", ele=170, **names)
    picture = draw(
        style([point(0, 40, name="Other"), city], symbols(text_field=field)), language=language, **WIDE
    )
    assert np.array_equal(picture, draw(one_label(expected), **WIDE))


def test_a_bad_language_or_font_is_refused_at_once(tmp_path):
    with pytest.raises(XgisError, match="language"):
        open_map(one_label(), language="in French")
    with pytest.raises(XgisError, match=r"absent\.ttf"):
        open_map(one_label(), fonts=[tmp_path / "absent.ttf"])


@pytest.mark.parametrize(("text", "supported"), [("Wien", True), ("दिल्ली", True), ("ភ្នំពេញ", False)])
def test_a_script_is_supported_if_a_font_can_shape_it(text, supported, monkeypatch):
    monkeypatch.setattr("xgis_py.symbols.text.font_library.system_faces", list)
    layer = symbols(text_field="A", filter=["is-supported-script", ["get", "name"]])
    assert bool(ink_box(draw(style([point(name=text)], layer)))) == supported


def test_the_collisions_view_outlines_the_placed_and_the_rejected():
    picture = draw(style([point(1, 1), point(2, 2)], symbols(text_field="A")), debug="collisions")
    placed, text = ink_box(picture, (0, 70, 255)), ink_box(picture, (0, 0, 0))
    assert placed[0] < text[0] and placed[2] > text[2]
    assert ink_box(picture, (229, 0, 0))[2] > placed[2]


def test_the_tiles_view_draws_borders_and_numbers():
    picture = draw(style([]), debug="tiles", size=(200, 200))
    assert (picture[:, 100, 3] == 255).all() and (picture[100, :, 3] == 255).all()
    assert picture[103:120, 103:130, 3].all() and not picture[:95, :95].any()


def test_a_label_looks_the_same_whatever_was_drawn_before():
    text, look = "Waltz, bad nymph, for quick jigs vex. " * 20, {"text_rotate": 17, "text_max_width": 30}
    with open_map(one_label("".join(map(chr, range(0x410, 0x450))), **look), size=(512, 400)) as map_:
        map_.render()
        map_.set_layout_property("labels", "text-field", text)
        assert np.array_equal(map_.render(), draw(one_label(text, **look), size=(512, 400)))


def test_overdraw_lays_out_no_labels_and_leaves_them_to_be_picked():
    with open_map(one_label(icon_image="dot")) as map_:
        map_.overdraw_counts()  # It would warn of the icon.
        map_.add_image("dot", square(RED))
        map_.overdraw_counts()
        assert len(map_.query_rendered_features([32, 32])) == 1


def test_the_missing_icons_of_a_picture_share_a_warning_and_each_is_named_once():
    places = [point(-3, icon="b"), point(3, icon="a")]
    with (
        pytest.warns(XgisWarning) as caught,
        open_map(style(places, symbols(icon_image=["get", "icon"]))) as map_,
    ):
        map_.render()
        map_.set_data("data", collection(*places, point(icon="c")))
        map_.render()
    assert [str(it.message).split(": ")[1] for it in caught] == ["'a', 'b'", "'c'"]


def test_an_icon_that_several_processes_miss_is_named_once():
    reporter = Reporter()
    with pytest.warns(XgisWarning) as caught:
        for names in (["a", "b"], ["b", "c"], ["a"]):
            reporter.repeat(pickle.loads(pickle.dumps(XgisWarning("missing", names))))
    assert [str(it.message) for it in caught] == ["missing: 'a', 'b'", "missing: 'c'"]
