"""Tiles cut on demand from features in world units, wherever those came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.sources.attributes import Rows
from xgis_py.sources.geojson.simplify import rank_points
from xgis_py.table.arrays import Bools, Ints
from xgis_py.table.clip import Window, clip, touching
from xgis_py.table.features import Attributes, FeatureTable
from xgis_py.table.geometry import EXTENT, POINT, Geometry, concatenate
from xgis_py.table.survey import box_round, survey

_INDEX_STEP = 3
"""Levels between the tiles whose lists of parts are remembered."""
_INDEX_SIZE = 1024
_ROUNDING_BUFFER = TILE_SIZE / EXTENT
_UNSEEN = 1 / 8
"""Pixels of detail that go even with no tolerance, which is otherwise many times slower to draw."""


class Tiling(NamedTuple):
    """A GeoJSON source's options. Lengths are pixels of a tile shown at its own zoom."""

    maxzoom: int = 18
    buffer: float = 128
    tolerance: float = 0.375
    line_metrics: bool = False


@dataclass(frozen=True, eq=False)
class CutTable(FeatureTable):
    """A tile's pieces of features that are known whole."""

    whole: "Tiler"
    rows: Ints
    """Which of the whole's features each is a piece of."""


class Tiler:
    """`geometry` is in world units, with its rings wound. Only the features marked in `kept` are tiled."""

    def __init__(
        self, geometry: Geometry, attributes: Attributes, tiling: Tiling, kept: Bools | None = None
    ) -> None:
        self.geometry, self._attributes, self._tiling = geometry, attributes, tiling
        self._survey = survey(geometry)
        self._box = box_round(geometry.xy)
        if len(geometry.xy) == len(geometry.along) and geometry.kinds.max(initial=POINT) == POINT:
            self._tiling = tiling._replace(buffer=_ROUNDING_BUFFER)  # A lone point is drawn by its own tile.
        self._kept = None if kept is None else np.flatnonzero(kept[self._survey.owners]).astype(np.int32)
        self._ranks = rank_points(geometry, self._tolerance(tiling.maxzoom), keeps_small=not tiling.tolerance)
        self._remembered: dict[TileID, Ints] = {}

    def cut(self, tile: TileID) -> FeatureTable | None:
        """The features that reach `tile` or its buffer, or None if none does."""
        shapes, rows = [], []
        for place in self.places(tile):
            parts = self._parts_in(place)
            if not len(parts):
                continue
            owners, points, xy, along = clip(
                self.geometry, self._survey, parts, self._window(place), self._ranks
            )
            if len(owners):
                firsts = np.flatnonzero(np.concatenate(([True], owners[1:] != owners[:-1], [True])))
                rows.append(owners[firsts[:-1]])
                along = along if self._tiling.line_metrics else np.zeros(along.shape)
                shapes.append(
                    Geometry(self.geometry.kinds[rows[-1]], firsts.astype(np.int32), points, xy, along)
                )
        if not shapes:
            return None
        geometry, origins = concatenate(shapes), np.concatenate(rows)
        if tile.y == 2**tile.z - 1 and (self._box[3] * 2**tile.z - tile.y) * EXTENT > EXTENT - 1:
            # A point on a tile's south border belongs to the tile beyond, and here there is none.
            np.minimum(geometry.xy[:, 1], EXTENT - 1, out=geometry.xy[:, 1], where=_is_point(geometry))
        return CutTable(tile, geometry, Rows(self._attributes, origins), self, origins)

    @cached_property
    def has_polar_points(self) -> bool:
        """Whether any point was past the edge of Mercator's square, and now lies on it."""
        on_edge = np.abs(self.geometry.xy[:, 1] - 0.5) > 0.5 - 1e-12
        return bool(on_edge.any() and _is_point(self.geometry)[on_edge].any())

    def places(self, tile: TileID) -> list[TileID]:
        """The copies of `tile` that features may reach: what hangs over the antimeridian comes back in."""
        (z, x, y), near = tile, self._tiling.buffer / TILE_SIZE
        west, north, east, south = self._box
        if not north * 2**z - near - 1 <= y <= south * 2**z + near:
            return []
        least, most = west * 2**z - near - 1, east * 2**z + near
        return [TileID(z, it, y) for it in (x - 2**z, x, x + 2**z) if least <= it <= most]

    def _parts_in(self, tile: TileID) -> Ints:
        """Each search narrows an ancestor's, so deep tiles do not look through the whole dataset."""
        among = self._kept
        if tile.z:
            ancestor = tile.ancestor((tile.z - 1) // _INDEX_STEP * _INDEX_STEP)
            among = self._remembered.get(ancestor)
            if among is None:
                if len(self._remembered) > _INDEX_SIZE:
                    self._remembered.clear()
                among = self._remembered[ancestor] = self._parts_in(ancestor)
        return touching(self._survey, self._window(tile), among)

    def _window(self, tile: TileID) -> Window:
        return Window(
            scale=float(EXTENT << tile.z),
            left=float(tile.x * EXTENT),
            top=float(tile.y * EXTENT),
            buffer=self._tiling.buffer * EXTENT / TILE_SIZE,
            least_rank=self._tolerance(tile.z) ** 2 if tile.z < self._tiling.maxzoom else 0.0,
            rounds=True,
            measures=self._tiling.line_metrics,
        )

    def _tolerance(self, zoom: int) -> float:
        """In world units."""
        return (self._tiling.tolerance or _UNSEEN) / (TILE_SIZE << zoom)


def _is_point(geometry: Geometry) -> Bools:
    """For each vertex."""
    return np.repeat(geometry.kinds == POINT, np.diff(geometry.points[geometry.parts]))
