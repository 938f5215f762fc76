"""A map that draws a pyramid's tiles, and the recipe from which any process can open the same one."""

import hashlib
import math
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from xgis_py.api.tiling import Outcome
from xgis_py.geo.blocks import Block
from xgis_py.geo.tile import TILE_SIZE
from xgis_py.publish.tile_map import TileMap
from xgis_py.sources.urls import resolve, split_archive
from xgis_py.tiles.content import StyleLike

_SAMPLE_BYTES = 4 << 20
_UNHASHED = ("pixel_ratio", "samples", "base_url", "attribution", "headers", "timeout", "http_cache_bytes")


class Recipe(NamedTuple):
    style: StyleLike
    zooms: range
    tile_size: int
    format: str
    options: Mapping[str, Any]
    """Keyword arguments of `Map`."""


class Press(TileMap):
    def __init__(self, recipe: Recipe) -> None:
        zooms = [max(zoom + math.log2(recipe.tile_size / TILE_SIZE), 0) for zoom in recipe.zooms]
        super().__init__(recipe.style, zooms, **recipe.options)
        fonts = [str(file.absolute()) for file in self._content.typography.fonts]
        self._recipe = recipe._replace(options={**recipe.options, "fonts": fonts})

    def outcomes(self, blocks: Iterable[Block]) -> Generator[Outcome, None, None]:
        return self.draw_blocks(blocks, self._recipe.tile_size, self._recipe.format)

    def portable_recipe(self) -> Recipe:
        """With the style itself, so that other processes need not read it or share our working folder."""
        options = {**self._recipe.options, "base_url": resolve("./", self._content.base)}
        return self._recipe._replace(style=self.style, options=options)

    def option_marks(self) -> dict[str, Any]:
        """The options that show in tiles. They are published, so what may be a private path is hashed."""
        others = {
            name: value for name, value in self._recipe.options.items() if name not in _UNHASHED and value
        }
        hashed = {name: _digest(value).hexdigest()[:32] for name, value in others.items()}
        return {"pixel_ratio": self.camera.pixel_ratio, "samples": self.samples} | hashed

    def fingerprint(self) -> str:
        """A hash of the style and of the local files that its sources name, wherever they now lie."""
        digest = _digest(self.style)
        for name in sorted(self.opened):
            spec = self._content.style.sources[name]
            for url in (spec.get("url"), spec.get("data"), *spec.get("tiles", ())):
                if isinstance(url, str):
                    for piece in _sample(split_archive(resolve(url, self._content.base))[1]):
                        digest.update(piece)
        return digest.hexdigest()[:32]


def _digest(value: Any) -> "hashlib._Hash":
    return hashlib.sha256(msgspec.json.encode(value, enc_hook=_plain))


def _plain(value: Any) -> Any:
    """What inline GeoJSON and options may hold beside JSON."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return getattr(value, "__geo_interface__", None) or str(value)


def _sample(place: str) -> Iterator[bytes]:
    """A file's size and both its ends. Anything else is known by its address."""
    if not os.path.isfile(place):  # noqa: PTH113 (pathlib raises on a long URL)
        yield os.fsencode(place)
        return
    size = Path(place).stat().st_size
    with Path(place).open("rb") as file:
        yield size.to_bytes(8) + file.read(_SAMPLE_BYTES)
        file.seek(max(size - _SAMPLE_BYTES, _SAMPLE_BYTES))
        yield file.read()
