"""What deep code must know while a view is on screen: not to wait, and to let the frame have the GIL.

Each of a frame's few hundred calls into wgpu drops the GIL. A worker that is running Python takes it every
time, and keeps it for a whole switch interval. So workers stand still while a frame is recorded.
"""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_LONGEST_PAUSE = 0.05
"""Seconds. A paused worker may hold a lock that the frame needs."""
_SWITCH_INTERVAL = 1e-4
"""Seconds for which a worker that has yet to reach `make_way` can keep the frame waiting."""

_live = ContextVar("live", default=False)
_is_cancelled: ContextVar[Callable[[], bool] | None] = ContextVar("is_cancelled", default=None)
_between_frames = threading.Event()  # one for the process, as the GIL is
_between_frames.set()


class Cancelled(BaseException):
    """Unwinds background work whose result nobody wants any more."""


def is_live() -> bool:
    """Whether this thread works for a view, which shows what it has rather than wait for the rest."""
    return _live.get()


def is_foreground() -> bool:
    return is_live() and _is_cancelled.get() is None


def make_way() -> None:
    """Call it between steps of layout, several times a millisecond. Only a view's workers are affected."""
    if is_cancelled := _is_cancelled.get():
        if not _between_frames.is_set():
            _between_frames.wait(_LONGEST_PAUSE)
        if is_cancelled():
            raise Cancelled


@contextlib.contextmanager
def foreground() -> Iterator[None]:
    """For what the user is waiting to see: a frame, or the features under the pointer."""
    token, interval, first = _live.set(True), sys.getswitchinterval(), _between_frames.is_set()
    if first:
        _between_frames.clear()
        sys.setswitchinterval(min(interval, _SWITCH_INTERVAL))
    try:
        yield
    finally:
        _live.reset(token)
        if first:
            sys.setswitchinterval(interval + 5e-7)  # it is cut down to whole microseconds
            _between_frames.set()


def work_in_background(is_cancelled: Callable[[], bool]) -> None:
    """Mark this thread as a view's worker, for the job that it is about to run."""
    _live.set(True)
    _is_cancelled.set(is_cancelled)
