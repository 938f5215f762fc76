"""Hillshade layers. Slopes are worked out once for each tile, and lit by wgsl/hillshade.wgsl."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.camera import Camera
from xgis_py.geo.mercator import to_lonlat
from xgis_py.geo.tile import TileID
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.kernel import kernel
from xgis_py.painters.kinds.fill import FILL_LAYOUT
from xgis_py.painters.kinds.kind import variant
from xgis_py.painters.paint import LayerPaint, Slot, layer_pipeline
from xgis_py.painters.picture import PICTURE_BINDINGS, PLACEMENT_SLOTS
from xgis_py.painters.relief.heights import BORDER
from xgis_py.painters.relief.kind import ReliefKind
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Floats

_SLOTS = (
    *PLACEMENT_SLOTS,
    Slot("EXAGGERATION", "hillshade-exaggeration", convert=lambda _, value: min(max(value, 0), 1)),
    Slot("ACCENT", "hillshade-accent-color"),
    Slot("MORE_LIGHTS"),  # their first cell, as two halves
    Slot("TOWARDS"),
    Slot("HIGHLIGHT"),
    Slot("SHADOW"),
)
_LIGHT = ("illumination-direction", "illumination-altitude", "highlight-color", "shadow-color")
_METHODS = {"standard": 0, "basic": 1, "combined": 2, "igor": 3, "multidirectional": 4}
_HILLSHADE = layer_pipeline(
    "hillshade",
    FILL_LAYOUT,
    _SLOTS,
    {name.upper(): number for name, number in _METHODS.items()},
    bindings=(PICTURE_BINDINGS,),
)
_EQUATOR = 40_075_016.686
_STEEPEST = 4.0
_CELL_BYTES = 8


class Hillshade(ReliefKind):
    def is_visible(self, layer: Layer, zoom: float) -> bool:
        return all(layer.paint[f"hillshade-{name}"].at(zoom) for name in ("exaggeration", *_LIGHT))

    def texels(self, heights: Floats, tile: TileID) -> NDArray[Any]:
        """(rows, columns, 2) float16: the rise for each metre to the east and to the south."""
        size, count = len(heights) - 2 * BORDER, 1 << tile.z
        # MapLibre steepens the land below zoom 15, where true slopes would hardly show.
        boost = 2 ** (max(15 - tile.z, 0) * (0.4 if tile.z < 2 else 0.35 if tile.z < 5 else 0.3))
        # It also takes latitude to run evenly from a tile's top to its bottom.
        edges = tile.y + np.arange(-1.0, 3.0)
        latitudes = to_lonlat(np.stack([edges, edges.clip(0, count)], 1) / count)[:, 1]
        rows = np.interp(tile.y + (np.arange(size + 2) - 0.5) / size, edges, latitudes)
        slopes = np.empty((size + 2, size + 2, 2), np.float32)
        stretch = (1 / np.cos(np.radians(rows))).astype(np.float32)
        _slopes(heights, np.float32(boost * count * size / _EQUATOR), stretch, slopes)
        return slopes.astype(np.float16)

    def look(self, layer: Layer, camera: Camera) -> tuple[PipelineSpec, Floats]:
        method = layer.paint["hillshade-method"].at(camera.zoom)
        block = LayerPaint(_SLOTS, layer, self._pictures).block(camera.zoom)
        lights = _lights(layer, camera)[: None if method == "multidirectional" else 1]
        block[len(_SLOTS) - 3 : len(_SLOTS)] = lights[0]
        if len(lights) > 1:
            self._borrowed.append(span := self._stage.cells.put(lights[1:], _CELL_BYTES))
            block[len(_SLOTS) - 4, :2] = divmod(span.start // _CELL_BYTES, 1 << 16)
        return variant(_HILLSHADE, METHOD=_METHODS[method], LIGHTS=len(lights)), block


def _lights(layer: Layer, camera: Camera) -> Floats:
    """(lights, 3, 4): the unit vectors to each on the ground and in height, its highlight and its shadow."""
    lists = [layer.paint[f"hillshade-{name}"].at(camera.zoom) for name in _LIGHT]
    turns = layer.paint["hillshade-illumination-anchor"].at(camera.zoom) == "viewport"
    lights = []
    for index in range(max(map(len, lists))):
        direction, altitude, highlight, shadow = (values[min(index, len(values) - 1)] for values in lists)
        azimuth, altitude = math.radians(direction + turns * camera.bearing), math.radians(altitude)
        towards = (math.sin(azimuth), -math.cos(azimuth), math.cos(altitude), math.sin(altitude))
        lights.append((towards, highlight, shadow))
    return np.array(lights, np.float32)


@kernel
def _slopes(heights: Floats, texels_per_metre: np.float32, stretch: Floats, slopes: Floats) -> None:
    """Horn's gradient of (n + 2, n + 2) metres, into (n, n, 2).

    `texels_per_metre` holds at the equator, and `stretch` (n,) is Mercator's scale on each row.
    """
    scale, most = texels_per_metre * np.float32(1 / 8), np.float32(_STEEPEST)
    for y in range(slopes.shape[0]):
        for x in range(slopes.shape[1]):
            falling = heights[y + 2, x + 2] - heights[y, x]
            rising = heights[y, x + 2] - heights[y + 2, x]
            across = heights[y + 1, x + 2] - heights[y + 1, x]
            down = heights[y + 2, x + 1] - heights[y, x + 1]
            slopes[y, x, 0] = min(max((falling + rising + across + across) * scale, -most), most) * stretch[y]
            slopes[y, x, 1] = min(max((falling - rising + down + down) * scale, -most), most) * stretch[y]
