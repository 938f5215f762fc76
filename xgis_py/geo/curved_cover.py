"""Which tiles a camera sees, in the projections other than Mercator."""

import math
from collections.abc import Callable

import numpy as np

from xgis_py.geo.projections.globe import Globe
from xgis_py.geo.projections.surface import Surface
from xgis_py.geo.survey import Samples, sight_tiles, view_samples
from xgis_py.geo.tile import TileID
from xgis_py.limits import check_tile_count

_CAP_ZOOM = 3
"""Tiles that are only needed for their part of a cap go no deeper: all of a row meet at the pole."""
_SMALLEST = 0.5
"""A tile that is shown at less than this share of its size is not split."""

Detail = Callable[[TileID], float]
"""The zoom that a tile should be split down to."""


def curved_cover(surface: Surface, detail: Detail, margin: float, tile_size: int, tall: bool) -> list[TileID]:
    """The tiles within `margin` screen pixels of the view.

    They lie within half a world of the centre. One that crosses that limit comes in two copies, each of
    which shows its part, so that no triangle ever spans the cut.
    """
    margin += 1
    samples = view_samples(surface, margin)
    if tall:
        samples = _with_ground_beneath(surface, samples)
    center = surface.camera.world_center[0]
    waiting = [TileID(0, x, 0) for x in range(math.floor(center - 0.5), math.ceil(center + 0.5))]
    if len(samples.world):
        waiting = _round(samples, detail) or waiting
    found = []
    while waiting:
        sighting = sight_tiles(surface, np.array(waiting, np.float64), samples, margin)
        tiles, waiting = zip(waiting, *(it.tolist() for it in sighting[:3]), strict=True), []
        for tile, seen, square_seen, size in tiles:
            worth_it = size >= _SMALLEST * tile_size if square_seen else tile.z < _CAP_ZOOM
            if seen and worth_it and tile.z + 1 <= detail(tile):
                waiting += tile.children()
            elif seen:
                found.append(tile)
        # Of the children that wait, some are out of view.
        check_tile_count(len(found) + len(waiting) // 2)
    return found


def magnification(surface: Surface) -> float:
    """Zoom levels by which most of the view is larger than Mercator would show it at the camera's zoom.

    Zoom is measured at the centre, so a whole world round a pole has a very low one.
    """
    world = view_samples(surface, 1).world
    if isinstance(surface, Globe) or not len(world):
        return 0
    northing = np.median(np.abs(world[:, 1].clip(0, 1) - 0.5)), surface.camera.world_center[1] - 0.5
    typical, center = (math.cosh(math.tau * it) for it in northing)
    levels = math.log2(center / typical)
    return levels if levels > 0.5 else 0


def _round(samples: Samples, detail: Detail) -> list[TileID]:
    """The few tiles to start from, if the view is a small part of the world and clear of the caps."""
    low, high = samples.world.min(0), samples.world.max(0)
    span = (high - low).max()
    low, high = low - span / 8, high + span / 8
    if span > 1 / 8 or low[1] < 0 or high[1] >= 1:
        return []
    for z in range(int(-math.log2(max(span, 1e-9))), 0, -1):
        (west, north), (east, south) = (np.floor(it * 2**z).astype(int).tolist() for it in (low, high))
        tiles = [TileID(z, x, y) for y in range(north, south + 1) for x in range(west, east + 1)]
        if all(z <= detail(tile.ancestor(z - 1)) for tile in tiles):
            return tiles
    return []


def _with_ground_beneath(surface: Surface, samples: Samples) -> Samples:
    """Whatever stands between the eye and the ground in view may rise into it."""
    camera = surface.camera
    x, y, w = camera.ground_to_screen @ (*camera.eye[:2], 1)
    if not camera.pitch or w < 1e-6:
        return samples
    beneath = surface.to_world(surface.under((x / w, y / w)))
    if np.isnan(beneath).any():
        return samples
    some = samples.world[:: len(samples.world) // 128 + 1]
    between = (beneath + np.linspace(0, 1, 12)[:, None, None] * (some - beneath)).reshape(-1, 2)
    return Samples(np.vstack([samples.screen, np.zeros_like(between)]), np.vstack([samples.world, between]))
