import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.makers import Server
from xgis_py.sources import http


@pytest.fixture
def server(tmp_path, monkeypatch):
    """With a disk cache of the test's own, no proxy, and short pauses between tries."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(http, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(http, "FIRST_PAUSE", 0.001)
    with Server() as server:
        yield server


@pytest.fixture
def run_alone():
    """Runs a script in a process of its own, where an abort or a hang is an ordinary failure."""

    def run(script, **environment):
        command, root = [sys.executable, "-c", textwrap.dedent(script)], Path(__file__).parents[2]
        done = subprocess.run(
            command, cwd=root, env=os.environ | environment, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
