"""Moving the camera over time."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from xgis_py.api.base import PLACE, MapBase, guarded
from xgis_py.errors import XgisError
from xgis_py.geo import framing, moves
from xgis_py.geo.camera import Camera
from xgis_py.style.transitions import ease_in_out

Easing = Callable[[float], float]
"""From the share of the time that has passed to the share of the way that is done."""

_SCREENFULS_A_SECOND = 1.2
_MOVING_PARTS = ("center", "zoom", "bearing", "pitch", "roll", "padding", "fov")


class _Move(NamedTuple):
    path: moves.Path
    end: Camera
    start_time: float
    duration: float
    easing: Easing
    reached: dict[str, Any]
    """Where it left the camera. If that is anywhere else, someone has taken over."""


class Animation(MapBase):
    _move: _Move | None = None

    @property
    def is_moving(self) -> bool:
        """Whether `ease_to` or `fly_to` has some way to go."""
        return self._move is not None and self._move.reached == _pose(self._camera)

    @guarded
    def ease_to(
        self,
        /,
        *,
        duration: float = 0.5,
        easing: Easing = ease_in_out,
        around: Sequence[float] | None = None,
        **camera: Any,
    ) -> None:
        """Like `jump_to`, over `duration` seconds. The place `around` keeps still, instead of the centre."""
        start, end = self._camera, self._destination(camera)
        if around is None:
            path = moves.straight(start, end)
        elif camera.get("center") is None:
            path = moves.pivoting(start, end, framing.to_place(around, "around"))
            end = dataclasses.replace(end, center=path(1).center)
        else:
            raise XgisError("give center or around, but not both")
        self._start(path, end, duration, easing)

    @guarded
    def fly_to(
        self, /, *, duration: float | None = None, easing: Easing = ease_in_out, **camera: Any
    ) -> None:
        """Like `ease_to`, but zooms out on the way. By default a longer way takes longer."""
        end = self._destination(camera)
        path, length = moves.flight(self._camera, end)
        self._start(path, end, length / _SCREENFULS_A_SECOND if duration is None else duration, easing)

    @guarded
    def stop(self) -> None:
        """End any move, and leave the camera where it has got to."""
        self._move = None

    @guarded
    def advance(self) -> None:
        """Bring the camera to where its move has it at the clock's time. A view does so for each frame."""
        move, self._move = self._move if self.is_moving else None, None
        if move:
            elapsed = self.clock() - move.start_time if self.clock else math.inf
            going = elapsed < move.duration
            pose = _pose(move.path(move.easing(max(elapsed, 0) / move.duration)) if going else move.end)
            self._camera = dataclasses.replace(self._camera, **pose)
            self._move = move._replace(reached=pose) if going else None

    def _destination(self, changes: dict[str, Any]) -> Camera:
        if unknown := changes.keys() - set(_MOVING_PARTS):
            raise XgisError(f"a move can change {', '.join(_MOVING_PARTS)}, not {', '.join(sorted(unknown))}")
        return framing.moved(self._camera, **changes)

    def _start(self, path: moves.Path, end: Camera, duration: float, easing: Easing) -> None:
        if not isinstance(duration, int | float) or not 0 <= duration < math.inf:
            raise XgisError(f"duration is a number of seconds, not {duration!r}")
        self._users_parts |= PLACE
        if self.clock and duration:
            self._move = _Move(path, end, self.clock(), duration, easing, _pose(self._camera))
        else:
            self._move, self._camera = None, end


def _pose(camera: Camera) -> dict[str, Any]:
    return {name: getattr(camera, name) for name in _MOVING_PARTS}
