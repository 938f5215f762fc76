import subprocess
import sys

import pytest

from xgis_py import XgisError, render_pyramid
from xgis_py.publish.pyramid.crews import processes
from xgis_py.publish.pyramid.stores.folder import FolderStore

SETTINGS = {"zoom": (0, 4), "tile_size": 256}


@pytest.fixture
def expected(style, tmp_path, read_tiles):
    render_pyramid(style, tmp_path / "here", processes=1, **SETTINGS)
    return read_tiles(tmp_path / "here")


def test_processes_need_no_main_guard(style, tmp_path, expected, read_tiles, assert_same_pictures):
    (tmp_path / "script.py").write_text(
        "import xgis_py\nprint('ran')\n"
        f"xgis_py.render_pyramid('style.json', 'a.mbtiles', processes=2, **{SETTINGS})"
    )
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "ran\n"
    assert_same_pictures(read_tiles(tmp_path / "a.mbtiles"), expected)


def test_a_process_that_dies_is_an_error(style, tmp_path, monkeypatch):
    monkeypatch.setattr(processes._Child, "send", lambda child, _: child.process.kill())
    with pytest.raises(XgisError, match="a drawing process stopped"):
        render_pyramid(style, tmp_path / "a.pmtiles", processes=2, **SETTINGS)
    assert not (tmp_path / "a.pmtiles").exists()


def test_a_cluster_that_loses_a_worker(
    style, tmp_path, monkeypatch, expected, read_tiles, assert_same_pictures
):
    distributed, psutil = pytest.importorskip("distributed"), pytest.importorskip("psutil")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victims, put = [cluster.workers[0].pid], FolderStore.put

        def put_and_kill(store, tile, data):
            put(store, tile, data)
            if victims:
                psutil.Process(victims.pop()).kill()

        monkeypatch.setattr(FolderStore, "put", put_and_kill)
        render_pyramid(style, tmp_path / "there", client=cluster.scheduler_address, **SETTINGS)
        assert not victims
        assert not any(name.startswith("xgis") for name in cluster.scheduler.worker_plugins)
    assert_same_pictures(read_tiles(tmp_path / "there"), expected)
