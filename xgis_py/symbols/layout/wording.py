"""What labels say: `text-field`, shaped once for each distinct string."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.style.context import Context
from xgis_py.style.formatted import Formatted
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.symbols.records import NONE, Records
from xgis_py.symbols.stock import Stock
from xgis_py.symbols.text import TextOptions, Writing
from xgis_py.table.column import Column

Objects = NDArray[np.object_]


def read_texts(field: Property, context: Context) -> Column:
    """Each row's text: a `str`, unless it has sections or overrides. Those are slow to hash and to keep."""
    column = field.evaluate(context)
    texts = (text if type(text) is str else _simplest(text) for text in column.values.tolist())
    return Column(np.fromiter(texts, object, len(column.values)), column.codes)


def _simplest(text: Formatted) -> Formatted | str:
    return text.sections[0].text if len(text.sections) == 1 and not any(text.sections[0][1:]) else text


class Wording:
    """The texts of one layer at one zoom."""

    def __init__(self, layer: Layer, zoom: int, follows_line: bool, stock: Stock) -> None:
        layout, self._stock = layer.layout, stock
        self._field = layout["text-field"]
        on_line = layout["symbol-placement"].at(zoom) != "point"
        self._vertical: Writing | None = None
        if follows_line and layout["text-keep-upright"].at(zoom):
            self._vertical = "vertical-line"
        elif not on_line and "vertical" in (layout["text-writing-mode"].at(zoom) or ()):
            self._vertical = "vertical-point"

        names = ["font", "transform", "line_height", "letter_spacing", *(() if on_line else ["max_width"])]
        options = {name: (layout[f"text-{name.replace('_', '-')}"], zoom) for name in names}
        if self._field.uses_images:
            options |= {"size": (layout["text-size"], zoom), "next_size": (layout["text-size"], zoom + 1)}
        self._varying = {name: (it, at) for name, (it, at) in options.items() if it.per_feature}
        fixed = {name: it.at(at) for name, (it, at) in options.items() if not it.per_feature}
        self._options = TextOptions(max_width=math.inf)._replace(**fixed)

    def write(self, labels: Records, context: Context, texts: Column) -> None:
        """Set `block` and `column`, for one label to each row of the context."""
        if not self._field.is_set:
            return
        for rows, options, own in self._batches(texts.dense(context.count), context):
            blocks = labels["block"][rows] = self._stock.texts(own.tolist(), options, "horizontal")
            if self._vertical:
                able = self._stock.supplies().blocks["can_be_vertical"][blocks] & (blocks != NONE)
                if able.any():
                    columns = np.full(len(blocks), NONE)
                    columns[able] = self._stock.texts(own[able].tolist(), options, self._vertical)
                    labels["column"][rows] = columns

    def _batches(self, texts: Objects, context: Context) -> Iterator[tuple[Any, TextOptions, Objects]]:
        """The rows that share their options, those options, and their texts."""
        if not self._varying:
            yield slice(None), self._options, texts
            return
        columns = {name: it.evaluate(context.at_zoom(at)) for name, (it, at) in self._varying.items()}
        codes = np.array([_codes(column, context.count) for column in columns.values()])
        order = np.lexsort(codes).astype(np.int32)
        for rows in np.split(order, np.flatnonzero(np.diff(codes[:, order]).any(0)) + 1):
            own = {name: column.take(rows[:1]).dense(1).tolist()[0] for name, column in columns.items()}
            yield rows, self._options._replace(**own), texts[rows]


def _codes(column: Column, count: int) -> Any:
    """Numbers that are equal for rows whose values are."""
    seen: dict[Any, int] = {}
    values = np.array([seen.setdefault(value, len(seen)) for value in column.values.tolist()])
    return Column(values, column.codes).dense(count)
