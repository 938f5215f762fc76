"""The textures of a raster or raster-dem source's tiles, and which of them shows where."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import wgpu

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.stand_ins import patches
from xgis_py.geo.tile import TileID
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.painters.picture import Picture, Placement, place_tile, snapped
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import Batch, Stage
from xgis_py.sources.source import ImageSource, RasterSource
from xgis_py.table.arrays import Floats
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content, serves

Held = TypeVar("Held", bound=Picture)
Placed = tuple[int, Picture, Placement]
"""A row of the draw table, what it shows, and where."""

_GPU_BYTES = 96 << 20
_FALLBACK_LEVELS = 10
"""An ancestor further up than this would show as a single colour."""


class PictureTiles(Generic[Held]):
    """A tile that the source lacks is drawn from its nearest ancestor that it has."""

    def __init__(self, stage: Stage, content: Content, squares: Squares) -> None:
        self._stage, self._content, self._squares = stage, content, squares
        self._cache: Cache[tuple[RasterSource | ImageSource, TileID], Held] = Cache(_GPU_BYTES)
        self._shown: dict[RasterSource, set[TileID]] = {}
        self._last_shown = self._shown.copy()

    def get(self, source: RasterSource | ImageSource, tile: TileID) -> Held | None:
        return self._cache.get((source, tile))

    def put(self, source: RasterSource | ImageSource, tile: TileID, picture: Held) -> None:
        if self.get(source, tile):
            self._cache.discard(lambda key: key == (source, tile))
        self._cache.obtain((source, tile), lambda: picture)

    def holders(self, source: RasterSource, camera: Camera) -> dict[TileID, Held | None]:
        """The source's tiles that the view is drawn from, each with its picture if that is loaded."""
        return dict(self._nearest(source, tile) for tile in _tiles_in_view(source, camera))

    def placed(self, source: RasterSource, camera: Camera) -> Iterator[Placed]:
        def is_ready(tile: TileID) -> bool:
            return self._nearest(source, tile)[1] is not None

        tiles, camera = _tiles_in_view(source, camera), snapped(camera)
        shown = patches(tiles, is_ready, self._last_shown.get(source, ()))
        self._shown.setdefault(source, set()).update(it.holder for it in shown)
        for row, patch in enumerate(shown, self._squares.over_tiles([it.area for it in shown], camera)):
            holder, picture = self._nearest(source, patch.holder)
            if picture and picture.view:
                yield row, picture, place_tile(patch.area, holder, camera)

    def batches(
        self, placed: Iterable[Placed], spec: PipelineSpec, block: Floats, sampler: wgpu.GPUSampler
    ) -> list[Batch]:
        """One for each picture, with its placement written over the start of the layer's `block`."""
        batches = []
        for row, picture, placement in placed:
            block[: len(placement)] = placement
            batches.append(
                Batch(spec, self._stage.add_block(block.tobytes()), row, 1, picture.bound(sampler))
            )
        return batches

    def end_frame(self) -> None:
        self._cache.discard(lambda key: not self._content.is_current(key[0]))
        self._cache.trim()
        self._last_shown, self._shown = self._shown, {}

    def _nearest(self, source: RasterSource, tile: TileID) -> tuple[TileID, Held | None]:
        """The deepest tile over `tile` that is not known to be absent, and its picture if that is loaded."""
        tile = tile.ancestor(source.maxzoom).wrapped()
        shallowest = max(source.minzoom, tile.z - _FALLBACK_LEVELS)
        while (picture := self.get(source, tile)) and not picture.view and tile.z > shallowest:
            tile = tile.ancestor(tile.z - 1)
        return tile, picture


def _tiles_in_view(source: RasterSource, camera: Camera) -> list[TileID]:
    return [tile for tile in cover(camera, 0, source.tile_size) if serves(source, tile)]
