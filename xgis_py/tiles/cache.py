"""A least-recently-used cache with a budget in bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, Protocol, TypeVar


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value", bound=Sized)

_ENTRY_BYTES = 2048
"""Charged for each entry, so that empty tiles cannot pile up without end."""


class Cache(Generic[Key, Value]):
    """Nothing leaves it until `trim`, so a frame keeps all that it has asked for. Safe among threads."""

    def __init__(self, budget: int, release: Callable[[Value], None] = lambda _: None) -> None:
        self.budget = budget
        self._release = release
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._sizes: dict[Key, int] = {}
        self._total = 0
        self._touched: set[Key] = set()
        self._making: dict[Key, threading.Lock] = {}
        self._lock = threading.Lock()

    @property
    def was_used(self) -> bool:
        """Whether anything has been asked for since the last trim."""
        return bool(self._touched)

    def __contains__(self, key: Key) -> bool:
        return key in self._values

    def get(self, key: Key) -> Value | None:
        with self._lock:
            value = self._values.get(key)
            if value is not None:
                self._values.move_to_end(key)
                self._touched.add(key)
            return value

    def obtain(self, key: Key, make: Callable[[], Value]) -> Value:
        """The value for `key`, made once however many threads ask. A failure is not remembered."""
        if (value := self.get(key)) is not None:
            return value
        with self._making.setdefault(key, threading.Lock()):
            try:
                if (value := self.get(key)) is None:
                    value = make()
                    with self._lock:
                        self._values[key] = value
                        self._touched.add(key)
                return value
            finally:
                self._making.pop(key, None)

    def values(self) -> list[Value]:
        with self._lock:
            return list(self._values.values())

    def trim(self, share: float = 1) -> None:
        """Drop the oldest values, to `share` of the budget, sparing those used since the last trim."""
        with self._lock:
            # Values grow while in use, as more of a tile is decoded or laid out.
            for key in self._touched:
                size = self._values[key].nbytes + _ENTRY_BYTES
                self._total += size - self._sizes.get(key, 0)
                self._sizes[key] = size
            while (
                self._total > share * self.budget
                and (oldest := next(iter(self._values))) not in self._touched
            ):
                self._drop(oldest)
            self._touched.clear()

    def discard(self, unwanted: Callable[[Key], bool] = lambda _: True) -> None:
        with self._lock:
            for key in [key for key in self._values if unwanted(key)]:
                self._drop(key)

    def _drop(self, key: Key) -> None:
        self._touched.discard(key)
        self._total -= self._sizes.pop(key, 0)
        self._release(self._values.pop(key))
