"""What each layer type paints."""

import numpy as np
import pytest

from tests import makers
from tests.drawing import (
    BLUE,
    CLEAR,
    GREEN,
    RED,
    WHITE,
    area,
    at,
    colors,
    decode,
    draw,
    feature,
    layer,
    open_map,
    style,
)
from xgis_py import XgisWarning

EAST_WEST = feature("LineString", [[-4, 0], [4, 0]])


def ink(picture):
    """Pixels' worth of paint."""
    return picture[..., 3].sum() / 255


def test_a_translucent_colour_over_nothing_is_saved_with_straight_alpha():
    red = "rgba(255,0,0,0.8)"
    for only in (layer("background", color=red), layer("fill", color=red)):
        with open_map(style([area(-90, -60, 90, 60)], only)) as map_:
            assert colors(decode(map_.to_png())) == {(255, 0, 0, 204)}


def test_the_background_is_a_clear_only_while_the_world_fills_the_view():
    with open_map(style([], layer("background", color="red"))) as map_:
        assert colors(map_.render()) == {RED}
        assert map_.last_frame.draws == 0
        map_.jump_to(center=(0, 85.0511287798))
        picture = map_.render()
        assert (colors(picture[:31]), colors(picture[33:])) == ({CLEAR}, {RED})
        map_.jump_to(center=(0, 0), pitch=85)
        assert (colors(map_.render()[:8]), colors(map_.render()[32:])) == ({CLEAR}, {RED})


@pytest.mark.parametrize(("cap", "extra"), [("butt", 0), ("square", 100), ("round", np.pi * 25)])
def test_caps_add_their_area(cap, extra):
    length = 8 / 360 * 2048
    picture = draw(style([EAST_WEST], layer("line", width=10, cap=cap)))
    assert ink(picture) == pytest.approx(length * 10 + extra, abs=16)


def test_joins_fill_more_or_less_of_a_corner():
    corner = feature("LineString", [[-4, -2], [2, -2], [2, 4]])
    bevel, rounded, miter = (
        ink(draw(style([corner], layer("line", width=20, join=it)))) for it in ("bevel", "round", "miter")
    )
    assert miter - bevel == pytest.approx(50, abs=8)
    assert miter - rounded == pytest.approx(100 - 25 * np.pi, abs=3)


@pytest.mark.parametrize("join", ["bevel", "round", "miter"])
def test_a_translucent_line_does_not_darken_at_its_joins(join):
    zigzag = feature("LineString", [[-4, -3], [-2, 0.3], [1, -0.7], [4, 3]])
    assert draw(style([zigzag], layer("line", width=8, opacity=0.5, join=join)))[..., 3].max() <= 128


def test_a_gradient_step_stays_sharp_on_a_very_long_line():
    step = ["step", ["line-progress"], "red", 1e-6, "blue"]
    route = style(
        [feature("LineString", [[0, 0], [100, 0]])], layer("line", width=4, gradient=step), lineMetrics=True
    )
    row = draw(route, zoom=17, center=(1e-4, 0))[32]
    assert (colors(row[16:29]), colors(row[35:])) == ({RED}, {BLUE})


def test_paint_that_varies_by_feature_and_zoom_blends_between_zooms():
    radius = ["interpolate", ["linear"], ["zoom"], 2, ["get", "r"], 3, ["*", 3, ["get", "r"]]]
    picture = draw(style([feature("Point", [0, 0], r=10)], layer("circle", radius=radius)), zoom=2.5)
    assert ink(picture) == pytest.approx(np.pi * 19.5**2, rel=0.01)


@pytest.mark.parametrize(("west", "east", "top"), [(1, 2, BLUE), (2, 1, RED)])
def test_sort_keys_order_circles_in_different_tiles(west, east, top):
    points = [feature("Point", [-1, 1], c="red", k=west), feature("Point", [1, 1], c="blue", k=east)]
    with open_map(
        style(points, layer("circle", radius=12, color=["get", "c"], sort_key=["get", "k"]))
    ) as map_:
        assert at(map_, map_.render(), (0, 1)) == top


def test_a_circle_reaches_into_a_tile_that_does_not_hold_it():
    with open_map(style([feature("Point", [-0.2, 1])], layer("circle", radius=10, color="red"))) as map_:
        assert RED in colors(decode(map_.render_tile(3, 4, 3)))


def test_the_world_repeats():
    picture = draw(style([area(-20, -20, 20, 20)], layer("fill", color="red")), size=(2400, 16), zoom=0)
    assert [tuple(picture[8, 1200 + 256 * step]) for step in range(-4, 5)] == [RED, CLEAR] * 4 + [RED]


def test_a_pattern_stays_pinned_to_the_ground_at_high_zoom():
    stripes = np.array([[RED] * 3 + [BLUE] * 4], np.uint8)
    with open_map(style([], layer("background", pattern="stripes")), center=(170, 0), zoom=22) as map_:
        map_.add_image("stripes", stripes)
        x = round((170 / 360 + 0.5) * 2**31)
        map_.jump_to(center=((x / 2**31 - 0.5) * 360, 0))
        row = map_.render()[5].astype(int)
    assert np.abs(row - stripes[0, (np.arange(64) + x - 32) % 7]).max() <= 2


def test_a_missing_pattern_draws_nothing_and_is_named():
    with pytest.warns(XgisWarning, match="'bricks'"):
        assert colors(draw(style([area(-9, -9, 9, 9)], layer("fill", pattern="bricks")))) == {CLEAR}


def test_an_absent_raster_tile_is_drawn_from_its_nearest_ancestor(tmp_path):
    tiles = {(0, 0, 0): GREEN, (1, 0, 0): WHITE, (3, 4, 3): RED}
    for (z, x, y), color in tiles.items():
        (tmp_path / f"{z}-{x}-{y}.png").write_bytes(makers.picture(color))
    source = {"type": "raster", "tiles": [str(tmp_path / "{z}-{x}-{y}.png")]}
    picture = draw({"version": 8, "sources": {"data": source}, "layers": [layer("raster")]}, zoom=3)
    assert [tuple(picture[y, x]) for y in (9, 54) for x in (9, 54)] == [WHITE, RED, GREEN, GREEN]


def test_an_image_lies_between_its_corners(tmp_path):
    (tmp_path / "red.png").write_bytes(makers.picture(RED))
    corners = [[-4, 3], [2, 4], [3, -1], [-1, -2]]
    source = {"type": "image", "url": str(tmp_path / "red.png"), "coordinates": corners}
    with open_map({"version": 8, "sources": {"data": source}, "layers": [layer("raster")]}) as map_:
        picture = map_.render()
        assert [at(map_, picture, np.multiply(it, 0.8)) for it in corners] == [RED] * 4
        assert [at(map_, picture, np.multiply(it, 1.25)) for it in corners] == [CLEAR] * 4


@pytest.mark.parametrize("count", [1, 7, 300])
@pytest.mark.parametrize("view", [{}, {"samples": 4, "size": (65, 63), "pitch": 40, "bearing": 10}])
def test_stacked_fills_are_counted_exactly(count, view):
    stack = [layer("background"), *(layer("fill", id=str(n)) for n in range(count)), layer("circle")]
    with open_map(style([area(-3, -3, 3, 3)], *stack), **view) as map_:
        counts = map_.overdraw_counts()
        assert map_.last_frame.passes == ("background", "opaque", "overdraw-compose")
    assert set(np.unique(counts)) == {0, count}
    assert counts[32, 32] == count
