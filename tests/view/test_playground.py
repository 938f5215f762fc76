"""Each example that opens a window is run, looked at, and used."""

import time

import numpy as np
import pytest

from tests.view.desktop import ROOT, need, wait_for

EXAMPLES = {
    "qt_app": ("qt", ("mousemove", 12, 10, "click", 1)),
    "tk_app": ("tk", ("mousemove", 360, 220, "mousedown", 1, "mousemove", 300, 200, "mouseup", 1)),
    "live_tracking": ("glfw", ()),
    "heatmap": ("glfw", ("key", "minus")),
    "buildings": ("glfw", ("mousemove", 440, 320, "sleep", 0.1, "mousemove", 450, 330)),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_shows_a_map_that_answers(desktop, name):
    def look():
        assert program.poll() is None, program.stderr.read()
        return desktop.screenshot(200, 50, 400, 400)

    def steady_picture():
        before = look()
        time.sleep(0.3)
        is_map = len(np.unique(before.reshape(-1, 3), axis=0)) > 300
        return [before] if is_map and (not action or (before == look()).all()) else None

    toolkit, action = EXAMPLES[name]
    need(toolkit)
    program = desktop.start(ROOT / "playground" / f"{name}.py")
    desktop.window(program, "xgis")
    (before,) = wait_for(steady_picture)
    if action:
        desktop.do(*action)
    wait_for(lambda: (look() != before).any())
    program.kill()
    assert not [
        it for it in program.communicate()[1].splitlines() if "Traceback" in it or "XgisWarning" in it
    ]
