"""The sources' credit, in the corner of a picture."""

import numpy as np

from xgis_py.symbols.typography import Typography
from xgis_py.table.arrays import Bytes

_SIZE, _SMALLEST = 11, 7
"""Logical pixels to the em."""
_INK = 40, 40, 40


def credit_plate(text: str, typography: Typography, size: tuple[float, float], pixel_ratio: float) -> Bytes:
    """Premultiplied RGBA for a picture of `size` logical pixels. A small picture gets smaller letters."""
    em = min(max(min(size) / 22, _SMALLEST), _SIZE)
    return typography.plate(text, em, pixel_ratio, _INK, size[0])


def stamp(rgba: Bytes, plate: Bytes) -> None:
    """Lay `plate` over the bottom right corner of a picture with straight alpha."""
    height, width = np.minimum(rgba.shape[:2], plate.shape[:2])
    corner, over = rgba[-height:, -width:], plate[:height, :width] / 255
    under = corner / 255
    under[..., :3] *= under[..., 3:]
    both = over + under * (1 - over[..., 3:])
    both[..., :3] /= both[..., 3:]
    corner[:] = both * 255 + 0.5
