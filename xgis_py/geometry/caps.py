"""Closing the caps. Mercator's square ends at 85.05 degrees, so what touches its edge goes on to the pole."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.tile import TileID
from xgis_py.table.arrays import Bools, Ints
from xgis_py.table.geometry import EXTENT

NEAR_EDGE = 4.0
"""Tile units within which a vertex counts as on the edge of the world."""
_RINGS = np.array([0, 0.25, 0.6, 1.1, 1.8, 3, 20]) / math.tau
"""World units past the edge. The last is the pole, as nearly as float32 can tell."""


def world_edges(tile: TileID) -> list[int]:
    """The y, in tile units, of each of the tile's borders that is an edge of the world."""
    return [y for y, row in ((0, 0), (EXTENT, 2**tile.z - 1)) if tile.y == row]


def along_edge(ys: NDArray[Any], tile: TileID) -> Bools:
    """For (n, 2) ends of segments, which run along an edge of the world. Those only show where data stops."""
    found = np.zeros(len(ys), bool)
    for edge in world_edges(tile):
        found |= (np.abs(ys - edge) <= NEAR_EDGE).all(1)
    return found


def with_caps(vertices: NDArray[Any], indices: Ints, tile: TileID) -> tuple[NDArray[Any], Ints]:
    """Each triangle with a side on an edge of the world is followed by a strip from there to the pole."""
    for edge in world_edges(tile):
        triangles = indices.reshape(-1, 3)
        on_edge = vertices["position"][:, 1][triangles] == edge
        rows = np.flatnonzero(on_edge.sum(1) == 2)
        apexes = on_edge[rows].argmin(1)
        # The strip runs along the shared side the other way, to be wound as the triangle is.
        ends = triangles[rows[:, None], (apexes[:, None] + (2, 1)) % 3]
        strips = vertices[ends[:, None].repeat(len(_RINGS), 1)]
        strips["position"][..., 1] = edge + _RINGS[:, None] * EXTENT * 2**tile.z * (1 if edge else -1)
        firsts = len(vertices) + np.arange(strips.size).reshape(strips.shape)[:, :-1, :1]
        added = (firsts + np.array((0, 1, 2, 2, 1, 3))).reshape(-1, 3)
        indices = np.insert(triangles, (rows + 1).repeat(2 * len(_RINGS) - 2), added, 0).reshape(-1)
        vertices = np.concatenate([vertices, strips.reshape(-1)])
    return vertices, indices
