"""Fill-extrusion layers."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar

from xgis_py.geo.camera import Camera
from xgis_py.geometry.bend import Bender, bend_extrusion
from xgis_py.geometry.extrusion import EXTRUSION_VERTEX, Build, extrusion_mesh
from xgis_py.gpu.pipeline import REPLACE, Depth, PipelineSpec
from xgis_py.gpu.structs import VertexLayout
from xgis_py.painters.homes import home_of
from xgis_py.painters.kinds.kind import MeshLayer, variant
from xgis_py.painters.paint import Form, Slot, layer_pipeline, pattern_slots, translate_slots
from xgis_py.painters.stage import Batch, Drawable, Stage
from xgis_py.painters.techniques.surfaces import Surfaces, draw_solid, draw_translucent
from xgis_py.style.property import Property
from xgis_py.table.arrays import Floats
from xgis_py.tiles.layout import Recipe

_SLOTS = (
    Slot("LAYER_OPACITY"),  # first, for wgsl/layer_over
    Slot("LIGHT"),  # the way to it, and 1 if that turns with the viewport
    Slot("LIGHT_COLOR"),  # with its intensity
    Slot("WALL_SCALE"),  # pixels of a pattern to a metre of height, as MapLibre has it
    Slot("LOOKS_DOWN"),
    Slot("COLOR", "fill-extrusion-color", Form.COLOR),
    Slot("OPACITY", "fill-extrusion-opacity", hides=True),
    Slot("BASE", "fill-extrusion-base"),
    Slot("HEIGHT", "fill-extrusion-height"),
    Slot("VERTICAL_GRADIENT", "fill-extrusion-vertical-gradient"),
    *pattern_slots("fill-extrusion"),
    *translate_slots("fill-extrusion"),
)
_PLAIN, _PATTERNED = (
    layer_pipeline(
        shader,
        VertexLayout("ExtrusionVertex", EXTRUSION_VERTEX),
        _SLOTS,
        cull="front",  # the outside is wound clockwise
        blend=(REPLACE,),
        depth=Depth("less-equal", write=True),
        banded=True,
    )
    for shader in ("extrusion", "extrusion_pattern")
)
_OVERLAP = 0.25
"""See-through layers get none: it would blend twice."""
_RING_BUFFER = 256
"""Pixels kept round an overzoomed tile, for arcs and patterns, which depend on the whole ring."""


class Extrusion(MeshLayer):
    slots = _SLOTS
    manners = ("fill-extrusion-opacity",)
    rises: ClassVar[bool] = True

    @classmethod
    def seen_by(cls, camera: Camera) -> type[MeshLayer]:
        return Extrusion if camera.perspective else Roofs

    def bends_by(self) -> Bender:
        return bend_extrusion

    def make_recipe(self, buffer: float) -> Recipe:
        corners = float(self.layer.layout["fill-extrusion-rounded-corner-distance"].at(0))
        build = Build(self.rises, 0.0 if self._see_through() else _OVERLAP, corners)
        buffer = _RING_BUFFER if corners or self._patterned() else 1
        return Recipe(self.selection, extrusion_mesh, (build,), buffer=buffer, takes_tile=True)

    def reach(self, zoom: float) -> float:
        return self.extent("fill-extrusion-translate", zoom)

    def spill(self, zoom: int) -> int:
        return self.margin(zoom) if self.layer.paint["fill-extrusion-translate"].is_set else 0

    def pipelines(self, zoom: float) -> Sequence[PipelineSpec | None]:
        return (variant(_PATTERNED if self._patterned() else _PLAIN, VARYING=self.paint.mask),)

    def block(self, zoom: float, light: Mapping[str, Property]) -> Floats:
        block = self.paint.block(zoom)
        distance, *angles = light["position"].at(zoom)
        azimuth, polar = map(math.radians, angles)
        aside, turns = distance * math.sin(polar), light["anchor"].at(zoom) == "viewport"
        block[0] = 1
        block[1] = aside * math.sin(azimuth), -aside * math.cos(azimuth), distance * math.cos(polar), turns
        block[2] = *light["color"].at(zoom)[:3], light["intensity"].at(zoom)
        block[3] = 2.0 ** (math.floor(zoom) - 16)
        block[4] = not self.rises
        return block

    def drawable(self, stage: Stage, batches: Sequence[Batch], zoom: float) -> Drawable:
        solid = (home := home_of(self.layer, zoom)) == "opaque"
        color = self.layer.paint["fill-extrusion-color"]
        return Surfaces(
            self.layer.id,
            stage,
            batches,
            home=home,
            uses_depth=True,
            technique=draw_solid if solid else draw_translucent,
            see_through=self._see_through(),
            patterned=self._patterned(),
            one_color=not (self.rises or self._patterned() or color in self.paint.varying),
        )

    def _see_through(self) -> bool:
        return self.layer.metadata.get("xgis:see-through") is True

    def _patterned(self) -> bool:
        return self.layer.paint["fill-extrusion-pattern"].is_set


class Roofs(Extrusion):
    """Extrusions from straight above and infinitely far, where no wall shows and nothing leans."""

    rises = False
