"""Raster layers, from tiles or from a single image."""

import functools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.gpu.textures import upload_texture
from xgis_py.painters.kinds.fill import FILL_LAYOUT
from xgis_py.painters.kinds.kind import variant
from xgis_py.painters.paint import LayerPaint, Slot, layer_pipeline
from xgis_py.painters.picture import (
    PICTURE_BINDINGS,
    PLACEMENT_SLOTS,
    Picture,
    place_image,
    snapped,
)
from xgis_py.painters.picture_tiles import PictureTiles, Placed
from xgis_py.painters.pictures import Pictures, premultiplied
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import Drawable, Stage
from xgis_py.sources.source import ImageSource, RasterSource
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Bytes
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job, Jobs

_SLOTS = (
    *PLACEMENT_SLOTS,
    Slot("OPACITY", "raster-opacity"),
    Slot(
        "HUE_TURN",
        "raster-hue-rotate",
        convert=lambda _, a: (math.cos(math.radians(a)), math.sin(math.radians(a))),
    ),
    Slot("SATURATION", "raster-saturation", convert=lambda _, s: 1 / (1.001 - s) if s > 0 else 1 + s),
    Slot("CONTRAST", "raster-contrast", convert=lambda _, c: 1 / max(1 - c, 1e-6) if c > 0 else 1 + c),
    Slot("DARKEST", "raster-brightness-min"),
    Slot("BRIGHTEST", "raster-brightness-max"),
)
_RASTER = layer_pipeline("raster", FILL_LAYOUT, _SLOTS, bindings=(PICTURE_BINDINGS,))
_ADJUSTMENTS = [it.source for it in _SLOTS[len(PLACEMENT_SLOTS) + 1 :] if isinstance(it.source, str)]
_ANISOTROPIC_PITCH = 20
_WHOLE = TileID(0, 0, 0)


class RasterPainter:
    types = ("raster",)

    def __init__(self, stage: Stage, content: Content, squares: Squares, pictures: Pictures) -> None:
        self._stage, self._content, self._squares, self._pictures = stage, content, squares, pictures
        self._tiles = PictureTiles[Picture](stage, content, squares)

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        jobs: dict[Hashable, Job] = {}
        for _, source in self._shown(layers, camera):
            for holder, picture in self._holders(source, camera).items():
                if picture is None:
                    finish = functools.partial(self._receive, source, holder)
                    jobs[source, holder] = Job(
                        functools.partial(_load, source, holder), finish, self._content.is_remote(source)
                    )
        return jobs

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterator[Drawable]:
        for layer, source in self._shown(layers, camera):
            block = LayerPaint(_SLOTS, layer, self._pictures).block(camera.zoom)
            sampler = self._sampler(layer, camera, isinstance(source, RasterSource))
            adjustments = (layer.paint[name] for name in _ADJUSTMENTS)
            spec = variant(_RASTER, ADJUSTED=any(it.is_set or it.changes_with_time for it in adjustments))
            batches = self._tiles.batches(self._placed(source, camera), spec, block, sampler)
            yield Drawable(layer.id, self._stage, batches)

    def end_frame(self) -> None:
        self._tiles.end_frame()

    def _shown(
        self, layers: Sequence[Layer], camera: Camera
    ) -> Iterator[tuple[Layer, RasterSource | ImageSource]]:
        for layer in layers:
            if layer.source and layer.paint["raster-opacity"].at(camera.zoom):
                source = self._content.source(layer.source)
                if isinstance(source, RasterSource | ImageSource):
                    yield layer, source

    def _holders(self, source: RasterSource | ImageSource, camera: Camera) -> dict[TileID, Picture | None]:
        if isinstance(source, ImageSource):
            return {_WHOLE: self._tiles.get(source, _WHOLE)}
        return self._tiles.holders(source, camera)

    def _placed(self, source: RasterSource | ImageSource, camera: Camera) -> Iterator[Placed]:
        if isinstance(source, RasterSource):
            yield from self._tiles.placed(source, camera)
        elif picture := self._tiles.get(source, _WHOLE):
            for placement in place_image(source.corners, snapped(camera)):
                yield self._squares.unclipped(), picture, placement

    def _receive(self, source: RasterSource | ImageSource, tile: TileID, levels: Sequence[Bytes]) -> None:
        view = upload_texture(self._stage.gpu, levels) if levels else None
        self._tiles.put(source, tile, Picture(self._stage.gpu, view, sum(it.nbytes for it in levels)))

    def _sampler(self, layer: Layer, camera: Camera, tiled: bool) -> Any:
        if "nearest" in (layer.paint[name].at(camera.zoom) for name in ("resampling", "raster-resampling")):
            return self._stage.gpu.sampler("nearest")
        return self._stage.gpu.sampler("linear", 16 if tiled and camera.pitch > _ANISOTROPIC_PITCH else 1)


def _load(source: RasterSource | ImageSource, tile: TileID) -> list[Bytes]:
    """The mip levels, premultiplied; none for an absent tile."""
    if isinstance(source, ImageSource):
        return [premultiplied(source.load())]
    pixels = source.load(tile)
    return [] if pixels is None else _mip_levels(premultiplied(pixels))


def _mip_levels(pixels: Bytes) -> list[Bytes]:
    from PIL import Image

    levels, image = [pixels], Image.frombuffer("RGBa", pixels.shape[1::-1], pixels)
    while min(image.size) > 1:
        even = image.width % 2 == image.height % 2 == 0
        image = (
            image.reduce(2)
            if even
            else image.resize((image.width // 2, image.height // 2), Image.Resampling.BILINEAR)
        )
        levels.append(np.asarray(image))
    return levels
