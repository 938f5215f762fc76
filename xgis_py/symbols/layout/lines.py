"""The lines that labels follow. Those with the same text are joined where they meet, to make room."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.kernel import kernel
from xgis_py.symbols.records import NONE, indices_of, starts_of
from xgis_py.table.arrays import Doubles, Ints, Longs
from xgis_py.table.clip import Window, clip, touching
from xgis_py.table.geometry import LINE, Geometry
from xgis_py.table.survey import survey


class Lines(NamedTuple):
    """Line `i` belongs to label `labels[i]`, and has `xy[points[i]:points[i + 1]]`."""

    labels: Longs
    points: Ints
    xy: Doubles


class Cuttable:
    """Lines, ready to be cut to any number of tiles."""

    def __init__(self, lines: Lines) -> None:
        self.lines, count = lines, len(lines.labels)
        kinds, parts = np.full(count, LINE, np.uint8), np.arange(count + 1, dtype=np.int32)
        self._geometry = Geometry(kinds, parts, lines.points, lines.xy, np.zeros((count, 2)))
        self._survey = survey(self._geometry)
        self.nbytes = 2 * self._geometry.nbytes

    def cut(self, scale: float, corner: tuple[int, int], buffer: float) -> Lines:
        """In the units of the tile that has its corner at `corner` once the lines are scaled."""
        window = Window(float(scale), float(corner[0]), float(corner[1]), float(buffer), rounds=True)
        pieces = clip(self._geometry, self._survey, touching(self._survey, window), window)
        return Lines(self.lines.labels[pieces.owners], pieces.points, pieces.xy)


def lines_of(geometry: Geometry, features: Ints, labels: Longs) -> Lines:
    """The lines and rings of `features`, which have one of `labels` each."""
    firsts = geometry.parts[features]
    counts = (geometry.parts[features + 1] - firsts) * (geometry.kinds[features] >= LINE)
    parts = indices_of(firsts, counts)
    lengths = geometry.points[parts + 1] - geometry.points[parts]
    xy = geometry.xy.take(indices_of(geometry.points[parts], lengths), 0)
    return Lines(labels.repeat(counts), starts_of(lengths).astype(np.int32), xy)


def join_lines(groups: Sequence[Lines]) -> Lines:
    labels, points, xy = zip(*groups, strict=True)
    starts = starts_of(np.concatenate([own[1:] - own[:-1] for own in points]))
    return Lines(np.concatenate(labels), starts.astype(np.int32), np.concatenate(xy))


def merged(lines: Lines, texts: NDArray[Any]) -> Lines:
    """`texts` has a number for each label, or NONE.

    As in MapLibre, only a label's first line is joined, and a label that joins another gives up the rest.
    """
    labels, points, xy = lines
    joinable = (texts[labels] != NONE) & (np.diff(labels, prepend=NONE) != 0) & (points[1:] > points[:-1])
    rows = joinable.nonzero()[0]
    if len(rows) < 2:
        return lines
    x, y = (xy[np.stack([points[rows], points[rows + 1] - 1])].astype(np.int64) & 0xFFFFF).transpose(2, 0, 1)
    _, places = np.unique((texts[labels[rows]].astype(np.int64) << 40 | x << 20 | y), return_inverse=True)
    ends = np.full((2, len(labels)), NONE)
    ends[:, rows] = places.reshape(2, -1)
    order, keepers = np.empty((2, len(labels)), np.int64)
    _chain(ends, np.full((2, 2 * len(rows)), NONE), np.full((3, len(labels)), NONE), order, keepers)
    absorbed = np.zeros(len(texts), np.bool_)
    absorbed[labels[order[order != keepers]]] = True
    kept = ~absorbed[labels[keepers]]
    order, keepers = order[kept], keepers[kept]
    leads = np.diff(keepers, prepend=NONE) != 0
    firsts = points[order] + ~leads  # a line that carries on another shares its first point
    counts = points[order + 1] - firsts
    starts = starts_of(counts)[np.append(leads, True)].astype(np.int32)
    return Lines(labels[keepers[leads]], starts, xy.take(indices_of(firsts, counts), 0))


@kernel
def _chain(ends: Longs, open_at: Longs, links: Longs, order: Longs, keepers: Longs) -> None:
    """Fill `order` with the lines, chain by chain, and `keepers` with the line that each chain is known by.

    `ends` (2, lines) numbers the places where each line starts and stops. `open_at` (2, places) and `links`
    (3, lines) start as NONE. They hold the chain that starts or stops at a place; and a chain's first and
    last line, and the line that follows another.
    """
    for line in range(len(order)):
        start, stop = ends[0, line], ends[1, line]
        chain = line
        links[0, line] = links[1, line] = line
        if start == NONE:
            continue
        before, after = open_at[1, start], open_at[0, stop]
        if before != NONE:
            chain, open_at[1, start], links[0, line] = before, NONE, NONE
            links[2, links[1, chain]] = line
            links[1, chain] = line
        if after != NONE and after != before:
            open_at[0, stop] = NONE
            links[2, line] = links[0, after]
            if before == NONE:
                chain, links[0, line], links[0, after] = after, NONE, line
            else:
                links[1, chain], links[0, after] = links[1, after], NONE
        if before == NONE:
            open_at[0, start] = chain
        if before != NONE or after == NONE:
            open_at[1, ends[1, links[1, chain]]] = chain
    count = 0
    for chain in range(len(order)):
        line = links[0, chain]
        while line != NONE:
            order[count], keepers[count] = line, chain
            count += 1
            line = links[2, line]
