"""A style layer, ready to draw."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from xgis_py.style.property import Filter, Property


@dataclass(frozen=True, eq=False)
class Layer:
    """An edit makes a new layer, which keeps the objects of the parts that did not change.

    `layout` and `paint` have every property of the layer's type, set or not.
    """

    id: str
    type: str
    layout: Mapping[str, Property] = field(repr=False)
    paint: Mapping[str, Property] = field(repr=False)
    source: str | None = None
    source_layer: str = ""
    minzoom: float = 0.0
    maxzoom: float = math.inf
    filter: Filter | None = field(default=None, repr=False)
    metadata: dict[str, Any] = field(default_factory=dict, repr=False)
    visible: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "visible", self.layout["visibility"].at(0) != "none")

    def shown_at(self, zoom: float) -> bool:
        return self.visible and self.minzoom <= zoom < self.maxzoom


class ZoomRanges:
    """Which of some layers show at a zoom. That is found once for each range between two of their limits."""

    def __init__(self, layers: tuple[Layer, ...]) -> None:
        self.layers = layers
        self._limits = sorted({limit for it in layers for limit in (it.minzoom, it.maxzoom)})
        self._shown: dict[int, tuple[Layer, ...]] = {}

    def shown_at(self, zoom: float) -> tuple[Layer, ...]:
        if (at := bisect_right(self._limits, zoom)) not in self._shown:
            self._shown[at] = tuple(it for it in self.layers if it.shown_at(zoom))
        return self._shown[at]
