"""The two decorators that turn plain loops into machine code.

Kernels run without the GIL and without numba's memory manager, so they cannot allocate: the caller
passes every array, scratch space included. That keeps reference counts out of inner loops and the
first run's compilation short. Indexing is unchecked, so a kernel that reads outside bytes checks
its own bounds.
"""

import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from xgis_py.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)
"""A plain int64, for kernels: a subkernel is compiled again for each literal or narrower argument."""

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_ROOT = Path(__file__).parent


def kernel(function: Function) -> Function:
    """A function that Python calls. Compiled at first use and cached on disk."""
    # numba reads this setting as it decorates. Other users of numba get theirs back.
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder() / "kernels" / _fingerprint(function.__code__.co_filename))
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def subkernel(function: Function) -> Function:
    """A function that only kernels may call: it has no Python entry point."""
    compiled = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)
    return cast(Function, compiled)


@functools.cache
def _fingerprint(file: str) -> str:
    """A hash of a module and all of ours that it imports; numba alone misses a callee's changes."""
    found, waiting = {}, [Path(file)]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found[path], imports = _read_module(path)
            waiting += imports
    return hashlib.sha256(b"".join(sorted(found.values()))).hexdigest()[:16]


@functools.cache
def _read_module(path: Path) -> tuple[bytes, list[Path]]:
    source = path.read_bytes()
    names = re.findall(r"^from xgis_py\.([\w.]+) import", source.decode(), re.MULTILINE)
    stems = [_ROOT.joinpath(*name.split(".")) for name in names]
    return source, [stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py") for stem in stems]


class _Announcer(event.Listener):  # type: ignore[misc]
    """Tells a person at a terminal why the first run is slow."""

    announced = False

    def on_start(self, compilation: Any) -> None:
        ours = compilation.data["dispatcher"].py_func.__module__.startswith("xgis_py.")
        if ours and not self.announced and sys.stderr and sys.stderr.isatty():
            self.announced = True
            print("xgis: compiling kernels for this machine. This happens once.", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
