"""A view never waits, never blinks, and ends up with what `render` gives."""

import json
import threading

import numpy as np
import pytest

from tests import makers
from tests.drawing import BLUE, GREEN, RED, area, collection, colors, feature, layer, style
from tests.view.screen import difference
from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.sources.http import Client
from xgis_py.tiles import background
from xgis_py.tiles.jobs import Job

BLACK = (0, 0, 0, 255)
LAND = area(-100, -70, 100, 70, id=1, kind="land")


def vector_tile(zoom):
    return makers.mvt({"land": [makers.polygon(makers.box(-64, -64, 4160, 4160), zoom=zoom)]})


def raster_tile(zoom):
    return makers.picture({2: RED, 3: BLUE}.get(zoom, GREEN))


def served(server, kind="vector"):
    """Translucent, so that ground which is drawn twice shows: red at zoom 2, and blue at zoom 3."""
    color = ["match", ["get", "zoom"], 2, "red", 3, "blue", "lime"]
    source = {"type": kind, "tiles": [server.url + "/{z}/{x}/{y}"], "tileSize": 512}
    if kind == "vector":
        drawn = layer("fill", source_layer="land", color=color, opacity=0.4, antialias=False)
    else:
        drawn = layer("raster", opacity=0.4)
    return {"version": 8, "sources": {"data": source}, "layers": [drawn]}


def hold(server, make, zoom):
    """Serve all tiles down to zoom 3, those of `zoom` only as their gates open."""
    gates = {}
    for z in range(4):
        for x, y in np.ndindex(2**z, 2**z):
            gate = gates[z, x, y] = server.gate(is_open=z != zoom)
            server.routes[f"/{z}/{x}/{y}"] = lambda _, gate=gate, z=z: gate.wait() and make(z)
    return gates


def until(screen, condition):
    return next(it for it in screen.frames() if condition(it))


@pytest.mark.parametrize(("kind", "make"), [("vector", vector_tile), ("raster", raster_tile)])
@pytest.mark.parametrize(("first", "then"), [(2, 3), (3, 2)])
def test_parents_and_children_stand_in_exactly_where_tiles_are_missing(show, server, kind, make, first, then):
    gates, shade = hold(server, make, then), {2: (102, 0, 0, 255), 3: (0, 0, 102, 255)}
    # Zooming in splits one tile into four. Zooming out joins four tiles at the corners of four parents.
    screen = show(served(server, kind), center=(45, 40.98) if then > first else (0, 0), zoom=first)
    assert colors(screen.settle()) == {shade[first]}
    screen.map.jump_to(zoom=then)
    assert colors(screen.frame()) == {shade[first]}
    gates[(3, 4, 2) if then == 3 else (2, 1, 1)].set()
    picture = until(screen, lambda it: shade[then] in colors(it))
    assert colors(picture[:63, :63]) == {shade[then]} and colors(picture[65:]) == {shade[first]}
    assert colors(picture) == set(shade.values())
    for gate in gates.values():
        gate.set()
    assert difference(screen.settle(), screen.map.render() * (0.4, 0.4, 0.4, 2.5)) <= 1


def test_a_stand_in_draws_each_circle_once(show, server):
    def make(zoom):
        return makers.mvt({"land": [makers.point((1950, 1950), (2150, 2150))] if zoom == 2 else []})

    hold(server, make, 3)
    dots = served(server) | {"layers": [layer("circle", source_layer="land", color="red", opacity=0.4)]}
    screen = show(dots, center=(45, 40.98))
    assert screen.settle()[..., 0].max() == 102
    screen.map.jump_to(zoom=3)
    picture = screen.frame()
    assert picture[:64, :, 0].max() == picture[64:, :, 0].max() == 102


@pytest.mark.parametrize(
    "edit",
    [
        lambda it: it.set_data("data", collection(area(-90, -60, 90, 60, kind="sea"))),
        lambda it: it.set_paint_property("fill", "fill-color", ["case", ["has", "kind"], "blue", "lime"]),
        lambda it: it.set_paint_property("fill", "fill-color", "blue"),
        lambda it: it.set_style(style([LAND], layer("fill", color="blue", filter=["has", "kind"]))),
    ],
)
def test_an_edit_shows_all_at_once_and_without_a_blink(show, edit):
    screen = show(style([LAND], layer("fill", color=["match", ["get", "kind"], "land", "red", "blue"])))
    assert colors(screen.settle()) == {RED}
    edit(screen.map)
    shown = [colors(it) for it in screen.frames()]
    assert all(it in ({RED}, {BLUE}) for it in shown) and shown[-1] == {BLUE}


def test_data_that_changes_in_every_frame_keeps_showing_and_holds_no_old_versions(show):
    screen = show(style([feature("Point", (0, 0))], layer("circle", color="red")))
    screen.settle()
    seen = set()
    for step in range(600):
        screen.map.set_data("data", np.array([[step % 20 - 10.0, 0]]))
        _, columns = np.nonzero(screen.frame()[..., 0] == 255)
        assert 5 < np.ptp(columns) < 12
        seen.add(columns.min())
        if len(seen) == 15:
            break
    assert len(seen) == 15
    screen.settle()
    assert screen._renderer._studio.stage.geometry.used < 1000


def test_hovering_and_changing_colours_tessellate_nothing(show, monkeypatch):
    lit = ["case", ["boolean", ["feature-state", "lit"], False], "lime", "red"]
    screen = show(style([LAND], layer("fill", color=lit), layer("line")))
    screen.settle()
    uploads = []
    monkeypatch.setattr("xgis_py.painters.laid_tile.LaidTile._upload", uploads.append)
    screen.map.on(
        "hover", lambda it: screen.map.set_feature_state("data", it.features[0]["id"], {"lit": True})
    )
    screen.send("pointer_move", 60, 60)
    assert colors(screen.settle()) == {GREEN}
    for color in ("blue", ["case", ["has", "kind"], "red", "blue"]):
        screen.map.set_paint_property("fill", "fill-color", color)
        screen.map.set_paint_property("line", "line-color", color)
        assert colors(screen.settle()) == {BLUE if color == "blue" else RED}
    assert uploads == [] and not screen.of_type("error")


def test_a_settled_view_asks_for_no_frame_until_something_changes(show):
    screen = show(style([LAND], layer("fill", color="red")))
    screen.settle()
    screen.map.render(), screen.map.style, screen.map.query_rendered_features([5, 5])
    screen.send("pointer_move", 5, 5)
    assert not screen.view.needs_frame
    for change in (
        lambda it: it.jump_to(zoom=2.1),
        lambda it: it.set_filter("fill", ["has", "kind"]),
        lambda it: it.add_image("dot", np.zeros((1, 1, 4), np.uint8)),
        lambda it: it.set_light({"intensity": 0.1}),
        lambda it: it.add_marker((0, 0)),
        lambda it: setattr(it.markers[0], "position", (1, 1)),
        lambda it: setattr(it, "debug", "overdraw"),
    ):
        change(screen.map)
        assert screen.view.needs_frame
        screen.settle()


def test_sources_and_sprites_are_fetched_off_the_views_thread(show, server, monkeypatch):
    threads, get = set(), Client.get
    monkeypatch.setattr(Client, "get", lambda *it: threads.add(threading.current_thread()) or get(*it))
    gate = server.gate()
    server.routes |= {
        "/land": json.dumps(LAND).encode(),
        "/sprite.json": b'{"grass": {"x": 0, "y": 0, "width": 4, "height": 4, "pixelRatio": 1}}',
        "/sprite.png": lambda _: gate.wait() and makers.picture(GREEN),
    }
    layers = layer("fill", color="red"), layer("fill", "grass", pattern="grass")
    screen = show(style([], *layers, data=f"{server.url}/land") | {"sprite": f"{server.url}/sprite"})
    until(screen, lambda it: colors(it) == {RED})
    gate.set()
    assert colors(screen.settle()) == {GREEN}
    assert threads and threading.current_thread() not in threads


@pytest.mark.parametrize("on_error", ["raise", "warn"])
def test_a_failure_is_reported_and_tried_again(show, server, monkeypatch, on_error):
    monkeypatch.setattr(background, "FIRST_RETRY", 0.2)
    server.routes["/2/2/1"] = [(403, {}, b""), vector_tile(2)]
    screen = show(served(server), center=(45, 40), on_error=on_error)
    assert colors(screen.settle()) == {BLACK}
    (event,) = screen.of_type("error")
    assert "2/2/1" in str(event.error) and "403" in str(event.error)
    assert colors(screen.settle()) == {(102, 0, 0, 255)}


def test_good_data_does_not_wait_for_the_retry_of_bad(show, monkeypatch, tmp_path):
    monkeypatch.setattr(background, "FIRST_RETRY", 60)
    screen = show(style([], layer("fill", color="red")))
    screen.settle()
    screen.map.set_data("data", tmp_path / "missing.geojson")
    screen.settle()
    screen.map.set_data("data", collection(LAND))
    assert colors(screen.settle()) == {RED} and len(screen.of_type("error")) == 1


def test_jobs_run_nearest_first_and_those_that_left_the_view_never_run(monkeypatch):
    monkeypatch.setattr(background, "LAYOUT_THREADS", 1)
    started, gate, done = [], threading.Event(), threading.Semaphore(0)
    jobs = {("it", TileID(4, x, 8)): Job(lambda x=x: started.append(x), print) for x in range(2, 14)}
    blocker, runner = {"blocker": Job(gate.wait, print)}, background.Background(done.release)
    runner.want(jobs | blocker, Camera((9, 9)))
    kept = {key: job for key, job in jobs.items() if key[1].x >= 9}
    runner.want(kept | blocker, Camera((9, 9), center=(80, 0)))
    gate.set()
    assert all(done.acquire(timeout=10) for _ in range(6))
    runner.close()
    assert started == [11, 12, 10, 13, 9]


def test_closing_while_tiles_are_pending_leaves_no_thread_and_prints_nothing(show, server, capfd):
    hold(server, vector_tile, 2)
    others = set(threading.enumerate())  # Maps of earlier tests keep theirs until they are collected.
    for _ in range(50):
        screen, asked = show(served(server)), len(server.requests)
        while len(server.requests) == asked:
            screen.frame()
        screen.close()
        assert not [it for it in set(threading.enumerate()) - others if it.name.startswith("xgis")]
        assert not screen.of_type("error")
    assert capfd.readouterr() == ("", "")
