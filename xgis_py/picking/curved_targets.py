"""How each type of layer is hit in a curved projection: see curved.py."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.tile import TileID
from xgis_py.picking import targets
from xgis_py.picking.curved import CurvedSight
from xgis_py.picking.flat import Candidates, hit_fills, hit_lines
from xgis_py.picking.targets import Size, Struck, Target
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.geometry import EXTENT
from xgis_py.table.runs import count_off

_PIECES = 96
"""That a segment is cut into, if it crosses all the ground near the query."""
_FLAT_ENOUGH = 0.02
"""A query that spans fewer radians sees the surface as a plane."""


class Fill(Target):
    def hit(self, sight: Any, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        return Struck(_fills(self, sight, tile, among))


class Line(targets.Line):
    def hit(self, sight: Any, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        width, gap, offset = sizes
        return Struck(
            _lines(
                self,
                sight,
                tile,
                among,
                targets.size_table(among, (width + (gap > 0) * (gap + width)) / 2, offset),
            )
        )


class Circle(targets.Circle):
    def hit(self, sight: Any, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        rows, points = _points_of(among)
        xy, (lies, scales) = among.geometry.xy[points], self._on_map()
        east, south, origin, shown = sight.surface.tangents(sight.angles(tile, xy, self.shift))
        kept = shown & ((xy >= 0) & (xy < EXTENT)).all(1)
        rows, east, south, origin = rows[kept], east[kept], south[kept], origin[kept]
        center, depth = origin[:, :2] / origin[:, 2:], origin[:, 2] / sight.camera.distance
        way = (center.clip(sight.screen.min(0), sight.screen.max(0)) - center) * depth[:, None]
        if lies:
            axes = (
                np.stack([it[:, :2] - center * it[:, 2:] for it in (east, south)], -1) / sight.camera.distance
            )
            way = (np.linalg.pinv(axes) @ way[..., None])[..., 0]
        radii = np.broadcast_to(sum(sizes), len(among.parts))[rows] * (1 if scales else depth)
        return Struck(np.unique(among.survey.owners[among.parts[rows[np.hypot(*way.T) < radii]]]))


class Heatmap(Circle, targets.Heatmap):
    sizes = targets.Heatmap.sizes


class Extrusion(targets.Extrusion):
    def hit(self, sight: Any, tile: TileID, among: Candidates, *sizes: Size) -> Struck:
        """A query that is too wide to be met with one plane meets the footprints."""
        if np.ptp(sight.screen, axis=0).max() < _FLAT_ENOUGH * sight.surface.radius:
            struck = super().hit(sight, tile, among, *sizes)
            rows, points = _points_of(among)
            _, shown = sight.surface.to_homogeneous(sight.angles(tile, among.geometry.xy[points], self.shift))
            seen = np.isin(struck.features, among.survey.owners[among.parts[rows[shown]]])
            seen |= np.isin(struck.features, _fills(self, sight, tile, among))
            return Struck(struck.features[seen], None if struck.depths is None else struck.depths[seen])
        features = _fills(self, sight, tile, among)
        return Struck(features, np.ones(len(features)))


def _fills(target: Target, sight: CurvedSight, tile: TileID, among: Candidates) -> Ints:
    """A polygon that meets a box either holds all of it or has an edge in it."""
    query, found = sight.point_in(tile, target.shift), np.empty_like(among.parts)
    holding = found[: len(query) and hit_fills(among, query, found)]
    if len(sight.screen) == 1:
        return holding
    return np.union1d(holding, _lines(target, sight, tile, among, targets.size_table(among, 0, 0)))


def _lines(target: Target, sight: CurvedSight, tile: TileID, among: Candidates, sizes: Doubles) -> Ints:
    """`sizes` is (parts, 2): the half width and the offset, in pixels."""
    region = sight.region(tile, float(np.abs(sizes).sum(1).max() + np.hypot(*target.shift)))
    is_point = len(sight.screen) == 1
    if region is None or (is_point and not len(sight.point_in(tile, target.shift))):
        return among.parts[:0]
    # A tile also paints what lies in its buffer, where that is wide enough to reach in.
    box = np.reshape(region, (2, 2))
    rows, ends = _pieces(among, *(box if is_point else box.clip(0, EXTENT)))
    screen, shown = sight.surface.to_homogeneous(sight.angles(tile, ends, target.shift))
    xy = screen[..., :2] / screen[..., 2:]
    # What jumps across the map has crossed a cut.
    kept = shown.all(1) & (np.abs(xy[:, 1] - xy[:, 0]).max(1) < sight.surface.radius * np.pi)
    rows, nearness = rows[kept], sight.camera.distance / screen[kept, :1, 2]
    numbers = np.arange(len(rows) + 1, dtype=np.int32)
    pieces = Candidates(
        among.geometry._replace(xy=xy[kept].reshape(-1, 2), points=2 * numbers),
        among.survey._replace(owners=among.survey.owners[among.parts[rows]]),
        numbers[:-1],
    )
    found = np.empty_like(pieces.parts)
    return found[: hit_lines(pieces, sight.screen, sizes[rows] * nearness, found)]


def _pieces(among: Candidates, low: Doubles, high: Doubles) -> tuple[NDArray[np.intp], Doubles]:
    """The segments within a box, cut short: the row of each among the parts, and its (2, 2) ends."""
    rows, points = _points_of(among)
    joined = np.flatnonzero(rows[1:] == rows[:-1])
    rows, start = rows[joined], among.geometry.xy[points[joined]]
    way = among.geometry.xy[points[joined] + 1] - start
    crossings = (np.array([low, high])[:, None] - start) / np.where(way == 0, 1e-30, way)
    enter, leave = crossings.min(0).max(1).clip(0, 1), crossings.max(0).min(1).clip(0, 1)
    length = (np.abs(way) / np.maximum(high - low, 1e-9)).max(1) * np.maximum(leave - enter, 0)
    counts = np.ceil(length * _PIECES).astype(np.intp)
    owners, steps = count_off(counts)
    shares = (
        enter[owners, None] + (steps[:, None] + (0, 1)) * ((leave - enter)[owners] / counts[owners])[:, None]
    )
    return rows[owners], start[owners, None] + shares[..., None] * way[owners, None]


def _points_of(among: Candidates) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For every point of the parts, its part's row among them, and its own number."""
    starts = among.geometry.points[among.parts]
    rows, steps = count_off(among.geometry.points[among.parts + 1] - starts)
    return rows, starts[rows] + steps


CURVED_TARGETS: dict[str, type[Target]] = {
    "fill": Fill,
    "line": Line,
    "circle": Circle,
    "heatmap": Heatmap,
    "fill-extrusion": Extrusion,
}
