"""The square that backgrounds and rasters are drawn on."""

from collections.abc import Sequence

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.projections.globe import Globe
from xgis_py.geo.survey import sight_tiles, view_samples
from xgis_py.geo.tile import TileID
from xgis_py.geometry.bend import facets
from xgis_py.geometry.caps import world_edges
from xgis_py.geometry.fill import FILL_VERTEX
from xgis_py.painters.stage import Places, Stage
from xgis_py.table.geometry import EXTENT

_OVERHANG = EXTENT / 256


class Squares:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        sides = ((-_OVERHANG, EXTENT + _OVERHANG), (0, EXTENT))
        corners = np.array([((x, y), 0) for side in sides for y in side for x in side], FILL_VERTEX)
        _, (base, first) = stage.geometry.put_all([corners, np.array([0, 1, 2, 2, 1, 3], np.int32)])
        self._facets: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._overhanging, self._exact = (6, first, base, 0), (6, first, base + 4, 0)

    def over_tiles(self, tiles: Sequence[TileID], camera: Camera) -> int:
        """Add a draw for each tile, and return the first. Squares overhang, for clipping to decide."""
        places = Places(tiles, tiles).seen_by(camera)
        if isinstance(camera.surface, Globe) and tiles:
            # The facets that fills have, so that their outlines agree.
            return self._stage.add_draws(places, np.array([self._faceted(it) for it in tiles]))
        if (surface := camera.surface) and tiles:
            # For wgsl/projections/box, which covers each tile with a box on the screen.
            boxes = sight_tiles(surface, np.array(tiles, np.float64), view_samples(surface, 1)).boxes
            places[:, :4] = boxes / (camera.size * 2)
        return self._stage.add_draws(places, np.tile(self._overhanging, (len(tiles), 1)))

    def _faceted(self, tile: TileID) -> tuple[int, ...]:
        if (key := (tile.z, *world_edges(tile))) not in self._facets:
            vertices, indices = facets(tile)
            _, (base, first) = self._stage.geometry.put_all([vertices, indices])
            self._facets[key] = len(indices), first, base, 0
        return self._facets[key]

    def unclipped(self) -> int:
        """Add a draw for a square that its shader places."""
        everywhere = np.array([[0, 0, 1, 1, -1e30, -1e30, 1e30, 1e30]], np.float32)
        return self._stage.add_draws(everywhere, np.array([self._exact]))
