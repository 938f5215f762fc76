"""Searching the labels and icons that the latest frame placed. The room that one takes is what is hit."""

from collections.abc import Iterator, Sequence

import numpy as np

from xgis_py.geo.tile import TileID
from xgis_py.picking.hits import Hits
from xgis_py.picking.sight import Sight
from xgis_py.style.layer import Layer
from xgis_py.symbols.placement.order import drawing_order
from xgis_py.symbols.placement.placed import Placed
from xgis_py.symbols.records import ZOOMS, Records, starts_of
from xgis_py.table.arrays import Longs
from xgis_py.table.grid import Box
from xgis_py.tiles.content import Content


def search_symbols(placed: Placed, sight: Sight, layers: Sequence[Layer], content: Content) -> Iterator[Hits]:
    """Each layer's hits come tile by tile, and within a tile from the last drawn to the first."""
    if not len(struck := _touching(placed.labels.shapes, sight.box)):
        return
    symbols, tiles = placed.labels.symbols, list(placed.tiles.items())
    rows, alike = np.arange(len(struck), dtype=np.int32), np.zeros(len(struck), np.int32)
    order, _ = drawing_order(rows, alike, symbols[struck], placed.rules, sight.camera.bearing)
    struck = struck[order[::-1]]
    homes = starts_of([len(laid.symbols.records) for _, laid in tiles]).searchsorted(struck, "right") - 1
    groups: dict[tuple[TileID, int], dict[int, None]] = {}
    numbers, features = (symbols["rule"][struck] // ZOOMS).tolist(), symbols["feature"][struck].tolist()
    for home, number, feature in zip(homes.tolist(), numbers, features, strict=True):
        groups.setdefault((tiles[home][0], number), {})[feature] = None

    wanted = {(layer.id, layer.source, layer.source_layer): layer for layer in layers}
    for tile, number in sorted(groups, key=lambda it: (it[0].z, it[0].y, it[0].x)):
        then = placed.layers[number]
        if layer := wanted.get((then.id, then.source, then.source_layer)):
            source = next(it for it in placed.tiles[tile].sources if it.name == layer.source)
            tables = content.tile(source, tile).tables if content.is_current(source) else None
            if tables:
                yield Hits(layer, tables[layer.source_layer], np.array(list(groups[tile, number]), np.int32))


def _touching(shapes: Records, box: Box) -> Longs:
    """The symbols that have a shape in `box`, each once."""
    left, top, right, bottom = box
    x = np.maximum(shapes["left"] - right, left - shapes["right"]).clip(0)
    y = np.maximum(shapes["top"] - bottom, top - shapes["bottom"]).clip(0)
    hit = shapes["placed"] & (np.hypot(x, y) <= shapes["radius"])
    return np.array(sorted(set(shapes["symbol"][hit].tolist())), np.int64)
