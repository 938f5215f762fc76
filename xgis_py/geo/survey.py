"""Finding what a curved projection shows, by sampling it both ways.

A tile that shows at all either lies wholly in view or crosses the view's edge. So it is enough to know what
is under the edges of the screen and the outline of the world, and where each tile's own points land.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xgis_py.geo.projections.surface import Surface
from xgis_py.table.arrays import Bools, Doubles

_SAMPLES = 33
"""Along each side of the screen."""
_SPLITS, _ROUNDS = 16, 4
"""The world's outline is looked for between two samples in this many steps, this many times over."""
_TILE_STEPS = np.linspace(0, 1, 9)
_POLE = 4
"""World units past the edge of Mercator's square, where a place is as good as at the pole."""


class Samples(NamedTuple):
    """Points of the screen that have the map under them."""

    screen: Doubles
    world: Doubles
    """Within half a world of the centre. The caps lie beyond 0 and 1."""


class Sighting(NamedTuple):
    """What is seen of each of some tiles."""

    seen: Bools
    """Its square or, for a tile at the top or the bottom, its part of the cap."""
    square_seen: Bools
    size: Doubles
    """Pixels along the longest line across it, were all of it as large as the part that is shown."""
    boxes: Doubles
    """(tiles, 4): left, top, right and bottom of the screen pixels that it may cover."""


@lru_cache(16)
def view_samples(surface: Surface, margin: float = 0) -> Samples:
    """For the screen and `margin` pixels round it."""
    width, height = surface.camera.size
    return samples_in(surface, (-margin, -margin, width + margin, height + margin))


def samples_in(surface: Surface, box: tuple[float, float, float, float], count: int = _SAMPLES) -> Samples:
    """A grid over a box on the screen, and the points where its lines leave the map."""
    far = surface.camera.depth_range[1]
    # Lines through the camera's centre meet the world however small that is.
    center = np.add(np.divide(surface.camera.size, 2), surface.camera.center_shift).clip(box[:2], box[2:])
    xs, ys = (np.sort(np.append(np.linspace(box[i], box[i + 2], count), center[i])) for i in (0, 1))
    grid = np.stack(np.meshgrid(xs, ys), -1)
    angles = surface.under(grid, far)
    on_map = ~np.isnan(angles[..., 0])
    screen, angles = grid[on_map], angles[on_map]
    if not on_map.all():
        outline = _outline(surface, grid, on_map, far)
        screen, angles = np.vstack([screen, outline]), np.vstack([angles, surface.under(outline)])
    found = ~np.isnan(angles[:, 0])
    return Samples(screen[found], surface.to_world(angles[found]))


def sight_tiles(surface: Surface, tiles: Doubles, samples: Samples, margin: float = 0) -> Sighting:
    """`tiles` is (n, 3): z, x and y."""
    side = 0.5 ** tiles[:, :1]
    xs, ys = (tiles[:, 1:2] + _TILE_STEPS) * side, (tiles[:, 2:] + _TILE_STEPS) * side
    ys = np.hstack([ys[:, :1] - _POLE * (ys[:, :1] == 0), ys, ys[:, -1:] + _POLE * (ys[:, -1:] == 1)])
    # Points a hair inside, so that a copy which only touches the cut is not taken for seen.
    xs = xs + side * 1e-6 * (0.5 - _TILE_STEPS)
    points = surface.to_screen(
        surface.from_world(np.stack(np.broadcast_arrays(xs[:, None], ys[..., None]), -1))
    )
    size = np.array(surface.camera.size)
    on_screen = (np.abs(points - size / 2) <= size / 2 + margin).all(-1)

    x, y = samples.world.T
    in_column = (x >= xs[:, :1]) & (x <= xs[:, -1:])
    in_square = in_column & (y >= ys[:, 1:2]) & (y <= ys[:, -2:-1])
    held = in_column & (y.clip(0, 1) >= ys[:, :1]) & (y.clip(0, 1) <= ys[:, -1:])

    steps = [np.linalg.norm(np.diff(points[:, 1:-1], axis=axis), axis=-1) for axis in (1, 2)]
    longest = np.fmax.reduce(np.hstack([it.reshape(len(tiles), -1) for it in steps]), axis=1)
    pad = (size.max() + 2 * margin) / (_SAMPLES - 1) * 1.5
    ends = []
    for sign in (-1, 1):
        own = np.fmax.reduce(sign * points, axis=(1, 2), initial=-math.inf)
        under = [np.where(held, sign * it, -math.inf).max(1, initial=-math.inf) for it in samples.screen.T]
        ends.append((sign * (np.maximum(own, np.stack(under, -1)) + pad)).clip(0, size))
    return Sighting(
        on_screen.any((1, 2)) | held.any(1),
        on_screen[:, 1:-1].any((1, 2)) | in_square.any(1),
        np.nan_to_num(longest * (len(_TILE_STEPS) - 1), nan=math.inf),
        np.hstack(ends),
    )


def _outline(surface: Surface, grid: Doubles, on_map: Bools, far: float) -> Doubles:
    pairs = []
    for points, flags in ((grid, on_map), (grid.swapaxes(0, 1), on_map.T)):
        for first, second in ((np.s_[:-1], np.s_[1:]), (np.s_[1:], np.s_[:-1])):
            leaves = flags[first] & ~flags[second]
            pairs.append((points[first][leaves], points[second][leaves]))
    inside, outside = (np.vstack(it) for it in zip(*pairs, strict=True))
    step = outside - inside
    for _ in range(_ROUNDS):
        step /= _SPLITS
        tried = inside[:, None] + step[:, None] * np.arange(1, _SPLITS)[:, None]
        inside = inside + step * (~np.isnan(surface.under(tried, far)[..., 0])).cumprod(1).sum(1)[:, None]
    return inside
