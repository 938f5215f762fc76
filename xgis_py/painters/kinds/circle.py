"""Circle layers."""

from collections.abc import Sequence

from xgis_py.geometry.bend import Bender, bend_points
from xgis_py.geometry.points import POINT_VERTEX, point_mesh
from xgis_py.gpu.pipeline import Depth, PipelineSpec
from xgis_py.gpu.structs import VertexLayout
from xgis_py.painters.kinds.kind import MeshLayer, variant
from xgis_py.painters.paint import Form, Slot, flag_slot, layer_pipeline, translate_slots
from xgis_py.painters.stage import Batch, Drawable, Stage
from xgis_py.tiles.layout import Recipe

_SLOTS = (
    Slot("COLOR", "circle-color", Form.COLOR),
    Slot("OPACITY", "circle-opacity"),
    Slot("RADIUS", "circle-radius"),
    Slot("BLUR", "circle-blur"),
    Slot("STROKE_COLOR", "circle-stroke-color", Form.COLOR),
    Slot("STROKE_OPACITY", "circle-stroke-opacity"),
    Slot("STROKE_WIDTH", "circle-stroke-width"),
    flag_slot("SCALES_WITH_MAP", "circle-pitch-scale", "map"),
    flag_slot("LIES_ON_MAP", "circle-pitch-alignment", "map"),
    *translate_slots("circle"),
)
POINT_LAYOUT = VertexLayout("PointVertex", POINT_VERTEX)
_CIRCLE = layer_pipeline("circle", POINT_LAYOUT, _SLOTS, depth=Depth("less-equal"))


class Circle(MeshLayer):
    slots = _SLOTS
    anchored = True

    def bends_by(self) -> Bender | None:
        alignment = self.layer.paint["circle-pitch-alignment"]
        return bend_points if alignment.uses_zoom or alignment.at(0) == "map" else None

    def make_recipe(self, buffer: float) -> Recipe:
        return Recipe(self.selection, point_mesh, buffer=buffer)

    def reach(self, zoom: float) -> float:
        return sum(self.extent(f"circle-{name}", zoom) for name in ("radius", "stroke-width", "translate"))

    def pipelines(self, zoom: float) -> Sequence[PipelineSpec | None]:
        return (variant(_CIRCLE, VARYING=self.paint.mask),)

    def drawable(self, stage: Stage, batches: Sequence[Batch], zoom: float) -> Drawable:
        return Drawable(self.layer.id, stage, batches, home="points", uses_depth=True)
