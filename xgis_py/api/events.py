"""Hearing what happens in a map's view."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from xgis_py.api.base import MapBase
from xgis_py.errors import XgisError
from xgis_py.furniture.marker import Marker
from xgis_py.geo.camera import Camera

EVENTS = ("click", "hover", "drag", "move", "idle", "error")


@dataclass(frozen=True)
class Event:
    """What a handler is given."""

    type: str
    camera: Camera
    point: tuple[float, float] | None = None
    """Logical pixels from the top left. None for a hover that has left the map."""
    lonlat: tuple[float, float] | None = None
    """None where no place is under the pointer."""
    button: int = 0
    """1 is the left one, 2 the right and 3 the middle."""
    modifiers: tuple[str, ...] = ()
    marker: Marker | None = None
    error: Exception | None = None
    find_features: Callable[[], list[dict[str, Any]]] = field(default=list, repr=False)

    @cached_property
    def features(self) -> list[dict[str, Any]]:
        """What is drawn at `point`, topmost first. It is looked up when first read."""
        return self.find_features()


Handler = Callable[[Event], object]


class Events(MapBase):
    def __init__(self) -> None:
        super().__init__()
        self._handlers: dict[str, tuple[Handler, ...]] = dict.fromkeys(EVENTS, ())

    def on(self, type: str, handler: Handler) -> None:
        """Call `handler` with each Event of a type, on the view's thread.

        Types: "click" (not after a drag), "hover", "drag" (of a marker), "move" (of the camera), "idle"
        (all is loaded and still), and "error" (something failed to load, and will be tried again).
        """
        if not callable(handler):
            raise XgisError(f"a handler is a function that takes an event, not {handler!r}")
        with self._lock:
            self._handlers[type] = (*self._handlers_of(type), handler)

    def off(self, type: str, handler: Handler) -> None:
        with self._lock:
            self._handlers[type] = tuple(it for it in self._handlers_of(type) if it != handler)

    def _handlers_of(self, type: str) -> tuple[Handler, ...]:
        if type not in self._handlers:
            raise XgisError(f"there is no event {type!r}; the events are {', '.join(EVENTS)}")
        return self._handlers[type]
