"""Paint that changes gradually after an edit."""

import dataclasses
from collections.abc import Container
from types import MappingProxyType
from typing import Any

from xgis_py.style.document import Style
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.style.spec import SPEC

_DEFAULT_TIMING = {"duration": 300, "delay": 0}  # milliseconds


def ease_in_out(share: float) -> float:
    return share * share * (3 - 2 * share)


class Changing(Property):
    """Stands for `target` while the value that is drawn moves to it from `origin`'s."""

    changes_with_time = True

    def __init__(self, origin: Property, target: Property, start: float, duration: float) -> None:
        vars(self).update(vars(target))
        self.origin, self.target = origin, target
        self._start, self._duration, self.share = start, duration, 0.0

    def advance(self, now: float) -> None:
        elapsed = now - self._start
        self.share = 1 if elapsed >= self._duration else ease_in_out(elapsed / self._duration) * (elapsed > 0)

    def at(self, zoom: float, images: Container[str] = ()) -> Any:
        return _mix(self.origin.at(zoom, images), self.target.at(zoom, images), self.share)


class _Stopped(Property):
    """Where an interrupted change had got to."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def at(self, zoom: float, images: Container[str] = ()) -> Any:
        return self._value


class Transitions:
    """Notices edits by comparing each frame's layers with the last's."""

    def __init__(self) -> None:
        self._layers: tuple[Layer, ...] = ()
        self._changing: dict[str, Layer] = {}

    @property
    def running(self) -> bool:
        return bool(self._changing)

    def apply(self, style: Style, layers: tuple[Layer, ...], zoom: float, now: float) -> tuple[Layer, ...]:
        """`layers` as they look at `now`. One that is changing stays the same object until it is done."""
        if layers == self._layers and not self._changing:
            return layers
        edited, changing = {layer.id: layer for layer in self._layers}, {}
        for layer in layers:
            before, shown = edited.get(layer.id, layer), self._changing.get(layer.id)
            if before is not layer:
                shown = _begin(style, shown or before, layer, zoom, now)
            if shown:
                changes = [it for it in shown.paint.values() if isinstance(it, Changing)]
                for change in changes:
                    change.advance(now)
                if any(change.share < 1 for change in changes):
                    changing[layer.id] = shown
        self._layers, self._changing = layers, changing
        return tuple(changing.get(layer.id, layer) for layer in layers)


def _begin(style: Style, shown: Layer, layer: Layer, zoom: float, now: float) -> Layer | None:
    if shown.type != layer.type:
        return None
    changes: dict[str, Property] = {}
    for name, target in layer.paint.items():
        origin, field = shown.paint[name], SPEC[f"paint_{layer.type}"][name]
        if origin.key == target.key:
            if isinstance(origin, Changing):
                changes[name] = origin
        elif field.transition and field.interpolated and not (origin.per_feature or target.per_feature):
            own = style.get_paint_property(layer.id, f"{name}-transition")
            timing = _DEFAULT_TIMING | style.root("transition", {}) | (own or {})
            if timing["duration"] or timing["delay"]:
                origin = _Stopped(origin.at(zoom)) if isinstance(origin, Changing) else origin
                start, duration = now + timing["delay"] / 1000, max(timing["duration"] / 1000, 1e-9)
                changes[name] = Changing(origin, target, start, duration)
    return dataclasses.replace(layer, paint=MappingProxyType({**layer.paint, **changes})) if changes else None


def _mix(first: Any, last: Any, share: float) -> Any:
    """Numbers and tuples of them blend. Anything else changes at once."""
    if isinstance(first, tuple) and isinstance(last, tuple) and len(first) == len(last):
        return tuple(_mix(a, b, share) for a, b in zip(first, last, strict=True))
    blends = isinstance(first, float) and isinstance(last, float) and share < 1
    return first + (last - first) * share if blends else last
