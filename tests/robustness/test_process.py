"""Nothing aborts or hangs the interpreter, or leaves a map spoilt."""

import json
import os
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from tests.drawing import area, decode, draw, layer, open_map, style
from tests.frame.steps import Step
from xgis_py import AdapterError, Map
from xgis_py.cli import main

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or devices")
SQUARE = style([area(-5, -5, 5, 5)], layer("fill"))


def test_a_lost_device_raises_and_a_new_map_works(run_alone):
    run_alone("""
        import pytest
        from tests.drawing import *
        from tests.frame.steps import Step
        from xgis_py import AdapterError
        from xgis_py.gpu.device import shared_gpu

        square = style([area(-5, -5, 5, 5)], layer("fill"))
        expected = draw(square)
        for when in ("before any frame", "between frames", "in a frame", "before the read-back"):
            with open_map(square) as map_:
                device = map_._renderer.gpu.device
                if when != "before any frame":
                    map_.render()
                if when == "in a frame":
                    map_.add_pass(Step("loss", execute=lambda *_: device.destroy()))
                elif when == "before the read-back":
                    map_._renderer._end_frame = device.destroy
                else:
                    device.destroy()
                for call in (map_.render, map_.render, lambda: map_.render_tile(0, 0, 0)):
                    with pytest.raises(AdapterError, match="lost"):
                        call()
            assert (draw(square) == expected).all()
    """)


def test_running_out_of_gpu_memory_raises_and_the_map_goes_on(monkeypatch):
    import wgpu

    def refuse(**_):
        raise wgpu.GPUOutOfMemoryError("Not enough memory left.")

    with open_map(SQUARE) as map_:
        with monkeypatch.context() as patch:
            patch.setattr(map_._renderer.gpu.device, "create_texture", refuse)
            with pytest.raises(AdapterError, match="out of memory"):
                map_.render()
        assert (map_.render() == draw(SQUARE)).all()


@posix
def test_a_forked_child_raises(run_alone):
    run_alone("""
        import os, signal, pytest
        from tests.drawing import *
        from xgis_py import XgisError

        square = style([area(-5, -5, 5, 5)], layer("fill"))
        with open_map(square) as map_:
            expected = map_.render()
            if not (child := os.fork()):
                signal.alarm(30)
                for call in (map_.render, lambda: draw(square)):
                    with pytest.raises(XgisError, match="fork"):
                        call()
                map_.close()
                os._exit(0)
            assert os.waitpid(child, 0)[1] == 0
            assert (map_.render() == expected).all()
    """)


@posix
def test_an_interrupt_at_any_moment_leaves_the_map_usable(run_alone, tmp_path):
    run_alone(f"""
        import gc, pathlib, random, signal, time
        from tests.robustness.scenes import SCENES, open_scene

        layers = [layer | {{"id": name}} for name, layer in SCENES.items()]
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with open_scene(pathlib.Path({str(tmp_path)!r}), layers, zoom=1, pitch=30) as map_:
            style, expected, hits = map_.style, map_.render(), 0
            for round in range(int({os.environ.get("XGIS_INTERRUPTS", 15)})):
                map_.set_style(style)
                started = time.perf_counter()
                try:
                    signal.setitimer(signal.ITIMER_REAL, random.Random(round).random() * took if round else 0)
                    map_.render()
                    signal.setitimer(signal.ITIMER_REAL, 0)
                    took = time.perf_counter() - started
                except KeyboardInterrupt:
                    hits += 1
                gc.collect()
                assert (map_.render() == expected).all()
        assert hits
    """)


def test_an_interrupt_between_two_steps_of_an_upload_is_not_drawn(monkeypatch):
    document = style([area(-5, -5, 5, 5)], layer("line", width=4, dasharray=[1, 1]))

    def interrupt(*_):
        raise KeyboardInterrupt

    with open_map(document) as map_:
        map_.add_pass(Step("nothing"))
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            atlas = map_._renderer._studio.stage.atlas
            patch.setattr(
                atlas, "_pixels", type("Pixels", (), {"shape": (256, 1024, 4), "__setitem__": interrupt})()
            )
            map_.render()
        assert (map_.render() == draw(document)).all()


def test_nowhere_to_write(run_alone, server, tmp_path):
    """A folder inside a file cannot be made, even by root."""
    (tmp_path / "file").touch()
    document = {"version": 8, "sources": {}, "layers": [layer("background", color="red")]}
    server.routes["/style.json"] = 200, {"Cache-Control": "max-age=60"}, json.dumps(document).encode()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XGIS_CACHE_DIR"), str(tmp_path / "file/folder"))
    script = f"from tests.drawing import *; assert colors(draw('{server.url}/style.json')) == {{RED}}"
    run_alone(script, PYTHONDONTWRITEBYTECODE="1", **nowhere)


@pytest.mark.parametrize(
    ("error", "line", "status"),
    [
        (OSError(28, "No space left on device"), "No space left", 1),
        (MemoryError(), "out of memory", 1),
        (KeyboardInterrupt(), "interrupted", 130),
        (ValueError("two\nlines"), "ValueError: two lines", 1),
    ],
)
def test_a_command_ends_in_one_line(monkeypatch, error, line, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(Map, "save", fail)
    result = CliRunner().invoke(main, ["render"], catch_exceptions=False)
    assert (result.exit_code, result.output.count("\n")) == (status, 1) and line in result.output


def test_a_usage_error_is_one_line():
    result = CliRunner().invoke(main, ["render", "--zoom", "near"])
    assert (result.exit_code, result.output.count("\n")) == (2, 1)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "map.png")
    got = []
    reader = threading.Thread(target=lambda: got.append(pipe.read_bytes()), daemon=True)
    reader.start()
    with open_map(SQUARE) as map_:
        map_.save(pipe)
        reader.join(30)
        assert pipe.is_fifo() and (decode(got[0]) == map_.render()).all()


@posix
def test_standard_output_may_be_a_file_or_a_closed_pipe(tmp_path):
    (tmp_path / "style.json").write_text(json.dumps(SQUARE))
    command = [sys.executable, "-m", "xgis_py", "render", tmp_path / "style.json", "-o", "/dev/stdout"]
    with (tmp_path / "out").open("w+b") as file:
        subprocess.run(command, stdout=file, check=True)
        file.seek(0)
        assert decode(file.read()).shape == (768, 1024, 4)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "Broken pipe" in done.stderr
