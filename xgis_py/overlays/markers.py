"""Chooses a picture for each kind of marker in an overlay."""

import re
from typing import Any, NamedTuple

import numpy as np

from xgis_py.geo.camera import Padding
from xgis_py.overlays.pin import PIN_COLOR, pin
from xgis_py.overlays.simplestyle import MAX_OFFSET, MAX_SCALE
from xgis_py.sources.sprites import Image
from xgis_py.style.color import Color, parse_color
from xgis_py.style.expression.values import to_number, to_text
from xgis_py.table.arrays import Ints
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.features import Attributes
from xgis_py.tiles.content import Content

_LOOK = ("marker-color", "marker-size", "marker-symbol", "marker-icon")
_SIZES = {"small": 0.75, "medium": 1, "large": 1.3}
_PIN_NAME = re.compile(r"xgis:pin-([0-9a-f]{8})-(0\.75|1|1\.3)-([0-9A-Z]{0,2})")
_EXACT_COLORS = 256
"""With more colours than this, each is rounded to three hex digits, so that the pins fit in the atlas."""


class Markers(NamedTuple):
    image: Any
    """The expression that names each one's picture."""
    room: Padding
    """The logical pixels that they may cover on each side of their places."""


def choose_markers(attributes: Attributes, rows: Ints, content: Content) -> Markers:
    """`rows` are the point features."""
    columns = [attributes.column(name).take(rows) for name in _LOOK]
    texts = [[to_text(value) for value in _values(column)] for column in columns]
    codes = [Column(np.arange(len(it.values)), it.codes).dense(len(rows)) for it in columns]
    looks = {
        tuple(text[code] for text, code in zip(texts, row, strict=True))
        for row in np.unique(np.column_stack(codes), axis=0).tolist()
    }
    levels = 255 if len({look[0] for look in looks}) <= _EXACT_COLORS else 15
    names = {"|".join(look): _picture(look, levels, content) for look in sorted(looks)}
    key = ["concat", *(it for name in _LOOK for it in ("|", ["get", name]))]
    branches = (it for look, name in names.items() for it in (f"|{look}", name))
    images = [image for name in set(names.values()) if (image := content.images.get(name))]
    return Markers(["match", key, *branches, ""], _room(images, attributes))


def draw_pin(pixel_ratio: float, name: str) -> Image | None:
    """None unless `name` is a pin's. It says all about the pin, so any map can draw it at any resolution."""
    if not (match := _PIN_NAME.fullmatch(name)):
        return None
    color = Color(*(it / 255 for it in bytes.fromhex(match[1])))
    return Image(pin(color, float(match[2]) * pixel_ratio, match[3]), pixel_ratio)


def css_color(text: str) -> Color | None:
    """A CSS colour, or hex digits without their "#"."""
    return parse_color(text) or parse_color(f"#{text}")


def _picture(look: tuple[str, ...], levels: int, content: Content) -> str:
    """The name of the style's own icon, or of a pin."""
    color, size, symbol, icon = look
    if icon and icon in content.images:
        return icon
    channels = np.rint(np.multiply(css_color(color) or css_color(PIN_COLOR) or (), levels)) / levels
    scale = _SIZES.get(size.lower(), 1)
    text = symbol.upper() if re.fullmatch("[0-9A-Za-z]{1,2}", symbol) else ""
    return f"xgis:pin-{np.rint(channels * 255).astype(np.uint8).tobytes().hex()}-{scale}-{text}"


def _room(images: list[Image], attributes: Attributes) -> Padding:
    height, width = np.max([np.divide(it.rgba.shape[:2], it.pixel_ratio) for it in images], axis=0)
    scales = [to_number(value) for value in _values(attributes.column("marker-scale"))]
    scale = max(it if 0 < it <= MAX_SCALE else 1 for it in scales)
    pairs = [it for it in _values(attributes.column("marker-offset")) if type(it) is list and len(it) == 2]
    offsets = np.nan_to_num([[0, 0], *(list(map(to_number, it)) for it in pairs)]).clip(
        -MAX_OFFSET, MAX_OFFSET
    )
    (left, up), (right, down) = -offsets.min(axis=0), offsets.max(axis=0)
    return Padding(*(scale * it for it in (height + up, width / 2 + right, down, width / 2 + left)))


def _values(column: Column) -> list[Any]:
    return [None if value is ABSENT else value for value in column.values.tolist()]
