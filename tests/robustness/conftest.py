import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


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
