"""Google's encoded polyline format."""

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.table.arrays import Doubles


def decode_polyline(text: str) -> Doubles:
    """(N, 2) longitudes and latitudes.

    The text holds steps in latitude and longitude, in 1e-5 degrees. Each is zigzag coded, five bits to a
    character, lowest first, with a sixth bit set while more follow.
    """
    codes = np.frombuffer(text.encode(errors="replace"), np.uint8).astype(np.int64) - 63
    ends = np.flatnonzero(codes < 32) + 1
    lengths = np.diff(ends, prepend=0)
    if (
        ((codes < 0) | (codes > 63)).any()
        or lengths.sum() < len(codes)
        or len(ends) % 2
        or (lengths > 7).any()
    ):
        raise XgisError("the text after enc: is not an encoded polyline")
    starts = ends - lengths
    places = np.arange(len(codes)) - starts.repeat(lengths)
    zigzag = np.add.reduceat((codes & 31) << 5 * places, starts)
    steps = (zigzag >> 1) ^ -(zigzag & 1)
    return np.asarray(steps.reshape(-1, 2).cumsum(axis=0)[:, ::-1] / 1e5)
