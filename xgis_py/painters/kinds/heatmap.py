"""Heatmap layers."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geometry.bend import Bender, bend_points
from xgis_py.geometry.points import point_mesh
from xgis_py.gpu.pipeline import ADD, Binding, PipelineSpec
from xgis_py.painters.kinds.circle import POINT_LAYOUT
from xgis_py.painters.kinds.kind import MeshLayer, variant
from xgis_py.painters.paint import Slot, layer_pipeline
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.stage import DRAW, Batch, Drawable, Stage
from xgis_py.painters.techniques.density import CELL_PIXELS, Density, draw_density
from xgis_py.style.context import Context
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Floats
from xgis_py.tiles.layout import Recipe

_SLOTS = (
    Slot("RAMP"),
    Slot("SEAMLESS"),
    Slot("OPACITY", "heatmap-opacity", hides=True),
    Slot("WEIGHT", "heatmap-weight"),
    Slot("INTENSITY", "heatmap-intensity"),
    Slot("RADIUS", "heatmap-radius"),
)
_MOST_RADII = 2.0
"""How far a point reaches at most. There its density is down to 15 billionths of the peak."""
_CONSTANTS = {"CELL_PIXELS": float(CELL_PIXELS), "MOST_RADII": _MOST_RADII}
_BELLS = layer_pipeline("heatmap", POINT_LAYOUT, _SLOTS, _CONSTANTS, blend=(ADD,))
_OVER = layer_pipeline("heatmap_over", POINT_LAYOUT, _SLOTS, _CONSTANTS, bindings=((Binding.TEXTURE,),))
_COLORING = dataclasses.replace(_OVER, shader=_OVER.shader + DRAW.declaration(0), vertices=())


class Heatmap(MeshLayer):
    slots = _SLOTS
    anchored = True
    seamless = False

    def __init__(self, layer: Layer, pictures: Pictures, fineness: int = 0) -> None:
        super().__init__(layer, pictures, fineness)
        at_no_density = layer.paint["heatmap-color"].evaluate(Context(ramp=np.zeros(1))).dense(1)
        self.fills_view = bool(at_no_density.any())

    @classmethod
    def seen_by(cls, camera: Camera) -> type[MeshLayer]:
        return SeamlessHeatmap if camera.seamless else Heatmap

    def bends_by(self) -> Bender:
        return bend_points

    def make_recipe(self, buffer: float) -> Recipe:
        return Recipe(self.selection, point_mesh, buffer=buffer)

    def reach(self, zoom: float) -> float:
        return _MOST_RADII * self.extent("heatmap-radius", zoom)

    def pipelines(self, zoom: float) -> Sequence[PipelineSpec | None]:
        return (variant(_BELLS, VARYING=self.paint.mask),)

    def block(self, zoom: float, light: Mapping[str, Property]) -> Floats:
        block = self.paint.block(zoom)
        block[0] = self.pictures.ramp(self.layer.paint["heatmap-color"])
        block[1] = self.seamless
        return block

    def drawable(self, stage: Stage, batches: Sequence[Batch], zoom: float) -> Drawable:
        block = batches[0].block
        return Density(
            self.layer.id, stage, batches, "heatmap", technique=draw_density, coloring=_COLORING, block=block
        )


class SeamlessHeatmap(Heatmap):
    """Its outermost pixels blend with the density beyond the picture's edge, so that tiles line up."""

    seamless = True
