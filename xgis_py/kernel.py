"""The two decorators that turn plain loops into machine code.

Kernels run without the GIL and without numba's memory manager, so they cannot allocate: the caller
passes every array, scratch space included. That keeps reference counts out of inner loops and the
first run's compilation short. Indexing is unchecked, so a kernel that reads outside bytes checks
its own bounds.
"""

import contextlib
import functools
import gc
import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache

from xgis_py.memory import no_collections
from xgis_py.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)
"""A plain int64, for kernels: a subkernel is compiled again for each literal or narrower argument."""

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_ROOT = Path(__file__).parent


def kernel(function: Function) -> Function:
    """A function that Python calls. Compiled at first use and cached on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """A function that only kernels may call: it has no Python entry point."""
    compiled = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)
    return cast(Function, compiled)


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's disk cache, in our folder. Where that cannot be written, each process compiles afresh."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @functools.cached_property
    def _usable(self) -> bool:
        # numba reads this setting once, here. Other users of numba get theirs back.
        theirs, fingerprint = numba.config.CACHE_DIR, _fingerprint(self._function.__code__.co_filename)
        numba.config.CACHE_DIR = folder = str(cache_folder() / "kernels" / fingerprint)
        try:
            super().__init__(self._function)
        except RuntimeError:
            return False
        finally:
            numba.config.CACHE_DIR = theirs
        # numba would fall back on the package's own folder, where it misses a callee's changes.
        return bool(self.cache_path.startswith(folder))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load its whole compiler, for a quarter of a second. Kernels need none of it.
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._load_overload(signature, context) if self._usable else None

    def save_overload(self, signature: Any, result: Any) -> None:
        from filelock import FileLock

        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            if self._usable:
                # Two processes could give one file's name to the code for different argument types.
                with FileLock(Path(self.cache_path, "lock")):
                    super().save_overload(signature, result)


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


class _Compilations(event.Listener):  # type: ignore[misc]
    """Tells a person at a terminal why the first run is slow, and shortens it.

    The compiler makes many objects. Collecting once for each kernel saves a tenth of its time.
    """

    def __init__(self) -> None:
        self._announced = False
        self._outermost: object = None  # Compilations nest, and numba runs one such nest at a time.
        self._pause = contextlib.ExitStack()

    def on_start(self, compilation: Any) -> None:
        dispatcher = compilation.data["dispatcher"]
        if self._outermost or not dispatcher.py_func.__module__.startswith("xgis_py."):
            return
        if not self._announced and sys.stderr and sys.stderr.isatty():
            self._announced = True
            print("xgis: compiling kernels for this machine. This happens once.", file=sys.stderr)
        self._outermost = dispatcher
        self._pause.enter_context(no_collections())

    def on_end(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] is self._outermost:
            self._outermost = None
            with self._pause:
                gc.collect(0)


event.register("numba:compile", _Compilations())
