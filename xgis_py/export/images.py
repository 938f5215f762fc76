"""Image formats, and saving a file so that it is whole or not there."""

import contextlib
import functools
import io
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.export.pixels import crop, straight_rgba
from xgis_py.export.png import encode_png, png_of
from xgis_py.table.arrays import Bytes

_FORMATS = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "webp": "webp"}
_QUALITY = 90
_EXIF_INCH = 2


def image_format(name: str) -> str:
    """The format that a name such as "jpg", or a file's suffix, stands for."""
    try:
        return _FORMATS[name.lower().removeprefix(".")]
    except KeyError:
        raise XgisError(f"{name!r} is not an image format that xgis writes: use png, jpg or webp") from None


def encode(rgba: Bytes, format: str, dpi: float | None = None) -> bytes:
    """JPEG has no alpha, so what is transparent comes out white."""
    format = image_format(format)
    if format == "png":
        return encode_png(rgba, dpi)
    from PIL import ExifTags, Image

    image, file = Image.fromarray(rgba), io.BytesIO()
    if format == "jpeg":
        image, over = Image.new("RGB", image.size, "white"), image
        image.paste(over, mask=over)
    notes: dict[str, Any] = {}
    if dpi:
        exif, tags = Image.Exif(), ExifTags.Base  # all that WebP has for it
        exif.update({tags.XResolution: dpi, tags.YResolution: dpi, tags.ResolutionUnit: _EXIF_INCH})
        notes = {"dpi": (dpi, dpi), "exif": exif}
    image.save(file, format, quality=_QUALITY, **notes)
    return file.getvalue()


def encode_square(rows: Bytes, left: int, format: str) -> bytes:
    """The square of a `Reading`'s rows that starts at column `left`."""
    square = crop(rows, left, len(rows))
    opaque, color = square.survey()
    if color is not None:
        return _plain_square(color, len(rows), format)
    if opaque and format == "png":
        return png_of(square, 3)  # Premultiplying has changed nothing.
    return encode(straight_rgba(rows, len(rows), left), format)


@functools.lru_cache(32)
def _plain_square(color: int, side: int, format: str) -> bytes:
    """Most of the world's tiles are all sea or all land."""
    return encode(straight_rgba(np.full((side, side), color, np.uint32).view(np.uint8), side), format)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, or names an open file as /dev/stdout does. Those are not replaced."""
    if re.fullmatch(r"/dev/(std(out|err)|fd/\d+)|/proc/\w+/fd/\d+", str(path)):
        return True
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110 (it never raises)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that becomes `path` once it is finished. A failure leaves any earlier one as it was."""
    if is_stream(path):
        yield (whole := io.BytesIO())  # Writers seek, and a reader should get all or nothing.
        try:
            with path.open("ab") as stream:
                stream.write(whole.getbuffer())
        except OSError as error:
            raise XgisError(f"cannot write {path}: {error.strerror}") from None
        return
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise XgisError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if partial.exists():
            partial.unlink()
