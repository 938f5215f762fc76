"""Which symbols come first, in taking room and in being drawn."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import kernel
from xgis_py.symbols.records import TEXT, ZOOMS, Records
from xgis_py.table.arrays import Bools, Doubles, Ints, Longs
from xgis_py.table.geometry import EXTENT

_TILT = 1e-4
"""Radians: enough to break a tie, and too little to reorder the rows of any picture."""


class Stack(NamedTuple):
    """Quads, bottom first. A quad's *batch* is twice its layer's number, plus its part."""

    rows: Longs
    batches: Longs
    """(n, 3): each batch that has any, and its first and end in `rows`."""
    run_ends: Bools
    """Which rows end a run within their batch. A run lies wholly over those before it, halos and all."""


def placing_order(symbols: Records, rules: Records, bearing: float) -> Longs:
    """MapLibre's: layers from the top down, then by sort key, and else as `symbols` has them."""
    keys = [symbols["sort_key"], -(rules["leader"][symbols["rule"]] // ZOOMS)]
    if symbols["magnified"].any():
        # The tiles of one frame count as one, so that a line's labels take room from its start to its end.
        zooms = symbols["rule"] % ZOOMS
        x, y = (np.floor(symbols[axis] * 2.0 ** (zooms - symbols["magnified"])) for axis in "xy")
        keys = [symbols["turn"], y, x, -zooms, *keys]
    by_y = rules["placed_by_y"][symbols["rule"]]
    if by_y.any():
        keys.insert(0, -_screen_y(symbols, bearing) * by_y)
    return np.lexsort(keys)


def stack(quads: Records, symbols: Records, rules: Records, bearing: float) -> Stack:
    most = 2 * len(rules) // ZOOMS
    rows, batches = np.empty(len(quads), np.int64), np.empty((most, 3), np.int64)
    is_ranked, run_ends = np.empty(len(quads), np.bool_), np.zeros(len(quads), np.bool_)
    count, any_ranked = _by_batch(
        quads, symbols, rules, np.zeros(most, np.int64), Stack(rows, batches, run_ends), is_ranked
    )
    if any_ranked:
        some = rows[is_ranked]
        owners = quads["symbol"][some]
        own = symbols["rule"][owners] // ZOOMS * 2 + quads["part"][some]
        order, run_ends[is_ranked] = drawing_order(owners, own, symbols, rules, bearing)
        rows[is_ranked] = some[order]
    return Stack(rows, batches[:count], run_ends)


def drawing_order(
    owners: Ints, batches: Ints, symbols: Records, rules: Records, bearing: float
) -> tuple[Longs, Bools]:
    """Bottom first, and where runs end. The first two give the symbol and the batch of each thing drawn."""
    runs: list[NDArray[Any]] = [batches]
    within: list[NDArray[Any]] = []
    by_y, by_key = (rules[flag][symbols["rule"]] for flag in ("drawn_by_y", "drawn_by_key"))
    if by_key.any():
        runs.insert(0, np.where(by_key, symbols["sort_key"], 0)[owners])
    if by_y.any():
        # As in MapLibre, a tile's text comes with its halos. Icons, such as pins, keep one order throughout.
        runs.insert(0, (_tile_y(symbols, bearing) * by_y)[owners] * (batches % 2 == TEXT))
        within = [(-symbols["feature"] * by_y)[owners], (_screen_y(symbols, bearing) * by_y)[owners]]
    order, ends = np.lexsort(within + runs), np.zeros(len(owners), np.bool_)
    for key in runs:
        ends[:-1] |= np.diff(key[order]) != 0
    return order, ends


@kernel
def _by_batch(
    quads: Records, symbols: Records, rules: Records, cursors: Longs, stack: Stack, is_ranked: Bools
) -> tuple[int, bool]:
    """A counting sort. It marks the rows whose rule asks for more order than that.

    Returns the number of batches, and whether it marked any.
    """
    for quad in quads:
        cursors[symbols[quad["symbol"]]["rule"] // ZOOMS * 2 + quad["part"]] += 1
    count, end, any_ranked = 0, 0, False
    for batch in range(len(cursors)):
        first, end = end, end + cursors[batch]
        cursors[batch] = first
        stack.batches[count, 0], stack.batches[count, 1], stack.batches[count, 2] = batch, first, end
        count += end > first
    for row in range(len(quads)):
        number = symbols[quads[row]["symbol"]]["rule"]
        batch, ranked = (
            number // ZOOMS * 2 + quads[row]["part"],
            rules[number]["drawn_by_y"] or rules[number]["drawn_by_key"],
        )
        stack.rows[cursors[batch]], is_ranked[cursors[batch]] = row, ranked
        cursors[batch] += 1
        any_ranked |= ranked
    return count, any_ranked


def _screen_y(symbols: Records, bearing: float) -> Doubles:
    """World units, rounded to the tile's as in MapLibre, so that a level row goes in feature order."""
    turn, tiles = math.radians(bearing), 2.0 ** (symbols["rule"] % ZOOMS)
    (column, x), (row, y) = np.divmod(symbols["x"] * tiles, 1), np.divmod(symbols["y"] * tiles, 1)
    within = np.floor((y * math.cos(turn) - x * math.sin(turn)) * EXTENT + 0.5) / EXTENT
    return np.asarray((row * math.cos(turn) - column * math.sin(turn) + within) / tiles)


def _tile_y(symbols: Records, bearing: float) -> Doubles:
    """How far down the screen each symbol's tile lies. Of a level row, the left one counts as highest."""
    turn, tiles = math.radians(bearing) - _TILT, 2.0 ** (symbols["rule"] % ZOOMS - symbols["magnified"])
    column, row = np.floor(symbols["x"] * tiles), np.floor(symbols["y"] * tiles)
    return np.asarray((row * math.cos(turn) - column * math.sin(turn)) / tiles)
