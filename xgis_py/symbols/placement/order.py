"""Which symbols come first, in taking room and in being drawn."""

import math

import numpy as np

from xgis_py.symbols.records import ZOOMS, Records
from xgis_py.table.arrays import Doubles, Longs


def placing_order(symbols: Records, rules: Records, bearing: float) -> Longs:
    """MapLibre's: layers from the top down, then by sort key, and else as `symbols` has them."""
    keys = [symbols["sort_key"], -(symbols["rule"] // ZOOMS)]
    by_y = rules["placed_by_y"][symbols["rule"]]
    if by_y.any():
        keys.insert(0, -_screen_y(symbols, bearing) * by_y)
    return np.lexsort(keys)


def drawing_order(quads: Records, symbols: Records, rules: Records, bearing: float) -> tuple[Longs, Longs]:
    """The quads, bottom first, and the batch of each of those: twice its layer's number, plus its part."""
    owners = quads["symbol"]
    batches = (symbols["rule"] // ZOOMS)[owners].astype(np.int64) * 2 + quads["part"]
    keys: list[Doubles | Longs] = [batches]
    if (rules["drawn_by_y"] | rules["drawn_by_key"]).any():
        by_y, by_key = (rules[flag][symbols["rule"]] for flag in ("drawn_by_y", "drawn_by_key"))
        heights = _screen_y(symbols, bearing) * by_y + np.where(by_key, symbols["sort_key"], 0)
        keys = [(-symbols["feature"] * by_y)[owners], heights[owners], batches]
    order = np.lexsort(keys)
    return order, batches[order]


def _screen_y(symbols: Records, bearing: float) -> Doubles:
    turn = math.radians(bearing)
    return np.asarray(symbols["y"] * math.cos(turn) - symbols["x"] * math.sin(turn))
