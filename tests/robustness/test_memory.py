"""Nothing grows without end. benchmarks/soak.py looks for longer."""

import gc
import threading
import weakref

import pytest

from tests.drawing import feature, open_map, style
from tests.makers import field
from tests.robustness.scenes import SCENES, open_scene, resident_bytes
from xgis_py.painters.labels import planner
from xgis_py.recent import Recent


@pytest.mark.parametrize("name", SCENES)
def test_frames_do_not_leak(tmp_path, name):
    """Mesa 22's software driver loses 100 KB or more a frame to some shaders that branch on a uniform."""
    with open_scene(tmp_path, [SCENES[name]], pitch=30) as map_:

        def memory_after(frames):
            for frame in range(frames):
                map_.jump_to(zoom=0.1 + frame / 100, bearing=frame)
                assert map_.render().any()
            return resident_bytes()

        # A leak shows in both stretches. A cache that grows once shows in one.
        first, second, third = memory_after(20), memory_after(40), memory_after(40)
        assert min(second - first, third - second) < 40 * 40_000


def test_a_map_that_is_dropped_frees_its_threads_and_memory(tmp_path):
    others = set(threading.enumerate())
    map_ = open_scene(tmp_path, [SCENES[it] for it in ("fill", "signs", "raster", "hillshade")], zoom=1)
    map_.render()
    threads = [it for it in set(threading.enumerate()) - others if it.name.startswith("xgis")]
    parts = [weakref.ref(it) for it in (map_._content, map_._renderer, map_._renderer._studio.stage)]
    del map_
    gc.collect()
    for thread in threads:
        thread.join(30)
    assert threads and not any(thread.is_alive() for thread in threads)
    assert not any(part() for part in parts)


def test_glyph_ranges_are_let_go(server, monkeypatch):
    monkeypatch.setattr(planner, "_FONT_BYTES", 300_000)
    glyph = field(1, 65) + field(2, b"\xff" * 256) + field(3, 10) + field(4, 10) + field(7, 12)
    server.routes |= {f"/{n}/0-255": field(1, field(3, glyph)) + field(9, bytes(50_000)) for n in range(20)}
    label = {"id": "a", "type": "symbol", "source": "data", "layout": {"text-field": "A"}}
    document = style([feature("Point", [0, 0])], label) | {"glyphs": server.url + "/{fontstack}/{range}"}
    with open_map(document) as map_:
        for number in range(20):
            map_.set_layout_property("a", "text-font", [str(number)])
            assert map_.render().any()
            shaper = map_._renderer.labels._planner._shaper
            assert shaper is None or 50_000 < shaper[1].nbytes <= 300_000


def test_recent_keeps_what_is_still_asked_for():
    recent = Recent(3)
    for item in range(10):
        recent.add(item)
        assert recent.among([0, -1]) == [0]
    assert (len(recent), recent.among(range(10))) == (3, [0, 8, 9])
