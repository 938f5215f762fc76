"""Gestures, events, markers and transitions, on a virtual clock."""

import numpy as np
import pytest
from PIL import Image

from tests.drawing import BLUE, GREEN, RED, area, colors, layer, style
from tests.view.screen import difference
from xgis_py import XgisError

LAND = style([area(-100, -70, 100, 70, id=7)], layer("fill", color="red"))


@pytest.fixture
def screen(show):
    screen = show(LAND, size=(300, 200), zoom=5)
    screen.settle()
    return screen


@pytest.mark.parametrize("camera", [{}, {"pitch": 60, "bearing": 70}, {"center": (179.9, 0)}])
def test_the_ground_sticks_to_the_pointer(screen, camera):
    def is_under(point):
        miss = screen.map.unproject(point) - place
        return np.abs((miss + 180) % 360 - 180).max() < 1e-4

    screen.map.jump_to(**camera)
    place = screen.map.unproject((250, 150))
    screen.drag((250, 150), (40, 70))
    screen.settle()
    assert is_under((40, 70)) and not screen.of_type("click")
    for _ in range(4):
        screen.send("wheel", 40, 70, dy=-100)
        screen.frame()
        assert is_under((40, 70))
    screen.settle()
    assert is_under((40, 70)) and screen.map.camera.zoom == 7


def test_a_flick_coasts_on_and_slows_down(screen):
    screen.drag((200, 100), (100, 100), rest=0)
    path = [screen.map.camera.center[0]] + [screen.map.camera.center[0] for _ in screen.frames()]
    steps = np.diff(path)[: np.argmax(path) - 1]
    assert len(steps) > 4 and (steps > 0).all() and (np.diff(steps) < 0).all()
    assert steps[0] * 30 * screen.map.camera.world_size / 360 == pytest.approx(1000, rel=0.1)


def test_a_press_stops_a_flight(screen):
    screen.map.fly_to(center=(40, 40))
    screen.frame(0.2)
    screen.send("pointer_down", 5, 5, button=1)
    stopped = screen.map.camera
    screen.settle()
    assert screen.map.camera == stopped


def test_the_right_button_turns_and_tilts_within_limits(screen):
    screen.drag((100, 190), (160, -900), button=2)
    assert (screen.map.camera.bearing, screen.map.camera.pitch) == pytest.approx((30, 80))
    for end in ((150, 190), (150, -50)):  # from the sky, and into it
        screen.drag((150, 190 - end[1] // 2), end, rest=0)
        screen.settle()
        assert np.abs(screen.map.camera.center).max() < 60
    screen.send("key_down", key="n")
    screen.settle()
    assert (screen.map.camera.bearing, screen.map.camera.pitch) == (0, 0)


@pytest.mark.parametrize(("pause", "modifiers", "zoom"), [(0.1, (), 6), (0.1, ("Shift",), 4), (1, (), 5)])
def test_a_double_click_zooms(screen, pause, modifiers, zoom):
    place = screen.map.unproject((30, 40))
    for _ in range(2):
        screen.click(30, 40, modifiers=modifiers)
        screen.frame(pause)
    screen.map.redraw()
    screen.settle()
    assert screen.map.camera.zoom == zoom and screen.map.project(place) == pytest.approx((30, 40), abs=0.01)


def test_keys_pan_and_zoom(screen):
    place = screen.map.unproject((150, 250))
    for key in ("ArrowDown", "+", "-", "-"):
        screen.send("key_down", key=key)
        screen.settle()
    assert screen.map.camera.center == pytest.approx(place) and screen.map.camera.zoom == 4


def test_events_carry_the_position_and_the_features(screen):
    screen.events.clear()
    screen.send("pointer_move", 10, 20)
    screen.click(10, 20)
    screen.send("pointer_leave")
    screen.map.jump_to(zoom=5.5)
    screen.settle()
    hover, click, left, move, _ = screen.events
    assert [it.type for it in screen.events] == ["hover", "click", "hover", "move", "idle"]
    assert hover.point == click.point == (10, 20) and click.button == 1
    assert click.camera.project(click.lonlat) == pytest.approx((10, 20))
    assert [it["id"] for it in click.features] == [7]
    assert (left.point, left.features, move.camera.zoom) == (None, [], 5.5)
    with pytest.raises(XgisError, match="no event 'clicked'"):
        screen.map.on("clicked", print)


def test_a_handler_may_render_or_close(screen):
    pictures = []
    screen.map.on("move", lambda _: pictures.append(screen.map.render()))
    screen.map.on("move", lambda _: screen.map.close())
    screen.map.jump_to(zoom=9)
    screen.frame()
    assert colors(pictures[0]) == {RED} and not screen.view.needs_frame


@pytest.mark.parametrize("draggable", [True, False])
def test_dragging_a_marker(screen, draggable):
    marker = screen.map.add_marker((0, 0), "blue", draggable=draggable)
    screen.click(150, 80)
    assert screen.of_type("click")[0].marker is marker
    screen.drag((150, 80), (200, 120))
    assert screen.map.project(marker.position) == pytest.approx((200, 140))
    assert (screen.map.camera.center == (0, 0)) == bool(screen.of_type("drag")) == draggable
    picture = screen.settle()
    assert tuple(picture[125, 200]) == BLUE and difference(picture, screen.map.render()) <= 1
    marker.color = "lime"
    assert GREEN in colors(screen.settle())
    with pytest.raises(XgisError, match="CSS colour"):
        marker.color = "bluish"
    screen.map.remove_marker(marker)
    assert colors(screen.settle()) == {RED}


def test_a_raster_adjustment_that_is_unset_fades_away(show, tmp_path):
    Image.new("RGB", (256, 256), "red").save(tmp_path / "tile.png")
    source = {"type": "raster", "tiles": [(tmp_path / "tile.png").as_uri()], "tileSize": 256}
    screen = show({"version": 8, "sources": {"data": source}, "layers": [layer("raster", saturation=-1)]})
    screen.settle()
    screen.map.set_paint_property("raster", "raster-saturation", None)
    grey, halfway, red = (int(screen.frame(seconds)[64, 64, 0]) for seconds in (0, 0.15, 0.2))
    assert grey < halfway < red == 255


def test_paint_changes_over_its_transition_but_render_shows_the_end(screen):
    def middle(seconds):
        return screen.frame(seconds)[100, 150, :3].tolist()

    screen.map.set_paint_property("fill", "fill-color-transition", {"duration": 1000, "delay": 500})
    screen.map.set_paint_property("fill", "fill-color", "blue")
    assert middle(0) == middle(0.5) == [255, 0, 0]
    assert colors(screen.map.render()) == {BLUE}
    assert middle(0.5) == pytest.approx([128, 0, 128], abs=1)
    screen.map.set_paint_property("fill", "fill-color", "lime")
    assert middle(0) == pytest.approx([128, 0, 128], abs=1)
    assert middle(1) == pytest.approx([64, 128, 64], abs=1) and screen.view.needs_frame
    assert middle(0.51) == [0, 255, 0] and not screen.view.needs_frame
