"""Which tiles a camera sees."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from xgis_py.geo.camera import HORIZON, Camera, Piece
from xgis_py.geo.curved_cover import Detail, curved_cover, magnification
from xgis_py.geo.projections.globe import Globe
from xgis_py.geo.survey import view_samples
from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.limits import check_tile_count

Point = tuple[float, float]

_SLIVER = 1e-3
"""Ground pixels of overlap that do not count, so that a view of exactly one tile covers one tile."""
_COPIES = 3
"""Copies of the world on each side that a view towards the horizon shows."""
_DEEPEST = 26
_TALLEST_METRES, _TALLEST_PIXELS = 2000, 2048
"""A piece may miss the top of what is taller than both. On a screen, that would reach past the eye."""


@lru_cache(32)
def cover(
    camera: Camera, margin: float = 0, tile_size: int | None = None, tall: bool = False
) -> tuple[TileID, ...]:
    """The tiles within `margin` ground pixels of the view, north to south and west to east.

    Vector tiles come at the zoom's whole part. Rasters, which give their `tile_size`, come at the zoom
    that shows them closest to that size. Steep views use shallower tiles further away. For `tall` things,
    the ground beneath the view counts too.
    """
    camera = _widened(camera, margin)
    zoom = camera.zoom + (math.log2(TILE_SIZE / tile_size) + 0.5 if tile_size else 1e-9)
    if camera.surface:
        detail = _curved_detail(camera, zoom)
        return _in_order(curved_cover(camera.surface, detail, margin, tile_size or TILE_SIZE, tall))
    corners = footprint_of_air(camera) if tall else footprint(camera)
    if not corners:
        return ()
    # A square overlaps the footprint where `a * west + b * north + near * size < far` for every side.
    sides = [(a, b, min(a, 0) + min(b, 0), far + margin - _SLIVER) for a, b, far in sides_of(corners)]
    if not _is_steep(camera):
        return tuple(_overlapping(camera, sides, max(0, min(math.floor(zoom), _DEEPEST))))
    change, (center_x, center_y), world = _level_of_detail(camera), camera.world_center, camera.world_size
    waiting, found = _overlapping(camera, sides, 0), []
    while waiting:
        tile = waiting.pop()
        size = world / 2**tile.z
        west, north = tile.x * size - center_x * world, tile.y * size - center_y * world
        if all(a * west + b * north + near * size < far for a, b, near, far in sides):
            if tile.z + 1 <= min(zoom + change(west, north, size), _DEEPEST):
                waiting += tile.children()
            else:
                found.append(tile)
                check_tile_count(len(found))
    return _in_order(found)


@lru_cache(8)
def footprint(camera: Camera) -> tuple[Point, ...]:
    """The corners of the ground that is in view, in ground pixels, clockwise. Empty if there is none.

    In a curved projection, they are those of a box round it.
    """
    if camera.surface:
        ground = (view_samples(camera.surface, 1).world - camera.world_center) * camera.world_size
        if not len(ground):
            return ()
        (west, north), (east, south) = ground.min(0).tolist(), ground.max(0).tolist()
        return (west, north), (east, north), (east, south), (west, south)
    reach = max((_COPIES + 0.5) * camera.world_size, *camera.whole.size)
    corners = ((-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach))
    x, y, z, w = camera.clip_rows
    sides = [
        (w[it] + x[it], w[it] - x[it], w[it] + y[it], w[it] - y[it], z[it], w[it] - z[it]) for it in (0, 1, 3)
    ]
    return clipped(corners, zip(*sides, strict=True))


def clipped(corners: tuple[Point, ...], sides: Iterable[Sequence[float]]) -> tuple[Point, ...]:
    """What is left of a convex polygon where `a * x + b * y + c >= 0` for each (a, b, c) of `sides`."""
    for a, b, c in sides:
        kept = []
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            here, there = a * x0 + b * y0 + c, a * x1 + b * y1 + c
            if here >= 0:
                kept.append((x0, y0))
            if (here >= 0) != (there >= 0):
                share = here / (here - there)
                kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
        corners = tuple(kept)
    return corners


@lru_cache(8)
def footprint_of_air(camera: Camera) -> tuple[Point, ...]:
    """The footprint, stretched back to beneath the eye: whatever stands there may rise into view."""
    corners, (x, y, _) = footprint(camera), camera.eye
    edges = zip(corners, corners[1:] + corners[:1], strict=True)
    behind = [(x1 - x0) * (y - y0) < (y1 - y0) * (x - x0) for (x0, y0), (x1, y1) in edges]
    kept = []
    for index, corner in enumerate(corners):
        if not behind[index - 1]:
            kept += [corner, (x, y)] if behind[index] else [corner]
        elif not behind[index]:
            kept.append(corner)
    if not camera.piece_of:
        return tuple(kept)
    # A poster's eye is so high that most of the ground between it and a piece can hold nothing tall enough.
    share = max(_TALLEST_METRES * camera.pixels_per_metre, _TALLEST_PIXELS) / max(camera.eye[2], 1)
    sides = ((-a, -b, far + max(a * x + b * y - far, 0) * share) for a, b, far in sides_of(corners))
    return clipped(tuple(kept), sides)


@lru_cache(8)
def sides_of(corners: tuple[Point, ...]) -> tuple[tuple[float, float, float], ...]:
    """A convex polygon and its box, as the (a, b, far) that hold `a * x + b * y < far` within it."""
    normals = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        if length := math.hypot(x1 - x0, y1 - y0):
            normals.append(((y1 - y0) / length, (x0 - x1) / length))
    return tuple((a, b, max([a * x + b * y for x, y in corners], default=-math.inf)) for a, b in normals)


def world_fills_view(camera: Camera) -> bool:
    """Whether every pixel shows some part of the map: no sky, and nothing past the poles."""
    width, height = camera.size
    corners = (0, 0), (width, 0), (width, height), (0, height)
    if camera.surface:  # every outline is convex
        return not np.isnan(camera.surface.under(corners, camera.depth_range[1])).any()
    to_ground, north = camera.screen_to_ground.tolist(), camera.world_center[1] * camera.world_size
    for left, top in corners:
        x, y, w = (a * left + b * top + c for a, b, c in to_ground)
        depth, far = (a * x + b * y + c * w for a, b, _, c in camera.clip_rows[2:])
        if not (w > 0 and -_SLIVER < y / w + north < camera.world_size + _SLIVER and depth <= far):
            return False
    return True


def _in_order(tiles: Iterable[TileID]) -> tuple[TileID, ...]:
    return tuple(sorted(tiles, key=lambda tile: (-tile.z, tile.y, tile.x)))


def _is_steep(camera: Camera) -> bool:
    return camera.pitch > min(max(78.5 - math.degrees(camera.upright_fov) / 2, 0), 60)


def _curved_detail(camera: Camera, zoom: float) -> Detail:
    """As in MapLibre, a globe's tiles vary with distance at any pitch, once it is zoomed in a little."""
    zoom += magnification(camera.whole.surface) if camera.whole.surface else 0
    if zoom < 5 or not (_is_steep(camera) or isinstance(camera.surface, Globe)):
        return lambda _: min(zoom, _DEEPEST)
    change, (x, y), world = _level_of_detail(camera), camera.world_center, camera.world_size

    def detail(tile: TileID) -> float:
        size = world / 2**tile.z
        return min(zoom + change(tile.x * size - x * world, tile.y * size - y * world, size), _DEEPEST)

    return detail


def _widened(camera: Camera, margin: float) -> Camera:
    """A pitched piece's border must not cut what stands upright beyond it, which is largest near the eye."""
    if not (camera.piece_of and camera.pitch and margin):
        return camera
    largest = 1 + math.tan(min(math.radians(camera.pitch), HORIZON)) * math.tan(math.radians(camera.fov) / 2)
    (left, top, width, height), more = camera.piece_of[1], math.ceil(margin * largest * camera.pixel_ratio)
    return camera.cut(Piece(left - more, top - more, width + 2 * more, height + 2 * more))


def _overlapping(camera: Camera, sides: Sequence[tuple[float, ...]], z: int) -> list[TileID]:
    """The tiles of one zoom that pass every side, row by row. The first four sides are those of a box."""
    size, (left, top) = camera.world_size / 2**z, (center * 2**z for center in camera.world_center)
    first, last = max(math.floor(top - sides[3][3] / size), 0), min(math.ceil(top + sides[2][3] / size), 2**z)
    found: list[TileID] = []
    for y in range(first, last):
        low, high = -math.inf, math.inf
        for a, b, near, far in sides:
            room = far / size - b * (y - top) - near
            if a > 0:
                high = min(high, room / a)
            elif a < 0:
                low = max(low, room / a)
            elif room <= 0:
                high = -math.inf
        if low < high:
            columns = range(math.floor(left + low) + 1, math.ceil(left + high))
            check_tile_count(len(found) + len(columns))
            found += [TileID(z, x, y) for x in columns]
    return found


def _level_of_detail(camera: Camera) -> Callable[[float, float, float], float]:
    """How many zoom levels deeper than the centre's a square of ground should be, in a steep view.

    Detail falls with distance and with how flat the ground is seen. The constants are MapLibre's, since
    tiles of another zoom would show other features.
    """
    levels_on_screen, most_extra_tiles = 9.314, 3.0
    pitch, fov = math.radians(camera.pitch), math.radians(camera.fov)
    flatness = (levels_on_screen - 1) / math.log2(math.cos(HORIZON - fov) / math.cos(HORIZON)) - 1

    def tiles_between(low: float, high: float) -> float:
        angles = low + (np.arange(10) + 0.5) / 10 * (high - low)
        return float((np.cos(angles) ** (2 * flatness - 1)).sum() * (high - low))

    high = min(HORIZON, pitch + fov / 2)
    extra = tiles_between(min(high, pitch - fov / 2), high) / (2 * tiles_between(0, fov / 2))
    bias = math.log2(camera.distance / max(0.5, math.cos(fov / 2)))
    bias -= math.log2(max(1, extra / most_extra_tiles)) / 2
    eye_x, eye_y, height = camera.eye
    height = max(abs(height), 1e-6)

    def change(west: float, north: float, size: float) -> float:
        dx, dy = max(west - eye_x, eye_x - west - size, 0), max(north - eye_y, eye_y - north - size, 0)
        distance = math.hypot(dx, dy, height)
        return bias - math.log2(distance) + flatness * math.log2(height / distance)

    return change
