"""A style's sprite sheets, cut into named images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec

from xgis_py.errors import SourceError
from xgis_py.sources.fetch import Fetcher, parse_json
from xgis_py.sources.images import decode_image
from xgis_py.sources.urls import redact, resolve, split_query
from xgis_py.table.arrays import Bytes

Stretches = tuple[tuple[float, float], ...]
_Pixels = Annotated[float, msgspec.Meta(ge=0)]


@dataclass(frozen=True, eq=False)
class Image:
    """An icon or a pattern. Stretches and content are in its own pixels."""

    rgba: Bytes  # (H, W, 4), straight alpha
    pixel_ratio: float = 1.0
    sdf: bool = False
    stretch_x: Stretches | None = None
    stretch_y: Stretches | None = None
    content: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    text_fit_width: str | None = None
    text_fit_height: str | None = None


class _Entry(msgspec.Struct, rename="camel"):
    x: _Pixels
    y: _Pixels
    width: _Pixels
    height: _Pixels
    pixel_ratio: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    sdf: bool = False
    stretch_x: Stretches | None = None
    stretch_y: Stretches | None = None
    content: tuple[float, float, float, float] | None = None
    text_fit_width: str | None = None
    text_fit_height: str | None = None


def load_sprites(
    sprite: str | Sequence[Mapping[str, str]] | None, pixel_ratio: float, fetcher: Fetcher, base: str | None
) -> dict[str, Image]:
    """The images of a style's `sprite`. Those of any sheet but "default" are named "id:name"."""
    sheets = [{"id": "default", "url": sprite}] if isinstance(sprite, str) else sprite or []
    images = {}
    for sheet in sheets:
        prefix = "" if sheet["id"] == "default" else f"{sheet['id']}:"
        for name, image in _load_sheet(resolve(sheet["url"], base), pixel_ratio, fetcher).items():
            images[prefix + name] = image
    return images


def _load_sheet(url: str, pixel_ratio: float, fetcher: Fetcher) -> dict[str, Image]:
    stem, query = split_query(url)
    for suffix in ("@2x", "") if pixel_ratio > 1 else ("",):
        index = fetcher.get(f"{stem}{suffix}.json{query}")
        picture = index and fetcher.get(f"{stem}{suffix}.png{query}")
        if index and picture:
            return _cut(index, picture, f"the sprite {redact(stem)}{suffix}")
    raise SourceError(f"the sprite {redact(stem)}.{'png' if index else 'json'} is missing or empty")


def _cut(index: bytes, picture: bytes, what: str) -> dict[str, Image]:
    try:
        entries = msgspec.convert(parse_json(index, f"{what}.json"), dict[str, _Entry], strict=False)
    except msgspec.ValidationError as error:
        raise SourceError(f"{what}.json is not a sprite index: {error}") from None
    sheet, images = decode_image(picture, f"{what}.png"), {}
    for name, entry in entries.items():
        x, y, width, height, *traits = msgspec.structs.astuple(entry)
        if x + width > sheet.shape[1] or y + height > sheet.shape[0]:
            raise SourceError(f"{what}.json puts {name!r} outside the sheet")
        if width >= 1 and height >= 1:
            images[name] = Image(sheet[int(y) : int(y + height), int(x) : int(x + width)].copy(), *traits)
    return images
