"""Which symbols come first, in taking room and in being drawn."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.symbols.records import TEXT, ZOOMS, Records
from xgis_py.table.arrays import Bytes, Doubles, Ints, Longs
from xgis_py.table.geometry import EXTENT

_TILT = 1e-4
"""Radians: enough to break a tie, and too little to reorder the rows of any picture."""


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


def batches_of(quads: Records, symbols: Records) -> Longs:
    """For each quad, twice its layer's number, plus its part."""
    return np.asarray((symbols["rule"] // ZOOMS)[quads["symbol"]].astype(np.int64) * 2 + quads["part"])


def drawing_order(
    owners: Ints, batches: Longs, strokes: Bytes, symbols: Records, rules: Records, bearing: float
) -> Longs:
    """Bottom first. The first three have an entry for each thing drawn: its symbol, batch and stroke."""
    keys: list[NDArray[Any]] = [strokes, batches]
    by_y, by_key = (rules[flag][symbols["rule"]] for flag in ("drawn_by_y", "drawn_by_key"))
    if by_key.any():
        keys.insert(1, np.where(by_key, symbols["sort_key"], 0)[owners])
    if by_y.any():
        # As in MapLibre, a tile's text comes with its halos. Icons, such as pins, keep one order throughout.
        keys.insert(1, (_tile_y(symbols, bearing) * by_y)[owners] * (batches % 2 == TEXT))
        keys = [(-symbols["feature"] * by_y)[owners], (_screen_y(symbols, bearing) * by_y)[owners], *keys]
    return np.lexsort(keys)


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
