"""Tiles at URLs or paths made from a template."""

import math
from pathlib import Path
from typing import Any

from xgis_py.errors import SourceError
from xgis_py.geo.tile import TileID
from xgis_py.limits import TILE_BYTES
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.tilesets.mbtiles import as_tilejson
from xgis_py.sources.urls import fill

_EQUATOR = 2 * math.pi * 6378137  # metres, in EPSG:3857
_SUFFIXES = (".pbf", ".mvt", ".gz", ".png", ".jpg", ".jpeg", ".webp")


class Templates:
    """`metadata` has "tiles", the resolved templates, and may have "scheme"."""

    def __init__(self, metadata: dict[str, Any], fetcher: Fetcher, pixel_ratio: float) -> None:
        self.metadata = metadata
        self._fetcher = fetcher
        self._ratio = "@2x" if pixel_ratio > 1 else ""

    def read(self, tile: TileID) -> bytes | None:
        return self._fetcher.get(self.url(tile), TILE_BYTES)

    def url(self, tile: TileID) -> str:
        z, x, y = tile
        templates, from_south, side = self.metadata["tiles"], (1 << z) - 1 - y, _EQUATOR / (1 << z)
        corners = (x, from_south, x + 1, from_south + 1)
        return fill(
            templates[(x + y) % len(templates)],
            z=z,
            x=x,
            y=from_south if self.metadata.get("scheme") == "tms" else y,
            prefix=f"{x % 16:x}{y % 16:x}",
            ratio=self._ratio,
            quadkey="".join(str((x >> bit & 1) + 2 * (y >> bit & 1)) for bit in reversed(range(z))),
            **{"bbox-epsg-3857": ",".join(str(corner * side - _EQUATOR / 2) for corner in corners)},
        )

    def close(self) -> None:
        pass


def describe_folder(folder: Path, fetcher: Fetcher) -> dict[str, Any]:
    """The TileJSON of a z/x/y folder, from its metadata.json, if any, and from the files themselves."""
    files = folder.glob("[0-9]*/[0-9]*/[0-9]*.*")
    sample = next((file for file in files if file.suffix.lower() in _SUFFIXES), None)
    if sample is None:
        raise SourceError(f"the folder {folder} has no tiles named like z/x/y.pbf")
    zooms = [int(level.name) for level in folder.glob("[0-9]*") if level.name.isdecimal()] or [0]
    file = folder / "metadata.json"
    stated = fetcher.json(str(file)) if file.is_file() else {}
    template = str(folder / "{z}" / "{x}" / "{y}") + "".join(sample.suffixes)
    found = {"minzoom": min(zooms), "maxzoom": max(zooms), "tiles": [template]}
    if (folder / "tilemapresource.xml").is_file():  # gdal2tiles writes this beside TMS tiles.
        found["scheme"] = "tms"
    return as_tilejson(stated if isinstance(stated, dict) else {}) | found
