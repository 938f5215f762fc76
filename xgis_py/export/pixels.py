"""The GPU's premultiplied, padded rows as the straight-alpha pixels that files and users expect."""

import mmap
from typing import NamedTuple

import numpy as np

from xgis_py.kernel import kernel, wide
from xgis_py.table.arrays import Bytes, Words


class Crop(NamedTuple):
    """Some columns of a picture, without a copy. A pixel is a word, with red in its low byte."""

    words: Words
    left: int
    width: int

    def rows(self, top: int, height: int) -> "Crop":
        return self._replace(words=self.words[top : top + height])

    def survey(self) -> tuple[bool, int | None]:
        """Whether it is opaque, and its colour if it has only one."""
        in_all, in_any = _common_bits(*self)
        return in_all >> 24 == 255, in_all if in_all == in_any else None


def crop(picture: Bytes, left: int, width: int) -> Crop:
    """`picture` is (height, width, 4), or what a `Reading` lends."""
    words = np.ascontiguousarray(picture).reshape(len(picture), -1).view(np.uint32)
    words.flags.writeable = False  # as mapped memory is: kernels are compiled for one kind of array
    return Crop(words, int(left), int(width))


def straight_rgba(rows: Bytes, width: int, left: int = 0, out: Bytes | None = None) -> Bytes:
    """(height, width, 4), from what a `Reading` lends."""
    out = np.empty((len(rows), width, 4), np.uint8) if out is None else out
    _unpremultiply(crop(rows, left, width).words, left, out.view(np.uint32)[..., 0])
    return out


def room_for(width: int, height: int) -> Bytes:
    """An `out` for `straight_rgba`. Getting its pages from the system can take longer than filling them."""
    picture = np.empty((height, width, 4), np.uint8)
    picture.reshape(-1)[:: mmap.PAGESIZE] = 0
    return picture


@kernel
def _common_bits(words: Words, left: int, width: int) -> tuple[int, int]:
    """The bits that are set in every pixel, and those that are set in any."""
    in_all, in_any = np.uint32(0xFFFFFFFF), np.uint32(0)
    for y in range(len(words)):
        for x in range(width):
            # An unsigned index is not checked for wrapping round, and so the loop vectorises.
            pixel = words[y, np.uint64(left + x)]
            in_all, in_any = np.uint32(in_all & pixel), np.uint32(in_any | pixel)
    return wide(in_all), wide(in_any)


@kernel
def _unpremultiply(rows: Words, left: int, out: Words) -> None:
    for y in range(out.shape[0]):
        # The plain copy vectorises, and most rows of most maps need no more.
        opaque = np.uint32(0xFF000000)
        for x in range(out.shape[1]):
            out[y, x] = rows[y, np.uint64(left + x)]
            opaque &= out[y, x]
        if opaque == 0xFF000000:
            continue
        for x in range(out.shape[1]):
            pixel = wide(out[y, x])
            alpha = pixel >> 24
            straight = alpha << 24
            for shift in range(0, 24 if alpha else 0, 8):
                straight |= min(((pixel >> shift & 255) * 255 + alpha // 2) // alpha, 255) << shift
            out[y, x] = straight
