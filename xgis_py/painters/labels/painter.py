"""Paints all symbol layers together, since they compete for room."""

from collections.abc import Iterator, Sequence

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.painters.kinds.kind import variant
from xgis_py.painters.labels.debug import Sketch
from xgis_py.painters.labels.fading import Fading, Supply
from xgis_py.painters.labels.ink import SYMBOL_PIPELINE, Copy, Ink
from xgis_py.painters.labels.looks import HALO
from xgis_py.painters.labels.placer import Placer, tiles_for
from xgis_py.painters.labels.planner import Planner
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.stage import Batch, Drawable, Stage
from xgis_py.style.layer import Layer
from xgis_py.symbols.placement.cropping import in_piece, uncut
from xgis_py.symbols.placement.grid import SHAPE
from xgis_py.symbols.placement.order import stack
from xgis_py.symbols.placement.placed import Placed
from xgis_py.symbols.placement.quads import QUAD
from xgis_py.symbols.placement.seamless import Labels
from xgis_py.symbols.records import Records, Symbols
from xgis_py.table.arrays import Words
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Jobs


class LabelPainter:
    types = ("symbol",)

    def __init__(self, stage: Stage, content: Content, pictures: Pictures) -> None:
        self.debug: str | None = None
        """The debug view of the frame to come."""
        self.placed: Placed | None = None
        """What the latest frame placed."""
        self._stage, self._content = stage, content
        self._planner = Planner(content, pictures, stage.cells)
        self._ink, self._placer = Ink(stage, pictures), Placer()
        self._wanted: list[TileID] = []
        self._scene: object = None
        self._fading = Fading()
        self._placed_in_motion: Placed | None = None

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        if not layers:
            return {}
        tiles = self._planner.follow_style()
        self._wanted = tiles_for(camera.whole, tiles, self._planner.painting)
        return tiles.request(self._wanted, camera, self._planner.painting)

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterator[Drawable]:
        self._ink.start_frame()
        # The pieces of a picture share one placing.
        earlier = self.placed if camera.piece_of and self.has_placed_for(camera.whole) else None
        self.placed = None
        self._scene = None if self.debug == "overdraw" else self._scene_for(camera.whole)
        tiles, painting = self._planner.tiles, self._planner.painting
        if not layers or not tiles:
            return
        ready = tiles.ready(self._wanted, camera, painting)
        supply = Supply(tiles.plan, self._planner.looks, painting.key, self._wanted, ready)
        debug = self.debug == "collisions"
        if self._stage.now is not None and not debug:
            yield from self._paint_in_motion(layers, camera, supply, self._stage.now)
        elif any(tile.rule_numbers for tile in ready.values()):
            rules = _rules(supply, camera)
            if earlier and earlier is not self._placed_in_motion and earlier.tiles == ready:
                labels = earlier.labels
            else:
                labels = self._placer.labels(ready, camera.whole, rules, supply.plan.stock.supplies(), debug)
                labels = uncut(labels, camera.whole) if camera.whole_labels else labels
            self.placed = Placed(labels, self._planner.layers, rules, ready)
            labels = in_piece(labels, camera)
            if len(labels.quads):
                cells = np.concatenate([tile.cells.firsts for tile in ready.values() if tile.cells])
                yield from self._draw(labels, cells, rules, camera, supply)

    def has_placed_for(self, camera: Camera) -> bool:
        """Whether the latest frame had this camera, and the style and data as they are now."""
        return self._scene == self._scene_for(camera)

    def overlay(self, camera: Camera) -> Iterator[Drawable]:
        """What the debug view draws over all layers. Call it after `paint`."""
        sketch = Sketch(self._stage, self._ink, camera)
        if self.debug == "collisions" and self.placed:
            yield from sketch.collisions(in_piece(self.placed.labels, camera).shapes)
        elif self.debug == "tiles":
            yield from sketch.tiles(self._content.typography)

    def restart_time(self) -> None:
        for cells in self._fading.crowd.cells if self._fading.crowd else ():
            cells.release()
        self._fading = Fading()

    def trim(self) -> None:
        """Let go of what layout has finished with, in the midst of a frame that has very many tiles."""
        if self._planner.tiles:
            self._planner.tiles.plan.sheets.trim()

    def end_frame(self) -> None:
        self._planner.end_frame()

    def _scene_for(self, camera: Camera) -> object:
        style = self._content.style
        return camera, self.debug == "collisions", style.layers, style.sources, self._content.images.version

    def _paint_in_motion(
        self, layers: Sequence[Layer], camera: Camera, supply: Supply, now: float
    ) -> Iterator[Drawable]:
        def place() -> tuple[Symbols, Records]:
            rules, supplies = _rules(supply, camera), supply.plan.stock.supplies()
            symbols, _, (verdicts, shapes) = self._placer.place(supply.ready, whole, rules, supplies, False)
            labels = Labels(symbols.records, shapes, np.empty(0, QUAD))
            self._placed_in_motion = Placed(labels, self._planner.layers, rules, supply.ready)
            return symbols, verdicts

        fading, whole = self._fading, camera.whole
        fading.step(now, whole, supply._replace(looks=self._planner.changing_looks(layers)), place)
        self.placed = self._placed_in_motion
        self._stage.is_fading |= not fading.is_settled
        if (crowd := fading.crowd) and fading.supply and len(crowd.goals):
            quads, rules = fading.quads(crowd, fading.supply.plan, whole)
            labels = Labels(crowd.symbols.records, np.empty(0, SHAPE), quads)
            labels = in_piece(uncut(labels, whole) if whole.whole_labels else labels, camera)
            yield from self._draw(labels, crowd.first_cells, rules, camera, fading.supply)

    def _draw(
        self, labels: Labels, cells: Words, rules: Records, camera: Camera, supply: Supply
    ) -> Iterator[Drawable]:
        (symbols, _, quads), zoom = labels, camera.zoom
        stacked = stack(quads, symbols, rules, camera.bearing)
        strokes, looks, edges = [], [], [0]
        for batch, first, end in stacked.batches.tolist():
            strokes.append(stroke := supply.looks[batch].stroke(zoom))
            if stroke:
                looks.append(supply.looks[batch])
                edges.append(edges[-1] + (end - first) * (2 if stroke == HALO else 1))
        if not looks:
            return
        copy = Copy(quads, stacked, np.array(strokes, np.uint8), symbols, cells)
        instances = self._ink.write(copy, supply.plan.stock.shaper.table, camera)
        drawn: dict[str, list[Batch]] = {}
        for row, look in enumerate(looks, self._ink.add(instances, edges)):
            block = self._stage.add_block(look.paint.block(zoom).tobytes())
            drawn.setdefault(look.layer.id, []).append(
                Batch(variant(SYMBOL_PIPELINE, VARYING=look.paint.mask), block, row, 1)
            )
        for id, own in drawn.items():
            yield Drawable(id, self._stage, own, home="labels")


def _rules(supply: Supply, camera: Camera) -> Records:
    numbers = set[int]().union(*[tile.rule_numbers for tile in supply.ready.values()])
    return supply.plan.rules.at(numbers, camera.zoom, camera.bearing)
