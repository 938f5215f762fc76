"""What the mesh painter needs to know of a layer."""

import dataclasses
import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from xgis_py.geo.camera import Camera
from xgis_py.geometry.bend import Bend, Bender
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.painters.paint import LayerPaint, Slot
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.stage import Batch, Drawable, Stage
from xgis_py.painters.techniques.layer_opacity import draw_faded
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Floats
from xgis_py.tiles.layout import Recipe, Selection

PER_FEATURE_REACH = 128
"""Pixels allowed for a width, radius or offset that varies by feature."""


class MeshLayer(ABC):
    """A style layer, prepared once for drawing. An edited layer is a new one."""

    slots: ClassVar[tuple[Slot, ...]]
    anchored: ClassVar[bool] = False
    """Whether features spill over from the tile that holds them, rather than being clipped to each tile."""
    rises: ClassVar[bool] = False
    """Whether features can lean into the view from tiles outside it."""
    manners: ClassVar[tuple[str, ...]] = ()
    """The paint properties that `pipelines` and `drawable` read at a zoom, besides the layer's opacity."""
    fills_view = False
    """Whether it paints where it has no features too."""

    def __init__(self, layer: Layer, pictures: Pictures, fineness: int = 0) -> None:
        """`fineness` is that of the projection's surface, and 0 for Mercator."""
        self.layer, self.pictures = layer, pictures
        self.paint = LayerPaint(self.slots, layer, pictures)
        sort_key = layer.layout.get(f"{layer.type}-sort-key")
        self.selection = Selection(
            layer.source_layer, layer.filter, sort_key if sort_key and sort_key.per_feature else None
        )
        self._layer_opacity = layer.paint.get(f"{layer.type}-layer-opacity")
        manners = filter(None, (self._layer_opacity, *map(layer.paint.get, self.manners)))
        self.fickle_manners = [it for it in manners if it.uses_zoom or it.changes_with_time]
        """While these keep their values, the layer is drawn in the same way."""
        self._bend = Bend(bender, fineness) if fineness and (bender := self.bends_by()) else None
        self._recipes: dict[int, Recipe] = {}
        self._margins: dict[int, int] = {}
        self._may_hide: dict[int, bool] = {}
        self._zooming = [it for it in layer.paint.values() if it.uses_zoom]
        self._is_changing = any(it.changes_with_time for it in layer.paint.values())

    @classmethod
    def seen_by(cls, camera: Camera) -> type["MeshLayer"]:
        """The kind that draws such layers for `camera`."""
        return cls

    @abstractmethod
    def make_recipe(self, buffer: float) -> Recipe:
        """How to tessellate it, given the pixels round a tile that matter."""

    @abstractmethod
    def bends_by(self) -> Bender | None:
        """What makes its meshes fit for a curved projection."""

    @abstractmethod
    def reach(self, zoom: float) -> float:
        """How many pixels from its geometry it can paint."""

    @abstractmethod
    def pipelines(self, zoom: float) -> Sequence[PipelineSpec | None]:
        """One for each of its mesh's index lists. None leaves that list out."""

    def hidden(self, zoom: float) -> bool:
        return self.paint.hidden(zoom)

    def may_hide(self, zoom: int) -> bool:
        """Whether it is `hidden` anywhere from this zoom to the next."""
        if zoom not in self._may_hide:
            self._may_hide[zoom] = self._is_changing or any(map(self.hidden, self._turning_points(zoom)))
        return self._may_hide[zoom]

    def block(self, zoom: float, light: Mapping[str, Property]) -> Floats:
        return self.paint.block(zoom)

    def drawable(self, stage: Stage, batches: Sequence[Batch], zoom: float) -> Drawable:
        if batches and self._layer_opacity and self._layer_opacity.at(zoom) < 1:
            return Drawable(self.layer.id, stage, batches, "translucent", technique=draw_faded)
        return Drawable(self.layer.id, stage, batches)

    def recipe(self, zoom: int) -> Recipe:
        if zoom not in self._recipes:
            reach = None if self.anchored else self.margin(zoom)
            self._recipes[zoom] = dataclasses.replace(
                self.make_recipe(reach or 1), reach=reach, bend=self._bend
            )
        return self._recipes[zoom]

    def spill(self, zoom: int) -> int:
        """Pixels round the view whose tiles can paint in it."""
        return self.margin(zoom) if self.anchored else 0

    def shares_tiles_with(self, other: "MeshLayer") -> bool:
        """Whether `other` can use every mesh and all the cells that were made for this."""
        recipes = (it.key == other.recipe(zoom).key for zoom, it in self._recipes.items())
        return self.paint.key == other.paint.key and all(recipes)

    def margin(self, zoom: int) -> int:
        """Its reach from this zoom to the next, rounded far up so that few edits change it."""
        if zoom not in self._margins:
            reach = max(map(self.reach, self._turning_points(zoom))) + 2
            self._margins[zoom] = 4 ** math.ceil(math.log(min(max(reach, 16), 1024), 4))
        return self._margins[zoom]

    def extent(self, name: str, zoom: float) -> float:
        """The size in pixels of a paint property that is a length or an offset."""
        paint = self.layer.paint[name]
        if paint.per_feature:
            return PER_FEATURE_REACH
        value = paint.at(zoom)
        return math.hypot(*value) if isinstance(value, tuple) else abs(value)

    def _turning_points(self, zoom: int) -> set[float]:
        """From this zoom to the next, those at which its paint can be least or greatest."""
        stops = (stop for it in self._zooming for stop in it.zoom_stops if zoom < stop < zoom + 1)
        return {zoom, zoom + 1, *stops}


@functools.cache
def variant(spec: PipelineSpec, **constants: float) -> PipelineSpec:
    """One object for each variant, so that a scope sees when neighbouring layers share a pipeline."""
    return spec.variant(**constants)
