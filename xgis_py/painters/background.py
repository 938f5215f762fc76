"""Background layers: a clear colour where that will do, and otherwise a fill over the whole earth."""

from collections.abc import Iterator, Sequence

from xgis_py.frame.scene import Color
from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover, world_fills_view
from xgis_py.geo.projections.surface import Plane
from xgis_py.painters.kinds.fill import FILL_LAYOUT, fill_pipeline
from xgis_py.painters.kinds.kind import variant
from xgis_py.painters.paint import Form, LayerPaint, Slot, layer_pipeline, pattern_slots
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import Batch, Drawable, Stage
from xgis_py.style.layer import Layer
from xgis_py.tiles.jobs import Jobs

# The first slots of the fill shader, in its order.
_SLOTS = (
    Slot("LAYER_OPACITY"),
    Slot("COLOR", "background-color", Form.COLOR),
    Slot("OPACITY", "background-opacity", hides=True),
    *pattern_slots("background"),
)
_EARTH = layer_pipeline("earth", FILL_LAYOUT, _SLOTS)


def clearing_color(layers: Sequence[Layer], camera: Camera) -> Color | None:
    """The colour that can stand in for the first of the visible `layers`, if clearing to one can."""
    if not layers or layers[0].type != "background" or layers[0].paint["background-pattern"].is_set:
        return None
    if not world_fills_view(camera.whole):
        return None
    opacity = layers[0].paint["background-opacity"].at(camera.zoom)
    red, green, blue, alpha = (part * opacity for part in layers[0].paint["background-color"].at(camera.zoom))
    return red, green, blue, alpha


class BackgroundPainter:
    types = ("background",)

    def __init__(self, stage: Stage, squares: Squares, pictures: Pictures) -> None:
        self._stage, self._squares, self._pictures = stage, squares, pictures

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        return {}

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterator[Drawable]:
        for layer in layers:
            paint = LayerPaint(_SLOTS, layer, self._pictures)
            if paint.hidden(camera.zoom):
                continue
            patterned = layer.paint["background-pattern"].is_set
            if isinstance(camera.surface, Plane):
                spec, first, count = variant(_EARTH, PATTERNED=patterned), self._squares.unclipped(), 1
            else:
                tiles, spec = cover(camera), fill_pipeline(patterned, 0)
                first, count = self._squares.over_tiles(tiles, camera), len(tiles)
            if count:
                block = self._stage.add_block(paint.block(camera.zoom).tobytes())
                yield Drawable(layer.id, self._stage, [Batch(spec, block, first, count)])

    def end_frame(self) -> None:
        pass
