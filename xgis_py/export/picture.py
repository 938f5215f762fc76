"""A picture that comes a band at a time, and writing it to a file without holding all of it."""

import io
import itertools
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from xgis_py.errors import LimitError, XgisError
from xgis_py.export.images import encode, image_format
from xgis_py.export.pixels import crop
from xgis_py.export.png import THREADS, png_parts
from xgis_py.export.tiff import write_tiff
from xgis_py.geo.georeference import Georeference
from xgis_py.table.arrays import Bytes

_LONGEST_SIDE = {"jpeg": 65500, "webp": 16383}


class Picture(NamedTuple):
    size: tuple[int, int]
    bands: Callable[[], Iterator[Bytes]]
    """Each call draws it afresh from the top, as (some rows, width, 4) with straight alpha."""
    dpi: float | None = None
    place: Georeference | None = None

    def whole(self) -> Bytes:
        bands, (width, height) = self.bands(), self.size
        if len(first := next(bands)) == height:
            return first
        rgba, top = np.empty((height, width, 4), np.uint8), 0
        for band in itertools.chain([first], bands):
            rgba[top : (top := top + len(band))] = band
        return rgba


class _NotOpaqueError(Exception):
    """A file was begun without alpha, and now needs it."""


def picture_format(suffix: str) -> str:
    if suffix.lower() in (".tif", ".tiff"):
        return "tiff"
    try:
        return image_format(suffix)
    except XgisError:
        raise XgisError(f"a picture's file name ends in .png, .tif, .jpg or .webp, not {suffix!r}") from None


def write_picture(file: BinaryIO, picture: Picture, format: str) -> None:
    """An opaque picture is stored without alpha. PNG and TIFF are written band by band."""
    if longest := _LONGEST_SIDE.get(format):
        if max(picture.size) > longest:
            raise LimitError(f"{format} holds at most {longest:,} pixels a side: save a .png or a .tif")
        file.write(encode(picture.whole(), format, picture.dpi))
        return
    if not file.seekable():  # a pipe
        write_picture(buffer := io.BytesIO(), picture, format)
        file.write(buffer.getbuffer())
        return
    try:
        _stream(file, picture, format, with_alpha=False)
    except _NotOpaqueError:
        # Rare: a map's top is opaque only if it has a background, which seldom ends before its bottom.
        file.seek(0)
        file.truncate()
        _stream(file, picture, format, with_alpha=True)


def _stream(file: BinaryIO, picture: Picture, format: str, with_alpha: bool) -> None:
    bands = picture.bands()
    waiting = [next(bands)]
    channels = 4 if with_alpha or not _is_opaque(waiting[0]) else 3

    def checked() -> Iterator[Bytes]:
        yield waiting.pop()
        for band in bands:
            if channels == 3 and not _is_opaque(band):
                raise _NotOpaqueError
            yield band

    if format == "tiff":
        write_tiff(file, checked(), (*picture.size[::-1], channels), picture.dpi, picture.place)
    else:
        crops = (crop(band, 0, picture.size[0]) for band in checked())
        file.writelines(png_parts(crops, picture.size, channels, THREADS, picture.dpi))


def _is_opaque(band: Bytes) -> bool:
    return crop(band, 0, band.shape[1]).survey()[0]
