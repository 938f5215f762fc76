"""A PNG writer built for speed: ISA-L's deflate is some thirty times faster than zlib's default.

Drawn maps repeat a few exact colours, which deflate finds best unfiltered. Photographs and relief do not,
so a sample of rows decides whether to store differences instead.
"""

import struct

import numpy as np
from isal import isal_zlib

from xgis_py.kernel import kernel
from xgis_py.table.arrays import Bytes, Words

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LEVEL = 2
_SAMPLE_ROWS = 8
_OPAQUE = 0xFF000000


def encode_png(rgba: Bytes) -> bytes:
    """`rgba` is (height, width, 4) with straight alpha. An opaque picture is stored without alpha."""
    height, width, _ = rgba.shape
    words = np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
    channels = 3 if words.min() >= _OPAQUE else 4
    sample = words[max(height - _SAMPLE_ROWS, 0) // 2 :][:_SAMPLE_ROWS]
    # A few rows repeat each other less than a whole picture does, which flatters the differences.
    differences = len(_deflated(sample, channels, True)) < 0.8 * len(_deflated(sample, channels, False))
    header = struct.pack(">IIBBBBB", width, height, 8, 2 if channels == 3 else 6, 0, 0, 0)
    chunks = (
        *_chunk(b"IHDR", header),
        *_chunk(b"IDAT", _deflated(words, channels, differences)),
        *_chunk(b"IEND", b""),
    )
    return b"".join((_SIGNATURE, *chunks))


def _chunk(kind: bytes, data: bytes) -> tuple[bytes, ...]:
    return len(data).to_bytes(4), kind, data, isal_zlib.crc32(data, isal_zlib.crc32(kind)).to_bytes(4)


def _deflated(words: Words, channels: int, differences: bool) -> bytes:
    lines = np.empty((len(words), 1 + words.shape[1] * channels), np.uint8)
    _scanlines(words, lines, channels, differences)
    return isal_zlib.compress(lines, _LEVEL)


@kernel
def _scanlines(words: Words, lines: Bytes, channels: int, differences: bool) -> None:
    """Each line is its filter type, 0 for none or 1 for the difference from the left, and its pixels."""
    width = words.shape[1]
    for y in range(len(words)):
        lines[y, 0] = differences
        if channels == 3:
            for x in range(width):
                for channel in range(3):
                    lines[y, 1 + 3 * x + channel] = words[y, x] >> 8 * channel
        else:
            for x in range(width):
                for channel in range(4):
                    lines[y, 1 + 4 * x + channel] = words[y, x] >> 8 * channel
        if differences:
            for at in range(width * channels, channels, -1):
                lines[y, at] -= lines[y, at - channels]
