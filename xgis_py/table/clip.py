"""Cut geometry to a tile and its buffer. This serves both overzoom and the tiling of GeoJSON."""

import math
from typing import NamedTuple

import numpy as np

from xgis_py.geo.tile import TileID
from xgis_py.kernel import kernel, subkernel, wide
from xgis_py.table.arrays import Bytes, Doubles, Floats, Ints
from xgis_py.table.cut import Pieces, cut_line, cut_ring
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT, LINE, POINT, Geometry, shrink
from xgis_py.table.grid import Box
from xgis_py.table.survey import Survey, reverse, ring_area


class Window(NamedTuple):
    """A tile as seen from some geometry: `(x, y)` is at `(x * scale - left, y * scale - top)` in it."""

    scale: float
    left: float
    top: float
    buffer: float  # tile units kept around the tile
    least_rank: float = 0.0  # ranked points under this are left out
    rounds: bool = False  # to whole tile units
    measures: bool = False  # take each line as uncut, and find its whole length


def zoom_in(table: FeatureTable, tile: TileID, buffer: float, needed: Box | None = None) -> Geometry:
    """The table's features, at the same indices, in the units of `tile`, which is its own or a descendant.

    Whatever lies more than `buffer` tile units outside is cut off, which may leave a feature no parts. Lines
    and polygons that do not meet the box `needed` are left out, and the others are as they would have been.
    """
    depth = tile.z - table.tile.z
    left, top = tile.x - (table.tile.x << depth), tile.y - (table.tile.y << depth)
    window = Window(2.0**depth, float(left * EXTENT), float(top * EXTENT), float(buffer))
    chosen = touching(table.survey, window)
    if needed:
        west, north, east, south = (
            (it + at) / window.scale for it, at in zip(needed, window[1:3] * 2, strict=True)
        )
        chosen = chosen[: _keep_meeting(table.survey, (west, north, east, south), chosen)]
    pieces = clip(table.geometry, table.survey, chosen, window)
    parts = np.empty(len(table) + 1, np.int32)
    _group(pieces.owners, parts)
    return Geometry(table.geometry.kinds, parts, pieces.points, pieces.xy, pieces.along)


def touching(survey: Survey, window: Window, among: Ints | None = None) -> Ints:
    """The parts whose boxes reach the window, out of all or of those in `among`."""
    found = np.empty(len(survey.boxes if among is None else among), np.int32)
    shrink(found, _touching(survey.boxes, found if among is None else among, among is None, window, found))
    return found


def clip(
    geometry: Geometry, survey: Survey, parts: Ints, window: Window, ranks: Floats | None = None
) -> Pieces:
    """Cut the chosen `parts`, which are in rising order. `ranks` has one entry per point."""
    piece_room, point_room, longest = _room(geometry.kinds, geometry.points, survey, parts, window)
    out = Pieces(
        np.empty(piece_room, np.int32),
        np.empty(piece_room + 1, np.int32),
        np.empty((point_room, 2)),
        np.empty((piece_room, 2)),
    )
    ranks = np.empty(0, np.float32) if ranks is None else ranks
    count = _clip(geometry, survey, parts, window, ranks, np.empty((3 * longest + 1, 2)), out)
    shrink(out.owners, count)
    shrink(out.points, count + 1)
    shrink(out.xy, out.points[count])
    shrink(out.along, count)
    return out


@kernel
def _touching(boxes: Doubles, among: Ints, every: bool, window: Window, found: Ints) -> int:
    scale, low, high = window.scale, -window.buffer, EXTENT + window.buffer
    west, east = (window.left + low) / scale, (window.left + high) / scale
    north, south = (window.top + low) / scale, (window.top + high) / scale
    count = 0
    for i in range(len(among)):
        part = i if every else among[i]
        found[count] = part
        across = (boxes[part, 0] <= east) & (boxes[part, 2] >= west)
        count += across & (boxes[part, 1] <= south) & (boxes[part, 3] >= north)
    return count


@kernel
def _keep_meeting(survey: Survey, box: Box, parts: Ints) -> int:
    """Move to the front of `parts` those that meet `box`, a shell with its holes. Returns how many."""
    boxes, kept, count, last_shell = survey.boxes, 0, 0, -1
    meets = False
    for part in parts:
        if survey.shells[part] != last_shell:
            last_shell, count, meets = survey.shells[part], kept, False
        parts[count], count = part, count + 1
        across = (boxes[part, 0] <= box[2]) & (boxes[part, 2] >= box[0])
        meets |= across & (boxes[part, 1] <= box[3]) & (boxes[part, 3] >= box[1])
        kept = count if meets else kept
    return kept


@kernel
def _group(owners: Ints, parts: Ints) -> None:
    """Turn each part's feature into each feature's first part."""
    part = 0
    for feature in range(len(parts)):
        while part < len(owners) and owners[part] < feature:
            part += 1
        parts[feature] = part


@subkernel
def _within(boxes: Doubles, part: int, window: Window) -> bool:
    scale, low, high = window.scale, -window.buffer, EXTENT + window.buffer
    return bool(
        (boxes[part, 0] * scale - window.left >= low)
        & (boxes[part, 1] * scale - window.top >= low)
        & (boxes[part, 2] * scale - window.left <= high)
        & (boxes[part, 3] * scale - window.top <= high)
    )


@kernel
def _room(kinds: Bytes, points: Ints, survey: Survey, parts: Ints, window: Window) -> tuple[int, int, int]:
    """The most pieces and points that clipping can give, and the points in the longest part."""
    pieces, total, longest = 0, 0, 0
    for part in parts:
        size = points[part + 1] - points[part]
        whole = _within(survey.boxes, part, window)
        pieces += size if kinds[survey.owners[part]] == LINE and not whole else 1
        total += size if whole else 4 * size + 4
        longest = size if size > longest else longest
    return pieces, total, longest


@kernel
def _clip(
    geometry: Geometry, survey: Survey, parts: Ints, window: Window, ranks: Floats, work: Doubles, out: Pieces
) -> int:
    """Fill `out` and return the number of pieces. `work` is (3 * longest part + 1, 2)."""
    kinds, _, points, xy, along = geometry
    low, high = -window.buffer, EXTENT + window.buffer
    count, last_shell = wide(0), -1
    out.points[0] = 0
    for part in parts:
        owner, shell = survey.owners[part], survey.shells[part]
        if shell != part and shell != last_shell:
            continue
        kind, whole = kinds[owner], _within(survey.boxes, part, window)
        first, start = count, wide(out.points[count])

        # What needs no cutting goes straight to its place.
        target, begin = (out.xy, start) if whole or kind == POINT else (work, wide(0))
        end = begin
        for i in range(points[part], points[part + 1]):
            x, y = xy[i, 0] * window.scale - window.left, xy[i, 1] * window.scale - window.top
            if kind == POINT:
                wanted = (x >= low) & (x <= high) & (y >= low) & (y <= high)
            else:
                wanted = len(ranks) == 0 or ranks[i] >= window.least_rank
            if wanted:
                target[end, 0], target[end, 1] = x, y
                end += 1
        if end - begin < (1 if kind == POINT else 2):
            continue

        length = 0.0
        if kind == LINE and not whole:
            count, length = cut_line(work, end, low, high, out, count)
        else:
            if kind == LINE and window.measures:
                for i in range(start + 1, end):
                    length += math.hypot(out.xy[i, 0] - out.xy[i - 1, 0], out.xy[i, 1] - out.xy[i - 1, 1])
            elif kind != POINT and not whole:
                middle = cut_ring(work, (begin, end), wide(0), low, high, work, end)
                end = cut_ring(work, (end, middle), wide(1), low, high, out.xy, start)
            out.along[count, 0] = 0.0
            count += 1
            out.points[count] = end
        if window.rounds:
            for i in range(start, out.points[count]):
                out.xy[i, 0], out.xy[i, 1] = math.floor(out.xy[i, 0] + 0.5), math.floor(out.xy[i, 1] + 0.5)

        if kind != POINT and kind != LINE:
            area = ring_area(out.xy, start, end) * survey.windings[part]
            if end - start < 3 or (area == 0 and not whole and survey.windings[part]):
                count = first
            elif area < 0:  # A sliver that has turned over would swap shells and holes.
                reverse(out.xy, start, end)
            if area != 0 and shell == part:
                last_shell = part
        for piece in range(first, count):
            out.owners[piece] = owner
            out.along[piece, 0] += along[part, 0] * window.scale
            out.along[piece, 1] = length if window.measures else along[part, 1] * window.scale
    return count
