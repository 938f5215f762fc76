"""Loads wgpu's native back end without parsing its C header, which would cost a new process most of a second.

cffi can write what it has parsed as a Python module, which loads at once, and then looks types up in C. wgpu
does not use that, so it is handed such a module's `ffi` where it asks for an empty one.
"""

import contextlib
import hashlib
import importlib
import io
import threading
from typing import Any

import cffi

from xgis_py.paths import cache_folder


class _Declared:
    """Stands in for `cffi.FFI`."""

    def cdef(self, header: str) -> None:
        module: dict[str, Any] = {}
        exec(_declarations(header), module)
        self._ffi = module["ffi"]

    def set_source(self, *_: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(self._ffi, name))
        return found


def _declarations(header: str) -> str:
    digest = hashlib.sha256(f"{cffi.__version__}{header}".encode()).hexdigest()[:16]
    file = cache_folder() / "bindings" / f"{digest}.py"
    with contextlib.suppress(OSError, ValueError):
        check, _, text = file.read_text("ascii").partition("\n")
        if check == _check_line(text):
            return text
    from cffi.recompiler import make_py_source

    parser = cffi.api.FFI()
    parser.cdef(header)
    make_py_source(parser, "wgpu_header", written := io.StringIO())
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{_check_line(written.getvalue())}\n{written.getvalue()}", "ascii")
    return written.getvalue()


def _check_line(text: str) -> str:
    """It tells a whole file from one that is damaged, or is being written."""
    return f"# {hashlib.sha256(text.encode()).hexdigest()}"


_usual, _importer = cffi.FFI, threading.get_ident()
cffi.FFI = lambda *args, **kwargs: (
    _Declared() if threading.get_ident() == _importer else _usual(*args, **kwargs)
)
try:
    lib = importlib.import_module("wgpu.backends.wgpu_native._ffi").lib
    extras = importlib.import_module("wgpu.backends.wgpu_native.extras")
finally:
    cffi.FFI = _usual
