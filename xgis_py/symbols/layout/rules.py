"""The properties of a symbol layer that are the same for all its features."""

import math
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.symbols.records import ALWAYS, COOPERATIVE, NEVER, RULE, ZOOMS, Records

_OVERLAPS = {"never": NEVER, "cooperative": COOPERATIVE, "always": ALWAYS}


class _Moving(NamedTuple):
    """A part of a rule that changes with the camera."""

    part: np.void
    size: Property
    stops: tuple[float, float]
    translate: Property
    anchor: Property


class _Table(threading.local):
    """Each thread has its own, since they aim at different cameras."""

    def __init__(self, layers: int) -> None:
        self.rules = np.zeros(layers * ZOOMS, RULE)
        self.shown = self.rules["shown"]
        self.moving: dict[int, list[_Moving]] = {}
        self.aimed_at: dict[int, tuple[float, float]] = {}


class RuleBook:
    """A RULE for each layer and tile zoom, written when first asked for."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers = layers
        firsts: dict[Hashable, int] = {}
        self._leaders = [firsts.setdefault(layout_key(layer), n) for n, layer in enumerate(layers)]
        self._table = _Table(len(layers))

    def at(self, numbers: Iterable[int], zoom: float, bearing: float) -> Records:
        """The table, with the rows in `numbers` set for a camera until the next call."""
        aim, aimed_at = (max(zoom, 0), bearing), self._table.aimed_at
        for own in numbers:
            for number in (own, self._leaders[own // ZOOMS] * ZOOMS + own % ZOOMS):
                if aimed_at.get(number) != aim:
                    self._aim(number, *aim)
                    aimed_at[number] = aim
        return self._table.rules

    def _aim(self, number: int, zoom: float, bearing: float) -> None:
        layer, table = self._layers[number // ZOOMS], self._table
        if number not in table.moving:
            fixed = fixed_rule(layer, number % ZOOMS)
            fixed["leader"] = self._leaders[number // ZOOMS] * ZOOMS + number % ZOOMS
            table.rules[number : number + 1].view(np.uint8)[:] = fixed.view(np.uint8)
            table.moving[number] = list(_moving_parts(table.rules[number], layer, number % ZOOMS))
        table.shown[number] = layer.shown_at(zoom)
        for part, size, stops, translate, anchor in table.moving[number]:
            if size.uses_zoom:
                part["blend"] = size.blend(zoom, *stops)
            if translate.is_set:
                turn = math.radians(bearing) * (anchor.at(zoom) == "viewport")
                shift = complex(*translate.at(zoom)) * complex(math.cos(turn), math.sin(turn))
                part["east"], part["south"] = shift.real, shift.imag


def layout_key(layer: Layer) -> Hashable:
    """Layers with the same key show the same labels, as when one is the other's shadow."""
    place = layer.source, layer.source_layer, layer.minzoom, layer.maxzoom
    return place, layer.filter and layer.filter.key, *(it.key for it in layer.layout.values())


def fixed_rule(layer: Layer, zoom: int) -> Records:
    """One RULE, without what depends on the camera."""
    value = {name: it.at(zoom) for name, it in layer.layout.items() if not it.per_feature}
    rules = np.zeros(1, RULE)
    rule, on_line, may_overlap = rules[0], value["symbol-placement"] != "point", False
    for name in ("text", "icon"):
        part, size = rule[name], layer.layout[f"{name}-size"]
        rotation, pitch = value[f"{name}-rotation-alignment"], value[f"{name}-pitch-alignment"]
        part["rotates"] = rotation == "map" or (rotation == "auto" and on_line)
        part["pitches"] = part["rotates"] if pitch == "auto" else pitch == "map"
        part["follows"] = on_line and rotation != "viewport"
        part["keeps_upright"] = value[f"{name}-keep-upright"]
        allowed = ALWAYS if value[f"{name}-allow-overlap"] else NEVER
        part["overlap"] = _OVERLAPS.get(value[f"{name}-overlap"], allowed)
        part["blocks"] = not value[f"{name}-ignore-placement"]
        part["optional"] = value[f"{name}-optional"]
        part["crisp"] = not part["pitches"] and not size.uses_zoom
        may_overlap |= part["overlap"] != NEVER or not part["blocks"]
    rule["icon"]["crisp"] &= value.get("icon-size") == 1 and value.get("icon-rotate") == 0

    rule["spacing"], rule["max_angle"] = value["symbol-spacing"], math.radians(value["text-max-angle"])
    rule["fits_width"] = value["icon-text-fit"] in ("width", "both")
    rule["fits_height"] = value["icon-text-fit"] in ("height", "both")
    rule["fit_top"], rule["fit_right"], rule["fit_bottom"], rule["fit_left"] = value["icon-text-fit-padding"]
    modes = value["text-writing-mode"] or ("horizontal",)
    rule["column_first"], rule["one_writing"] = modes[0] == "vertical", len(set(modes)) == 1
    rule["ignores_distance"] = layer.layout["icon-offset"].is_set
    order, keyed = value["symbol-z-order"], sort_key(layer, zoom) is not None
    rule["placed_by_y"] = order == "viewport-y"
    rule["drawn_by_y"] = may_overlap and not keyed and order != "source"
    rule["drawn_by_key"] = may_overlap and keyed
    return rules


def sort_key(layer: Layer, zoom: int) -> Property | None:
    key = layer.layout["symbol-sort-key"]
    return key if key.per_feature and layer.layout["symbol-z-order"].at(zoom) != "viewport-y" else None


def covering_stops(size: Property, zoom: int) -> tuple[float, float]:
    """The stops of a size's zoom curve between which a tile of `zoom` is shown."""
    stops = size.zoom_stops or (zoom,)
    low = max(bisect_right(stops, zoom) - 1, 0)
    return stops[low], stops[min(bisect_left(stops, zoom + 1, low), len(stops) - 1)]


def _moving_parts(rule: np.void, layer: Layer, tile_zoom: int) -> Iterator[_Moving]:
    for name in ("text", "icon"):
        size, translate = layer.layout[f"{name}-size"], layer.paint[f"{name}-translate"]
        low, high = covering_stops(size, tile_zoom)
        if low < high or translate.is_set:
            yield _Moving(rule[name], size, (low, high), translate, layer.paint[f"{name}-translate-anchor"])
