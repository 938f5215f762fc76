"""A set that cannot grow without end."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class Recent(Generic[Item]):
    """Keeps the `capacity` items that were last added or found by `among`. Safe among threads."""

    def __init__(self, capacity: int = 50_000) -> None:
        """The default is more tiles than any cache of them can hold."""
        self._capacity = capacity
        self._items: OrderedDict[Item, None] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def add(self, item: Item) -> None:
        with self._lock:
            self._items[item] = None
            self._items.move_to_end(item)
            if len(self._items) > self._capacity:
                self._items.popitem(last=False)

    def discard(self, item: Item) -> None:
        with self._lock:
            self._items.pop(item, None)

    def among(self, items: Iterable[Item]) -> list[Item]:
        with self._lock:
            found = [item for item in items if item in self._items]
            for item in found:
                self._items.move_to_end(item)
        return found
