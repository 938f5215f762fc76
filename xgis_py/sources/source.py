"""The kinds of source that a map draws from. Any thread may load from them."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from xgis_py.errors import LimitError, SourceError
from xgis_py.geo.mercator import to_world
from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.limits import TILE_BYTES, TILE_LAYERS, check_size
from xgis_py.recent import Recent
from xgis_py.sources.compression import unpack
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.images import decode_image
from xgis_py.sources.mvt.tile import VectorTile
from xgis_py.sources.tilesets.tileset import Tileset
from xgis_py.sources.urls import redact
from xgis_py.table.arrays import Bytes, Doubles
from xgis_py.table.features import TileLayers

_MOST_DEGREES = 3600


class TiledSource:
    """`spec` is the style's source, with what its TileJSON or archive adds."""

    def __init__(self, name: str, spec: Mapping[str, Any], tileset: Tileset | None = None) -> None:
        self.name, self.spec = name, spec
        self.minzoom = int(spec.get("minzoom", 0))
        self.maxzoom = int(spec.get("maxzoom", 22))
        self.tile_size = int(spec.get("tileSize", TILE_SIZE))
        self.attribution: str | None = spec.get("attribution") or None
        self.absent: Recent[TileID] = Recent()
        """Tiles that it was asked for, and lacks."""
        self.has_had_data = False
        self._tileset = tileset
        west, south, east, north = spec.get("bounds", (-180, -90, 180, 90))
        self._bounds = to_world([(west, north), (east + 360 * (east < west), south)]).ravel().tolist()

    def covers(self, tile: TileID) -> bool:
        """Whether the tile meets the source's bounds, which may cross the antimeridian."""
        (west, north, east, south), count = self._bounds, 1 << tile.z
        x, y = tile.x % count, tile.y
        if north * count < y + 1 and y < south * count:
            for column in (x, x - count, x + count):
                if west * count < column + 1 and column < east * count:
                    return True
        return False

    def close(self) -> None:
        if self._tileset:
            self._tileset.close()

    def _read(self, tile: TileID) -> bytes | None:
        with naming(self._label(tile)):
            data = self._tileset and self._tileset.read(tile)
            check_size(len(data or b""), TILE_BYTES, "it")
            data = data and unpack(data, TILE_BYTES, "it")
        if not data:
            self.absent.add(tile)
            return None
        self.absent.discard(tile)
        self.has_had_data = True
        return data

    def _label(self, tile: TileID) -> str:
        return f"source {self.name!r}, tile {tile}"


class FeatureSource(TiledSource, ABC):
    @abstractmethod
    def load(self, tile: TileID) -> TileLayers | None:
        """The tile, or None if there is no data there. Raises SourceError if it cannot be had."""


class VectorSource(FeatureSource):
    def __init__(self, name: str, spec: Mapping[str, Any], tileset: Tileset) -> None:
        super().__init__(name, spec, tileset)
        self.listed_layers = frozenset(layer["id"] for layer in spec.get("vector_layers", ()))
        """All its source layers, if its metadata has them."""
        self.seen_layers: set[str] = set()
        """Those of the tiles loaded so far."""

    def load(self, tile: TileID) -> TileLayers | None:
        data = self._read(tile)
        if not data:
            return None
        layers = VectorTile(data, tile, self._label(tile), self.spec.get("promoteId"))
        if len(self.seen_layers) < TILE_LAYERS:
            self.seen_layers.update(layers)
        return layers


class RasterSource(TiledSource):
    """A raster or raster-dem source."""

    def load(self, tile: TileID) -> Bytes | None:
        """(H, W, 4) with straight alpha, or None if there is no data there."""
        data = self._read(tile)
        return decode_image(data, self._label(tile)) if data else None


class ImageSource:
    """One picture, pinned to the map by its corners."""

    attribution: str | None = None

    def __init__(self, name: str, spec: Mapping[str, Any], url: str, fetcher: Fetcher) -> None:
        self.name, self.spec = name, spec
        if abs(np.array(spec["coordinates"], float)).max() > _MOST_DEGREES:
            raise SourceError("its coordinates are not degrees: give longitude and latitude (EPSG:4326)")
        self.corners: Doubles = to_world(spec["coordinates"])
        """(4, 2) world units, clockwise from the picture's top left."""
        self._url, self._fetcher = url, fetcher

    def load(self) -> Bytes:
        with naming(f"source {self.name!r}"):
            return decode_image(self._fetcher.require(self._url), redact(self._url))

    def close(self) -> None:
        pass


@contextlib.contextmanager
def naming(what: str) -> Iterator[None]:
    """Put `what` at the head of the message of any failure to read."""
    try:
        yield
    except (SourceError, LimitError) as error:
        kind = LimitError if isinstance(error, LimitError) else SourceError
        raise kind(f"{what}: {error}") from None
