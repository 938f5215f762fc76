"""From a style's source to an object that loads its data."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from xgis_py.errors import LimitError, Reporter, SourceError
from xgis_py.limits import GEOJSON_BYTES, SOURCE_ZOOM
from xgis_py.sources import antimeridian
from xgis_py.sources.attributes import numbered
from xgis_py.sources.datasets.capture import capture
from xgis_py.sources.datasets.dataset import Dataset, Snapshot
from xgis_py.sources.datasets.files import GIS_SUFFIXES, READ_IT_FIRST, read_file
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.geojson.cluster_properties import Evaluate
from xgis_py.sources.geojson.read import read_geojson
from xgis_py.sources.geojson.source import GeoJSONSource, Keep, Styling
from xgis_py.sources.source import FeatureSource, ImageSource, RasterSource, VectorSource, naming
from xgis_py.sources.tilesets.open import open_tileset
from xgis_py.sources.urls import is_remote, redact, resolve, split_archive, split_query
from xgis_py.table.features import Attributes
from xgis_py.table.geometry import Geometry

Source = FeatureSource | RasterSource | ImageSource

_RANGES: dict[str, tuple[float, float]] = {
    "minzoom": (0, 1e9),
    "maxzoom": (0, SOURCE_ZOOM),
    "tileSize": (1, 1 << 16),
}
_RANGES |= dict.fromkeys(("tolerance", "clusterRadius", "clusterMinPoints"), (-1e9, 1e9))


def open_source(
    name: str,
    spec: Mapping[str, Any],
    fetcher: Fetcher,
    base: str | None,
    reporter: Reporter,
    *,
    pixel_ratio: float = 1,
    keep: Keep | None = None,
    evaluate: Evaluate | None = None,
) -> Source:
    """Open a source that has passed the style's validation. This reads its metadata, or all its GeoJSON.

    `base` is where the style is. `keep` filters GeoJSON, and `evaluate` serves its clusterProperties.
    """
    kind = spec.get("type")
    with naming(f"source {name!r}"):
        for key, (least, most) in _RANGES.items():
            if isinstance(value := spec.get(key), int | float) and not least <= value <= most:
                raise LimitError(f"its {key} is past the limit of {least if value < least else most:g}")
        named = (
            it for it in (spec.get("url"), spec.get("data"), *spec.get("tiles", ())) if isinstance(it, str)
        )
        fetcher = fetcher.for_source(name, (split_archive(resolve(url, base))[1] for url in named))
        if kind in ("vector", "raster", "raster-dem"):
            return _open_tiled(name, spec, fetcher, base, pixel_ratio)
        if kind == "image":
            return ImageSource(name, spec, resolve(spec["url"], base), fetcher)
        if kind != "geojson":
            raise SourceError(f"{kind} sources are not supported")
        generate_ids = bool(spec.get("generateId"))
        geometry, attributes = load_features(spec.get("data"), fetcher, base, reporter, generate_ids)
    if spec.get(antimeridian.OPTION):
        geometry = antimeridian.the_short_way(geometry)
    else:
        antimeridian.warn_of_jumps(geometry, f"a shape in source {name!r}", reporter)
    return GeoJSONSource(name, spec, geometry, attributes, Styling(reporter, keep, evaluate))


def load_features(
    data: object, fetcher: Fetcher, base: str | None, reporter: Reporter, generate_ids: bool = False
) -> tuple[Geometry, Attributes]:
    """A GeoJSON source's `data`, in world units."""
    data = fetch_features(data, fetcher, base)
    if isinstance(data, Snapshot):
        return read_geojson(data.text, data.name, reporter, generate_ids)
    geometry, attributes = data.geometry, data.attributes
    return geometry, numbered(attributes, len(geometry.kinds)) if generate_ids else attributes


def fetch_features(data: object, fetcher: Fetcher, base: str | None) -> Dataset | Snapshot:
    """A copy of `data`, or of the file that it names."""
    data = capture(data)
    if not isinstance(data, str):
        return data
    url = resolve(data, base)
    suffix = "" if url.startswith("data:") else PurePath(split_query(url)[0]).suffix.lower()
    if advice := READ_IT_FIRST.get(suffix):
        raise SourceError(f"{redact(url)} cannot be read as features: {advice}")
    if suffix not in GIS_SUFFIXES:
        return Snapshot(fetcher.require(url, GEOJSON_BYTES), redact(url))
    if is_remote(url):  # Such a file can name others, on this machine, for GDAL to read.
        raise SourceError(f"{redact(url)} is not GeoJSON, so it must be downloaded first")
    return read_file(url)


def _open_tiled(
    name: str, spec: Mapping[str, Any], fetcher: Fetcher, base: str | None, pixel_ratio: float
) -> VectorSource | RasterSource:
    tileset, spec = open_tileset(spec, fetcher, base, pixel_ratio)
    is_vector, form = spec["type"] == "vector", str(spec.get("format")).removeprefix("image/")
    if "mlt" in (spec.get("encoding"), form):
        tileset.close()
        raise SourceError("MapLibre Tiles (mlt) are not supported; use Mapbox Vector Tiles")
    if form in (("png", "jpg", "jpeg", "webp", "avif") if is_vector else ("pbf", "mvt")):
        tileset.close()
        raise SourceError(f'its type is "{spec["type"]}", but its tiles are {form}')
    return VectorSource(name, spec, tileset) if is_vector else RasterSource(name, spec, tileset)
