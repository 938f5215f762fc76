"""The paint of symbol layers. A layer's icons and its text are painted alike, each as its own *batch*."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xgis_py.gpu.arena import Arena, Span
from xgis_py.painters.paint import Form, LayerPaint, Slot
from xgis_py.painters.pictures import Pictures
from xgis_py.style.layer import Layer
from xgis_py.symbols.records import Records
from xgis_py.table.arrays import Longs, Words
from xgis_py.table.column import Column
from xgis_py.tiles.states import States

_CELL_BYTES = 8
HALO, FILL = 8, 16
"""Strokes: bits that say what a quad draws of its picture."""


def slots(part: str) -> tuple[Slot, ...]:
    return (
        Slot("COLOR", f"{part}-color", Form.COLOR),
        Slot("OPACITY", f"{part}-opacity", hides=True),
        Slot("HALO_COLOR", f"{part}-halo-color", Form.COLOR),
        Slot("HALO_WIDTH", f"{part}-halo-width"),
        Slot("HALO_BLUR", f"{part}-halo-blur"),
    )


class Look:
    """The paint of one batch."""

    def __init__(self, layer: Layer, part: str, pictures: Pictures) -> None:
        self.layer, self.paint = layer, LayerPaint(slots(part), layer, pictures)
        self._halo, self._spacing = layer.paint[f"{part}-halo-width"], layer.layout["text-letter-spacing"]

    def stroke(self, zoom: float) -> int:
        """What its quads draw first. Where a glyph's halo could cover its neighbour, all halos come first."""
        if self.paint.hidden(zoom):
            return 0
        width = np.inf if self._halo.per_feature else self._halo.at(zoom)
        tight = not self._spacing.per_feature and self._spacing.at(zoom) < 0
        return FILL if width == 0 else HALO if width > 1 or tight else HALO | FILL


@dataclass(frozen=True, eq=False)
class Painting:
    """The batches whose paint varies by feature, as they are at one moment."""

    looks: Mapping[int, Look]
    key: Hashable
    """Cells that were made under the same key can stand in for each other."""
    states: Mapping[str, States]
    """By source, for those that are read."""


@dataclass(frozen=True)
class Evaluated:
    """One batch's varying paint, for some of a tile's symbols."""

    batch: int
    rows: Longs
    columns: Sequence[tuple[Column, Column]]


class Cells:
    """One tile's varying paint, on the GPU."""

    def __init__(
        self, arena: Arena, symbols: Records, painting: Painting, values: Sequence[Evaluated]
    ) -> None:
        self.painting, self._arena = painting, arena
        self.firsts: Words = np.zeros((len(symbols), 2), np.uint32)
        """For each part of each symbol, its first cell."""
        self._span: Span | None = None
        self._users = 1
        if values:
            tables = [painting.looks[it.batch].paint.cells(it.columns, len(it.rows)) for it in values]
            self._span, starts = arena.put_all(
                [table.reshape(-1).view(f"V{_CELL_BYTES}") for table in tables]
            )
            for it, start in zip(values, starts, strict=True):
                self.firsts[it.rows, it.batch % 2] = start + np.arange(len(it.rows)) * len(it.columns)

    def retain(self) -> None:
        """Labels that fade out can outlast their tile."""
        self._users += 1

    def release(self) -> None:
        self._users -= 1
        if self._span and not self._users:
            self._arena.release(self._span)
