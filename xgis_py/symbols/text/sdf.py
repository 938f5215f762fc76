"""Signed distance fields from finely rasterised outlines."""

import numpy as np

from xgis_py.kernel import kernel
from xgis_py.symbols.text.glyphs import SDF_EDGE, SDF_RADIUS
from xgis_py.table.arrays import Bytes, Doubles

OVERSAMPLING = 5  # odd, so that the centre of a pixel is also the centre of a sample
_REACH = int(SDF_EDGE * SDF_RADIUS)  # pixels from the outline at which the field is zero


def distance_field(coverage: Bytes) -> Bytes:
    """The field of a picture that has OVERSAMPLING samples each way per pixel and a blank margin."""
    inside = coverage[OVERSAMPLING // 2 :: OVERSAMPLING, OVERSAMPLING // 2 :: OVERSAMPLING] > 127
    squares = np.full(inside.shape, SDF_RADIUS**2)
    _nearest_outline(coverage.copy(), squares)
    outwards = np.where(inside, -1.0, 1.0) * np.sqrt(squares)
    field: Bytes = np.rint(255 * np.clip(SDF_EDGE - outwards / SDF_RADIUS, 0, 1)).astype(np.uint8)
    return field


@kernel
def _nearest_outline(coverage: Bytes, squares: Doubles) -> None:
    """Lower each pixel of `squares` to its squared distance, in pixels, from the outline in `coverage`.

    The outline is taken as the points between neighbouring samples at which coverage passes one half.
    """
    height, width = squares.shape
    for row in range(coverage.shape[0] - 1):
        for column in range(coverage.shape[1] - 1):
            here = coverage[row, column] - 127.5
            for down in range(2):
                there = coverage[row + down, column + 1 - down] - 127.5
                if here * there > 0:
                    continue
                part = here / (here - there)
                x = (column + 0.5 + part * (1 - down)) / OVERSAMPLING
                y = (row + 0.5 + part * down) / OVERSAMPLING
                for v in range(int(y) - _REACH, int(y) + _REACH + 1):
                    for u in range(int(x) - _REACH, int(x) + _REACH + 1):
                        if 0 <= v < height and 0 <= u < width:
                            dx, dy = u + 0.5 - x, v + 0.5 - y
                            if dx * dx + dy * dy < squares[v, u]:
                                squares[v, u] = dx * dx + dy * dy
