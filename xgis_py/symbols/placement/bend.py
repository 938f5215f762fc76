"""Giving the lines that labels follow enough points to curve with a projection."""

import numpy as np

from xgis_py.symbols.records import Symbols
from xgis_py.table.runs import count_off

_LONGEST = 1 / 256
"""World units."""


def with_short_segments(symbols: Symbols) -> Symbols:
    records, points = symbols.records.copy(), symbols.points
    on_line = np.flatnonzero(records["end_point"] - records["first_point"] > 1)
    if not len(on_line):
        return symbols
    first, after, end = (records[name][on_line] for name in ("first_point", "next_point", "end_point"))
    ways = np.diff(points, axis=0, append=points[-1:])
    ways[end - 1] = 0
    counts = np.ceil(np.abs(ways).max(1) / _LONGEST).clip(1, None).astype(np.intp)
    starts = np.append(0, counts.cumsum())

    before = np.maximum(after - 1, first)
    anchors = np.stack([records["x"][on_line], records["y"][on_line]], 1)
    share = np.abs(anchors - points[before]).max(1) / np.maximum(np.abs(ways[before]).max(1), 1e-30)
    passed = np.minimum(share * counts[before], counts[before] - 1).astype(np.intp)
    records["next_point"][on_line] = starts[before] + (passed + 1) * (after > first)
    records["first_point"][on_line], records["end_point"][on_line] = starts[first], starts[end]
    owners, steps = count_off(counts)
    return symbols._replace(
        records=records, points=points[owners] + ways[owners] * (steps / counts[owners])[:, None]
    )
