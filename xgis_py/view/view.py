"""A live map, for any toolkit: it takes input, says when it needs a frame, and draws one into a texture."""

import dataclasses
import functools
import operator
import time
from collections.abc import Callable, Mapping
from typing import Any, Self

import wgpu

from xgis_py.api.events import Event
from xgis_py.errors import XgisError
from xgis_py.frame.context import FrameContext
from xgis_py.gpu.device import GPU_ERRORS, Gpu, gpu_failure
from xgis_py.live import foreground
from xgis_py.map import Map
from xgis_py.tiles.background import Background
from xgis_py.tiles.content import StyleLike
from xgis_py.view.gestures import Gestures
from xgis_py.view.present import check_texture, present

_CLOSING_SECONDS = 1.0
"""How long `close` waits for a worker that cannot be interrupted. That one ends by itself later."""


class View:
    """Call `handle` and `draw` on one thread, which is where the map's event handlers run.

    Args:
        map: A Map, which stays the caller's to close, or a style to open one with `options`.
        device: The application's own wgpu device. It needs the feature "indirect-first-instance".
        request_frame: Called on any thread when `needs_frame` becomes true. It must only take note.
        transparent: Leave premultiplied alpha where the map shows nothing, rather than black.
    """

    def __init__(
        self,
        map: Map | StyleLike = None,
        *,
        device: wgpu.GPUDevice | None = None,
        request_frame: Callable[[], object] = lambda: None,
        transparent: bool = False,
        **options: Any,
    ) -> None:
        if isinstance(map, Map) and options:
            raise XgisError(f"{', '.join(options)} cannot be given with a Map that is already open")
        self.map = map if isinstance(map, Map) else Map(map, **options)
        self.needs_frame = True
        """False while the picture would stay the same."""
        self.frames = 0
        """How many it has drawn."""
        self._owns_map, self._request_frame, self._alpha = self.map is not map, request_frame, 1 - transparent
        self._background, self._gestures = Background(self.redraw), Gestures(self.map, self._emit)
        self._camera, self._closed = self.map.camera, False
        self._notice: str | None = None
        self._revision: tuple[object, ...] = ()
        self._lends_clock = self.map.clock is None
        try:
            self._renderer = self.map._attach(self, self._background, device and Gpu(device))
        except BaseException:
            if self._owns_map:
                self.map.close()
            raise
        self.map.clock = self.map.clock or time.monotonic

    @property
    def device(self) -> wgpu.GPUDevice:
        """The one that `draw`'s texture must belong to."""
        return self._renderer.gpu.device

    @property
    def notice(self) -> str | None:
        """A message, such as an error, that is shown over the map. May be set."""
        return self._notice

    @notice.setter
    def notice(self, text: str | None) -> None:
        self._notice = text
        self.redraw()

    def handle(self, event: Mapping[str, Any]) -> None:
        """Take a pointer, wheel or key event, in rendercanvas's form. Positions are logical pixels."""
        if not self._closed:
            was_held = self._gestures.is_held
            self._gestures.handle(event)
            if was_held and not self._gestures.is_held:
                self.redraw()  # which finds out whether the map is now idle

    def draw(self, texture: wgpu.GPUTexture, pixel_ratio: float = 1) -> None:
        """Fill `texture` with the map as far as it has loaded. The map takes on the texture's size."""
        if self._closed:
            raise XgisError("this View is closed")
        check_texture(texture)
        errors: list[Exception] = []
        with self.map._lock, foreground():
            self.map._fit_screen(texture.size[:2], pixel_ratio)
            self.map.advance()
            self.needs_frame, self._revision, camera = False, self.map._revision(), self.map.camera
            try:
                self.map._draw_now(functools.partial(self._present, texture))
            except XgisError as error:
                errors.append(error)
            except GPU_ERRORS as error:
                errors.append(gpu_failure(error))
            if self.map.is_moving or self._renderer.is_animating:
                self.redraw()
        self.frames += 1
        for failure in errors + self._background.take_errors():
            self._report(failure)
        if camera != self._camera:
            self._camera = camera
            self._emit(Event("move", camera))
        if not (self.needs_frame or self._background.is_loading or self._gestures.is_held):
            self._emit(Event("idle", camera))

    def redraw(self) -> None:
        """Ask for a frame, from any thread."""
        if not self.needs_frame and not self._closed:
            self.needs_frame = True
            self._request_frame()

    def notice_changes(self) -> None:
        """The map calls this after each of its methods."""
        if not self.needs_frame and (
            self.map.is_moving or not all(map(operator.is_, self.map._revision(), self._revision))
        ):
            self.redraw()

    def close(self) -> None:
        """Cancel all loading. A Map that the view opened is closed too. Closing twice is harmless."""
        if not self._closed:
            self._closed, self.needs_frame = True, False
            self._background.close()
            self.map._detach()
            if self._lends_clock:
                self.map.clock = None
            if self._owns_map:
                self.map.close()
            if self.map._closed:  # which has cut short any wait for a server
                self._background.join(_CLOSING_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _present(self, texture: wgpu.GPUTexture, frame: FrameContext) -> None:
        stamps = self.map._stamps(camera := self.map.camera)
        stamps += [self.map._plates.notice(self._notice, camera)] if self._notice else []
        present(self._renderer, frame, stamps, texture, self._alpha)

    def _report(self, error: Exception) -> None:
        """Send the error event, or give a warning if nobody listens for that."""
        if self.map._handlers["error"]:
            self._emit(Event("error", self.map.camera, error=error))
        else:
            self.map._content.reporter.warn(str(error) if isinstance(error, XgisError) else repr(error))

    def _emit(self, event: Event) -> None:
        if point := event.point:
            event = dataclasses.replace(event, find_features=lambda: self._features_at(point))
        for handler in self.map._handlers[event.type]:
            if not self._closed:
                handler(event)

    def _features_at(self, point: tuple[float, float]) -> list[dict[str, Any]]:
        with self.map._lock, foreground():
            return self.map.query_rendered_features(point)
