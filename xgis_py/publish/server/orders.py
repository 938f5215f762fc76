"""From a URL's parts and parameters to an order for a picture. All that a client can get wrong fails here."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xgis_py.errors import XgisError
from xgis_py.export.images import image_format
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.publish.server.parameters import Parameters, Sketch, numbers, read_sketch
from xgis_py.publish.server.settings import MAX_RATIO

TILE_SIZES = (256, 512)
MAX_PITCH = 85
_FILE = re.compile(r"(?P<stem>[^@.]+)(@(?P<ratio>[0-9])x)?\.(?P<format>\w+)")


class TileOrder(NamedTuple):
    ratio: int
    format: str
    size: int
    tile: TileID


class Fit(NamedTuple):
    """Asks for the view that shows the overlay."""

    padding: tuple[float, ...]
    max_zoom: float | None


class Area(NamedTuple):
    """Asks for the view that shows west, south, east and north, which depends on the style's projection."""

    bounds: Sequence[float]
    padding: tuple[float, ...]

    def seen_by(self, camera: Camera) -> Camera:
        """In Mercator the padding gives way rather than show more than the whole world."""
        padded = framing.fitted(camera, self.bounds, self.padding)
        if camera.projection != "mercator":
            return padded
        tight, whole_world = framing.fitted(camera, self.bounds), math.log2(max(camera.size) / TILE_SIZE)
        return framing.moved(tight, zoom=min(max(padded.zoom, whole_world), tight.zoom))


class StaticOrder(NamedTuple):
    ratio: int
    format: str
    camera: Camera
    sketch: Sketch
    fit: Fit | Area | None


Order = TileOrder | StaticOrder


def tile_order(parts: Mapping[str, str]) -> TileOrder:
    """`parts` has `z`, `x` and `file`, such as "5@2x.png", and may have `size`."""
    y, ratio, format = _read_file_name(parts["file"])
    size, tile = tile_size(parts), TileID(*map(_whole, (parts["z"], parts["x"], y)))
    framing.over_tile(tile, size, ratio)  # It refuses a tile that does not exist.
    return TileOrder(ratio, format, size, tile)


def tile_size(parts: Mapping[str, str]) -> int:
    size = _whole(parts.get("size", "256"))
    if size not in TILE_SIZES:
        raise XgisError(f"tiles are 256 or 512 pixels wide, not {size}")
    return size


def static_order(view: str, file: str, parameters: Parameters, max_size: int) -> StaticOrder:
    """`view` is a centre, an area or "auto", and `file` is such as "400x300@2x.png"."""
    stem, ratio, format = _read_file_name(file)
    width, _, height = stem.partition("x")
    size = _whole(width), _whole(height)
    if max(size) * ratio > max_size:
        raise XgisError(f"a picture may be at most {max_size} pixels a side, counting its @{ratio}x")
    camera, sketch = framing.moved(Camera((1, 1)), size=size), read_sketch(parameters)
    if view == "auto":
        if not sketch.paths and not sketch.markers:
            raise XgisError("auto needs a path or a marker to fit")
        max_zoom = parameters.number("maxzoom", 0, framing.MAX_ZOOM + 1)
        fit = Fit(_padding(size, parameters), max_zoom - 1 if max_zoom else None)
        return StaticOrder(ratio, format, camera, sketch, fit)
    place, _, angles = view.partition("@")
    values, turns = numbers(place, "the view"), numbers(angles, "the angles") if angles else []
    if len(values) == 3 and len(turns) <= 2:
        camera = _centred(camera, parameters.lonlat([values[:2]])[0], values[2], turns)
        return StaticOrder(ratio, format, camera, sketch, None)
    if len(values) == 4 and not turns:
        bounds = parameters.lonlat([values[:2], values[2:]]).ravel().tolist()
        framing.world_box(bounds)  # It refuses what is no area.
        return StaticOrder(ratio, format, camera, sketch, Area(bounds, _padding(size, parameters)))
    raise XgisError("the view is lon,lat,zoom[@bearing[,pitch]], or west,south,east,north, or auto")


def _centred(camera: Camera, center: Sequence[float], zoom: float, turns: Sequence[float]) -> Camera:
    """A URL's zoom counts 256-pixel tiles, so it is one more than ours."""
    bearing, pitch = (*turns, 0, 0)[:2]
    if not 0 <= zoom <= framing.MAX_ZOOM + 1 or not 0 <= pitch <= MAX_PITCH:
        raise XgisError(f"the zoom is 0 to {framing.MAX_ZOOM + 1}, and the pitch 0 to {MAX_PITCH}")
    return framing.moved(camera, center=center, zoom=zoom - 1, bearing=bearing, pitch=pitch)


def _padding(size: tuple[int, int], parameters: Parameters) -> tuple[float, ...]:
    """Top, right, bottom and left in pixels. The parameter is a share of what is shown inside them."""
    share = parameters.number("padding", 0.1, 100)
    return tuple(side * share / (1 + 2 * share) for side in size[::-1] * 2)


def _read_file_name(name: str) -> tuple[str, int, str]:
    match = _FILE.fullmatch(name)
    if not match or not 1 <= (ratio := int(match["ratio"] or 1)) <= MAX_RATIO:
        raise XgisError(
            f"the URL must end in .png, .jpg or .webp, with @2x to @{MAX_RATIO}x or nothing before"
        )
    return match["stem"], ratio, image_format(match["format"])


def _whole(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise XgisError(f"expected a whole number, not {text[:40]!r}")
    return int(text)
