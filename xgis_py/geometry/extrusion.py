"""Footprints as roofs and walls. The shader lifts them, so a change of height tessellates nothing.

Both are cut to their tile, and the cut gets no wall: the tiles' pieces add up to each building once.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geo.tile import TileID
from xgis_py.geometry.extrusion_corners import round_corners
from xgis_py.geometry.extrusion_lots import LOTS, lot_of_wall
from xgis_py.geometry.mesh import Mesh, count_points
from xgis_py.geometry.triangulate import triangulate
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.clip import Window, clip
from xgis_py.table.geometry import EXTENT, POINT, POLYGON, Geometry
from xgis_py.table.survey import Survey, survey

EXTRUSION_VERTEX = np.dtype(
    [("position", "f4", 2), ("feature", "u4"), ("origin", "i2", 2), ("facing", "i1", 2), ("travel", "u2")]
)
"""The low bit of `feature` is set at the top. A wall has its outward normal in `facing`, which is zero for a
roof. Its pattern starts `origin` tiles away, and has come `travel` tile units along the ring."""

_WALL = np.dtype([("ends", "f4", 4), ("row", "u4"), ("part", "i4"), ("travel", "f4", 2), ("lot", "i4")])
_LONGEST_TRAVEL = 32768


class Build(NamedTuple):
    """What to make of a tile's footprints."""

    walls: bool
    overlap: float
    """Tile units kept past the border. A little closes the cracks that rounding leaves between tiles."""
    corner_metres: float


def extrusion_mesh(geometry: Geometry, features: Ints, tiles: tuple[TileID, TileID], build: Build) -> Mesh:
    """Roofs come first, in the order of `features`, and then walls, lot by lot. Lines get only walls.

    `tiles` are the one being laid out, and the source's own that it lies in.
    """
    if build.corner_metres:
        geometry = round_corners(geometry, build.corner_metres, tiles[0])
    rings = survey(geometry)
    roofs = _cut_to_tile(geometry, rings, features, build.overlap)
    triangles, _ = triangulate(roofs, features)
    walls = np.empty(count_points(geometry, features) * build.walls, _WALL)
    if build.walls:
        walls = walls[: _find_walls(geometry, rings.windings, features, build.overlap, walls)]

    vertices = np.empty(len(roofs.xy) + 4 * len(walls), EXTRUSION_VERTEX)
    indices = np.empty(triangles.size + 6 * len(walls), np.int32)
    indices[: triangles.size] = triangles.reshape(-1)
    _write_roofs(roofs, features, vertices)
    if not len(walls):
        return Mesh(vertices, (indices,))
    sizes = 6 * np.bincount(walls["lot"], minlength=LOTS)
    sizes[0] = triangles.size
    starts = np.append(0, sizes.cumsum()).astype(np.int32)
    _write_walls(walls, _pattern_origins(rings, *tiles), starts.copy(), vertices, indices)
    return Mesh(vertices, (indices,), starts, np.arange(LOTS, dtype=np.float64))


def _cut_to_tile(geometry: Geometry, rings: Survey, features: Ints, overlap: float) -> Geometry:
    """The polygons among `features`, at the same indices."""
    chosen = np.zeros(len(geometry.kinds), bool)
    chosen[features] = geometry.kinds[features] == POLYGON
    parts = np.flatnonzero(chosen[rings.owners]).astype(np.int32)
    owners, *shapes = clip(geometry, rings, parts, Window(1.0, 0.0, 0.0, overlap))
    firsts = np.zeros(len(chosen) + 1, np.int32)
    np.bincount(owners, minlength=len(chosen)).cumsum(out=firsts[1:])
    return Geometry(geometry.kinds, firsts, *shapes)  # type: ignore[arg-type]


def _pattern_origins(rings: Survey, tile: TileID, holder: TileID) -> Ints:
    """(parts, 2): tiles from this one to the source tile at each ring's south-west.

    Neighbouring tiles agree on that, so a wall's pattern carries on across their border.
    """
    span = 1 << tile.z - holder.z
    offset = np.array([tile.x % span, tile.y % span])
    corners = (rings.boxes[:, (0, 3)].clip(-(2**30), 2**30) + np.array([0.5, -0.5])) / EXTENT + offset
    return np.ascontiguousarray(np.floor(corners / span) * span - offset, np.int32)


@kernel
def _write_roofs(roofs: Geometry, features: Ints, vertices: Any) -> None:
    """A vertex for each point, at the point's own index."""
    for row in range(len(features)):
        feature = features[row]
        for point in range(roofs.points[roofs.parts[feature]], roofs.points[roofs.parts[feature + 1]]):
            vertex = vertices[point]
            vertex.position[0], vertex.position[1] = roofs.xy[point, 0], roofs.xy[point, 1]
            vertex.feature = row << 1 | 1
            vertex.facing[0] = vertex.facing[1] = 0


@kernel
def _find_walls(geometry: Geometry, windings: Ints, features: Ints, overlap: float, walls: Any) -> int:
    """Write the edges that lie in the tile, each with the outside on its left. Returns how many."""
    xy, count = geometry.xy, 0
    for row in range(len(features)):
        feature, winding = features[row], 0
        if geometry.kinds[feature] == POINT:
            continue
        for part in range(geometry.parts[feature], geometry.parts[feature + 1]):
            winding = winding or windings[part]
            travel = 0.0
            for point in range(geometry.points[part] + 1, geometry.points[part + 1]):
                start, end = (wide(point), wide(point - 1)) if winding < 0 else (wide(point - 1), wide(point))
                x, y = xy[start, 0], xy[start, 1]
                dx, dy = xy[end, 0] - x, xy[end, 1] - y
                length = math.sqrt(dx * dx + dy * dy)
                enter, leave = _stretch_in_tile(xy, start, end, overlap)
                if length > 0 and enter < leave:
                    if travel + length > _LONGEST_TRAVEL:
                        travel = 0.0
                    wall = walls[count]
                    x0, y0, x1, y1 = x + dx * enter, y + dy * enter, x + dx * leave, y + dy * leave
                    wall.ends[0], wall.ends[1], wall.ends[2], wall.ends[3] = x0, y0, x1, y1
                    wall.row, wall.part, wall.lot = row, part, lot_of_wall(x0, y0, x1, y1)
                    # MapLibre runs a pattern backwards along each wall.
                    wall.travel[0] = travel + length * (1 - enter)
                    wall.travel[1] = travel + length * (1 - leave)
                    count += 1
                if not ((dx == 0 and not 0 <= x <= EXTENT) or (dy == 0 and not 0 <= y <= EXTENT)):
                    travel += length  # the cut at the buffer's edge does not count
    return count


@subkernel
def _stretch_in_tile(xy: Doubles, start: int, end: int, overlap: float) -> tuple[float, float]:
    """The shares of the way from `start` to `end` at which an edge enters the tile and leaves it."""
    enter, leave = 0.0, 1.0
    for axis in range(2):
        origin, step = xy[start, axis], xy[end, axis] - xy[start, axis]
        if step != 0:
            low, high = (-overlap - origin) / step, (EXTENT + overlap - origin) / step
            enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
        elif not 0 < origin < EXTENT:
            # A wall right on the border is left to the tile that it faces. That one has it in its buffer
            # only if the wall is real, and not where a tile without a buffer was cut.
            outward = (xy[end, 1 - axis] - xy[start, 1 - axis]) * (1 - 2 * axis)
            if origin != (0 if outward > 0 else EXTENT):
                leave = 0.0
    return enter, leave


@kernel
def _write_walls(walls: Any, origins: Ints, cursors: Ints, vertices: Any, indices: Ints) -> None:
    """Give each wall a quad, at the index that `cursors` holds for its lot."""
    first_vertex, first_index = len(vertices) - 4 * len(walls), cursors[1]
    for number in range(len(walls)):
        wall = walls[number]
        at = cursors[wall.lot]
        cursors[wall.lot] += 6
        first = first_vertex + (at - first_index) // 6 * 4
        east, south = wall.ends[3] - wall.ends[1], wall.ends[0] - wall.ends[2]
        scale = 127 / max(abs(east), abs(south), 1e-9)
        facing_east, facing_south = math.floor(east * scale + 0.5), math.floor(south * scale + 0.5)
        # Only a wall that faces due east or west may have a zero here: it is shaded apart.
        facing_south = facing_south or (south > 0) - (south < 0)
        for corner in range(4):
            vertex, end = vertices[first + corner], corner >> 1
            vertex.position[0], vertex.position[1] = wall.ends[2 * end], wall.ends[2 * end + 1]
            vertex.feature = wall.row << 1 | corner & 1
            vertex.facing[0], vertex.facing[1] = facing_east, facing_south
            vertex.origin[0], vertex.origin[1] = origins[wall.part, 0], origins[wall.part, 1]
            vertex.travel = wall.travel[end] + 0.5
        indices[at] = first
        indices[at + 1] = indices[at + 4] = first + 2
        indices[at + 2] = indices[at + 3] = first + 1
        indices[at + 5] = first + 3
