"""The GPU's premultiplied, padded rows as the straight-alpha pixels that files and users expect."""

import numpy as np

from xgis_py.kernel import kernel, wide
from xgis_py.table.arrays import Bytes, Words


def straight_rgba(rows: Bytes, width: int) -> Bytes:
    """(height, width, 4), from what `Readback.rows` lends."""
    words = np.empty((len(rows), width), np.uint32)
    _unpremultiply(rows.view(np.uint32), words)
    return words.view(np.uint8).reshape(len(rows), width, 4)


@kernel
def _unpremultiply(rows: Words, out: Words) -> None:
    for y in range(out.shape[0]):
        # The plain copy vectorises, and most rows of most maps need no more.
        opaque = np.uint32(0xFF000000)
        for x in range(out.shape[1]):
            out[y, x] = rows[y, x]
            opaque &= rows[y, x]
        if opaque == 0xFF000000:
            continue
        for x in range(out.shape[1]):
            pixel = wide(out[y, x])
            alpha = pixel >> 24
            straight = alpha << 24
            for shift in range(0, 24 if alpha else 0, 8):
                straight |= min(((pixel >> shift & 255) * 255 + alpha // 2) // alpha, 255) << shift
            out[y, x] = straight
