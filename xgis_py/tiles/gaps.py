"""What a picture lacks because its sources do: absent tiles, and source layers that are not there."""

import difflib
import re
from collections.abc import Collection, Iterable, Sequence

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import cover
from xgis_py.geo.tile import TileID
from xgis_py.live import is_live
from xgis_py.sources.geojson.source import GeoJSONSource
from xgis_py.sources.source import RasterSource, TiledSource, VectorSource
from xgis_py.style.layer import Layer
from xgis_py.tiles.content import Content, serves

_NAMES_SHOWN = 20


class Gaps:
    """Sources note what they find as they load, so no painter has to."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._checked: dict[str, tuple[Sequence[Layer], int, int]] = {}

    def survey(self, sources: Iterable[str], camera: Camera) -> dict[str, tuple[TileID, ...]]:
        """The view's absent tiles, by source. Call it when `sources` have loaded. It gives the warnings."""
        opened = list(map(self._content.opened, sources))
        absent = {}
        for source in opened:
            if isinstance(source, VectorSource):
                self._check_layers(source, camera)
            if isinstance(source, GeoJSONSource) and camera.surface:
                self._check_caps(source, camera)
            if isinstance(source, VectorSource | RasterSource) and (source.absent or len(opened) == 1):
                absent[source.name] = self._absent(source, camera.whole, is_alone=len(opened) == 1)
        return {name: tiles for name, tiles in absent.items() if tiles}

    def _absent(self, source: TiledSource, camera: Camera, is_alone: bool) -> tuple[TileID, ...]:
        z, (x, y) = max(int(camera.zoom), 0), camera.world_center
        if not source.absent and serves(source, TileID(z, int(x % 1 * 2**z), int(y * 2**z))):
            return ()
        if isinstance(source, RasterSource):
            in_view = cover(camera, 0, source.tile_size)
        else:
            in_view = cover(camera, 0, tall=False)
        asked = {tile.ancestor(source.maxzoom).wrapped() for tile in in_view if serves(source, tile)}
        absent = source.absent.among(asked)
        # A sparse source is bound to miss some tiles of a pyramid.
        is_part = camera.seamless
        is_blank = asked and len(absent) == len(asked) and not _ancestors_stand_in(source, asked)
        if is_blank and not (is_part and source.has_had_data):
            self._content.reporter.warn(
                f"source {source.name!r} has no tiles in this picture: check its URL, and the place and zoom"
            )
        elif in_view and not asked and is_alone and not is_part and not is_live():
            self._content.reporter.warn(
                f"source {source.name!r} has no tiles in this picture, which is outside its bounds or zooms"
            )
        return tuple(sorted(absent))

    def _check_caps(self, source: GeoJSONSource, camera: Camera) -> None:
        if source.has_polar_points(max(int(camera.zoom), 0)):
            self._content.reporter.warn(
                f"source {source.name!r} has points past latitude 85.05: they are drawn at that latitude"
            )

    def _check_layers(self, source: VectorSource, camera: Camera) -> None:
        layers, seen = self._content.style.layers, source.seen_layers
        last = self._checked.get(source.name)
        if last and last[0] is layers and last[1:] == (id(source), len(seen)):
            return
        self._checked[source.name] = layers, id(source), len(seen)
        known = sorted(seen | source.listed_layers)
        used = {it.source_layer for it in layers if it.source == source.name and it.visible}
        missing = sorted(used.difference(known))
        # Tiles lack the layers that their area has no use for, so without a list only a likely slip is news.
        is_whole = not (camera.seamless or camera.piece_of or is_live())
        is_sure = source.listed_layers or (known and is_whole and len(missing) == len(used))
        for name in missing:
            meant = _meant(name, known)
            if meant or is_sure:
                hint = f"did you mean {meant!r}?" if meant else f"it has {_listed(known)}"
                key = ("source layer", source.name, name)
                self._content.reporter.warn(f"source {source.name!r} has no layer {name!r}; {hint}", key)


def _ancestors_stand_in(source: TiledSource, tiles: Iterable[TileID]) -> bool:
    """A raster is drawn from its tile's nearest ancestor that is there."""
    ancestors = (it.ancestor(z) for it in tiles for z in range(source.minzoom, it.z))
    has_some = isinstance(source, RasterSource) and source.has_had_data
    return has_some and any(it not in source.absent for it in ancestors)


def _meant(name: str, known: Iterable[str]) -> str | None:
    """A name that is one slip of the finger away. "admin1" is no slip for "admin2"."""
    for other in known:
        if abs(len(name) - len(other)) <= 2 and re.findall(r"\d+", name) == re.findall(r"\d+", other):
            likeness = difflib.SequenceMatcher(None, name.lower(), other.lower()).ratio()
            if likeness >= 0.75 and round((1 - likeness) * (len(name) + len(other))) <= 2:
                return other
    return None


def _listed(names: Collection[str]) -> str:
    return ", ".join(map(repr, list(names)[:_NAMES_SHOWN])) + (
        " and more" if len(names) > _NAMES_SHOWN else ""
    )
