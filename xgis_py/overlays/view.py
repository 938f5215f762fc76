"""The view that shows some overlays."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera, Padding
from xgis_py.geo.mercator import to_lonlat
from xgis_py.table.arrays import Doubles
from xgis_py.table.geometry import POINT, Geometry

_CLEARANCE = 6
"""Logical pixels between a marker and the edge of the picture."""


class Footprint(NamedTuple):
    """What an overlay covers."""

    boxes: Doubles  # (N, 4) west, north, east and south of each point, line and ring, in world units
    room: Padding  # the logical pixels that its markers need beyond that


def boxes_of(geometry: Geometry) -> Doubles:
    sizes = np.diff(geometry.points)
    is_point = np.repeat(geometry.kinds == POINT, np.diff(geometry.parts)).repeat(sizes)
    is_point[geometry.points[:-1][sizes > 0]] = True
    starts = np.flatnonzero(is_point)  # Each point of a MultiPoint has a box of its own.
    return np.hstack([np.minimum.reduceat(geometry.xy, starts), np.maximum.reduceat(geometry.xy, starts)])


def fitted_to(
    camera: Camera, footprints: Sequence[Footprint], padding: Padding, max_zoom: float, point_zoom: float
) -> Camera:
    """The closest unpitched view, the short way round the world. A lone place gets `point_zoom`."""
    boxes = np.concatenate([np.empty((0, 4)), *(it.boxes for it in footprints)])
    if not len(boxes):
        raise XgisError("there is no overlay with any coordinates to fit the view to")
    west, north, east, south = _box_round(boxes)
    room = np.maximum(padding, np.max(list({it.room for it in footprints}), axis=0) + _CLEARANCE)
    # In a small picture, the margins give way.
    free = np.subtract(camera.size[::-1], np.add(camera.padding[:2], camera.padding[2:]))
    room *= np.tile(np.clip(0.9 * free / (room[:2] + room[2:]), 0, 1), 2)
    fit = framing.fitted(camera, bounds_of(boxes), room.tolist())
    zoom = point_zoom if (west, north) == (east, south) else min(fit.zoom, max_zoom)
    if camera.projection != "mercator" and zoom == fit.zoom:
        # Its centre may be a pole, which world units cannot hold.
        return framing.moved(fit, center=(math.remainder(fit.center[0], 360), fit.center[1]))
    # The margins move the centre off the middle by the same pixels at any zoom.
    middle = np.array([west + east, north + south]) / 2
    center = middle + (fit.world_center - middle) * 2 ** (fit.zoom - zoom)
    center[0] -= math.floor(center[0])
    fit = framing.moved(fit, center=to_lonlat(center), zoom=zoom)
    inside = framing.within_world(fit)
    return inside if inside.zoom == zoom and not fit.bearing and 0.02 < north <= south < 0.98 else fit


def bounds_of(boxes: Doubles) -> list[float]:
    """West, south, east and north in degrees, the short way round the world. East may be past 180."""
    west, north, east, south = _box_round(boxes)
    return list(to_lonlat([(west, south), (east, north)]).ravel().tolist())


def _box_round(boxes: Doubles) -> tuple[float, float, float, float]:
    west, east = _shortest_span(boxes[:, 0], boxes[:, 2])
    return west, boxes[:, 1].min(), east, boxes[:, 3].max()


def _shortest_span(wests: Doubles, easts: Doubles) -> tuple[float, float]:
    """All of the world but the widest gap between these intervals. It may end past 1."""
    order = np.argsort(wests % 1)
    starts = wests[order] % 1
    ends = starts + (easts - wests)[order]
    reached = np.maximum.accumulate(np.append(ends.max() - 1, ends))[:-1]
    gaps = starts - reached
    # Places all round the world look best on the usual map, so the antimeridian wins a close contest.
    widest = int(np.argmax(gaps + 0.1 * (np.arange(len(gaps)) == 0) * (gaps > 0)))
    if gaps[widest] <= 0:
        return 0, 1
    return float(starts[widest]), float(reached[widest] + 1 if widest else ends.max())
