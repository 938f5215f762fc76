"""What both relief layers do alike: load heights, and turn each tile's into a texture once."""

import functools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from xgis_py.errors import XgisError
from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TileID
from xgis_py.gpu.textures import upload_texture
from xgis_py.painters.picture import Picture
from xgis_py.painters.picture_tiles import PictureTiles
from xgis_py.painters.pictures import Pictures
from xgis_py.painters.relief.color_relief import ColorRelief
from xgis_py.painters.relief.heights import Heights, Side, bordered, load_heights, neighbours_in_reach
from xgis_py.painters.relief.hillshade import Hillshade
from xgis_py.painters.relief.kind import ReliefKind
from xgis_py.painters.squares import Squares
from xgis_py.painters.stage import Drawable, Stage
from xgis_py.sources.source import RasterSource
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Floats
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content
from xgis_py.tiles.jobs import Job, Jobs

_KINDS: dict[str, type[ReliefKind]] = {"hillshade": Hillshade, "color-relief": ColorRelief}
_HEIGHT_BYTES = 64 << 20


class _ReliefTile(Picture):
    sides: frozenset[Side] = frozenset()
    """The neighbours that its border was made from."""


class _Made(NamedTuple):
    texels: NDArray[Any] | None
    sides: frozenset[Side] = frozenset()
    failure: XgisError | None = None
    """Why a neighbour is missing from `sides`."""


class _Sheet(NamedTuple):
    """Layers with the same one draw from the same textures."""

    kind: ReliefKind
    source: RasterSource


class ReliefPainter:
    """A tile's texture is made again if the view comes near a neighbour that it was made without."""

    types = _KINDS.keys()

    def __init__(self, stage: Stage, content: Content, squares: Squares, pictures: Pictures) -> None:
        self._stage, self._content = stage, content
        self._kinds = {name: kind(stage, pictures) for name, kind in _KINDS.items()}
        self._tiles = {
            kind: PictureTiles[_ReliefTile](stage, content, squares) for kind in self._kinds.values()
        }
        self._heights: Cache[tuple[RasterSource, TileID], Heights] = Cache(_HEIGHT_BYTES)

    def request(self, layers: Sequence[Layer], camera: Camera) -> Jobs:
        loading: dict[Hashable, Job] = {}
        making: dict[Hashable, Job] = {}
        for sheet in {sheet: None for _, sheet in self._shown(layers, camera)}:
            source, remote = sheet.source, self._content.is_remote(sheet.source)
            for tile, neighbours in self._unmade(sheet, camera):
                for it in (tile, *neighbours.values()):
                    if self._heights.get((source, it)) is None:
                        loading[source, it] = Job(
                            functools.partial(self._load, source, it), lambda _: None, remote
                        )
                make = functools.partial(self._make, sheet, tile, neighbours)
                making[sheet, tile] = Job(make, functools.partial(self._receive, sheet, tile), remote)
        # Making would load what it lacks, one tile after another. Jobs of their own load side by side.
        return loading | making

    def paint(self, layers: Sequence[Layer], camera: Camera) -> Iterator[Drawable]:
        for layer, (kind, source) in self._shown(layers, camera):
            tiles, sampler = (
                self._tiles[kind],
                self._stage.gpu.sampler(layer.paint["resampling"].at(camera.zoom)),
            )
            placed = tiles.placed(source, camera)
            yield Drawable(layer.id, self._stage, tiles.batches(placed, *kind.look(layer, camera), sampler))

    def end_frame(self) -> None:
        for kind, tiles in self._tiles.items():
            kind.end_frame()
            tiles.end_frame()
        self._heights.discard(lambda key: not self._content.is_current(key[0]))
        self._heights.trim()

    def _shown(self, layers: Sequence[Layer], camera: Camera) -> Iterator[tuple[Layer, _Sheet]]:
        for layer in layers:
            kind = self._kinds[layer.type]
            if layer.source and kind.is_visible(layer, camera.zoom):
                source = self._content.source(layer.source)
                if isinstance(source, RasterSource):
                    yield layer, _Sheet(kind, source)

    def _unmade(self, sheet: _Sheet, camera: Camera) -> Iterator[tuple[TileID, dict[Side, TileID]]]:
        for tile, picture in self._tiles[sheet.kind].holders(sheet.source, camera).items():
            if not picture or (picture.view and len(picture.sides) < 8):
                neighbours = dict(neighbours_in_reach(sheet.source, tile, camera))
                if not picture or not picture.sides >= neighbours.keys():
                    yield tile, neighbours

    def _load(self, source: RasterSource, tile: TileID) -> Floats | None:
        return self._heights.obtain((source, tile), lambda: load_heights(source, tile)).metres

    def _make(self, sheet: _Sheet, tile: TileID, neighbours: Mapping[Side, TileID]) -> _Made:
        own = self._load(sheet.source, tile)
        if own is None:
            return _Made(None)
        loaded, failure = {}, None
        for side, neighbour in neighbours.items():
            try:
                loaded[side] = self._load(sheet.source, neighbour)
            except XgisError as error:
                failure = error
        return _Made(sheet.kind.texels(bordered(own, loaded), tile), frozenset(loaded), failure)

    def _receive(self, sheet: _Sheet, tile: TileID, made: _Made) -> None:
        gpu, texels = self._stage.gpu, made.texels
        if texels is None:
            picture = _ReliefTile(gpu, None)
        else:
            picture = _ReliefTile(gpu, upload_texture(gpu, [texels]), texels.nbytes)
        picture.sides = made.sides
        self._tiles[sheet.kind].put(sheet.source, tile, picture)
        if made.failure:
            raise made.failure
