"""Layout threads take turns at Python, and run side by side only through long calls that hold no GIL.

Left to the GIL, they would swap at each of a tile's hundreds of short calls into numpy and kernels. A swap
costs more than such a call, so that two threads were slower than one.
"""

import contextlib
import threading
from collections.abc import Iterator

_PATIENCE = 0.01
"""Seconds. After that a thread goes ahead out of turn, so a turn can never hold anything up for long."""


class _Thread(threading.local):
    takes_turns = False
    has_turn = False


_turn, _thread = threading.Lock(), _Thread()  # one for the process, as the GIL is


@contextlib.contextmanager
def in_turn() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _give_up()


@contextlib.contextmanager
def aside(is_long: bool = True) -> Iterator[None]:
    """Lets another thread have its turn. That pays if this one has a tenth of a millisecond to spend."""
    if not (is_long and _thread.takes_turns):
        yield
        return
    _give_up()
    try:
        yield
    finally:
        _take()


def _take() -> None:
    _thread.takes_turns, _thread.has_turn = True, _turn.acquire(timeout=_PATIENCE)


def _give_up() -> None:
    if _thread.has_turn:
        _turn.release()
    _thread.takes_turns = _thread.has_turn = False
