"""The state that all of a map's methods share, and the guard round each of them."""

import functools
import os
import threading
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from xgis_py.errors import XgisError
from xgis_py.geo.camera import Camera
from xgis_py.gpu.device import GPU_ERRORS, gpu_failure, shared_gpu
from xgis_py.renderer import Renderer
from xgis_py.tiles.content import Content

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Self = TypeVar("Self", bound="MapBase")

PLACE = frozenset({"center", "zoom"})
"""Until the user sets one of these parts of the camera, data that is added brings itself into view."""


class Watcher(Protocol):
    """The view that shows a map."""

    def redraw(self) -> None: ...

    def notice_changes(self) -> None: ...

    def close(self) -> None: ...


class MapBase:
    _content: Content
    _camera: Camera
    _users_parts: frozenset[str] = frozenset()
    """The parts of the camera that the user has set. With none, it follows the style's."""
    _view: Watcher | None = None
    clock: Callable[[], float] | None = None
    """Gives the time in seconds. A view sets it if nobody has. Without one, moves end at once."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._closed = False
        self._open_renderer: Renderer | None = None

    def redraw(self) -> None:
        """Have the map's view, if it has one, draw another frame. Edits and moves do so by themselves."""
        if view := self._view:
            view.redraw()

    @property
    def _renderer(self) -> Renderer:
        """Made at first use, so that editing and projecting need no GPU."""
        if self._open_renderer is None:
            self._open_renderer = Renderer(shared_gpu(), self._content)
        return self._open_renderer


def guarded(
    method: Callable[Concatenate[Self, Arguments], Result],
) -> Callable[Concatenate[Self, Arguments], Result]:
    """One thread at a time, and never after `close` or in a forked child. wgpu's errors become ours."""

    @functools.wraps(method)
    def guard(self: Self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self._process != os.getpid():
            raise XgisError(
                'a Map cannot be used after fork: start processes with "spawn", and open one in each'
            )
        with self._lock:
            if self._closed:
                raise XgisError("this Map is closed")
            try:
                result = method(self, *args, **kwargs)
            except GPU_ERRORS as error:
                raise gpu_failure(error) from error
            if self._view:
                self._view.notice_changes()
            return result

    return guard
