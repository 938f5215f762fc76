"""A sheet's draws. They outlast a frame, since most frames show the same tiles as the one before."""

from collections.abc import Hashable, Iterator, Mapping

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geometry.extrusion_lots import lots_in_view
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.laid_tile import LISTS
from xgis_py.painters.sheets import Sheet
from xgis_py.painters.stage import BLOCK_BYTES, Batch, Drawable, Places, Stage
from xgis_py.style.property import Property


class SheetDraws:
    """Those of `layers` in all the sheet's tiles, sorted so that each layer's are one run of the draw table.

    A *rank* numbers the index lists of all the plan's layers, in the order that they are drawn.
    """

    def __init__(self, stage: Stage, sheet: Sheet, layers: set[MeshLayer]) -> None:
        self._stage, self._reach = stage, sheet.reach
        # What rises cannot be clipped to the ground, so a stand-in is drawn whole, and depth decides.
        parts = {(it.holder, it.holder if sheet.reach.rises else it.area): laid for it, laid in sheet.patches}
        self._places = Places([holder for holder, _ in parts], [area for _, area in parts])
        tables = [laid.survey(sheet.plan).rows for laid in parts.values()]
        rows = np.concatenate([np.empty((0, 6)), *tables])
        rows = rows[order := np.lexsort((rows[:, 1], rows[:, 0]))]
        self._tiles = np.arange(len(tables)).repeat(np.array([len(it) for it in tables], np.intp))[order]
        """Which of the places each row comes from."""
        self._ranks, self._pieces = rows[:, 0].astype(np.int64), rows[:, 2:].astype(np.uint32)
        self._lots = rows[:, 1].astype(np.int32) if sheet.reach.rises else None
        self._all_ranks = np.arange(len(sheet.plan.layers) * LISTS + 1)
        present = set((self._ranks // LISTS).tolist())
        self._first_ranks = {
            it: at * LISTS
            for at, it in enumerate(sheet.plan.layers)
            if it in layers and (at in present or it.fills_view)
        }
        self._fickle = [it for layer in self._first_ranks for it in layer.fickle_manners]
        self._drawables: list[Drawable] = []
        self._made_for: Hashable = None

    def paint(self, camera: Camera, light: Mapping[str, Property]) -> list[Drawable]:
        zoom, starts = camera.zoom, self._add_rows(camera)
        block = self._stage.add_blocks([layer.block(zoom, light) for layer in self._first_ranks])
        if self._made_for != (frame := (block, *starts, *[it.at(zoom) for it in self._fickle])):
            self._drawables, self._made_for = list(self._make_drawables(block, starts, zoom)), frame
        return self._drawables

    def _add_rows(self, camera: Camera) -> list[int]:
        """Returns the row of the draw table at which each rank starts, and the last one ends."""
        ranks, pieces, tiles = self._ranks, self._pieces, self._tiles
        places = self._places.seen_by(camera)
        if self._lots is not None and not camera.surface:
            seen = lots_in_view(self._lots, tiles, places, camera, self._reach.margin)
            ranks, pieces, tiles = ranks.take(seen), pieces.take(seen, 0), tiles.take(seen)
        first = self._stage.add_draws(places.take(tiles, 0), pieces)
        starts: list[int] = (ranks.searchsorted(self._all_ranks) + first).tolist()
        return starts

    def _make_drawables(self, block: int, starts: list[int], zoom: float) -> Iterator[Drawable]:
        for layer, rank in self._first_ranks.items():
            if starts[rank] < starts[rank + LISTS] or layer.fills_view:
                batches = [
                    Batch(spec, block, starts[at], starts[at + 1] - starts[at])
                    for at, spec in enumerate(layer.pipelines(zoom), rank)
                    if spec and (starts[at] < starts[at + 1] or layer.fills_view)
                ]
                yield layer.drawable(self._stage, batches, zoom)
            block += BLOCK_BYTES
