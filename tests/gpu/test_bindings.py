"""wgpu's parsed header is kept between runs where it can be, and nothing depends on that."""

import os
import subprocess
import sys

RUN = """
import sys
from xgis_py.gpu.device import shared_gpu
import cffi
assert not shared_gpu().is_lost and cffi.FFI is cffi.api.FFI
print("pycparser" in sys.modules)
"""


def parses(cache, first=""):
    environment = os.environ | {"XGIS_CACHE_DIR": str(cache)}
    return subprocess.check_output([sys.executable, "-c", first + RUN], env=environment) == b"True\n"


def test_a_second_run_parses_nothing_and_a_damaged_cache_is_mended(tmp_path):
    assert [parses(tmp_path) for _ in range(2)] == [True, False]
    (file,) = (tmp_path / "bindings").iterdir()
    file.write_bytes(file.read_bytes()[:1000])
    assert [parses(tmp_path) for _ in range(2)] == [True, False]


def test_a_cache_folder_that_cannot_be_made_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert parses(tmp_path / "file/cache")


def test_an_application_may_start_wgpu_first(tmp_path):
    assert parses(tmp_path, "import wgpu; wgpu.gpu.request_adapter_sync()")
    assert not (tmp_path / "bindings").exists()
