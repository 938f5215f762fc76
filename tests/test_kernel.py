"""Compiled kernels are kept between runs where they can be, and nothing depends on that."""

import gc
import os
import subprocess
import sys

import numba
import pytest
from numba.extending import overload

from xgis_py import kernel

RUN = """
from xgis_py.geometry import mesh
assert mesh.quad_indices(2).tolist() == [0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7]
print(sum(mesh._write_quads.stats.cache_hits.values()))
"""


def run(cache, **options):
    environment = os.environ | {"XGIS_CACHE_DIR": str(cache)}
    return subprocess.run(
        [sys.executable, "-c", RUN], env=environment, stdout=subprocess.PIPE, text=True, check=True, **options
    )


def test_a_second_run_loads_from_the_cache_and_a_damaged_cache_is_ignored(tmp_path):
    assert [run(tmp_path).stdout for _ in range(2)] == ["0\n", "1\n"]
    for file in tmp_path.rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert run(tmp_path).stdout == "0\n"


def test_a_cache_folder_that_cannot_be_made_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file/cache").stdout == "0\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_compiling_announces_itself_on_a_terminal_only(tmp_path):
    assert run(tmp_path / "piped", stderr=subprocess.PIPE).stderr == ""
    ours, theirs = os.openpty()
    run(tmp_path / "terminal", stderr=theirs)
    os.write(theirs, b"end")
    assert b"compiling" in os.read(ours, 1000)
    os.close(ours), os.close(theirs)


@pytest.mark.parametrize("fails", [False, True])
def test_the_collector_rests_only_while_a_kernel_compiles(fails):
    collecting = []

    def probe():
        raise NotImplementedError

    @overload(probe)
    def typed():
        collecting.append(gc.isenabled())
        return None if fails else lambda: 7

    def loop():
        return probe()

    loop.__module__ = "xgis_py.example"
    compiled = numba.njit(loop)
    if fails:
        with pytest.raises(numba.TypingError):
            compiled()
    else:
        assert compiled() == 7
    assert set(collecting) == {False}
    assert gc.isenabled()


def test_the_cache_key_follows_imports(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "_ROOT", tmp_path)
    (tmp_path / "caller.py").write_text("from xgis_py.callee import step\n")
    keys = set()
    for text in ("step = 1", "step = 2"):
        (tmp_path / "callee.py").write_text(text)
        kernel._read_module.cache_clear()
        keys.add(kernel._fingerprint.__wrapped__(str(tmp_path / "caller.py")))
    assert len(keys) == 2
