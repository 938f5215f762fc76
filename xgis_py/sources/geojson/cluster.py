"""Points gathered into clusters, level by level from the deepest, as MapLibre's `cluster` option asks."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.tile import TILE_SIZE
from xgis_py.kernel import kernel, subkernel
from xgis_py.table.arrays import Bools, Doubles, Ints, Longs
from xgis_py.table.geometry import POINT, Geometry


class Clustering(NamedTuple):
    radius: float  # pixels
    maxzoom: int
    min_points: int


class Total(NamedTuple):
    """A cluster property: a value for each feature, and how two of them are combined."""

    combine: np.ufunc
    values: NDArray[Any]


class Level(NamedTuple):
    """The clusters and lone points of one zoom, a row each."""

    xy: Doubles  # world units
    counts: Ints
    origins: Longs  # a lone point's feature, or a cluster's id
    totals: Mapping[str, NDArray[Any]]

    def geometry(self) -> Geometry:
        count = len(self.xy)
        offsets = np.arange(count + 1, dtype=np.int32)
        return Geometry(np.full(count, POINT, np.uint8), offsets, offsets, self.xy, np.zeros((count, 2)))


def cluster(
    geometry: Geometry, kept: Bools | None, options: Clustering, totals: Mapping[str, Total]
) -> list[Level]:
    """The levels from zoom 0 to one past `options.maxzoom`, where every point is alone.

    Lines and polygons are left out. Zooms at which nothing merges share one level.
    """
    owners = np.arange(len(geometry.kinds)).repeat(np.diff(geometry.points[geometry.parts]))
    chosen = ((geometry.kinds == POINT) & (True if kept is None else kept))[owners]
    owners = owners[chosen]
    values = {name: total.values[owners] for name, total in totals.items()}
    levels = [Level(geometry.xy[chosen], np.ones(len(owners), np.int32), owners, values)]
    for zoom in range(options.maxzoom, -1, -1):
        finer, size = levels[-1], len(levels[-1].xy)
        groups, seeds = np.full(size, -1, np.int32), np.empty(size, np.int32)
        grid = np.full(2 << size.bit_length(), -1, np.int32), np.empty_like(seeds), np.empty_like(seeds)
        radius = options.radius / (TILE_SIZE << zoom)
        count = _gather(finer.xy, finer.counts, (radius, options.min_points), grid, groups, seeds)
        seeds = seeds[:count]
        ids = seeds.astype(np.int64) * 32 + zoom + 1 + len(owners)  # as MapLibre numbers them
        levels.append(finer if count == size else _merge(finer, groups, seeds, ids, totals))
    return levels[::-1]


def _merge(finer: Level, groups: Ints, seeds: Ints, ids: Longs, totals: Mapping[str, Total]) -> Level:
    counts = np.bincount(groups, finer.counts)
    xy = np.stack([np.bincount(groups, axis * finer.counts) / counts for axis in finer.xy.T], 1)
    joiners = np.flatnonzero(seeds[groups] != np.arange(len(groups)))
    values = {name: finer.totals[name][seeds] for name in totals}
    for name, total in totals.items():
        total.combine.at(values[name], groups[joiners], finer.totals[name][joiners])
    origins = np.where(counts > finer.counts[seeds], ids, finer.origins[seeds])
    return Level(xy, counts.astype(np.int32), origins, values)


@subkernel
def _cell_hash(column: int, row: int) -> int:
    return (column * 0x2545F4914F6CDD1D + row * 0x1E3779B97F4A7C15) >> 28


@kernel
def _gather(
    xy: Doubles,
    counts: Ints,
    rule: tuple[float, int],
    grid: tuple[Ints, Ints, Ints],
    groups: Ints,
    seeds: Ints,
) -> int:
    """Each row that is still free, in order, takes the free rows around it. Returns the number of groups.

    `rule` is the radius and the fewest points that make a cluster. `groups` starts as -1, and `seeds`
    gets each group's first row. `grid` is a hash table of -1s, a power of two long, and two scratch rows.
    """
    radius, fewest = rule
    heads, links, near = grid
    mask, made = len(heads) - 1, 0
    for i in range(len(xy)):
        slot = _cell_hash(math.floor(xy[i, 0] / radius), math.floor(xy[i, 1] / radius)) & mask
        links[i], heads[slot] = heads[slot], i
    for i in range(len(xy)):
        if groups[i] >= 0:
            continue
        x, y = xy[i, 0], xy[i, 1]
        groups[i], seeds[made] = made, i
        found, points = 0, counts[i]
        for cell in range(9):
            column, row = math.floor(x / radius) + cell % 3 - 1, math.floor(y / radius) + cell // 3 - 1
            j = heads[_cell_hash(column, row) & mask]
            while j >= 0:
                if groups[j] < 0 and (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 <= radius * radius:
                    groups[j], near[found] = made, j
                    found, points = found + 1, points + counts[j]
                j = links[j]
        made += 1
        if points < fewest:
            for k in range(found):
                groups[near[k]], seeds[made] = made, near[k]
                made += 1
    return made
