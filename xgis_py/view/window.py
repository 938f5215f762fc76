"""The window of `xgis view`."""

import gc
import sys
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

import glfw
from rendercanvas.glfw import RenderCanvas, loop

from xgis_py.api.events import Event
from xgis_py.errors import XgisError
from xgis_py.map import Map
from xgis_py.sources.urls import redact
from xgis_py.view.canvas import CanvasView
from xgis_py.view.subject import Subject

_DEBUG_KEYS = {"o": "overdraw", "c": "collisions", "t": "tiles"}
_POLL_SECONDS = 0.25
_NOTICE_SECONDS = 8
"""How long a failure to load is shown. A file that was refused says so until it is saved again."""


class Window:
    """`target` is the path or URL of a style, a data file or a tile archive. `options` are Map's."""

    def __init__(self, target: str | None, size: Sequence[float] = (1024, 768), **options: Any) -> None:
        self._file = Path(target) if target else None
        self._loaded = self._seen = self._file_state()
        self._subject, self._notice_ends = Subject(target), float("inf")
        self.map: Map = self._subject.open(size=size, **options)
        try:
            _start_glfw()
            name = PurePath(redact(target)).name if target else "world"
            self.canvas = RenderCanvas(size=size, title=f"{name} - xgis")
            self.view = CanvasView(self.canvas, self.map)
        except BaseException:
            self.map.close()
            raise
        self.map.scale_bar = "metric"
        self.map.on("error", self._failed)
        self.map.on("idle", self._freeze_heap)
        self.canvas.add_event_handler(self._key, "key_down")
        loop.call_later(_POLL_SECONDS, self._watch)

    def run(self) -> None:
        """Returns when the window is closed."""
        with self.map:
            loop.run()

    def _freeze_heap(self, _: Event) -> None:
        """numba's objects are most of the heap. Each full collection would stall the view to visit them."""
        self.map.off("idle", self._freeze_heap)
        gc.freeze()

    def _key(self, event: Mapping[str, Any]) -> None:
        if view := _DEBUG_KEYS.get(event["key"].lower()):
            self.map.debug = None if self.map.debug == view else view

    def _watch(self) -> None:
        """A file is read once it has stopped changing, as editors write in several steps."""
        if self.canvas.get_closed():
            return
        loop.call_later(_POLL_SECONDS, self._watch)
        earlier, self._seen = self._seen, self._file_state()
        if earlier == self._seen != self._loaded:
            self._loaded, self.view.notice = self._seen, None
            try:
                self._subject.reload(self.map)
            except XgisError as error:
                self._say(error, float("inf"))
        elif time.monotonic() > self._notice_ends:
            self.view.notice, self._notice_ends = None, float("inf")

    def _failed(self, event: Event) -> None:
        self._say(event.error, time.monotonic() + _NOTICE_SECONDS)

    def _say(self, error: object, until: float) -> None:
        if self.view.notice != (text := f"Error: {error}"):
            print(text, file=sys.stderr)
        self.view.notice, self._notice_ends = text, until

    def _file_state(self) -> tuple[int, ...] | None:
        try:
            status = self._file.stat() if self._file else None
        except (OSError, ValueError):
            return None
        return (status.st_mtime_ns, status.st_size, status.st_ino) if status else None


def _start_glfw() -> None:
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        if not glfw.init():
            reason = complaints[-1].message if complaints else "glfw did not start"
            raise XgisError(f"cannot open a window: {reason}. `xgis render` needs no display")
