"""The properties of a symbol layer that may differ by feature, read into SYMBOL records."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.style.context import Context
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.symbols.layout.rules import covering_stops, fixed_rule
from xgis_py.symbols.layout.wording import Wording
from xgis_py.symbols.records import DESCENT, NONE, SYMBOL, ZOOMS, Records
from xgis_py.symbols.stock import Stock
from xgis_py.symbols.text import ONE_EM
from xgis_py.table.column import Column

_SPACING_ZOOM = 18
_LARGEST = 4096
_JUSTIFY = {"auto": NONE, "left": 0.0, "center": 0.5, "right": 1.0}
_SIDES = ("top", "right", "bottom", "left")


class _Reading(NamedTuple):
    """How one property fills some fields of the record, or of one of its parts."""

    part: str | None
    fields: tuple[str, ...]
    property: Property
    zoom: float
    convert: Callable[[Any], Any] | None = None
    """From one value to what the fields get. Numbers come a whole array at a time."""


class Labeller:
    """Makes one layer's labels for the tiles of one zoom. What no feature can change is read once."""

    def __init__(self, layer: Layer, number: int, zoom: int, stock: Stock, images: Any) -> None:
        self.layer, self.zoom, self._stock = layer, zoom, stock
        self.rule = fixed_rule(layer, zoom)[0]
        self.placement: str = layer.layout["symbol-placement"].at(zoom)
        self.wording = Wording(layer, zoom, bool(self.rule["text"]["follows"]), stock)
        self._varies = any(layer.layout[f"text-variable-anchor{end}"].is_set for end in ("", "-offset"))
        self._stretches = bool(self.rule["fits_width"] or self.rule["fits_height"])
        self._template = np.zeros(1, SYMBOL)
        self._template["rule"] = number * ZOOMS + zoom
        self._template["block"] = self._template["column"] = NONE
        self._template["text"]["across"] = self._template["text"]["down"] = self._template["justify"] = 0.5
        self._template["spread_x"] = self._template["spread_y"] = ONE_EM
        self._readings = []
        for reading in self._all_readings():
            if reading.property.per_feature:
                self._readings.append(reading)
            else:
                value = reading.property.at(reading.zoom, images)
                _write(self._template, reading, reading.convert(value) if reading.convert else value)

    def labels(self, context: Context, texts: Column) -> Records:
        """A record for each row, without its anchor. `texts` is what the rows say."""
        labels = self._template.view(np.uint8)[None].repeat(context.count, 0).view(SYMBOL)[:, 0]
        for reading in self._readings:
            column = reading.property.evaluate(context.at_zoom(reading.zoom))
            _write(labels, reading, _converted(column, reading.convert).T)
        self.wording.write(labels, context, texts)
        if self._varies and self._stretches and (labels["block"] != NONE).any():
            labels["carried"] = True
        radial = self.layer.layout["text-radial-offset"]
        if radial.is_set and not self._varies:
            _push_out(labels["text"], radial.evaluate(context).dense(context.count))
        return labels

    def _all_readings(self) -> Iterator[_Reading]:
        layout, zoom = self.layer.layout, self.zoom
        for part in ("text", "icon"):
            size = layout[f"{part}-size"]
            zooms = (*covering_stops(size, zoom), zoom + 1)
            for field, at in zip(("low", "high", "layout"), zooms, strict=True):
                yield _Reading(part, (field,), size, at, _size)
            yield _Reading(part, ("angle",), layout[f"{part}-rotate"], zoom, np.radians)
        find_icon = functools.partial(self._stock.icon, stretches=self._stretches)
        yield _Reading(None, ("image",), layout["icon-image"], zoom, find_icon)
        yield _Reading("icon", ("across", "down"), layout["icon-anchor"], zoom, _alignment)
        yield _Reading("icon", ("dx", "dy"), layout["icon-offset"], zoom)
        yield _Reading("icon", _SIDES, layout["icon-padding"], zoom)
        yield _Reading("text", _SIDES, layout["text-padding"], zoom, lambda padding: (padding,) * 4)
        if self.placement != "point":
            yield _Reading(None, ("spacing_size",), layout["text-size"], _SPACING_ZOOM, _size)
        if not self.rule["text"]["follows"]:
            yield _Reading(None, ("justify",), layout["text-justify"], zoom, _JUSTIFY.get)
        if self._varies:
            yield from self._variable_anchors()
        else:
            yield _Reading("text", ("across", "down"), layout["text-anchor"], zoom, _alignment)
            yield _Reading("text", ("dx", "dy"), layout["text-offset"], zoom, _glyph_pixels)

    def _variable_anchors(self) -> Iterator[_Reading]:
        layout, zoom, stock = self.layer.layout, self.zoom, self._stock
        rows, radial = ("first_choice", "end_choice"), layout["text-radial-offset"]

        def with_offsets(pairs: Any) -> tuple[int, int]:
            anchors, offsets = (pairs[::2], pairs[1::2]) if pairs else ((), ())
            return stock.choices(tuple(map(lambda at, by: (*_alignment(at), *by), anchors, offsets)))

        def outwards(anchors: Any) -> tuple[int, int]:
            places = map(_alignment, anchors or ())
            return stock.choices(tuple((*at, *_away(at[0], at[1], radial.is_set)) for at in places))

        if layout["text-variable-anchor-offset"].is_set:
            yield _Reading(None, rows, layout["text-variable-anchor-offset"], zoom, with_offsets)
            return
        yield _Reading(None, rows, layout["text-variable-anchor"], zoom, outwards)
        if radial.is_set:
            for field in ("spread_x", "spread_y"):
                yield _Reading(None, (field,), radial, zoom, lambda ems: np.maximum(ems, 0) * ONE_EM)
        else:
            spread = ("spread_x", "spread_y")
            yield _Reading(None, spread, layout["text-offset"], zoom, lambda ems: abs(_glyph_pixels(ems)))


def _write(labels: Records, reading: _Reading, values: Any) -> None:
    target = labels[reading.part] if reading.part else labels
    for field, value in zip(reading.fields, values if len(reading.fields) > 1 else [values], strict=True):
        target[field] = value


def _converted(column: Column, convert: Callable[[Any], Any] | None) -> NDArray[Any]:
    values = column.values
    if values.dtype.hasobject:
        values = np.array(list(map(convert, values)) if convert else values.tolist())
    elif convert:
        values = convert(values)
    return values if column.codes is None else values[column.codes]


def _alignment(anchor: str) -> tuple[float, float]:
    across = 0.0 if "left" in anchor else 1.0 if "right" in anchor else 0.5
    return across, 0.0 if "top" in anchor else 1.0 if "bottom" in anchor else 0.5


def _size(size: Any) -> Any:
    return np.minimum(np.maximum(size, 0), _LARGEST)


def _glyph_pixels(ems: Any) -> Any:
    return np.multiply(ems, ONE_EM)


def _away(across: Any, down: Any, radial: bool) -> tuple[Any, Any]:
    """The direction in which a text moves away from its anchor. A radial one has length 1."""
    x, y = 1 - 2 * across, 1 - 2 * down
    scale = 1 - radial * abs(x * y) * (1 - math.sqrt(0.5))
    return x * scale, y * scale


def _push_out(texts: Records, ems: NDArray[Any]) -> None:
    """Replace the offset by the radial one, where that is not 0."""
    x, y = _away(texts["across"], texts["down"], radial=True)
    distance = np.maximum(ems, 0) * ONE_EM
    texts["dx"] = np.where(ems, x * distance, texts["dx"])
    texts["dy"] = np.where(ems, y * distance - np.sign(y) * DESCENT, texts["dy"])
