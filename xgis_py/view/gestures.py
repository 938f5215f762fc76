"""From pointer, wheel and key events to camera moves, and to the map's own events."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from xgis_py.api.events import Event
from xgis_py.furniture.marker import Marker, pins
from xgis_py.geo.projections import PROJECTIONS
from xgis_py.map import Map
from xgis_py.view.steering import Point, Steering, place_at

Input = Mapping[str, Any]

_LEFT, _RIGHT = 1, 2
_CLICK_PIXELS = 3
"""A press that strays further is a drag."""
_DOUBLE_CLICK_SECONDS, _DOUBLE_CLICK_PIXELS = 0.4, 8
_FLING_SECONDS = 0.12
"""The end of a drag that its speed is taken from."""
_LEVELS_A_NOTCH, _NOTCH = 0.5, 100
_ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
_KEY_PIXELS, _KEY_TURN, _KEY_TILT = 150, 15, 10
_ZOOM_KEYS = {"+": 1, "=": 1, "-": -1, "_": -1}


@dataclass
class _Press:
    button: int
    start: Point
    turns: bool
    marker: Marker | None
    is_drag: bool = False
    trail: deque[tuple[float, Point]] = field(default_factory=lambda: deque(maxlen=128))
    """When the pointer was where."""


class Gestures:
    def __init__(self, map: Map, emit: Callable[[Event], None]) -> None:
        self._map, self._emit, self._steering = map, emit, Steering(map)
        self._press: _Press | None = None
        self._last_click: tuple[float, Point] = (-math.inf, (0, 0))

    @property
    def is_held(self) -> bool:
        """Whether a drag is under way."""
        return self._press is not None and self._press.is_drag

    def handle(self, event: Input) -> None:
        # A toolkit's own double clicks are ignored: each reports them in its own way, or not at all.
        match event["event_type"], self._press:
            case "pointer_down", press if not press or press.button == event["button"]:
                self._begin(event)
            case "pointer_move", _Press() as press if press.button in event.get("buttons", (press.button,)):
                self._drag(press, event)
            case "pointer_move", _:
                self._press = None  # its release may have gone to a menu or a dialog
                self._tell("hover", event)
            case "pointer_up", _Press() as press if press.button == event["button"]:
                self._press = None
                self._end(press, event)
            case "pointer_leave", None:
                self._emit(Event("hover", self._map.camera))
            case "wheel", _:
                self._steering.zoom_by(-event["dy"] / _NOTCH * _LEVELS_A_NOTCH, _point(event), 0.15)
            case "key_down", _:
                self._key(event["key"], "Shift" in event.get("modifiers", ()))

    def _begin(self, event: Input) -> None:
        point, button = _point(event), event["button"]
        turns = button == _RIGHT or "Control" in event.get("modifiers", ())
        marker = None if turns else self._marker_at(point)
        self._press = _Press(button, point, turns, marker if marker and marker.draggable else None)
        self._press.trail.append((_time(event), point))
        self._map.stop()

    def _drag(self, press: _Press, event: Input) -> None:
        point, (_, last) = _point(event), press.trail[-1]
        press.is_drag |= math.dist(point, press.start) > _CLICK_PIXELS
        if not press.is_drag:
            return
        press.trail.append((_time(event), point))
        if press.marker:
            camera, (longitude, latitude) = self._map.camera, press.marker.position
            longitude -= 360 * round((longitude - camera.center[0]) / 360)
            if place := place_at(camera, camera.project((longitude, latitude)) + np.subtract(point, last)):
                press.marker.position = place
                self._emit(Event("drag", camera, point, place, press.button, marker=press.marker))
        elif press.turns:
            self._steering.turn(last, point)
        else:
            self._steering.pan(last, point)

    def _end(self, press: _Press, event: Input) -> None:
        now, point = _time(event), _point(event)
        if not press.is_drag:
            (then, there), self._last_click = self._last_click, (now, point)
            again = now - then < _DOUBLE_CLICK_SECONDS and math.dist(there, point) < _DOUBLE_CLICK_PIXELS
            if again and press.button == _LEFT:
                self._last_click = (-math.inf, point)
                self._steering.zoom_by(-1 if "Shift" in event.get("modifiers", ()) else 1, point)
            self._tell("click", event)
        elif not press.marker and not press.turns:
            recent = [it for it in press.trail if now - it[0] < _FLING_SECONDS]
            if len(recent) > 1 and (seconds := now - recent[0][0]) > 0:
                self._steering.fling(np.subtract(point, recent[0][1]) / seconds)

    def _key(self, key: str, shifted: bool) -> None:
        right, down = _ARROWS.get(key, (0, 0))
        if key in _ZOOM_KEYS:
            self._steering.zoom_by(_ZOOM_KEYS[key])
        elif key in _ARROWS and shifted:
            self._steering.turn_by(right * _KEY_TURN, -down * _KEY_TILT)
        elif key in _ARROWS:
            self._steering.pan_by((right * _KEY_PIXELS, down * _KEY_PIXELS))
        elif key in ("p", "P"):
            now = PROJECTIONS.index(self._map.projection) if self._map.projection in PROJECTIONS else -1
            self._map.set_projection(PROJECTIONS[(now + (-1 if shifted else 1)) % len(PROJECTIONS)])
        elif key == "n":
            self._map.ease_to(bearing=0, pitch=0, roll=0)

    def _tell(self, type: str, event: Input) -> None:
        camera, point, modifiers = self._map.camera, _point(event), tuple(event.get("modifiers", ()))
        place, marker = place_at(camera, point), self._marker_at(point)
        self._emit(Event(type, camera, point, place, event.get("button", 0), modifiers, marker))

    def _marker_at(self, point: Point) -> Marker | None:
        camera = self._map.camera
        x, y = (math.floor(it * camera.pixel_ratio) for it in point)
        for marker, stamp in reversed([*pins(self._map.markers, camera)]):
            if stamp.left <= x < stamp.right and stamp.top <= y < stamp.bottom:
                return marker
        return None


def _point(event: Input) -> Point:
    return float(event["x"]), float(event["y"])


def _time(event: Input) -> float:
    return float(event.get("time_stamp", time.perf_counter()))
