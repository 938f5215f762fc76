"""Line layers."""

import functools
from collections.abc import Mapping, Sequence

from xgis_py.geometry import line
from xgis_py.geometry.bend import Bender, bend_line
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.gpu.structs import VertexLayout
from xgis_py.painters.kinds.kind import MeshLayer, variant
from xgis_py.painters.paint import Form, Slot, layer_pipeline, pattern_slots, translate_slots
from xgis_py.painters.pictures import Pictures
from xgis_py.style.property import Property
from xgis_py.table.arrays import Floats
from xgis_py.tiles.layout import Recipe

_SLOTS = (
    Slot("LAYER_OPACITY", "line-layer-opacity", hides=True),  # first, for wgsl/layer_over
    Slot("GRADIENT"),
    Slot("COLOR", "line-color", Form.COLOR),
    Slot("OPACITY", "line-opacity", hides=True),
    Slot("WIDTH", "line-width", hides=True),
    Slot("WHOLE_ZOOM_WIDTH", "line-width", whole_zoom=True),
    Slot("GAP_WIDTH", "line-gap-width"),
    Slot("OFFSET", "line-offset"),
    Slot("BLUR", "line-blur"),
    Slot("DASHES", "line-dasharray", Form.RECT, Pictures.dashes, whole_zoom=True),
    Slot("DASH_PERIOD", "line-dasharray", convert=lambda _, lengths: sum(lengths or ()), whole_zoom=True),
    *pattern_slots("line"),
    *translate_slots("line"),
)
_FLAGS = ("LEFT_SIDE", "FAR_END", "ROUND_START", "ROUND_END", "ROUND_CAPS", "FLAG_BITS")
_CONSTANTS = {name: getattr(line, name) for name in _FLAGS} | {"UNIT": float(line.UNIT)}
_PLAIN, _TEXTURED = (
    layer_pipeline(shader, VertexLayout("LineVertex", line.LINE_VERTEX), _SLOTS, _CONSTANTS, banded=True)
    for shader in ("line", "line_textured")
)


class Line(MeshLayer):
    slots = _SLOTS

    def bends_by(self) -> Bender:
        return bend_line

    def make_recipe(self, buffer: float) -> Recipe:
        layout = tuple(
            self.layer.layout[f"line-{name}"] for name in ("join", "cap", "miter-limit", "round-limit")
        )
        textured = any(self._textures())
        return Recipe(
            self.selection, line.line_mesh, (textured,), layout, buffer, opens_rings=textured, takes_tile=True
        )

    def reach(self, zoom: float) -> float:
        width, gap, offset, shift = (
            self.extent(f"line-{it}", zoom) for it in ("width", "gap-width", "offset", "translate")
        )
        # A corner reaches this many times as far as the line's edge. Up to 2, every kind of join is mitered.
        limit = self.layer.layout["line-miter-limit"]
        miter = line.LONGEST_MITER if limit.per_feature else min(max(limit.at(zoom), 2), line.LONGEST_MITER)
        return ((width + gap / 2 if gap else width / 2) + offset) * miter + shift

    def pipelines(self, zoom: float) -> Sequence[PipelineSpec | None]:
        return self._pipelines

    def block(self, zoom: float, light: Mapping[str, Property]) -> Floats:
        block = self.paint.block(zoom)
        if self._gradient:
            block[1] = self.pictures.gradient(self._gradient)
        return block

    @functools.cached_property
    def _gradient(self) -> Property | None:
        return gradient if (gradient := self.layer.paint["line-gradient"]).is_set else None

    @functools.cached_property
    def _pipelines(self) -> tuple[PipelineSpec]:
        patterned, dashed, graded = self._textures()
        if not (patterned or dashed or graded):
            return (variant(_PLAIN, VARYING=self.paint.mask),)
        # In MapLibre, caps that vary by feature round the dashes only if those vary too.
        square = (
            self.layer.layout["line-cap"].per_feature and not self.layer.paint["line-dasharray"].per_feature
        )
        looks = {
            "PATTERNED": patterned,
            "DASHED": dashed,
            "GRADED": graded,
            "SQUARE_DASHES": dashed and square,
        }
        return (variant(_TEXTURED, **looks, VARYING=self.paint.mask),)

    def _textures(self) -> tuple[bool, bool, bool]:
        """Whether it has a pattern, dashes and a gradient. A pattern overrules the other two."""
        paint = self.layer.paint
        if paint["line-pattern"].is_set:
            return True, False, False
        return False, paint["line-dasharray"].is_set, paint["line-gradient"].is_set
