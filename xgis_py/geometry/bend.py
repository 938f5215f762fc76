"""Making each kind of mesh fit for a curved projection: short edges, and closed caps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.projections.surface import cells_across
from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.geometry.caps import NEAR_EDGE, along_edge, with_caps, world_edges
from xgis_py.geometry.fill import FILL_VERTEX
from xgis_py.geometry.line import ROUND_END, ROUND_START, UNIT
from xgis_py.geometry.mesh import Mesh, quad_indices
from xgis_py.geometry.subdivide import Grid, cut_triangles
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import EXTENT
from xgis_py.table.runs import count_off

_OVERHANG = 8.0
"""Tile units by which a fill that ends at a tile's border is drawn past it, as edges cut the curve."""
_REACH = 3 * EXTENT
"""Tile units from the tile's corner past which nothing can show."""
_FLAT_POINTS_ZOOM = 5
"""From here on, a circle is too small beside the globe to curve with it."""

Bender = Callable[[Mesh, TileID, Grid], Mesh]


@dataclass(frozen=True)
class Bend:
    """A step that follows tessellation."""

    bender: Bender
    fineness: int

    def __call__(self, mesh: Mesh, tile: TileID, buffer: float) -> Mesh:
        """`buffer` is the pixels round the tile that matter."""
        cells = cells_across(tile.z) * self.fineness
        reach, edges = buffer * EXTENT / TILE_SIZE, world_edges(tile)
        north, south = -reach * (0 not in edges), EXTENT + reach * (EXTENT not in edges)
        return self.bender(
            mesh, tile, Grid(EXTENT / cells, -reach, float(north), EXTENT + reach, float(south))
        )


class _Split(NamedTuple):
    """The pieces of some segments."""

    owners: NDArray[np.intp]
    shares: Doubles
    """(pieces, 2): how far along its segment each starts and ends."""


def facets(tile: TileID) -> tuple[NDArray[Any], Ints]:
    """The vertices and triangles of a fill over all of a tile, and a cell past it."""
    cells, edges = cells_across(tile.z), world_edges(tile)
    xs = np.arange(-1, cells + 2) * EXTENT / cells
    ys = xs[0 in edges : len(xs) - (EXTENT in edges)]
    vertices = np.zeros((len(ys), len(xs)), FILL_VERTEX)
    vertices["position"] = np.stack(np.meshgrid(xs, ys), -1)
    firsts = np.arange(vertices.size).reshape(vertices.shape)[:-1, :-1, None]
    indices = firsts + np.array((0, 1, len(xs), len(xs), 1, len(xs) + 1))
    return with_caps(vertices.reshape(-1), indices.astype(np.int32).reshape(-1), tile)


def bend_fill(mesh: Mesh, tile: TileID, grid: Grid) -> Mesh:
    triangles, edges = mesh.indices
    ends = mesh.vertices[edges.reshape(-1, 2)]
    hairlines, _ = _split(ends[~along_edge(ends["position"][..., 1], tile)], grid)
    xy = mesh.vertices["position"]
    xy += _OVERHANG * (((xy > EXTENT) & (xy < EXTENT + 0.5)).astype(np.float32) - ((xy < 0) & (xy > -0.5)))
    vertices, triangles = _bend_surface(mesh.vertices, triangles, tile, grid)
    edges = np.arange(len(vertices), len(vertices) + hairlines.size, dtype=np.int32)
    return Mesh(np.concatenate([vertices, hairlines.reshape(-1)]), (triangles, edges))


def bend_line(mesh: Mesh, tile: TileID, grid: Grid) -> Mesh:
    quads = mesh.vertices.reshape(-1, 2, 2)  # by end, then by side
    quads = quads[~along_edge(quads["position"][:, :, 0, 1], tile)]
    pieces, split = _split(quads, grid, "travel", "push")
    cut = np.flatnonzero(split.shares[:, 1] - split.shares[:, 0] < 1)
    whole, shares, parts = quads[split.owners[cut]], split.shares[cut], pieces[cut]

    # A cap or a mitre stays with its own end. The inside of a join may reach back over several pieces.
    way = whole["position"][:, 1, 0] - whole["position"][:, 0, 0]
    length = np.linalg.norm(way, axis=-1)
    way /= length[:, None]
    inner = np.minimum(whole["span"][..., 0], 0) * np.array([[-1], [1]])
    ahead = inner[:, :1] + (inner[:, 1:] - inner[:, :1]) * shares[..., None]
    aside = (way[:, ::-1] * (-UNIT, UNIT))[:, None, None] * np.array([[1], [-1]])
    is_cut = ((shares > 0) & (shares < 1))[..., None]
    push = np.rint(aside + ahead[..., None] * way[:, None, None])
    parts["push"][..., :2] = np.where(is_cut[..., None], push, parts["push"][..., :2])
    parts["span"][..., 0] = np.where(is_cut, ahead * np.array([[-1], [1]]), parts["span"][..., 0])
    parts["span"][..., 1] = np.minimum(length * (shares[:, 1] - shares[:, 0]) + 0.5, 32767)[:, None, None]
    parts["feature"] &= ~(is_cut[:, :1] * ROUND_START | is_cut[:, 1:] * ROUND_END).astype(np.uint32)
    pieces[cut] = parts
    return Mesh(pieces.reshape(-1), (quad_indices(len(pieces)),))


def bend_extrusion(mesh: Mesh, tile: TileID, grid: Grid) -> Mesh:
    """The walls lose their lots, which only tell what Mercator can skip."""
    count = np.count_nonzero(~mesh.vertices["facing"].any(1))
    walls = mesh.vertices[count:].reshape(-1, 2, 2)
    roofs = mesh.indices[0][: len(mesh.indices[0]) - 6 * len(walls)]
    vertices, roofs = _bend_surface(mesh.vertices[:count], roofs, tile, grid)
    walls, _ = _split(walls[~along_edge(walls["position"][:, :, 0, 1], tile)], grid, "travel")
    sides = quad_indices(len(walls)).reshape(-1, 3)[:, ::-1].reshape(-1) + np.int32(len(vertices))
    return Mesh(np.concatenate([vertices, walls.reshape(-1)]), (np.concatenate([roofs, sides]),))


def bend_points(mesh: Mesh, tile: TileID, grid: Grid) -> Mesh:
    """Nine quads for each that lies on the map. Two bits at the top of `feature` mark the inner corners."""
    if tile.z >= _FLAT_POINTS_ZOOM:
        return mesh
    rows, columns = np.divmod(np.arange(16, dtype=np.uint32), 4)
    inner = (columns % 3 > 0) + 2 * (rows % 3 > 0)
    vertices = mesh.vertices.reshape(-1, 4)[:, columns // 2 + rows // 2 * 2].copy()
    vertices["feature"] |= inner.astype(np.uint32) << 30
    quads = np.flatnonzero((rows < 3) & (columns < 3))[:, None] + (0, 1, 5, 0, 5, 4)
    indices = (16 * np.arange(len(vertices))[:, None] + quads.reshape(-1)).astype(np.int32)
    return Mesh(
        vertices.reshape(-1), (indices.reshape(-1),), None if mesh.starts is None else 9 * mesh.starts
    )


def _bend_surface(
    vertices: NDArray[Any], indices: Ints, tile: TileID, grid: Grid
) -> tuple[NDArray[Any], Ints]:
    ys = vertices["position"][:, 1]
    for edge in world_edges(tile):
        ys[np.abs(ys - edge) <= NEAR_EDGE] = edge
    return with_caps(*cut_triangles(vertices, indices, grid), tile)


def _split(segments: NDArray[Any], grid: Grid, *blended: str) -> tuple[NDArray[Any], _Split]:
    """Cut (n, 2, ...) vertices, by segment and end, where they cross the grid, as the edges of fills are."""
    xy = segments["position"][:, :, 0] if segments.ndim > 2 else segments["position"]
    start, end = (xy[:, it].astype(np.float64).reshape(-1) / grid.cell for it in (0, 1))
    first = np.floor(np.minimum(start, end).clip(-_REACH / grid.cell, None)) + 1
    last = np.ceil(np.maximum(start, end).clip(None, _REACH / grid.cell))
    axes, steps = count_off((last - first).clip(0, None).astype(np.intp))
    crossings = (first[axes] + steps - start[axes]) / (end - start)[axes]
    owners, near = np.append(range(len(segments)), axes // 2), np.append(np.zeros(len(segments)), crossings)
    order = np.lexsort((near, owners))
    owners, near = owners[order].astype(np.intp), near[order]
    far = np.roll(near, -1)
    shares = np.stack([near, np.where(far > 0, far, 1)], 1)
    pieces, cut = segments[owners], np.flatnonzero(shares[:, 1] - shares[:, 0] < 1)
    for name in ("position", *blended):
        ends = pieces[name][cut].astype(np.float64)
        share = shares[cut].reshape(-1, 2, *[1] * (ends.ndim - 2))
        values = ends[:, :1] * (1 - share) + ends[:, 1:] * share
        pieces[name][cut] = values if pieces[name].dtype.kind == "f" else np.rint(values)
    return pieces, _Split(owners, shares)
