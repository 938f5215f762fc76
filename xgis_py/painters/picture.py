"""Placing a picture on the ground. The other half is wgsl/shared/picture.wgsl."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
import wgpu

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import footprint
from xgis_py.geo.mercator import to_lonlat
from xgis_py.geo.tile import TileID
from xgis_py.gpu.device import Gpu
from xgis_py.gpu.pipeline import Binding
from xgis_py.painters.paint import Slot
from xgis_py.table.arrays import Doubles

PLACEMENT_SLOTS = (Slot("NORTH_CORNERS"), Slot("SOUTH_CORNERS"), Slot("CORNER_WEIGHTS"), Slot("WINDOW"))
PICTURE_BINDINGS = (Binding.TEXTURE, Binding.SAMPLER)


class Picture:
    """A texture, and its bind group for each sampler that it has been drawn with."""

    def __init__(self, gpu: Gpu, view: wgpu.GPUTextureView | None, nbytes: int = 0) -> None:
        self._gpu, self.view, self.nbytes = gpu, view, nbytes
        self._groups: dict[wgpu.GPUSampler, wgpu.GPUBindGroup] = {}

    def bound(self, sampler: wgpu.GPUSampler) -> wgpu.GPUBindGroup:
        if sampler not in self._groups:
            self._groups[sampler] = self._gpu.bind_group(PICTURE_BINDINGS, self.view, sampler)
        return self._groups[sampler]


class Placement(NamedTuple):
    """Values for PLACEMENT_SLOTS. Corners run west to east, in ground pixels."""

    north_corners: tuple[float, ...]
    south_corners: tuple[float, ...]
    corner_weights: tuple[float, ...] = (1, 1, 1, 1)
    window: tuple[float, ...] = (0, 0, 1, 1)


def place_tile(tile: TileID, holder: TileID, camera: Camera) -> Placement:
    """`tile`'s square, showing its part of the picture of `holder`: itself, or an ancestor."""
    size, count = camera.world_size / 2**tile.z, 1 << tile.z - holder.z
    west, north = (
        n * size - at * camera.world_size for n, at in zip(tile[1:], camera.world_center, strict=True)
    )
    east, south = west + size, north + size
    window = (tile.x % count / count, tile.y % count / count, 1 / count, 1 / count)
    return Placement((west, north, east, north), (west, south, east, south), window=window)


def place_image(corners: Doubles, camera: Camera) -> list[Placement]:
    """One for each copy of the world in view. `corners` are in world units, clockwise from the top left."""
    ground = (corners - camera.world_center) * camera.world_size
    seen = [x for x, _ in footprint(camera)]
    if not seen:
        return []
    first = math.ceil((min(seen) - ground[:, 0].max()) / camera.world_size)
    last = math.floor((max(seen) - ground[:, 0].min()) / camera.world_size)
    copies = (ground[[0, 1, 3, 2]] + (world * camera.world_size, 0) for world in range(first, last + 1))
    weights = _perspective_weights(corners)
    return [Placement(tuple(it[:2].flat), tuple(it[2:].flat), weights) for it in copies]


def snapped(camera: Camera) -> Camera:
    """The camera moved by under a pixel, so that the texels of pictures placed for it stay crisp."""
    if camera.seamless or camera.surface:
        return camera
    odd_x, odd_y = (side % 2 / 2 for side in camera.whole.size)
    cos, sin = math.cos(math.radians(camera.bearing)), math.sin(math.radians(camera.bearing))
    center = np.multiply(camera.world_center, camera.world_size)
    shift = center - np.floor(center + 0.5) + (cos * odd_x - sin * odd_y, cos * odd_y - sin * odd_x)
    longitude, latitude = to_lonlat((center - shift + (shift > 0.5)) / camera.world_size).tolist()
    return dataclasses.replace(camera, center=(longitude, latitude))


def _perspective_weights(corners: Doubles) -> tuple[float, ...]:
    """These make a convex quad's texture projective: 1 over the area of the opposite corner's triangle."""
    before, after = np.roll(corners, 1, 0) - corners, np.roll(corners, -1, 0) - corners
    areas = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]
    if not ((areas > 0).all() or (areas < 0).all()):
        return (1, 1, 1, 1)
    return tuple((areas[0] / np.roll(areas, 2))[[0, 1, 3, 2]].tolist())
