import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from xgis_py import IncompleteError, XgisError, render_pyramid
from xgis_py.cli import main
from xgis_py.publish.pyramid.press import Press

SMALL = {"zoom": (0, 2), "tile_size": 256}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def work_folder(out):
    return out.with_name(out.name + ".xgis-partial") if out.suffix else out / ".xgis-partial"


@pytest.fixture
def run_until(monkeypatch):
    """Runs a pyramid, and calls `event` once it has stored `count` tiles."""

    def run(count, event, *arguments, **options):
        outcomes = Press.outcomes

        def watched(press, blocks):
            for index, outcome in enumerate(outcomes(press, blocks)):
                if index == count:
                    patch.undo()
                    event()
                yield outcome

        with monkeypatch.context() as patch:
            patch.setattr(Press, "outcomes", watched)
            return render_pyramid(*arguments, **options)

    return run


@pytest.fixture
def interrupt(run_until):
    def run(count, *arguments, **options):
        with pytest.raises(KeyboardInterrupt):
            run_until(count, lambda: signal.raise_signal(signal.SIGINT), *arguments, **options)

    return run


@pytest.fixture
def unbroken(style, tmp_path, read_tiles):
    def draw(**options):
        render_pyramid(style, tmp_path / "unbroken", **options)
        return read_tiles(tmp_path / "unbroken")

    return draw


def test_ctrl_c_then_only_the_rest(style, out, interrupt, unbroken, read_tiles, assert_same_pictures):
    interrupt(8, style, out, **SMALL)
    assert out.is_dir() or not out.exists()
    assert render_pyramid(style, out, **SMALL).drawn == 21 - 8
    assert_same_pictures(read_tiles(out), unbroken(**SMALL))
    assert render_pyramid(style, out, **SMALL).drawn == 0
    assert not work_folder(out).exists()


KILLED_RUN = """
import os, signal, sys
from xgis_py import render_pyramid
from xgis_py.publish.pyramid.press import Press
from xgis_py.publish.pyramid.stores import archive

def outcomes(press, blocks, original=Press.outcomes):
    for index, outcome in enumerate(original(press, blocks)):
        archive._COMMIT_SECONDS = 0 if index < 8 else 1000
        if index == 12:
            os.kill(os.getpid(), signal.SIGKILL)
        yield outcome

Press.outcomes = outcomes
render_pyramid(*sys.argv[1:], (0, 2), tile_size=256)
"""


@posix
def test_kill_9_loses_only_what_was_not_committed(style, out, unbroken, read_tiles, assert_same_pictures):
    assert subprocess.call([sys.executable, "-c", KILLED_RUN, style, out]) == -signal.SIGKILL
    assert out.is_dir() or not out.exists()
    assert render_pyramid(style, out, **SMALL).drawn == 21 - (12 if out.is_dir() else 8)
    assert_same_pictures(read_tiles(out), unbroken(**SMALL))


@posix
def test_a_write_that_fails_half_way(style, out, run_until, unbroken, read_tiles, assert_same_pictures):
    import resource

    expected, limits = unbroken(**SMALL), resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with pytest.raises(XgisError, match="cannot write"):
            run_until(
                3, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1])), style, out, **SMALL
            )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    if out.exists():
        assert read_tiles(out).items() < expected.items()
    render_pyramid(style, out, **SMALL)
    assert_same_pictures(read_tiles(out), expected)


def test_a_second_run_at_once_is_refused(style, out, run_until, read_tiles):
    def rival():
        with pytest.raises(XgisError, match="another run"):
            render_pyramid(style, out, 0, overwrite=True)

    run_until(3, rival, style, out, **SMALL)
    assert len(read_tiles(out)) == 21


@pytest.mark.parametrize("finished", [False, True])
def test_other_settings_are_refused_unless_told(style, out, finished, interrupt, read_tiles):
    render_pyramid(style, out, **SMALL) if finished else interrupt(3, style, out, **SMALL)
    for change in ({"zoom": (0, 1)}, {"format": "webp"}, {"pixel_ratio": 2}, {"samples": 4}):
        with pytest.raises(XgisError, match=f"other settings .{next(iter(change))}"):
            render_pyramid(style, out, **SMALL | change)
    with pytest.raises(XgisError, match="region"):
        render_pyramid(style, out, bounds=(0, 0, 9, 9), **SMALL)
    style.with_name("shapes.geojson").write_text('{"type": "Point", "coordinates": [0, 0]}')
    with pytest.raises(XgisError, match="style_and_data"):
        render_pyramid(style, out, **SMALL)
    render_pyramid(style, out, 0, format="webp", overwrite=True)
    assert read_tiles(out).keys() == {(0, 0, 0)}


def test_an_overwrite_is_resumed_too(style, out, interrupt, read_tiles):
    render_pyramid(style, out, 0)
    interrupt(8, style, out, overwrite=True, **SMALL)
    assert out.is_dir() or read_tiles(out).keys() == {(0, 0, 0)}
    assert render_pyramid(style, out, overwrite=True, **SMALL).drawn == 21 - 8
    assert render_pyramid(style, out, overwrite=True, **SMALL).drawn == 21


def test_other_peoples_files_are_safe(style, out):
    file = out if out.suffix else out / "3/1/notes.txt"
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    with pytest.raises(XgisError, match="not made by xgis"):
        render_pyramid(style, out, 0)
    assert [it for it in out.parent.rglob("*") if it.is_file() or "xgis" in it.name] == [file]
    render_pyramid(style, out, 0, overwrite=True)
    assert (file.read_bytes() == b"mine") == out.is_dir()


def test_a_later_releases_work_is_left_alone(style, out, interrupt):
    interrupt(3, style, out, **SMALL)
    job = work_folder(out) / "job.json"
    job.write_text(json.dumps(json.loads(job.read_text()) | {"version": 2}))
    with pytest.raises(XgisError, match="later release"):
        render_pyramid(style, out, **SMALL)


@pytest.fixture
def damaged(style, tmp_path):
    """A style over raster tiles, of which 2/1/1 is corrupt. Returns it, and a function that mends it."""
    render_pyramid(style, tmp_path / "source", 2, tile_size=256)
    file = tmp_path / "source/2/1/1.png"
    good = file.read_bytes()
    file.write_bytes(good[:100])
    source = {"type": "raster", "tiles": ["source/{z}/{x}/{y}.png"], "tileSize": 256}
    document = {
        "version": 8,
        "sources": {"r": source},
        "layers": [{"id": "r", "type": "raster", "source": "r"}],
    }
    (tmp_path / "raster.json").write_text(json.dumps(document))
    return tmp_path / "raster.json", lambda: file.write_bytes(good)


def test_a_failed_tile_is_named_left_out_and_tried_again(damaged, out, read_tiles):
    style, mend = damaged
    result = CliRunner().invoke(main, ["tiles", str(style), str(out), "--zoom=2", "--tile-size=256", "-q"])
    assert result.exit_code == 1
    assert "Failed: tile 2/1/1" in result.stderr
    assert len(read_tiles(out)) == 15
    assert (2, 1, 1) not in read_tiles(out)
    mend()
    assert render_pyramid(style, out, 2, tile_size=256).drawn == 1
    assert len(read_tiles(out)) == 16


def test_an_archive_with_holes_replaces_no_other(style, damaged, tmp_path):
    render_pyramid(style, out := tmp_path / "a.pmtiles", 0)
    before = out.read_bytes()
    with pytest.raises(IncompleteError) as raised:
        render_pyramid(damaged[0], out, 2, tile_size=256, overwrite=True)
    assert list(raised.value.failed) == [(2, 1, 1)]
    assert out.read_bytes() == before
