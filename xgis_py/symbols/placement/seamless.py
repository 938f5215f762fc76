"""Placement for tiles, which depends on the style, the data and the zoom, and not on what is being drawn.

First each tile *settles* its own symbols, as a view of that tile alone would. Then, where settled labels of
two tiles collide, the lesser gives way, whether or not the greater is shown in the end. So no decision hangs
on another, and as no label lies more than REACH outside its tile, each needs only the tiles close by.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.kernel import kernel
from xgis_py.symbols.placement.grid import SHAPE, Grid, collides, insert
from xgis_py.symbols.placement.lens import over_square
from xgis_py.symbols.placement.order import placing_order
from xgis_py.symbols.placement.place import Scene, combine, place
from xgis_py.symbols.placement.quads import QUAD, build_quads
from xgis_py.symbols.records import ICON, SYMBOL, TEXT, Records, Symbols, join, starts_of
from xgis_py.symbols.stock import Supplies
from xgis_py.table.arrays import Bools, Doubles, Longs

REACH = 256
"""Pixels that a label may lie outside the tile of its anchor. One that lies further is left out."""
_GRAIN = 64
"""Places are rounded to this fraction of a pixel, so that moving them by whole tiles loses nothing."""


class Labels(NamedTuple):
    """Symbols, with the shapes and the quads that point to them, in screen pixels."""

    symbols: Records
    shapes: Records
    quads: Records


class Settled(NamedTuple):
    """The labels that have room within one tile, in pixels from its corner."""

    labels: Labels
    bounds: Doubles
    """(symbols, 4): west, north, east and south of all that each takes or draws."""


def settle(symbols: Symbols, tile: TileID, zoom: float, rules: Records, supplies: Supplies) -> Settled:
    side, records = _tile_pixels(zoom), symbols.records
    if not len(records):
        return Settled(Labels(records, np.empty(0, SHAPE), np.empty(0, QUAD)), np.empty((0, 4)))
    limits = -REACH, -REACH, side + REACH, side + REACH
    lens = over_square(symbols, np.array(tile[1:]) / 2**tile.z, side * 2**tile.z, limits)
    scene = Scene(records, rules, supplies, lens)
    verdicts, shapes = place(scene, placing_order(records, rules, 0))
    quads = build_quads(scene, verdicts)
    bounds = np.tile([math.inf, math.inf, -math.inf, -math.inf], (len(records), 1))
    _measure(shapes, quads, bounds)
    within = (bounds[:, :2] >= -REACH) & (bounds[:, 2:] <= side + REACH) & (bounds[:, :2] <= bounds[:, 2:])
    kept = within[:, 0] & within[:, 1]
    numbers = kept.cumsum() - 1
    shapes, quads = (array.compress(kept[array["symbol"]]) for array in (shapes, quads))
    shapes["symbol"], quads["symbol"] = numbers[shapes["symbol"]], numbers[quads["symbol"]]
    return Settled(Labels(records.compress(kept), shapes, quads), bounds[kept])


class Window:
    """What a seamless camera shows. Pixels are counted from its top left corner."""

    def __init__(self, camera: Camera) -> None:
        self._zoom, self._side = max(math.floor(camera.zoom), 0), _tile_pixels(camera.zoom)
        self._size = np.array(camera.size, np.float64)
        corner = np.multiply(camera.world_center, self._side * 2**self._zoom) - self._size / 2
        self._corner = np.round(corner * _GRAIN) / _GRAIN

    def tiles(self, settled: dict[TileID, Settled] | None = None) -> list[TileID]:
        """Those whose labels may reach into it; or, given those `settled`, may collide with any that do."""
        low, high = np.zeros(2), self._size
        if settled:
            bounds = self._bounds(settled)
            bounds = bounds[self._touches(bounds)]
            low = bounds[:, :2].min(0, initial=0)
            high = np.maximum(bounds[:, 2:].max(0, initial=0), high)
        west, north = np.floor((self._corner + low - REACH) / self._side).astype(int).tolist()
        east, south = np.ceil((self._corner + high + REACH) / self._side).astype(int).tolist()
        rows = range(max(north, 0), min(south, 2**self._zoom))
        return [TileID(self._zoom, x, y) for y in rows for x in range(west, east)]

    def labels(self, settled: dict[TileID, Settled], rules: Records) -> Labels:
        """The labels of all those tiles, with quads only for the ones that are shown in it."""
        tiles, parts = list(settled), [it.labels for it in settled.values()]
        symbols, shapes, quads = (
            join(arrays, dtype)
            for arrays, dtype in zip(zip(*parts, strict=True), (SYMBOL, SHAPE, QUAD), strict=True)
        )
        counts = [len(part.symbols) for part in parts]
        firsts, owners = starts_of(counts)[:-1], np.arange(len(tiles)).repeat(counts)
        shapes["symbol"] += firsts.repeat([len(part.shapes) for part in parts])
        quads["symbol"] += firsts.repeat([len(part.quads) for part in parts])
        symbols["x"] += np.array([tile.world for tile in tiles])[owners]

        shapes["group"] = owners[shapes["symbol"]]
        corners = self._corners(tiles)
        for field, axis in (("left", 0), ("top", 1), ("right", 0), ("bottom", 1)):
            shapes[field] += corners[shapes["group"], axis]
        # Data lists what matters first. Between equals, the tile decides, alike in every copy of the world.
        ties = np.array([hash(tile.wrapped()) for tile in tiles])[owners]
        keys = ties, symbols["feature"], symbols["sort_key"], -rules["leader"][symbols["rule"]]
        order = np.lexsort([key[shapes["symbol"]] for key in keys])
        room, area = 8 * len(shapes) + 1, (-REACH, -REACH, *(self._size + REACH))
        while True:
            grid = Grid.over(area, shapes, room)
            shown = self._touches(self._bounds(settled)).repeat(2).reshape(-1, 2)
            _give_way(symbols, rules, order, grid, shown)
            if not grid.overflowed:
                break
            room *= 4

        shapes["placed"] = shown[shapes["symbol"], shapes["part"]]
        quads = quads.compress(shown[quads["symbol"], quads["part"]])
        quads["corners"][..., :2] += corners[owners[quads["symbol"]], None]
        return Labels(symbols, shapes, quads)

    def _corners(self, tiles: Sequence[TileID]) -> Doubles:
        return np.asarray(np.array(tiles)[:, 1:] * self._side - self._corner)

    def _bounds(self, settled: dict[TileID, Settled]) -> Doubles:
        bounds = [it.bounds for it in settled.values()]
        corners = self._corners(list(settled)).repeat([len(own) for own in bounds], 0)
        return np.asarray(np.concatenate(bounds) + corners[:, (0, 1, 0, 1)])

    def _touches(self, bounds: Doubles) -> Bools:
        return np.asarray(((bounds[:, 2:] > 0) & (bounds[:, :2] < self._size)).all(1))


def _tile_pixels(zoom: float) -> float:
    return float(round(TILE_SIZE * 2 ** (zoom - max(math.floor(zoom), 0)) * _GRAIN) / _GRAIN)


@kernel
def _measure(shapes: Records, quads: Records, bounds: Doubles) -> None:
    """Round the shapes and quads, and grow each symbol's row of `bounds` to take in its own."""
    for shape in shapes:
        shape["left"] = math.floor(shape["left"] * _GRAIN) / _GRAIN
        shape["top"] = math.floor(shape["top"] * _GRAIN) / _GRAIN
        shape["right"] = math.ceil(shape["right"] * _GRAIN) / _GRAIN
        shape["bottom"] = math.ceil(shape["bottom"] * _GRAIN) / _GRAIN
        row, radius = shape["symbol"], shape["radius"] + 1 / _GRAIN
        bounds[row, 0] = min(bounds[row, 0], shape["left"] - radius)
        bounds[row, 1] = min(bounds[row, 1], shape["top"] - radius)
        bounds[row, 2] = max(bounds[row, 2], shape["right"] + radius)
        bounds[row, 3] = max(bounds[row, 3], shape["bottom"] + radius)
    for quad in quads:
        for i in range(8):
            row, axis = quad["symbol"], i % 2
            pixels = math.floor(quad["corners"][i // 2, axis] * _GRAIN + 0.5) / _GRAIN
            quad["corners"][i // 2, axis] = pixels
            bounds[row, axis] = min(bounds[row, axis], pixels)
            bounds[row, axis + 2] = max(bounds[row, axis + 2], pixels)


@kernel
def _give_way(symbols: Records, rules: Records, order: Longs, grid: Grid, shown: Bools) -> None:
    """Clear the parts in `shown` (symbols, 2) that collide with a shape that comes earlier in `order`."""
    for index in order:
        shape = grid.shapes[index]
        if shown[shape["symbol"], shape["part"]] and collides(grid, index, index + 1):
            shown[shape["symbol"], shape["part"]] = False
        if shape["blocks"]:
            insert(grid, index)
    for i in range(len(symbols)):
        rule = rules[symbols[i]["rule"]]
        shown[i, TEXT], shown[i, ICON] = combine(symbols[i], rule, shown[i, TEXT], shown[i, ICON])
