"""Fill layers."""

import dataclasses
import functools
from collections.abc import Sequence

from xgis_py.geometry.bend import Bender, bend_fill
from xgis_py.geometry.fill import FILL_VERTEX, fill_mesh
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.gpu.structs import VertexLayout
from xgis_py.painters.kinds.kind import MeshLayer
from xgis_py.painters.paint import Form, Slot, layer_pipeline, pattern_slots, translate_slots
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.tiles.layout import Recipe


def _outline_color(layer: Layer) -> Property:
    outline = layer.paint["fill-outline-color"]
    return outline if outline.is_set else layer.paint["fill-color"]


SLOTS = (
    Slot("LAYER_OPACITY", "fill-layer-opacity", hides=True),  # first, for wgsl/layer_over
    Slot("COLOR", "fill-color", Form.COLOR),
    Slot("OPACITY", "fill-opacity", hides=True),
    *pattern_slots("fill"),
    Slot("OUTLINE_COLOR", _outline_color, Form.COLOR),
    *translate_slots("fill"),
)
FILL_LAYOUT = VertexLayout("FillVertex", FILL_VERTEX)
_PLAIN, _PATTERNED = (layer_pipeline(it, FILL_LAYOUT, SLOTS, banded=True) for it in ("fill", "fill_pattern"))


@functools.cache
def fill_pipeline(patterned: bool, varying: int, hairline: bool = False) -> PipelineSpec:
    spec = (_PATTERNED if patterned else _PLAIN).variant(VARYING=varying, HAIRLINE=hairline)
    return dataclasses.replace(spec, label="hairline", topology="line-list") if hairline else spec


class Fill(MeshLayer):
    slots = SLOTS
    manners = ("fill-antialias",)

    def bends_by(self) -> Bender:
        return bend_fill

    def make_recipe(self, buffer: float) -> Recipe:
        # Vector tiles may have been cut at their very border. Our own GeoJSON tiles have a buffer.
        borders = self.layer.paint["fill-outline-color"].is_set or not self.layer.source_layer
        return Recipe(self.selection, fill_mesh, (borders,), (), buffer)

    def reach(self, zoom: float) -> float:
        return self.extent("fill-translate", zoom)

    def pipelines(self, zoom: float) -> Sequence[PipelineSpec | None]:
        return self._pipelines if self.layer.paint["fill-antialias"].at(zoom) else self._pipelines[:1]

    @functools.cached_property
    def _pipelines(self) -> tuple[PipelineSpec, PipelineSpec]:
        paint, varying = self.layer.paint, self.paint.mask
        patterned, outlined = paint["fill-pattern"].is_set, paint["fill-outline-color"].is_set
        return fill_pipeline(patterned, varying), fill_pipeline(patterned and not outlined, varying, True)
