import os
import subprocess
import sys

import psutil
import pytest

from tests.drawing import decode
from xgis_py.cli.head_start import draw_labels

RUN = """
import psutil
from xgis_py.cli.head_start import give_a_head_start
give_a_head_start()
print(*(it.pid for it in psutil.Process().children()))
"""

pytestmark = pytest.mark.skipif(os.cpu_count() == 1, reason="one core has none to spare")


def others_started(cache):
    environment = os.environ | {"XGIS_CACHE_DIR": str(cache)}
    return list(map(int, subprocess.check_output([sys.executable, "-c", RUN], env=environment).split()))


def test_only_the_first_run_starts_another_process_and_leaves_none_behind(tmp_path):
    (other,) = others_started(tmp_path / "cache")
    assert not psutil.pid_exists(other)
    assert others_started(tmp_path / "cache") == []


def test_none_is_started_where_its_kernels_could_not_be_kept(tmp_path):
    (tmp_path / "file").touch()
    assert others_started(tmp_path / "file/cache") == []


def test_the_other_process_draws_labels_and_no_ground():
    assert 0 < (decode(draw_labels())[..., 3] > 0).mean() < 0.5
