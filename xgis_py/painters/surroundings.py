"""What a frame draws besides the style's layers: the sky, the atmosphere and the graticule."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.mercator import MAX_LATITUDE
from xgis_py.geo.projections.globe import Globe
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.painters.kinds.fill import FILL_LAYOUT
from xgis_py.painters.paint import Slot, layer_pipeline
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import BLOCK_BYTES, Batch, Drawable, Stage
from xgis_py.style.document import Style
from xgis_py.table.arrays import Doubles


def _pipeline(shader: str, *slots: str) -> PipelineSpec:
    return layer_pipeline(shader, FILL_LAYOUT, [Slot(name) for name in slots])


_SKY = _pipeline("sky", "SKY_COLOR", "HORIZON_COLOR", "HORIZON", "HAZE")
_ATMOSPHERE = _pipeline("atmosphere", "SUN")
_GRATICULE = _pipeline("graticule", "INK", "ORIGIN", "GRID")

_INK = tuple(0.4 * part for part in (0.3, 0.36, 0.44, 1))
_LINE_WIDTH = 0.8
_LEAST_GAP = 45
"""Pixels between the parallels of a graticule that chooses its own spacing."""
_SPACINGS = (*(step * 10.0**power for power in range(-7, 1) for step in (1, 2, 5)), 10, 15, 30)


class Surroundings:
    def __init__(self, stage: Stage, squares: Squares) -> None:
        self._stage, self._squares = stage, squares

    def around(self, layers: list[Drawable], style: Style, camera: Camera) -> list[Drawable]:
        """`layers`, with the sky under them, the graticule over the ground, and the atmosphere on top."""
        if camera.graticule:
            ground = max(
                (at + 1 for at, it in enumerate(layers) if it.home == "opaque" and not it.uses_depth),
                default=0,
            )
            layers = [*layers[:ground], self._graticule(camera), *layers[ground:]]
        if (camera.pitch or camera.surface) and style.root("sky") is not None:
            roundness = camera.surface.roundness if isinstance(camera.surface, Globe) else 0
            layers = [
                *self._sky(style, camera, 1 - roundness),
                *layers,
                *self._atmosphere(style, camera, roundness),
            ]
        return layers

    def _sky(self, style: Style, camera: Camera, opacity: float) -> list[Drawable]:
        roll, size = math.radians(camera.roll), np.array(camera.size)
        up = np.array([-math.sin(roll), -math.cos(roll)])
        level = -up @ (size / 2 + camera.center_shift) - camera.horizon
        if not opacity or np.maximum(up * size, 0).sum() + level <= 0:
            return []
        sky, horizon, haze = (
            style.sky[it].at(camera.zoom) for it in ("sky-color", "horizon-color", "sky-horizon-blend")
        )
        slots = sky, horizon, (*up * size / camera.pixels, level), (haze * camera.whole.size[1] / 2, opacity)
        return [self._drawable(_SKY, slots)]

    def _atmosphere(self, style: Style, camera: Camera, opacity: float) -> list[Drawable]:
        opacity *= style.sky["atmosphere-blend"].at(camera.zoom)
        return [self._drawable(_ATMOSPHERE, [(*_sun(style, camera), opacity)])] if opacity else []

    def _graticule(self, camera: Camera) -> Drawable:
        surface, spacing = camera.surface, camera.graticule
        latitude = min(max(camera.center[1], -MAX_LATITUDE), MAX_LATITUDE)
        if spacing is True:
            degree = camera.world_size / 360 / (math.cos(math.radians(latitude)) if surface else 1)
            spacing = next((it for it in _SPACINGS if it * degree >= _LEAST_GAP), _SPACINGS[-1])
        offsets = (math.radians(it % spacing) for it in (camera.center[0], latitude))
        origin = *offsets, math.asinh(math.tan(math.radians(latitude))), math.tau / camera.world_size
        grid = math.radians(spacing), _LINE_WIDTH, 1e30 if surface else math.pi
        return self._drawable(_GRATICULE, (_INK, origin, grid))

    def _drawable(self, spec: PipelineSpec, slots: Sequence[Sequence[Any]]) -> Drawable:
        block = np.zeros((BLOCK_BYTES // 16, 4), np.float32)
        for row, values in zip(block, slots, strict=False):
            row[: len(values)] = values
        batch = Batch(spec, self._stage.add_block(block.tobytes()), self._squares.unclipped(), 1)
        return Drawable(f"({spec.label})", self._stage, [batch])


def _sun(style: Style, camera: Camera) -> Doubles:
    """The way to the sun, east, south and up at the centre. As in MapLibre, it is opposite the light."""
    _, azimuth, polar = np.radians(style.light["position"].at(camera.zoom))
    x, y, z = math.sin(azimuth) * math.sin(polar), -math.cos(azimuth) * math.sin(polar), -math.cos(polar)
    if style.light["anchor"].at(camera.zoom) == "viewport":
        return np.asarray(np.dot((x, -y, z), camera.axes))
    # Here x points to 90 degrees east, y to the north pole and z to longitude 0.
    longitude, latitude = np.radians(camera.center)
    east, outward = (
        x * math.cos(longitude) - z * math.sin(longitude),
        x * math.sin(longitude) + z * math.cos(longitude),
    )
    sin, cos = math.sin(latitude), math.cos(latitude)
    return np.array([east, outward * sin - y * cos, outward * cos + y * sin])
