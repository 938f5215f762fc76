"""From the tiles that are ready to the labels on the screen."""

from collections.abc import Mapping

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.tile import TileID
from xgis_py.painters.labels.looks import Painting
from xgis_py.painters.labels.tiles import LabelTile, LabelTiles
from xgis_py.symbols.placement.bend import draped, with_short_segments
from xgis_py.symbols.placement.lens import through_camera
from xgis_py.symbols.placement.order import placing_order
from xgis_py.symbols.placement.place import Placement, Scene, place
from xgis_py.symbols.placement.quads import build_quads
from xgis_py.symbols.placement.seamless import Labels, Settled, Window
from xgis_py.symbols.records import Records, Symbols, join_symbols
from xgis_py.symbols.stock import Supplies
from xgis_py.table.arrays import Longs


def tiles_for(camera: Camera, tiles: LabelTiles, painting: Painting) -> list[TileID]:
    """Those whose labels matter, in the order that they are placed. It may grow as they become ready."""
    if not camera.seamless:
        return sorted(cover(camera), key=lambda tile: (-tile.z, tile.x, tile.y))
    window = Window(camera)
    near = window.tiles()
    ready = tiles.ready(near, camera, painting)
    return window.tiles(_settled(ready)) if len(ready) == len(near) else near


class Placer:
    """It keeps the symbols of all tiles joined for as long as the tiles stay the same."""

    def __init__(self) -> None:
        self._joined: tuple[list[tuple[TileID, LabelTile]], Symbols] | None = None
        self._bent: tuple[Symbols, Symbols] | None = None
        self._order: Longs | None = None
        """The order that those are placed in, unless that turns with the map."""

    def labels(
        self,
        ready: Mapping[TileID, LabelTile],
        camera: Camera,
        rules: Records,
        supplies: Supplies,
        debug: bool,
    ) -> Labels:
        """Its symbols are those of `ready`, in order. With `debug`, rejected parts have shapes too."""
        if camera.seamless:
            return Window(camera).labels(_settled(ready), rules)
        symbols, scene, (verdicts, shapes) = self.place(ready, camera, rules, supplies, debug)
        return Labels(symbols.records, shapes, draped(build_quads(scene, verdicts), scene, camera))

    def place(
        self,
        ready: Mapping[TileID, LabelTile],
        camera: Camera,
        rules: Records,
        supplies: Supplies,
        debug: bool,
    ) -> tuple[Symbols, Scene, Placement]:
        symbols = self._join(list(ready.items()))
        if camera.surface:
            if self._bent is None or self._bent[0] is not symbols:
                self._bent = symbols, with_short_segments(symbols)
            symbols = self._bent[1]
        scene = Scene(symbols.records, rules, supplies, through_camera(symbols, rules, camera))
        if (order := self._order) is None:
            order = placing_order(symbols.records, rules, camera.bearing)
            self._order = None if rules["placed_by_y"][symbols.records["rule"]].any() else order
        return symbols, scene, place(scene, order, debug)

    def _join(self, tiles: list[tuple[TileID, LabelTile]]) -> Symbols:
        if self._joined is None or self._joined[0] != tiles:
            groups, worlds = [laid.symbols for _, laid in tiles], [tile.world for tile, _ in tiles]
            symbols = join_symbols(groups)
            copies = np.repeat(
                np.array(worlds, np.int64), np.array([len(it.records) for it in groups], np.intp)
            )
            symbols.records["x"] += copies
            symbols.records["identity"] += copies << 32
            symbols.points[:, 0] += np.repeat(worlds, np.array([len(it.points) for it in groups], np.intp))
            self._joined, self._order = (tiles, symbols), None
        return self._joined[1]


def _settled(ready: Mapping[TileID, LabelTile]) -> dict[TileID, Settled]:
    return {tile: laid.settled for tile, laid in ready.items() if laid.settled}
