"""Containment and distance between a table's features and a few fixed shapes.

Points are complex numbers, x + yi. Every feature vertex starts a segment, which has no length if
nothing follows it, so points, lines and rings are all treated alike. The kernels are imported on
first use, since checking a style must not load numba.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xgis_py.geo.mercator import to_lonlat, to_world
from xgis_py.style.expression.batch import Array
from xgis_py.table.arrays import Bools, Doubles
from xgis_py.table.geometry import EXTENT, LINE, POINT, POLYGON, Geometry

if TYPE_CHECKING:  # importing it loads numba, which checking a style does not need
    from xgis_py.table.features import FeatureTable

# The WGS 84 ellipsoid.
_EQUATOR_METRES_PER_DEGREE = 6378137 * np.pi / 180
_ECCENTRICITY_SQUARED = (2 - 1 / 298.257223563) / 298.257223563


class Shape(NamedTuple):
    """The rings of one polygon, or any number of lines and points, in degrees."""

    parts: tuple[tuple[tuple[float, float], ...], ...]
    is_area: bool

    def segments(self) -> Doubles:
        """(2, n, 2): the starts and the ends."""
        starts = [point for part in self.parts for point in part]
        ends = [point for part in self.parts for point in (*part[1:], part[0 if self.is_area else -1])]
        return np.array([starts, ends])


class _Vertices(NamedTuple):
    part: Array
    feature: Array
    kind: Array
    following: Array  # the vertex at which each one's segment ends


def within(table: "FeatureTable", areas: Sequence[Shape]) -> Bools:
    """Whether each point, and each line, of a feature is strictly inside one area. Polygons never are."""
    from xgis_py.style.expression.segments import keep_enclosed

    geometry, tile = table.geometry, table.tile.wrapped()
    vertices, world = _vertices(geometry), float(EXTENT << tile.z)
    corner = complex(tile.x, tile.y) * EXTENT
    outlines = [_complex(np.floor(to_world(area.segments()) * world + 0.5)) - corner for area in areas]
    points = _nearest_copy(_complex(geometry.xy), np.concatenate(outlines, axis=1).real, vertices, world)
    placed = np.zeros(len(points), np.bool_)
    for starts, ends in outlines:
        inside = (vertices.kind != POLYGON) & _inside_box(points, starts)
        keep_enclosed(points, vertices.following, starts, ends, inside)
        whole_part = np.bincount(vertices.part, ~inside, len(geometry.points)) == 0
        placed |= np.where(vertices.kind == LINE, whole_part[vertices.part], inside)
    passed = np.zeros(len(table), np.bool_)
    passed[vertices.feature] = True
    passed[vertices.feature[~placed]] = False
    return passed


def distances(table: "FeatureTable", shapes: Sequence[Shape]) -> Doubles:
    """Metres from each feature to the nearest shape, on a plane that fits the Earth where it starts."""
    from xgis_py.style.expression.segments import mark_covering, narrow_gaps

    geometry, tile = table.geometry, table.tile.wrapped()
    vertices = _vertices(geometry)
    points = _complex(to_lonlat((geometry.xy / EXTENT + (tile.x, tile.y)) / (1 << tile.z)))
    east, north = _metres_per_degree(points.imag[geometry.points[geometry.parts[vertices.feature]]])
    gaps, covers = np.full(len(points), np.inf), np.zeros(len(table), np.bool_)
    bounds = geometry.points[geometry.parts]
    for shape in shapes:
        starts, ends = _complex(shape.segments())
        narrow_gaps(points, vertices.following, east, north, starts, ends, shape.is_area, gaps)
        # A part that crosses no edge may still lie wholly inside a feature.
        firsts = np.array([complex(*part[0]) for part in shape.parts])
        mark_covering(points, vertices.following, geometry.kinds, bounds, firsts, covers)
    nearest = np.full(len(table), np.nan)
    np.fmin.at(nearest, vertices.feature, gaps)
    nearest[covers] = 0
    return nearest


def _vertices(geometry: Geometry) -> _Vertices:
    part = np.repeat(np.arange(len(geometry.points) - 1), np.diff(geometry.points))
    feature = np.repeat(np.arange(len(geometry.kinds)), np.diff(geometry.parts))[part]
    kind, index = geometry.kinds[feature], np.arange(len(part))
    return _Vertices(part, feature, kind, index + ((kind != POINT) & (index + 1 < geometry.points[part + 1])))


def _nearest_copy(points: Array, shape_x: Doubles, vertices: _Vertices, world: float) -> Array:
    """Move points by a world's width towards a shape that reaches past the antimeridian."""
    x, west, east = points.real, shape_x.min(), shape_x.max()
    turns = 1.0 * ((x < west) & (east - x > world / 2)) - ((x > east) & (x - west > world / 2))
    if turns.any():  # a line that spans half the world stays where it is
        first = np.flatnonzero(np.diff(vertices.feature, prepend=-1))
        wide = np.maximum.reduceat(x, first) - np.minimum.reduceat(x, first) > world / 2
        turns[wide.repeat(np.diff(first, append=len(x))) & (vertices.kind == LINE)] = 0
    return np.asarray(points + turns * world)


def _metres_per_degree(latitude: Doubles) -> tuple[Doubles, Doubles]:
    radians = np.radians(latitude)
    flattened = 1 - _ECCENTRICITY_SQUARED * np.sin(radians) ** 2
    normal = _EQUATOR_METRES_PER_DEGREE / np.sqrt(flattened)
    return normal * np.cos(radians), normal * (1 - _ECCENTRICITY_SQUARED) / flattened


def _complex(xy: Doubles) -> Array:
    return np.asarray(xy[..., 0] + 1j * xy[..., 1])


def _inside_box(points: Array, corners: Array) -> Array:
    across = (points.real > corners.real.min()) & (points.real < corners.real.max())
    return np.asarray(across & (points.imag > corners.imag.min()) & (points.imag < corners.imag.max()))
