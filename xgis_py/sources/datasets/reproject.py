"""From any coordinate reference system to longitude and latitude, keeping shapes whole."""

import functools
from typing import Any

import numpy as np

from xgis_py.errors import SourceError
from xgis_py.table.arrays import Bools
from xgis_py.table.geometry import POINT, POLYGON, Geometry

_NUDGES = (1e-9, 1e-7, 1e-5)
"""Shares of the way to the middle of the data."""


def reproject(geometry: Geometry, outer: Bools, crs: Any) -> Geometry:
    """`outer` marks the outer rings. The coordinates of `geometry` are overwritten."""
    transformer, xy = _transformer(crs), geometry.xy
    if transformer is None or not len(xy):
        return geometry
    lonlat = np.column_stack(transformer.transform(*xy.T))
    # Rounding leaves vertices on the rim of a world map, such as Robinson's, just outside it.
    for share in _NUDGES:
        if not (lost := ~np.isfinite(lonlat[:, 0])).any():
            break
        inward = xy[lost] + (xy.mean(0) - xy[lost]) * share
        lon, lonlat[lost, 1] = transformer.transform(*inward.T)
        lonlat[lost, 0] = np.where(np.isclose(abs(lon), 180, 0, 0.01), np.copysign(180, lon), lon)
    if not np.isfinite(lonlat).all():
        raise SourceError("some coordinates lie outside what the data's CRS covers. Check that it is right.")
    xy[:] = lonlat
    return _unwrapped(_along_meridians(geometry), outer)


@functools.lru_cache(8)
def _transformer(crs: Any) -> Any:
    """To longitude and latitude, or None if that is what `crs` is."""
    from pyproj import CRS, Transformer
    from pyproj.exceptions import ProjError

    try:
        if CRS(crs).equals("EPSG:4326", ignore_axis_order=True):
            return None
        return Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except ProjError as error:
        raise SourceError(f"the data's CRS cannot be turned into longitude and latitude: {error}") from None


def _along_meridians(geometry: Geometry) -> Geometry:
    """A pole comes back with any longitude. Edges reach it and leave it at those of their other ends."""
    kinds, parts, points, xy, _ = geometry
    is_polar = abs(xy[:, 1]) > 90 - 1e-9
    if is_polar.all() or not is_polar.any():
        return geometry
    polar, others = np.flatnonzero(is_polar), np.flatnonzero(~is_polar)
    owners = points.searchsorted(polar, "right") - 1
    kind = kinds[parts.searchsorted(owners, "right") - 1]
    first, last = others.searchsorted(points[owners]), others.searchsorted(points[owners + 1]) - 1
    kept = (kind != POINT) & (first <= last)
    polar, kind, first, last = polar[kept], kind[kept], first[kept], last[kept]
    after = others.searchsorted(polar)
    before = np.maximum(after - 1, first)
    after = np.where(after > last, np.where(kind == POLYGON, first, last), after)  # A ring must close.
    # Of a run of vertices at the pole, only the last moves on.
    ends_run = ~np.isin(polar + 1, polar) | np.isin(polar + 1, points)
    leaving = np.column_stack([xy[others[np.where(ends_run, after, before)], 0], xy[polar, 1]])
    xy[polar, 0] = xy[others[before], 0]
    points = (points + polar.searchsorted(points)).astype(np.int32)
    return geometry._replace(points=points, xy=np.insert(xy, polar + 1, leaving, axis=0))


def _unwrapped(geometry: Geometry, outer: Bools) -> Geometry:
    """Carry on past 180 degrees where a line has come to jump across the world.

    An edge from one side of the world right to the other is meant. A ring that goes round a pole
    ends a whole turn from its start, and is closed along that pole.
    """
    kinds, parts, points, xy, _ = geometry
    steps, firsts = np.diff(xy[:, 0], prepend=0), points[:-1]
    jumps = np.where((abs(steps) > 180) & (abs(steps) < 360 - 1e-6), -np.sign(steps), 0)
    jumps[firsts] = 0
    if not jumps.any():
        return geometry
    turns, sizes, lasts = jumps.cumsum(), np.diff(points), points[1:] - 1
    xy[:, 0] += 360 * (turns - turns[firsts].repeat(sizes))

    # A hole goes to the copy of the world that its shell has gone to.
    shells = np.maximum.accumulate(np.arange(len(outer)) * outer)
    past_west = xy[firsts, 0] - np.minimum.reduceat(xy[:, 0], firsts)[shells]
    xy[:, 0] -= 360 * ((past_west + 1e-6) // 360 * ~outer).repeat(sizes)

    caps = (turns[lasts] != turns[firsts]) & (kinds.repeat(np.diff(parts)) == POLYGON)
    closing = xy[np.stack([lasts, firsts, firsts], axis=1)[caps]]
    closing[:, :2, 1] = np.copysign(90, np.add.reduceat(xy[:, 1], firsts)[caps, None])
    xy = np.insert(xy, points[1:][caps].repeat(3), closing.reshape(-1, 2), axis=0)
    return geometry._replace(points=(points + 3 * np.append(0, caps.cumsum())).astype(np.int32), xy=xy)
