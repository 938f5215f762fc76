"""A camera path as the frames of a film."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any

from xgis_py.api.animation import Animation
from xgis_py.api.base import guarded
from xgis_py.api.output import Output
from xgis_py.errors import LimitError, XgisError
from xgis_py.export.paper import positive
from xgis_py.geo.camera import Camera
from xgis_py.limits import FILM_FRAMES
from xgis_py.table.arrays import Bytes

Step = Mapping[str, Any]
CameraPath = Iterable[Step] | Callable[[float], Step]

_STEP_SECONDS = 2
_LEAD_IN = 10
"""Seconds before the first frame at which its labels are placed, so that they have faded in by then."""


class Filming(Animation, Output):
    @guarded
    def frames(
        self, path: CameraPath, fps: float = 30, duration: float | None = None
    ) -> Generator[Bytes, None, None]:
        """Pictures like `render`'s, 1 / `fps` seconds apart, however long each takes to draw.

        `path` is a list of steps from the present camera. Each has `ease_to`'s arguments, and `"fly": True`
        makes it a `fly_to`. Or it is a function from seconds to `jump_to`'s arguments, for `duration`
        seconds. Labels fade and edits to paint ease on the film's clock. While a frame is in hand `camera`
        is that frame's; it is put back when the loop ends.
        """
        fps = positive(fps, "fps")
        if self._view:
            raise XgisError("a Map that is in a view keeps the view's time: open another for frames")
        if callable(path) == (duration is None):
            raise XgisError("give a duration with a function, but not with steps, which each have their own")
        before = self._camera, self._users_parts, self._move, self.clock
        try:
            if callable(path):
                times = (it / fps for it in range(_count(positive(duration, "duration"), fps)))
                return self._film([self._destination(_arguments(path(it))) for it in times], fps)
            return self._film(list(self._follow([path] if isinstance(path, Mapping) else path, fps)), fps)
        finally:
            self._camera, self._users_parts, self._move, self.clock = before

    def _follow(self, steps: Iterable[Step], fps: float) -> Iterator[Camera]:
        """The first frame is at the start, and the last at the end."""
        now = 0.0
        self.clock = lambda: now
        for step in map(_arguments, steps):
            if step.pop("fly", False):
                self.fly_to(**step)
            else:
                self.ease_to(duration=step.pop("duration", _STEP_SECONDS), **step)
            start, seconds = now, self._move.duration if self._move else 0
            for frame in range(_count(start, fps), _count(start + seconds, fps)):
                now = frame / fps
                self.advance()
                yield self._camera
            now = math.inf
            self.advance()
            now = start + seconds
        yield self._camera

    def _film(self, cameras: Sequence[Camera], fps: float) -> Generator[Bytes, None, None]:
        before = self._camera, self._users_parts
        try:
            self._lead_in(cameras[0])
            for number, camera in enumerate(cameras):
                yield self._frame(camera, number / fps)
        finally:
            with self._lock:
                self._camera, self._users_parts = before

    @guarded
    def _lead_in(self, camera: Camera) -> None:
        self._renderer.restart_time()
        self._renderer.place_labels(camera, now=-_LEAD_IN)

    @guarded
    def _frame(self, camera: Camera, now: float) -> Bytes:
        self._camera = camera
        return self._picture(now).whole()


def _arguments(step: Any) -> dict[str, Any]:
    if not isinstance(step, Mapping):
        raise XgisError(f'a step of a camera path is a dict such as {{"zoom": 5}}, not {step!r}')
    return dict(step)


def _count(seconds: float, fps: float) -> int:
    """The frames that come before this time."""
    if seconds * fps > FILM_FRAMES:
        raise LimitError(
            f"{seconds:g} s at {fps:g} frames a second is past the limit of {FILM_FRAMES:,} frames"
        )
    return math.ceil(seconds * fps * (1 - 1e-12))
