"""What `xgis view` is asked to show: a style, or data for which it makes one up."""

import contextlib
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.geo.mercator import to_world
from xgis_py.geo.tile import TileID
from xgis_py.map import Map
from xgis_py.sources.datasets.files import GIS_SUFFIXES
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.source import VectorSource
from xgis_py.sources.tilesets.open import open_tileset
from xgis_py.sources.tilesets.tileset import Tileset
from xgis_py.sources.urls import redact, resolve, split_query

_DATA_SUFFIXES = (".geojson", ".geojsonl", ".geojsons", ".jsonl", ".ndjson", *GIS_SUFFIXES)
_HEAD_BYTES = 1 << 16


class Subject:
    def __init__(self, target: str | None) -> None:
        self._target = target
        path = split_query(resolve(target, None))[0] if target else ""
        suffix = PurePath(path.lower().removesuffix(".gz")).suffix
        self._is_archive = suffix in (".pmtiles", ".mbtiles")
        self._is_data = suffix in _DATA_SUFFIXES or (suffix == ".json" and _holds_geojson(Path(path)))

    def open(self, **options: Any) -> Map:
        if not self._is_data and not self._is_archive:
            return Map(self._target, **options)
        camera = {name: options.pop(name, None) for name in ("center", "zoom", "bearing", "pitch")}
        with contextlib.ExitStack() as cleanup:
            map = cleanup.enter_context(Map(**options))
            if bounds := self.reload(map):
                map.fit_bounds(bounds)
            map.jump_to(**camera)
            cleanup.pop_all()
        return map

    def reload(self, map: Map) -> Any:
        """Returns an archive's bounds, if it states them."""
        if self._is_data:
            map.add(self._target, id="data", before="labels")
        elif self._is_archive:
            with contextlib.closing(Fetcher()) as fetcher:
                tileset, stated = open_tileset({"url": self._target}, fetcher, None, 1)
                with contextlib.closing(tileset):
                    map.set_style(_archive_style(str(self._target), tileset, stated))
            return stated.get("bounds")
        else:
            map.set_style(self._target)
        return None


def _holds_geojson(file: Path) -> bool:
    """Both are called .json. A style may hold GeoJSON too, but only after its "sources"."""
    try:
        with file.open("rb") as stream:
            head = stream.read(_HEAD_BYTES).replace(b"\0", b"")
    except OSError:
        return False
    before_sources = head.partition(b'"sources"')[0].partition(b'"layers"')[0]
    return any(word in before_sources for word in (b'"features"', b'"coordinates"'))


def _archive_style(url: str, tileset: Tileset, stated: dict[str, Any]) -> dict[str, Any]:
    is_vector = stated.get("format", "pbf") in ("pbf", "mvt")
    layers = [{"id": "paper", "type": "background", "paint": {"background-color": "#f8f8f6"}}]
    if is_vector:
        layers += _inspecting_layers(_source_layers(url, tileset, stated))
    else:
        layers.append({"id": "tiles", "type": "raster", "source": "tiles"})
    source = {"type": "vector", "url": url} if is_vector else {"type": "raster", "url": url, "tileSize": 256}
    return {"version": 8, "sources": {"tiles": source}, "layers": layers}


def _source_layers(url: str, tileset: Tileset, stated: dict[str, Any]) -> list[str]:
    """Those that the metadata lists, or else those of the tile in the middle of each level."""
    if names := [it["id"] for it in stated.get("vector_layers", ())]:
        return names
    source = VectorSource("tiles", stated, tileset)
    x, y = to_world(np.reshape(stated.get("bounds", (0, 0, 0, 0)), (2, 2))).mean(0).tolist()
    for z in range(source.minzoom, source.maxzoom + 1):
        source.load(TileID(z, int(x * 2**z), int(y * 2**z)).wrapped())
    if not source.seen_layers:
        raise SourceError(f'{redact(url)} does not list its "vector_layers", so it needs a style')
    return sorted(source.seen_layers)


def _inspecting_layers(names: list[str]) -> Iterator[dict[str, Any]]:
    """Every source layer in a hue of its own."""
    kinds = (
        ("fill", "Polygon", "opacity", 0.25),
        ("line", "LineString", "width", 1),
        ("circle", "Point", "radius", 2),
    )
    for kind, geometry, option, value in kinds:
        for name in dict.fromkeys(names):
            yield {
                "id": f"{name}-{kind}",
                "type": kind,
                "source": "tiles",
                "source-layer": name,
                "filter": ["==", "$type", geometry],
                "paint": {
                    f"{kind}-color": f"hsl({zlib.crc32(name.encode()) % 360}, 65%, 42%)",
                    f"{kind}-{option}": value,
                },
            }
