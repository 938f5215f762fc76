"""Shortens the first run, in which numba compiles on one core.

Labels come last in a picture, so a second process starts on their kernels and leaves them in the cache. Only
commands do this: in an application, `sys.executable` may not be Python.
"""

import atexit
import os
import subprocess
import sys
from pathlib import Path

from xgis_py.paths import cache_folder


def give_a_head_start() -> None:
    """Once for each installation. The other process ends with this one, finished or not."""
    if os.cpu_count() == 1:
        return
    marker = cache_folder() / f"installed-{Path(__file__).stat().st_mtime_ns}"
    try:
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch(exist_ok=False)
    except OSError:
        return
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-c", f"from {__name__} import draw_labels; draw_labels()"]
    other = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    atexit.register(other.wait)
    atexit.register(other.kill)


def draw_labels() -> bytes:
    """The built-in map with nothing else."""
    from xgis_py.map import Map

    with Map(size=(256, 256)) as world:
        for layer in world.style["layers"]:
            if layer["type"] != "symbol":
                world.remove_layer(layer["id"])
        return world.to_png()
