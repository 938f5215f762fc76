"""The records that layout hands to placement. A *symbol* is a text, an icon or both, at one anchor."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.table.arrays import Doubles, Longs

Records = NDArray[np.void]

ICON, TEXT = 0, 1
"""A symbol's two parts, in the order that they are drawn."""
NEVER, COOPERATIVE, ALWAYS = 0, 1, 2
"""When a part may overlap others."""
NONE = -1
MIXER = 0x5851F42D4C957F2D
"""An odd number whose multiples spread over all 64 bits."""
ZOOMS = 32
"""Rules for each layer. A symbol's `rule` is its layer's number times this, plus its tile's zoom."""
DESCENT = 7.0
"""Glyph pixels between a block's top or bottom and its letters, which an offset from an anchor leaves out."""


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


PART = record(
    low="f4",  # the size at the zoom stops below and above the tile's zoom
    high="f4",
    layout="f4",  # and at one zoom more than the tile's, which is the size that collides
    across="f4",  # the anchor: 0 at the left or top, 1 at the right or bottom
    down="f4",
    dx="f4",  # the offset, in glyph pixels or the icon's own
    dy="f4",
    angle="f4",  # radians, clockwise
    top="f4",  # padding, in pixels
    right="f4",
    bottom="f4",
    left="f4",
)

SYMBOL = record(
    x="f8",  # world units
    y="f8",
    identity="i8",  # a hash of its anchor and feature. With its layer, it names it from frame to frame
    sort_key="f8",
    turn="i8",  # its rank among the symbols of its frame: the tile that its lines are cut to
    text=PART,
    icon=PART,
    rule="i4",
    feature="i4",  # its row in the source layer of the tile that holds the anchor
    block="i4",  # its text in the stock, or NONE
    column="i4",  # the same text set vertically, or NONE
    image="i4",  # its icon in the stock, or NONE
    first_choice="i4",  # its variable anchors in the stock
    end_choice="i4",
    spread_x="f4",  # glyph pixels that their offsets are multiples of
    spread_y="f4",
    justify="f4",  # like `across`; NONE follows the anchor
    spacing_size="f4",  # the text size by which it is spaced along a line, the same at every zoom
    first_point="i4",  # its line, and the first of the line's points after the anchor
    next_point="i4",
    end_point="i4",
    magnified="i4",  # the zoom levels by which its tile lies below its frame
    carried="?",  # whether its icon moves with its text, and so is not drawn without one
)

PART_RULE = record(
    blend="f8",  # from the part's low size to its high one, at the camera's zoom
    east="f8",  # its translation, in ground pixels
    south="f8",
    overlap="i8",
    blocks="?",  # whether others must keep clear of it
    optional="?",
    rotates="?",  # with the map
    pitches="?",
    follows="?",  # its line
    keeps_upright="?",
    crisp="?",  # whether its images may be drawn without smoothing
)

# What all symbols of one layer share, in the tiles of one zoom.
RULE = record(
    text=PART_RULE,
    icon=PART_RULE,
    leader="i8",  # the rule that its symbols are placed by: that of the lowest layer with the same layout
    spacing="f8",  # pixels
    max_angle="f8",
    fit_top="f8",
    fit_right="f8",
    fit_bottom="f8",
    fit_left="f8",
    fits_width="?",
    fits_height="?",
    column_first="?",  # whether vertical text is tried before horizontal
    one_writing="?",  # whether only the first is tried
    ignores_distance="?",  # whether it keeps its size in a pitched view
    placed_by_y="?",
    drawn_by_y="?",
    drawn_by_key="?",
    shown="?",
)


class Symbols(NamedTuple):
    """The symbols of one tile or of many."""

    records: Records
    points: Doubles
    """(n, 2) world units: the lines that they follow."""


def join(arrays: Sequence[Records], dtype: np.dtype[np.void]) -> Records:
    """Like `np.concatenate`, which is slow with records: it compares and copies field by field."""
    return np.frombuffer(bytearray().join([array.view(np.uint8).data for array in arrays]), dtype)


def join_symbols(groups: Sequence[Symbols]) -> Symbols:
    records = join([group.records for group in groups], SYMBOL)
    firsts = starts_of([len(group.points) for group in groups])[:-1]
    shifts = firsts.repeat([len(group.records) for group in groups])
    for field in ("first_point", "next_point", "end_point"):
        records[field] += shifts
    return Symbols(records, np.concatenate([np.empty((0, 2)), *(group.points for group in groups)]))


def starts_of(counts: Any) -> Longs:
    """Where each of some runs starts if they are laid end to end, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    starts[1:] = counts
    return starts.cumsum(out=starts)


def indices_of(firsts: NDArray[Any], counts: NDArray[Any]) -> Longs:
    """All indices of some runs, one run after the other."""
    starts = starts_of(counts)
    return np.asarray((firsts - starts[:-1]).repeat(counts) + np.arange(starts[-1]))
