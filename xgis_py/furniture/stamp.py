"""A small picture at a place on the screen."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from xgis_py.table.arrays import Bytes


class Stamp(NamedTuple):
    """`picture` is premultiplied RGBA, and is never changed. Its corner is in device pixels."""

    picture: Bytes
    left: int
    top: int

    @property
    def right(self) -> int:
        return self.left + int(self.picture.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + len(self.picture)


def stamped(rgba: Bytes, stamps: Iterable[Stamp]) -> Bytes:
    """Lay `stamps` on a picture with straight alpha, in place. They may reach past its edges."""
    for stamp in stamps:
        x, y = max(stamp.left, 0), max(stamp.top, 0)
        part = rgba[y : max(stamp.bottom, 0), x : max(stamp.right, 0)]
        over = stamp.picture[y - stamp.top :, x - stamp.left :][: len(part), : part.shape[1]] / 255
        under = part / 255
        under[..., :3] *= under[..., 3:]
        both = over + under * (1 - over[..., 3:])
        both[..., :3] /= np.maximum(both[..., 3:], 1e-9)
        part[:] = np.minimum(both * 255 + 0.5, 255)
    return rgba
