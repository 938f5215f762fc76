"""Scan conversion of shapes to runs of tiles, so that memory follows their outline and not their area."""

from typing import NamedTuple

import numpy as np

from xgis_py.errors import LimitError
from xgis_py.limits import OUTLINE_ROWS
from xgis_py.table.arrays import Bools, Doubles, Longs

_HAIR = 1e-12
"""World units, some 0.04 mm. A polygon that ends on a tile's border does not take in the next tile."""

_Spans = tuple[Longs, Longs, Longs]
"""A row, a first column and the column past the last."""


class Edges(NamedTuple):
    """Straight pieces of shapes, in world units. Holes are wound the other way from outer rings."""

    starts: Doubles
    ends: Doubles
    in_ring: Bools


class Runs(NamedTuple):
    """Sorted, separate, half-open ranges of the number `y * 2**zoom + x`."""

    starts: Longs
    ends: Longs

    @property
    def size(self) -> int:
        return int((self.ends - self.starts).sum())

    def contains(self, numbers: Longs) -> Bools:
        return np.asarray(
            self.starts.searchsorted(numbers, "right") > self.ends.searchsorted(numbers, "right")
        )


def cover(edges: Edges, zoom: int) -> Runs:
    """The tiles that the edges pass through, and those inside their rings."""
    side = 1 << zoom
    edges = edges._replace(starts=edges.starts * side, ends=edges.ends * side)
    spans = zip(_touched(edges, _HAIR * side), _enclosed(edges), strict=True)
    rows, wests, easts = map(np.concatenate, spans)
    kept = (rows >= 0) & (rows < side) & (wests < easts)
    rows, wests, widths = rows[kept] * side, wests[kept] % side, np.minimum(easts - wests, side)[kept]
    # What runs past the antimeridian comes in again from the west.
    wraps = wests + widths > side
    starts = np.concatenate([rows + wests, rows[wraps]])
    ends = np.concatenate([rows + np.minimum(wests + widths, side), (rows + wests + widths - side)[wraps]])
    starts.sort()
    ends.sort()
    gaps = np.flatnonzero(starts[1:] > ends[:-1])
    return Runs(np.append(starts[:1], starts[gaps + 1]), np.append(ends[gaps], ends[-1:]))


def _touched(edges: Edges, hair: float) -> _Spans:
    (x0, y0), (x1, y1) = edges.starts.T, edges.ends.T
    inset = np.where(edges.in_ring, hair, -hair)
    edge, rows = _rows(np.floor(np.minimum(y0, y1) + inset), np.ceil(np.maximum(y0, y1) - inset))
    x0, y0, across, down, inset = x0[edge], y0[edge], (x1 - x0)[edge], (y1 - y0)[edge], inset[edge]
    shares = np.array([[0.0], [1.0]]).repeat(len(rows), axis=1)
    np.divide([rows + inset - y0, rows + 1 - inset - y0], down, out=shares, where=down != 0)
    xs = x0 + shares.clip(0, 1) * across
    wests, easts = np.floor(xs.min(axis=0) + inset), np.ceil(xs.max(axis=0) - inset)
    return rows, wests.astype(np.int64), easts.astype(np.int64)


def _enclosed(edges: Edges) -> _Spans:
    """The tiles whose centres the rings wind round."""
    (x0, y0), (x1, y1) = edges.starts[edges.in_ring].T - 0.5, edges.ends[edges.in_ring].T - 0.5
    edge, rows = _rows(np.ceil(np.minimum(y0, y1)), np.ceil(np.maximum(y0, y1)))
    down = (y1 - y0)[edge]
    xs = np.ceil(x0[edge] + (rows - y0[edge]) / down * (x1 - x0)[edge]).astype(np.int64)
    order = np.lexsort((xs, rows))
    inside = np.flatnonzero(np.sign(down[order]).cumsum())
    return rows[order[inside]], xs[order[inside]], xs[order[inside + 1]]


def _rows(firsts: Doubles, stops: Doubles) -> tuple[Longs, Longs]:
    """Each pair of an edge and a row in its range."""
    counts = np.maximum(stops - firsts, 0).astype(np.int64)
    if counts.sum() > OUTLINE_ROWS:
        raise LimitError(f"the area's outline crosses more than {OUTLINE_ROWS:,} rows of tiles at one zoom")
    edge = np.arange(len(counts)).repeat(counts)
    return edge, (firsts.astype(np.int64) + counts - counts.cumsum())[edge] + np.arange(len(edge))
