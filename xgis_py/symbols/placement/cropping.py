"""Placed labels and the edges of a picture, or of a piece of one."""

import numpy as np

from xgis_py.geo.camera import Camera
from xgis_py.symbols.placement.seamless import Labels
from xgis_py.symbols.records import Records
from xgis_py.table.arrays import Floats


def uncut(labels: Labels, camera: Camera) -> Labels:
    """Without the symbols that have any glyph or icon partly outside the picture."""
    symbols, shapes, quads = labels
    low, high = _boxes(quads)
    cut = np.zeros(len(symbols), np.bool_)
    cut[quads["symbol"][((low < 0) | (high > camera.size)).any(1)]] = True
    shapes = shapes.copy()
    shapes["placed"] &= ~cut[shapes["symbol"]]
    return Labels(symbols, shapes, quads[~cut[quads["symbol"]]])


def in_piece(labels: Labels, camera: Camera) -> Labels:
    """What `camera` shows of the labels of `camera.whole`, in its own screen pixels."""
    if not camera.piece_of:
        return labels
    symbols, shapes, quads = labels
    low, high = _boxes(quads)
    quads = quads[((high > camera.origin) & (low < np.add(camera.origin, camera.size))).all(1)]
    quads["corners"][..., :2] -= camera.origin
    shapes = shapes.copy()
    for side, shift in zip(("left", "top", "right", "bottom"), camera.origin * 2, strict=True):
        shapes[side] -= shift
    return Labels(symbols, shapes, quads)


def _boxes(quads: Records) -> tuple[Floats, Floats]:
    """The least and the greatest x and y of each."""
    corners = np.ascontiguousarray(quads["corners"][..., :2].swapaxes(0, 1))
    return corners.min(0), corners.max(0)
