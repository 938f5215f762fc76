"""Color-relief layers. Heights are blended between texels and then coloured, so bands stay crisp."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.painters.kinds.fill import FILL_LAYOUT
from xgis_py.painters.kinds.kind import variant
from xgis_py.painters.paint import LayerPaint, Slot, layer_pipeline
from xgis_py.painters.picture import PICTURE_BINDINGS, PLACEMENT_SLOTS
from xgis_py.painters.pictures import color_bytes
from xgis_py.painters.relief.kind import ReliefKind
from xgis_py.style.context import Context
from xgis_py.style.expression.operators.curves import Curve
from xgis_py.style.layer import Layer
from xgis_py.style.property import Property
from xgis_py.table.arrays import Bytes, Floats

_SLOTS = (*PLACEMENT_SLOTS, Slot("OPACITY", "color-relief-opacity"), Slot("RAMP"), Slot("SCALE"))
_COLOR_RELIEF = layer_pipeline("color_relief", FILL_LAYOUT, _SLOTS, bindings=(PICTURE_BINDINGS,))
_ROW, _MOST_ROWS = 1024, 200
_EARTH = (-11_000.0, 9_000.0)


class ColorRelief(ReliefKind):
    def is_visible(self, layer: Layer, zoom: float) -> bool:
        return layer.paint["color-relief-color"].is_set and bool(layer.paint["color-relief-opacity"].at(zoom))

    def texels(self, heights: Floats, tile: TileID) -> NDArray[Any]:
        """(rows, columns, 4): the bytes of each height's float32."""
        return np.ascontiguousarray(heights[1:-1, 1:-1, None]).view(np.uint8)

    def look(self, layer: Layer, camera: Camera) -> tuple[PipelineSpec, Floats]:
        block = LayerPaint(_SLOTS, layer, self._pictures).block(camera.zoom)
        colors = layer.paint["color-relief-color"]
        steps, per_metre = _ramp_steps(colors)
        rect = self._stage.atlas.place(("relief", colors.key), lambda: _ramp(colors, steps, per_metre))
        block[len(_SLOTS) - 2 : len(_SLOTS)] = (
            rect,
            (per_metre / len(steps), (0.5 - steps[0]) / len(steps), 0, 0),
        )
        return variant(_COLOR_RELIEF, NEAREST=layer.paint["resampling"].at(camera.zoom) == "nearest"), block


def _stops(colors: Property) -> list[float]:
    """The heights at which the colour changes, if the expression is one curve over `elevation`."""
    node = colors.node
    over_height = isinstance(node.data, Curve) and not node.args[0].args
    return [stop for stop in node.data.stops if math.isfinite(stop)] if over_height else []


def _ramp_steps(colors: Property) -> tuple[range, float]:
    """The table's heights, as multiples of one step, and the steps in a metre.

    The step is a round number, so that round heights get just their own colour: sea level above all.
    """
    stops = _stops(colors) or _EARTH
    low, high = (min(max(end, -1e9), 1e9) for end in (stops[0], stops[-1]))
    finest = (_ROW * _MOST_ROWS - 4) / max(high - low, 1)
    decade = 10 ** math.floor(math.log10(finest))
    per_metre = min(max(decade * factor for factor in (1, 2, 5) if decade * factor <= finest), 1000)
    first = math.floor(low * per_metre) - 1
    rows = max(math.ceil((high * per_metre + 2 - first) / _ROW), 1)
    return range(first, first + rows * _ROW), per_metre


def _ramp(colors: Property, steps: range, per_metre: float) -> Bytes:
    heights, stops = np.arange(steps.start, steps.stop) / per_metre, _stops(colors)
    if stops and colors.node.data.easing:
        # As in MapLibre, premultiplied colours blend evenly between the stops, whatever the curve says.
        ends = colors.evaluate(Context(ramp=np.array(stops))).dense(len(stops))
        values = np.stack([np.interp(heights, stops, channel) for channel in ends.T], 1)
    else:
        values = colors.evaluate(Context(ramp=heights)).dense(len(heights))
    return color_bytes(values).reshape(-1, _ROW, 4)
