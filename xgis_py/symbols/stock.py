"""What all of a map's symbols share: shaped texts, icons and variable anchors, each made once."""

import threading
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.symbols.icons import CUT, IMAGE, measure_icon
from xgis_py.symbols.records import NONE, Records, record
from xgis_py.symbols.text import BLOCK, GLYPH, Shaper, Shapes, TextOptions, Writing
from xgis_py.symbols.text.glyphs import Metrics
from xgis_py.symbols.text.shaper import FindImage, Text
from xgis_py.table.arrays import Ints, Longs

CHOICE = record(across="f8", down="f8", dx="f8", dy="f8")
"""A variable anchor. Its offset is in multiples of the symbol's spread."""
Choice = tuple[float, ...]

_ENTRY_BYTES = 200
"""About what Python takes to remember one text."""


class Supplies(NamedTuple):
    """The stock as kernels read it. Row 0 of `blocks` is empty."""

    blocks: Records
    glyphs: Records
    colors: Longs
    """For each glyph, its section's own colour as four bytes, or NONE."""
    metrics: Records
    images: Records
    cuts: Records
    choices: Records


class _Shelf:
    """An array that grows. Rows stay where they are, and an older `array` keeps those that it had."""

    def __init__(self, dtype: Any) -> None:
        self.array: NDArray[Any] = np.zeros(256, dtype)
        self.count = 1

    def add(self, rows: NDArray[Any]) -> int:
        first, size = self.count, self.array.itemsize
        self.count += len(rows)
        if self.count > len(self.array):
            grown = np.zeros(2 * self.count, self.array.dtype)
            grown.view(np.uint8)[: first * size] = self.array[:first].view(np.uint8)
            self.array = grown
        self.array[first : self.count].view(np.uint8)[:] = rows.view(np.uint8)
        return first


class Stock:
    """It only grows, and is safe among threads. Numbers follow the order of first use: never rank by them."""

    def __init__(self, shaper: Shaper, find_image: FindImage) -> None:
        self.shaper, self._find_image = shaper, find_image
        self._blocks, self._glyphs, self._colors = _Shelf(BLOCK), _Shelf(GLYPH), _Shelf(np.int64)
        self._images, self._cuts, self._choices = _Shelf(IMAGE), _Shelf(CUT), _Shelf(CHOICE)
        self._texts: dict[Hashable, dict[Text, int]] = {}
        self._icons: dict[tuple[str | None, bool], int] = {}
        self._anchors: dict[tuple[Choice, ...], int] = {}
        self._lock = threading.Lock()

    @property
    def nbytes(self) -> int:
        entries = self._blocks.count + len(self._icons) + len(self._anchors)
        return self._glyphs.count * (GLYPH.itemsize + 8) + entries * _ENTRY_BYTES

    def supplies(self) -> Supplies:
        texts = self._blocks.array, self._glyphs.array, self._colors.array, self.shaper.table.metrics
        return Supplies(*texts, self._images.array, self._cuts.array, self._choices.array)

    def texts(self, texts: Sequence[Text], options: TextOptions, writing: Writing) -> Ints:
        """The block of each text, or NONE if it has no glyphs."""
        known = self._texts.setdefault((options, writing), {})
        found = list(map(known.get, texts))
        if None in found:
            new = list({text: None for text, block in zip(texts, found, strict=True) if block is None})
            blocks, glyphs = shapes = self.shaper.shape(new, options, writing, self._find_image)
            colors, empty = _section_colors(new, shapes), blocks["start"] == blocks["end"]
            with self._lock:
                self._colors.add(colors)
                first = self._glyphs.add(glyphs)
                blocks["start"] += first
                blocks["end"] += first
                numbers = np.where(empty, NONE, np.arange(len(new)) + self._blocks.add(blocks))
                # Another thread may have got there first, and equal texts must have equal numbers.
                for text, number in zip(new, numbers.tolist(), strict=True):
                    known.setdefault(text, number)
            found = list(map(known.get, texts))
        return np.array(found, np.int32)

    def icon(self, name: str | None, stretches: bool) -> int:
        """The row of an image, or NONE if there is none of that name."""
        if (name, stretches) not in self._icons:
            number = NONE
            if name and (image := self._find_image(name)):
                row, cuts = measure_icon(image, stretches)
                row["picture"] = self.shaper.table.add(("icon", name), Metrics(0, 0, 0, 0, 0), name)
                with self._lock:
                    first = self._cuts.add(cuts)
                    for field in ("first_x", "first_y", "end_y"):
                        row[field] += first
                    number = self._images.add(row)
            self._icons.setdefault((name, stretches), number)  # as with texts, the first thread's stands
        return self._icons[name, stretches]

    def choices(self, choices: tuple[Choice, ...]) -> tuple[int, int]:
        """The rows of some variable anchors."""
        with self._lock:
            if choices not in self._anchors:
                self._anchors[choices] = self._choices.add(np.array(list(choices), CHOICE))
        return self._anchors[choices], self._anchors[choices] + len(choices)


def _section_colors(texts: Sequence[Text], shapes: Shapes) -> Longs:
    colors = np.full(len(shapes.glyphs), NONE, np.int64)
    for row, text in enumerate(texts):
        if isinstance(text, str) or not any(section.color for section in text.sections):
            continue
        own = [
            int.from_bytes(bytes(round(255 * value) for value in color), "little") if color else NONE
            for color in (section.color for section in text.sections)
        ]
        glyphs = slice(shapes.blocks["start"][row], shapes.blocks["end"][row])
        colors[glyphs] = np.take(own, shapes.glyphs["section"][glyphs])
    return colors
