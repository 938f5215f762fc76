"""From a column's values to colours: as a style's expression, as a legend, and for a raster's cells."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.data.colormaps import ColorMap, css, read_color, read_colormap
from xgis_py.data.ticks import date_labels, number_labels
from xgis_py.errors import XgisError
from xgis_py.style.expression.values import to_text
from xgis_py.table.arrays import Doubles
from xgis_py.table.column import ABSENT, Column

SCALES = ("linear", "log", "quantile")
_STEPS = 128
_TICKS = 3
_MOST_CATEGORIES = 18
_GREY = (14, 15)
"""The colours of tab20 that would pass for missing values."""


@dataclass(frozen=True)
class Choices:
    """The arguments of `Map.add` that say how values become colours."""

    cmap: Any = None
    vmin: Any = None
    vmax: Any = None
    scale: str = "linear"
    categorical: bool = False
    missing_color: Any = None

    def __post_init__(self) -> None:
        if self.scale not in SCALES:
            raise XgisError(f"scale must be one of {', '.join(SCALES)}, not {self.scale!r}")


class Key(NamedTuple):
    """What a legend shows. Colours are CSS."""

    title: str = ""
    ramp: tuple[str, ...] = ()
    ticks: tuple[str, ...] = ()
    """Evenly spaced along the ramp, from end to end."""
    swatches: tuple[tuple[str, str], ...] = ()
    """Labels and their colours."""


class Ramp(NamedTuple):
    """Colours that follow a number, in steps too fine to see. Steps cost far less than blending does."""

    marks: Doubles  # the values at even steps along the colour map; they never fall; none without data
    colormap: ColorMap
    of_dates: bool

    def expression(self, name: str, missing: str) -> list[Any]:
        edges, colors = self._steps()
        first, *rest = map(css, colors)
        steps = [it for pair in zip(edges.tolist(), rest, strict=True) for it in pair]
        ramp = ["step", ["get", name], first, *steps] if steps else first
        return ["case", ["==", ["typeof", ["get", name]], "number"], ramp, missing]

    def key(self) -> Key:
        if not len(self.marks):
            return Key()
        labels = (date_labels if self.of_dates else number_labels)(self.marks[:: _STEPS // (_TICKS - 1)])
        if self.marks[0] == self.marks[-1]:
            return Key(swatches=((labels[0], css(self._steps()[1][0])),))
        return Key(ramp=tuple(map(css, self.colormap.at(np.linspace(0, 1, _STEPS)))), ticks=labels)

    def classify(self, cells: NDArray[Any]) -> tuple[NDArray[Any], Doubles]:
        """The row of each number in a table of colours, and the table."""
        edges, colors = self._steps()
        return edges.searchsorted(cells, "right"), colors

    def _steps(self) -> tuple[Doubles, Doubles]:
        """The rising values at which the colour changes, and one more colour than those."""
        if not len(self.marks) or self.marks[0] == self.marks[-1]:
            return np.empty(0), self.colormap.at(np.array([0.5]))
        inner = self.marks[1:-1]
        # Where many steps start at one value it gets the last of them, but the least value keeps the first.
        inner = np.maximum(inner, np.nextafter(self.marks[0], np.inf))
        kept = np.append(inner[1:] > inner[:-1], True)
        return inner[kept], self.colormap.at(np.linspace(0, 1, _STEPS)[np.append(True, kept)])


class Categories(NamedTuple):
    """A colour for each value, by its text."""

    colors: Mapping[str, Doubles]
    other: Doubles | None
    """For the values that have none of their own, if there are any."""

    def expression(self, name: str, missing: str) -> list[Any]:
        pairs = [it for label, color in self.colors.items() for it in (label, css(color))]
        other = missing if self.other is None else css(self.other)
        return ["match", ["to-string", ["get", name]], "", missing, *pairs, other]

    def key(self) -> Key:
        named = [*self.colors.items(), *([] if self.other is None else [("other", self.other)])]
        return Key(swatches=tuple((label, css(color)) for label, color in named))

    def classify(self, cells: NDArray[Any]) -> tuple[NDArray[Any], Doubles]:
        values, places = np.unique(cells, return_inverse=True)
        other = np.zeros(4) if self.other is None else self.other
        return places.reshape(cells.shape), np.array(
            [self.colors.get(_label(it), other) for it in values.tolist()]
        )


def choose_coloring(
    column: Column, choices: Choices, of_dates: bool = False, has_categories: bool = False
) -> Ramp | Categories:
    """`has_categories` says that the column's entries are categories, in an order that means something."""
    categorical = has_categories or choices.categorical or isinstance(choices.cmap, Mapping)
    if column.values.dtype.kind == "f" and not categorical:
        numbers = column.values if column.codes is None else column.values[column.codes]
    else:
        categories = _categories(column, choices.cmap, has_categories)
        if choices.vmin is None and choices.vmax is None and choices.scale == "linear":
            return categories
        if odd := max(categories.colors, key=_by_value, default=None):
            raise XgisError(f"vmin, vmax and scale are for numbers and dates, not categories such as {odd!r}")
        numbers = np.empty(0)  # The values are still to come.
    colormap = read_colormap("viridis" if choices.cmap is None else choices.cmap)
    return Ramp(_ramp_values(numbers[np.isfinite(numbers)], choices, of_dates), colormap, of_dates)


def has_missing(column: Column) -> bool:
    if column.values.dtype.kind != "O":
        return column.has_gaps
    used = column.values if column.codes is None else column.values[np.bincount(column.codes).nonzero()]
    return any(it is None or it is ABSENT or it == "" for it in used.tolist())


def _ramp_values(numbers: NDArray[Any], choices: Choices, of_dates: bool) -> Doubles:
    given = [_limit(it, of_dates) for it in (choices.vmin, choices.vmax)]
    if choices.scale == "log" and len(numbers):
        numbers = numbers[numbers > 0]
        if not len(numbers) and None in given:
            raise XgisError("a log scale needs values above 0")
    if not len(numbers) and None in given:
        return np.empty(0)
    low = float(numbers.min()) if given[0] is None else given[0]
    high = float(numbers.max()) if given[1] is None else given[1]
    if low > high and None not in given:
        raise XgisError(f"vmin ({choices.vmin}) is above vmax ({choices.vmax})")
    low, high = (low, max(low, high)) if given[1] is None else (min(low, high), high)
    if choices.scale == "log":
        if low <= 0:
            raise XgisError("a log scale needs vmin and vmax above 0")
        return np.geomspace(low, high, _STEPS + 1) if low < high else np.full(_STEPS + 1, low)
    if choices.scale == "quantile" and len(numbers):
        inner = np.quantile(numbers, np.linspace(0, 1, _STEPS + 1)[1:-1]).clip(low, high)
        return np.array([low, *inner, high])
    return np.linspace(low, high, _STEPS + 1)


def _limit(value: Any, of_dates: bool) -> float | None:
    if value is None:
        return None
    try:
        if getattr(value, "tzinfo", None):
            return float(value.timestamp())
        number = float(np.datetime64(value, "us").astype(np.int64) / 1e6 if of_dates else value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise XgisError(f"vmin and vmax must be {'dates' if of_dates else 'numbers'} here, not {value!r}")
    return number


def _categories(column: Column, cmap: Any, in_order: bool) -> Categories:
    if column.values.dtype.kind == "f" and column.codes is None:
        values, codes = np.unique(column.values, return_inverse=True)
        column = Column(values, codes.astype(np.int32), ABSENT)
    entries = column.objects()
    uses = (
        [1] * len(entries)
        if column.codes is None
        else np.bincount(column.codes, minlength=len(entries)).tolist()
    )
    used = [(value, count) for value, count in zip(entries, uses, strict=True) if count]
    if not in_order:
        used.sort(key=lambda it: _by_value(it[0]))
    counts: Counter[str] = Counter()
    for value, count in used:
        counts[_label(value)] += count
    del counts[""]
    if isinstance(cmap, Mapping):
        colors = {label: read_color(color) for value, color in cmap.items() if (label := _label(value))}
        return Categories(colors, read_color("#555") if counts.keys() - colors.keys() else None)
    common = dict(counts.most_common(_MOST_CATEGORIES - (len(counts) > _MOST_CATEGORIES)))
    labels, has_other = [label for label in counts if label in common], len(common) < len(counts)
    table = (_default_palette() if cmap is None else read_colormap(cmap)).distinct(len(labels) + has_other)
    return Categories(dict(zip(labels, table, strict=False)), table[-1] if has_other else None)


def _by_value(value: Any) -> tuple[float, str]:
    """Numbers in order, even those held as text, and then the rest."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    return math.inf if math.isnan(number) else number, str(value)


def _default_palette() -> ColorMap:
    """The strong colours first, then their pale twins."""
    colors = np.delete(read_colormap("tab20").colors, _GREY, axis=0)
    return ColorMap(np.concatenate([colors[::2], colors[1::2]]), True)


def _label(value: Any) -> str:
    """As `to-string` gives it, and empty if it is missing."""
    value = value.item() if isinstance(value, np.generic) else value
    return "" if value is ABSENT or value != value else to_text(value)
