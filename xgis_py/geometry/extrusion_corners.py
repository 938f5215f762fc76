"""Rounding the corners of footprints, for `fill-extrusion-rounded-corner-distance`."""

import math

import numpy as np

from xgis_py.geo.mercator import EARTH_RADIUS
from xgis_py.geo.tile import TileID
from xgis_py.table.geometry import EXTENT, POLYGON, Geometry

_EDGE_SHARE = 0.2
"""The most of an edge that the arc at one of its ends may take."""
_LEAST_TURN = math.radians(5)
_STEP = math.radians(30)


def round_corners(geometry: Geometry, metres: float, tile: TileID) -> Geometry:
    """`geometry`, with each corner of a ring replaced by an arc that starts `metres` before it."""
    stretch = math.cosh(math.pi * (1 - 2 * (tile.y + 0.5) / 2**tile.z))
    distance = metres * stretch * EXTENT * 2**tile.z / (2 * math.pi * EARTH_RADIUS)
    points, sizes = geometry.points, np.diff(geometry.points)
    corners = geometry.xy[:, 0] + 1j * geometry.xy[:, 1]

    # Other parts than rings keep their points: no edge leads to them, so they do not turn.
    is_ring = (geometry.kinds.repeat(np.diff(geometry.parts)) == POLYGON) & (sizes > 3)
    firsts, lasts = points[:-1][is_ring], points[1:][is_ring] - 1
    arriving = np.diff(corners, prepend=0) * is_ring.repeat(sizes)
    leaving = np.roll(arriving, -1)
    arriving[firsts], leaving[lasts] = arriving[lasts], 0
    turns = np.angle(leaving * arriving.conj())
    reach = np.minimum(distance, _EDGE_SHARE * np.minimum(abs(arriving), abs(leaving)))
    bends = (reach > 0) & (abs(turns) > _LEAST_TURN) & (abs(turns) < math.pi - _LEAST_TURN)
    steps = np.where(bends, np.maximum(np.ceil(abs(turns) / _STEP - 1e-6), 2), 0).astype(np.intp)

    heading = np.exp(1j * np.angle(arriving))
    to_center = 1j * heading * reach * bends / np.tan(np.where(bends, turns, 1) / 2)
    offsets = np.append(0, (steps + 1).cumsum())
    owners = np.arange(len(corners)).repeat(steps + 1)
    swept = (np.arange(len(owners)) - offsets[owners]) * (turns / np.maximum(steps, 1))[owners]
    arcs = (corners - heading * reach * bends)[owners] + to_center[owners] * (1 - np.exp(1j * swept))
    arcs[offsets[lasts]] = arcs[offsets[firsts]]
    xy = np.stack([arcs.real, arcs.imag], 1)
    return geometry._replace(points=offsets[points].astype(np.int32), xy=xy)
