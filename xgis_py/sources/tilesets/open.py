"""Find the store that a tiled source names, and what it says about itself."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

import msgspec

from xgis_py.errors import SourceError
from xgis_py.limits import SOURCE_ZOOM
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.tilesets.mbtiles import MBTiles
from xgis_py.sources.tilesets.pmtiles import PMTiles
from xgis_py.sources.tilesets.templates import Templates, describe_folder
from xgis_py.sources.tilesets.tileset import Tileset
from xgis_py.sources.urls import is_remote, redact, resolve, split_archive


class _VectorLayer(TypedDict):
    id: str


_Zoom = Annotated[int, msgspec.Meta(ge=0, le=SOURCE_ZOOM)]
_Degrees = Annotated[float, msgspec.Meta(ge=-720, le=720)]
_TILEJSON: dict[str, Any] = {
    "tiles": list[str],
    "minzoom": _Zoom,
    "maxzoom": _Zoom,
    "bounds": tuple[_Degrees, _Degrees, _Degrees, _Degrees],
    "scheme": Literal["xyz", "tms"],
    "attribution": str,
    "tileSize": Annotated[int, msgspec.Meta(gt=0)],
    "encoding": str,
    "format": str,
    "vector_layers": list[_VectorLayer],
}


def open_tileset(
    spec: Mapping[str, Any], fetcher: Fetcher, base: str | None, pixel_ratio: float
) -> tuple[Tileset, dict[str, Any]]:
    """The store, and `spec` with the store's metadata where it has no value of its own."""
    stated: dict[str, Any] = {}
    tiles = [resolve(template, base) for template in spec.get("tiles", ())]
    if "url" in spec:
        url = resolve(spec["url"], base)
        if split_archive(url)[0] or "{z}" in url:
            tiles = tiles or [url]
        else:
            stated = _read_tilejson(url, fetcher)
            home = base if url.startswith("data:") else url
            tiles = tiles or [resolve(template, home) for template in stated.get("tiles", ())]
    if not tiles:
        raise SourceError(f'{redact(url)} lists no "tiles"' if "url" in spec else 'it needs "url" or "tiles"')

    kind, place = split_archive(tiles[0])
    if kind == "mbtiles" and is_remote(place):
        raise SourceError(f"{redact(place)}: MBTiles must be a local file; PMTiles can be read over HTTP")
    tileset: Tileset
    if kind:
        tileset = PMTiles(place, fetcher) if kind == "pmtiles" else MBTiles(place)
    else:
        tileset = Templates({**stated, **spec, "tiles": tiles}, fetcher, pixel_ratio)
    own = {key: value for key, value in spec.items() if key != "vector_layers" or _valid({key: value})}
    return tileset, {**_valid(tileset.metadata), **stated, **own}


def _read_tilejson(url: str, fetcher: Fetcher) -> dict[str, Any]:
    is_folder = not is_remote(url) and not url.startswith("data:") and Path(url).is_dir()
    document = describe_folder(Path(url), fetcher) if is_folder else fetcher.json(url)
    if not isinstance(document, dict):
        raise SourceError(f"{redact(url)} is not TileJSON")
    return _valid(document)


def _valid(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that xgis uses. As TileJSON asks, one with an invalid value counts as missing."""
    valid = {}
    for key in metadata.keys() & _TILEJSON.keys():
        try:
            valid[key] = msgspec.convert(metadata[key], _TILEJSON[key], strict=False)
        except msgspec.ValidationError:
            continue
    if valid.get("minzoom", 0) > valid.get("maxzoom", SOURCE_ZOOM):
        del valid["minzoom"], valid["maxzoom"]
    west, south, east, north = valid.get("bounds", (0, 0, 0, 0))
    if west == east or south >= north:  # Some writers leave the bounds as zeros.
        valid.pop("bounds", None)
    return valid
