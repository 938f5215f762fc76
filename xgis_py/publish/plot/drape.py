"""Laying a map over a rectangle of pixels whose places are known at the nodes of a mesh.

The camera that comes closest is found. If it is not exact, its picture is bent to the mesh.
"""

import itertools
import math
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from xgis_py.export.paper import LOGICAL_DPI
from xgis_py.geo.framing import MAX_ZOOM, MIN_ZOOM
from xgis_py.geo.tile import TILE_SIZE
from xgis_py.map import Map
from xgis_py.publish.plot.systems import System
from xgis_py.table.arrays import Bytes, Doubles

MOST_STRETCH = 1.6
"""How far bending may change the size or the shape of a letter."""
_CELL = 24
_EXACT = 0.2
"""Pixels by which a picture may be out of place, and yet not be bent."""
_FINER = 2
"""A picture that will be bent is drawn this much finer, to stay sharp."""


def mesh_over(width: int, height: int) -> Doubles:
    """(rows, columns, 2): whole pixels from the top left, with nodes on all four edges."""
    return np.stack(np.meshgrid(*(np.r_[0:side:_CELL, side] for side in (width, height))), -1).astype(float)


class Drape(NamedTuple):
    mesh: Doubles
    sources: Doubles
    """Where each node is in the map's picture, in the mesh's pixels from its middle. It may be NaN."""
    ratio: float

    @classmethod
    def fit(cls, map_: Map, system: System, mesh: Doubles, points: Doubles, ratio: float) -> Self | None:
        """Move the map to show `points`, the nodes' coordinates. None if too few of them are on it."""
        # As complex numbers, a turn and a zoom are one factor.
        places, pixels = system.to_world(points) @ (1, 1j), (mesh - mesh[-1, -1] / 2) @ (1, 1j)
        if (known := np.isfinite(places)).sum() < 4:
            return None
        ours, theirs = pixels[known], places[known]
        factor = np.vdot(ours - ours.mean(), theirs - theirs.mean()) / (ours.var() * len(ours))
        lonlat, center, growth = system.look_at(theirs.mean() - factor * ours.mean())
        zoom = -math.log2(max(abs(factor), 1e-30) * ratio * TILE_SIZE * growth)
        zoom, bearing = min(max(zoom, MIN_ZOOM), MAX_ZOOM), round(math.degrees(np.angle(factor)), 4)
        map_.set_projection(system.projection)
        map_.jump_to(center=lonlat.tolist(), zoom=zoom, bearing=bearing, pitch=0, roll=0)
        turn = np.exp(-1j * math.radians(bearing))
        sources = (places - center) * turn * map_.camera.world_size * growth * ratio
        return cls(mesh, np.stack([sources.real, sources.imag], -1), ratio)

    @property
    def stretch(self) -> float:
        """The worst factor by which bending changes a size or a shape. Infinite if it mirrors."""
        across = np.diff(self.sources, axis=1)[:-1] / np.diff(self.mesh[:-1, :, :1], axis=1)
        down = np.diff(self.sources, axis=0)[:, :-1] / np.diff(self.mesh[:, :-1, 1:], axis=0)
        cells = np.stack([across, down], -1)
        cells = cells[np.isfinite(cells).all((2, 3))]
        if not len(cells) or (np.linalg.det(cells) <= 0).any():
            return math.inf
        most, least = np.linalg.svd(cells, compute_uv=False).T
        return float(np.max([most, 1 / least, most / least]))

    def picture(self, map_: Map) -> Bytes:
        """(height, width, 4) with straight alpha."""
        size = self.mesh[-1, -1]
        if np.abs(self.sources + size / 2 - self.mesh).max() <= _EXACT:
            return self._render(map_, size, 1)
        half = np.ceil(np.minimum(np.nanmax(np.abs(self.sources), (0, 1)), 2 * size.max())) + 1
        nodes, sources = (self.mesh * _FINER).astype(int), (self.sources + half) * _FINER
        cells = []
        for row, column in itertools.product(range(len(nodes) - 1), range(nodes.shape[1] - 1)):
            corners = sources[(row, row + 1, row + 1, row), (column, column, column + 1, column + 1)]
            if np.isfinite(corners).all():
                cells.append(((*nodes[row, column], *nodes[row + 1, column + 1]), corners.ravel().tolist()))
        image = Image.fromarray(self._render(map_, 2 * half, _FINER))
        bent = image.transform(nodes[-1, -1].tolist(), Image.Transform.MESH, cells, Image.Resampling.BILINEAR)
        return np.asarray(bent.reduce(_FINER))

    def _render(self, map_: Map, pixels: Doubles, finer: int) -> Bytes:
        map_.dpi, map_.perspective = self.ratio * finer * LOGICAL_DPI, False
        map_.resize(np.maximum(pixels / self.ratio, 1).tolist())
        return map_.render()
