"""A PNG writer built for speed: ISA-L's deflate is some thirty times faster than zlib's default.

Drawn maps repeat a few exact colours, which deflate finds best unfiltered. Photographs and relief do not,
so a sample of rows decides whether to store differences instead. A picture is deflated in strips, which
stay in the processor's cache and can be shared among threads.
"""

import functools
import os
import struct
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from isal import isal_zlib

from xgis_py.export.pixels import Crop, crop
from xgis_py.kernel import kernel
from xgis_py.table.arrays import Bytes, Words

THREADS = min(os.cpu_count() or 1, 8)
_METRES_PER_INCH = 0.0254
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x5e", b"\x03\x00"
_ADLER_MODULUS = 65521
_LEVEL = 2
_SAMPLE_ROWS = 8
_STRIP_PIXELS = 512 * 512


class _Strip(NamedTuple):
    deflated: bytes
    checksum: int
    size: int
    """Bytes before deflating."""


def encode_png(rgba: Bytes, dpi: float | None = None) -> bytes:
    """`rgba` is (height, width, 4) with straight alpha. An opaque picture is stored without alpha."""
    picture = crop(rgba, 0, rgba.shape[1])
    opaque, _ = picture.survey()
    return png_of(picture, 3 if opaque else 4, THREADS, dpi)


def png_of(picture: Crop, channels: int, threads: int = 1, dpi: float | None = None) -> bytes:
    """The first `channels` of each pixel. The bytes do not depend on `threads`."""
    return b"".join(png_parts([picture], (picture.width, len(picture.words)), channels, threads, dpi))


def png_parts(
    bands: Iterable[Crop], size: tuple[int, int], channels: int, threads: int, dpi: float | None = None
) -> Iterator[bytes]:
    """The file, bit by bit, for a picture that comes as bands of rows from the top."""
    yield _SIGNATURE
    yield from _chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 2 if channels == 3 else 6, 0, 0, 0))
    if dpi:
        per_metre = round(dpi / _METRES_PER_INCH)
        yield from _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
    written: list[_Strip] = []
    rows = 0
    for band in bands:
        strips = _strips(band, channels, threads)
        written += (strip._replace(deflated=b"") for strip in strips)
        start, rows = b"" if rows else _ZLIB_HEADER, rows + len(band.words)
        end = _LAST_BLOCK + _checksum(written) if rows == size[1] else b""
        yield from _chunk(b"IDAT", start, *(strip.deflated for strip in strips), end)
    yield from _chunk(b"IEND")


def _strips(picture: Crop, channels: int, threads: int) -> list[_Strip]:
    height, step = len(picture.words), max(_STRIP_PIXELS // picture.width, 1)
    sample = picture.rows(max(height - _SAMPLE_ROWS, 0) // 2, _SAMPLE_ROWS)
    plain, differenced = (len(_deflate(channels, way, sample).deflated) for way in (False, True))
    # A few rows repeat each other less than a whole picture does, which flatters the differences.
    deflate = functools.partial(_deflate, channels, differenced < 0.8 * plain)
    parts = [picture.rows(top, step) for top in range(0, height, step)]
    with ThreadPoolExecutor(threads, "xgis-deflate") as pool:
        return list((pool.map if min(threads, len(parts)) > 1 else map)(deflate, parts))


def _chunk(kind: bytes, *parts: bytes) -> tuple[bytes, ...]:
    crc = functools.reduce(lambda crc, part: isal_zlib.crc32(part, crc), (kind, *parts), 0)
    return sum(map(len, parts)).to_bytes(4), kind, *parts, crc.to_bytes(4)


def _deflate(channels: int, differences: bool, picture: Crop) -> _Strip:
    lines = np.empty((len(picture.words), 1 + picture.width * channels), np.uint8)
    _scanlines(*picture, lines, differences)
    deflater = isal_zlib.compressobj(_LEVEL, wbits=-15)
    # A flush ends on a whole byte and leaves the stream open, so that strips can simply be joined.
    deflated = deflater.compress(lines) + deflater.flush(isal_zlib.Z_SYNC_FLUSH)
    return _Strip(deflated, isal_zlib.adler32(lines), lines.size)


def _checksum(strips: list[_Strip]) -> bytes:
    """Adler-32 of all the strips. Its low half is 1 plus the bytes' sum; its high half sums the low."""
    low, high = 1, 0
    for _, checksum, size in strips:
        high += (checksum >> 16) + size * (low - 1)
        low += (checksum & 0xFFFF) - 1
    return struct.pack(">HH", high % _ADLER_MODULUS, low % _ADLER_MODULUS)


@kernel
def _scanlines(words: Words, left: int, width: int, lines: Bytes, differences: bool) -> None:
    """Each line is its filter type, 0 for none or 1 for the difference from the left, and its pixels."""
    channels = (lines.shape[1] - 1) // width
    for y in range(len(words)):
        lines[y, 0] = differences
        if channels == 3:
            for x in range(width):
                pixel = words[y, np.uint64(left + x)]
                for channel in range(3):
                    lines[y, np.uint64(1 + 3 * x + channel)] = pixel >> 8 * channel
        else:
            for x in range(width):
                pixel = words[y, np.uint64(left + x)]
                for channel in range(4):
                    lines[y, np.uint64(1 + 4 * x + channel)] = pixel >> 8 * channel
        if differences:
            for at in range(width * channels, channels, -1):
                lines[y, np.uint64(at)] -= lines[y, np.uint64(at - channels)]
