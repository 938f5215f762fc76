"""Keeping the allocator and the garbage collector from doing the same work for every tile."""

import contextlib
import gc
from collections.abc import Iterator

_FROZEN_BY_PYTHON = 1000
"""Objects. Python 3.12 starts with a few hundred frozen. `gc.freeze()` adds thousands in any program."""


def keep_freed_memory() -> None:
    """glibc gives freed memory back, to be faulted in anew, unless it has seen a larger block freed.

    This block is never touched. Each thread may then keep twice its size, so a larger one costs memory.
    """
    import numpy as np

    np.empty(28 << 20, np.uint8)


@contextlib.contextmanager
def no_collections() -> Iterator[None]:
    """For work that makes many lasting objects, as imports do. They go straight to the oldest generation."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
        if gc.get_freeze_count() <= _FROZEN_BY_PYTHON:  # What the application froze must stay so.
            gc.freeze()
            gc.unfreeze()
    finally:
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def lasting_imports() -> Iterator[None]:
    """What exists by the end is never searched for garbage. Only for a process that is wholly ours."""
    with no_collections():
        yield
        gc.freeze()
