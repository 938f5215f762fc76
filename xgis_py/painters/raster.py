"""Raster layers, from tiles or from a single image."""

import functools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.tile import TileID
from xgis_py.gpu.textures import upload_texture
from xgis_py.painters.kinds.fill import FILL_LAYOUT
from xgis_py.painters.paint import LayerPaint, Slot, layer_pipeline
from xgis_py.painters.picture import (
    PICTURE_BINDINGS,
    PLACEMENT_SLOTS,
    Picture,
    Placement,
    place_image,
    place_tile,
    snapped,
)
from xgis_py.painters.pictures import Pictures, premultiplied
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import Batch, Drawable, Stage
from xgis_py.sources.source import ImageSource, RasterSource
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Bytes
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content, serves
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
_GPU_BYTES = 96 << 20
_ANISOTROPIC_PITCH = 20
_FALLBACK_LEVELS = 10
"""An ancestor further up than this would show as a single colour."""
_WHOLE = TileID(0, 0, 0)


class RasterPainter:
    """A tile that the source lacks is drawn from its nearest ancestor that it has."""

    types = ("raster",)

    def __init__(self, stage: Stage, content: Content, squares: Squares, pictures: Pictures) -> None:
        self._stage, self._content, self._squares, self._pictures = stage, content, squares, pictures
        self._cache: Cache[tuple[RasterSource | ImageSource, TileID], Picture] = Cache(_GPU_BYTES)

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        jobs: dict[Hashable, Job] = {}
        for _, source in self._shown(layers, camera):
            for tile in [_WHOLE] if isinstance(source, ImageSource) else _tiles_in_view(source, camera):
                holder, picture = self._nearest(source, tile)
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
            batches = []
            for row, picture, placement in self._placed(source, camera):
                block[: len(placement)] = placement
                batches.append(
                    Batch(_RASTER, self._stage.add_block(block.tobytes()), row, 1, picture.bound(sampler))
                )
            yield Drawable(layer.id, self._stage, batches)

    def end_frame(self) -> None:
        self._cache.discard(lambda key: not self._content.is_current(key[0]))
        self._cache.trim()

    def _shown(
        self, layers: Sequence[Layer], camera: Camera
    ) -> Iterator[tuple[Layer, RasterSource | ImageSource]]:
        for layer in layers:
            if layer.source and layer.paint["raster-opacity"].at(camera.zoom):
                source = self._content.source(layer.source)
                if isinstance(source, RasterSource | ImageSource):
                    yield layer, source

    def _placed(
        self, source: RasterSource | ImageSource, camera: Camera
    ) -> Iterator[tuple[int, Picture, Placement]]:
        if isinstance(source, ImageSource):
            if picture := self._cache.get((source, _WHOLE)):
                yield from (
                    (self._squares.unclipped(), picture, it)
                    for it in place_image(source.corners, snapped(camera))
                )
            return
        tiles, camera = _tiles_in_view(source, camera), snapped(camera)
        for row, tile in enumerate(tiles, self._squares.over_tiles(tiles, camera)):
            holder, picture = self._nearest(source, tile)
            if picture and picture.view:
                yield row, picture, place_tile(tile, holder, camera)

    def _nearest(self, source: RasterSource | ImageSource, tile: TileID) -> tuple[TileID, Picture | None]:
        """The deepest tile over `tile` that is not known to be absent, and its picture if that is loaded."""
        if isinstance(source, ImageSource):
            return tile, self._cache.get((source, tile))
        tile = tile.ancestor(source.maxzoom).wrapped()
        shallowest = max(source.minzoom, tile.z - _FALLBACK_LEVELS)
        while (picture := self._cache.get((source, tile))) and not picture.view and tile.z > shallowest:
            tile = tile.ancestor(tile.z - 1)
        return tile, picture

    def _receive(self, source: RasterSource | ImageSource, tile: TileID, levels: Sequence[Bytes]) -> None:
        view = upload_texture(self._stage.gpu, levels) if levels else None
        self._cache.obtain(
            (source, tile), lambda: Picture(self._stage.gpu, view, sum(it.nbytes for it in levels))
        )

    def _sampler(self, layer: Layer, camera: Camera, tiled: bool) -> Any:
        if "nearest" in (layer.paint[name].at(camera.zoom) for name in ("resampling", "raster-resampling")):
            return self._stage.gpu.sampler("nearest")
        return self._stage.gpu.sampler("linear", 16 if tiled and camera.pitch > _ANISOTROPIC_PITCH else 1)


def _tiles_in_view(source: RasterSource, camera: Camera) -> list[TileID]:
    return [tile for tile in cover(camera, 0, source.tile_size) if serves(source, tile)]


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
