"""Real windows, with real input. Qt's and Tk's hold two maps, and the second is the one that is used."""

import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from tests.drawing import area, collection, colors, layer
from tests.view.desktop import ROOT, ask, need, wait_for
from tests.view.screen import difference


@pytest.mark.parametrize("scale", [1, 1.5, 2])
@pytest.mark.parametrize("toolkit", ["glfw", "qt", "tk"])
def test_a_window_follows_the_mouse_and_shows_what_render_gives(desktop, tmp_path, toolkit, scale):
    need(toolkit)
    app = desktop.start(ROOT / "tests/view/app.py", toolkit, scale, scale=scale)
    window, count = desktop.window(app, "under test"), ask(app, "len(views)")
    index = count - 1
    the_map = f"views[{index}].map"

    def until(condition):
        wait_for(lambda: ask(app, f"bool({condition}) and all(map(is_idle, range({count})))"))

    def check_pictures(width, height):
        until(f"{the_map}.camera.pixels == ({width}, {height})")
        for number in range(count):
            ask(app, f"views[{number}].map.save({str(tmp_path / 'render.png')!r})")
            rendered = np.asarray(Image.open(tmp_path / "render.png").convert("RGB"))
            assert len(np.unique(rendered)) > 100
            wait_for(lambda: difference(desktop.screenshot(number * width, 0, width, height), rendered) <= 1)  # noqa: B023

    def pointer(x, y):
        return "mousemove", round((index * 300 + x) * scale), round(y * scale)

    def shown_at(place):
        return ask(app, f"{the_map}.project({place})")

    check_pictures(round(300 * scale), round(200 * scale))
    assert ask(app, f"{the_map}.camera.pixel_ratio") == scale

    place = ask(app, f"{the_map}.unproject((200, 120))")
    desktop.do(*pointer(199, 120), "sleep", 0.05, *pointer(200, 120), "mousedown", 1, *pointer(180, 110))
    desktop.do(*pointer(120, 80), "sleep", 0.3, "mouseup", 1)
    until(f"{the_map}.project({place})[0] < 125")
    assert shown_at(place) == pytest.approx((120, 80), abs=1)
    assert ask(app, f"last('click', {index}) is None")

    desktop.do("click", 4)
    until(f"{the_map}.camera.zoom > 3.4")
    assert shown_at(place) == pytest.approx((120, 80), abs=1)

    x, y = shown_at([12, 43])
    desktop.do(*pointer(x, y), "click", 1)
    until(f"last('click', {index})")
    assert shown_at(ask(app, f"last('click', {index}).lonlat")) == pytest.approx((x, y), abs=1)
    assert "Italy" in ask(app, f"[it['properties'].get('name') for it in last('click', {index}).features]")

    desktop.do("key", "shift+Right")
    until(f"{the_map}.camera.bearing == 15")
    desktop.do("windowsize", window, 342 * count * 2, 450)
    check_pictures(684, 450)
    if count == 2:
        assert ask(app, "[views[0].map.camera.center, last('click', 0)]") == [[10, 45], None]
    frames = ask(app, "[it.frames for it in views]")
    time.sleep(0.2)
    assert ask(app, "[it.frames for it in views]") == frames
    assert ask(app, "[repr(it.error) for _, it in events if it.type == 'error']") == []


def test_xgis_view_reloads_a_saved_style_and_survives_a_bad_one(desktop, tmp_path):
    def save(color):
        layers = [{"id": "paper", "type": "background", "paint": {"background-color": color}}]
        file.write_text(json.dumps({"version": 8, "sources": {}, "layers": layers}))

    def middle():
        return desktop.screenshot(200, 150, 1, 1)[0, 0].tolist()

    def has_notice():
        return len(np.unique(desktop.screenshot(0, 0, 200, 20).reshape(-1, 3), axis=0)) > 1

    file = tmp_path / "style.json"
    save("blue")
    program = desktop.start("-m", "xgis_py", "view", file, "--size", "400x300", "--debug", "overdraw")
    desktop.window(program, "style.json")
    wait_for(lambda: middle() == [0, 0, 4])
    desktop.do("key", "o")
    wait_for(lambda: middle() == [0, 0, 255])
    save("no colour")
    wait_for(has_notice)
    assert middle() == [0, 0, 255]
    save("lime")
    wait_for(lambda: middle() == [0, 255, 0] and not has_notice())
    program.send_signal(signal.SIGINT)
    said = [line for line in program.communicate(timeout=30)[1].splitlines() if "Error" in line]
    assert len(said) == 1 and "background-color" in said[0]


@pytest.mark.parametrize("name", ["shape.geojson", "shape.json", "world.pmtiles"])
def test_xgis_view_makes_up_a_style_for_data(tmp_path, name):
    from xgis_py.view.subject import Subject

    file = ROOT / "xgis_py/assets/world" / name if name.endswith("pmtiles") else tmp_path / name
    if not file.exists():
        file.write_text(json.dumps(collection(area(20, 10, 21, 11, name="plot"))))
    with Subject(str(file)).open(size=(200, 200)) as map_:
        found = map_.query_rendered_features(map_.project((20.5, 10.5)))
        assert {it["properties"].get("name") for it in found} >= {"Chad" if "world" in name else "plot"}


def test_xgis_view_finds_the_layers_of_an_archive_that_lists_none(public_data):
    from xgis_py.view.subject import Subject

    with Subject(str(public_data / "basemap/omt.pmtiles")).open(size=(200, 200)) as map_:
        assert {"water-fill", "boundary-line"} <= set(map_.layers)
        assert len(colors(map_.render())) > 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_xgis_view_says_so_when_there_is_no_display(monkeypatch, tmp_path):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
    result = subprocess.run([sys.executable, "-m", "xgis_py", "view"], capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.startswith("Error: cannot open a window")


_CLOSING = {
    "qt": """
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget
from xgis_py.qt import MapWidget
app = QApplication([])
def open_and_close():
    window = QWidget()
    view = MapWidget(style, window, size=(64, 64)).view
    window.show()
    while not view._background.is_loading or view.frames < 2:
        app.processEvents()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.DeferredDelete)
    return view
""",
    "tk": """
import tkinter
from xgis_py.tk import MapWidget
root = tkinter.Tk()
def open_and_close():
    (widget := MapWidget(root, style, size=(64, 64))).pack()
    while not widget.view._background.is_loading or widget.view.frames < 2:
        root.update()
    widget.destroy()
    return widget.view
""",
}


@pytest.mark.parametrize("toolkit", _CLOSING)
def test_destroying_a_widget_while_tiles_are_pending_ends_its_threads_in_silence(desktop, server, toolkit):
    need(toolkit)
    gate = server.gate()
    server.routes["/0/0/0"] = lambda _: gate.wait() and None
    source = {"type": "raster", "tiles": [server.url + "/{z}/{x}/{y}"], "maxzoom": 0}
    style = {"version": 8, "sources": {"data": source}, "layers": [layer("raster")]}
    ending = """
import threading
for _ in range(10):
    assert open_and_close().map._closed
    assert not [it for it in threading.enumerate() if it.name.startswith("xgis")]
"""
    program = desktop.start("-c", f"style = {style}{_CLOSING[toolkit]}{ending}")
    assert (*program.communicate(timeout=90), program.returncode) == ("", "", 0)


def test_a_qt_widget_draws_after_another_was_destroyed_with_a_frame_on_the_gpu(desktop):
    need("qt")
    script = """
import time
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from xgis_py.qt import MapWidget
app = QApplication([])
for _ in range(3):
    widget, deadline = MapWidget(size=(1200, 800), samples=4), time.monotonic() + 60
    widget.show()
    while widget.view.frames < 3:
        assert time.monotonic() < deadline, "it stopped drawing"
        widget.map.redraw()
        app.processEvents()
    widget.deleteLater()
    app.sendPostedEvents(None, QEvent.DeferredDelete)
    time.sleep(0.3)
"""
    program = desktop.start("-c", script)
    assert (*program.communicate(timeout=150), program.returncode) == ("", "", 0)
