import itertools

import numpy as np
import pytest

from xgis_py import LimitError, XgisError
from xgis_py.errors import Reporter
from xgis_py.geo.mercator import to_lonlat, to_world
from xgis_py.publish.pyramid.region import Region, area_edges, bounds_edges
from xgis_py.sources.fetch import Fetcher


def listed(edges, first, last=None, levels=2):
    region = Region(edges, range(first, (last or first) + 1))
    tiles = [tile for group in region.groups(levels) for tile in group]
    assert len(tiles) == len(set(tiles)) == region.count
    return tiles


def shape(kind, coordinates):
    return area_edges({"type": kind, "coordinates": coordinates}, Fetcher(), Reporter())


def box(west, north, east, south, zoom):
    """A ring, from tile numbers."""
    corners = [(west, north), (east, north), (east, south), (west, south), (west, north)]
    return to_lonlat(np.divide(corners, 2**zoom)).tolist()


@pytest.mark.parametrize("levels", [0, 2, 3])
def test_the_world_has_every_tile_once(levels):
    assert len(listed(bounds_edges((-180, -90, 180, 90)), 0, 5, levels)) == 1365


def test_bounds_on_tile_borders_take_no_neighbours():
    (west, north), _, (east, south), *_ = box(8298, 5635, 8300, 5636, 14)
    assert listed(bounds_edges((west, south, east, north)), 14) == [(14, 8298, 5635), (14, 8299, 5635)]


@pytest.mark.parametrize("west, east", [(170, -170), (170, 190), (-190, -170)])
def test_bounds_cross_the_antimeridian(west, east):
    edges = bounds_edges((west, 1, east, 10))
    assert sorted(listed(edges, 0, 2)) == [(0, 0, 0), (1, 0, 0), (1, 1, 0), (2, 0, 1), (2, 3, 1)]
    bounds, center = Region(edges, range(1)).extent
    assert bounds == (-180, 1, 180, 10)
    assert abs(center[0]) == 180


def test_a_hole_is_left_out_and_an_overlap_is_not():
    holed = shape("Polygon", [box(1, 1, 6, 6, 3), box(2, 2, 5, 5, 3)])
    assert len(listed(holed, 3)) == 25 - 9
    overlapping = shape("MultiPolygon", [[box(1, 1, 6, 6, 3)], [box(2, 2, 5, 5, 3)[::-1]]])
    assert len(listed(overlapping, 3)) == 25


def test_points_and_lines_take_the_tiles_that_they_touch():
    assert listed(shape("MultiPoint", [[-100, 50], [100, -50]]), 2) == [(2, 0, 1), (2, 3, 2)]
    assert len(listed(shape("LineString", [[-100, 50], [100, 50], [100, -50]]), 2)) == 5


@pytest.mark.parametrize("seed", range(5))
def test_a_triangle_takes_exactly_the_tiles_that_it_meets(seed):
    ring = np.random.default_rng(seed).uniform((-170, -80), (170, 80), (3, 2))
    corners = to_world(ring) * 32
    sides = np.roll(corners, 1, axis=0) - corners
    axes = np.concatenate([np.eye(2), sides[:, ::-1] * (1, -1)]).T

    def meets(x, y):
        square, triangle = np.add([(0, 0), (0, 1), (1, 0), (1, 1)], (x, y)) @ axes, corners @ axes
        return ((square.min(0) < triangle.max(0)) & (triangle.min(0) < square.max(0))).all()

    expected = {(5, x, y) for x in range(32) for y in range(32) if meets(x, y)}
    assert set(listed(shape("Polygon", [ring[[0, 1, 2, 0]].tolist()]), 5)) == expected


def test_the_descendants_of_a_tile_come_together():
    tiles = listed(bounds_edges((-180, -90, 180, 90)), 4, 6)
    ancestors = [tile.ancestor(2) for tile in tiles]
    assert sum(a != b for a, b in itertools.pairwise(ancestors)) == 15


def test_a_planet_is_counted_without_being_listed():
    world = bounds_edges((-180, -90, 180, 90))
    assert Region(world, range(15)).count == (4**15 - 1) // 3
    with pytest.raises(LimitError, match="more tiles"):
        Region(world, range(24, 25))


def test_an_empty_area_is_refused():
    empty = area_edges({"type": "FeatureCollection", "features": []}, Fetcher(), Reporter())
    with pytest.raises(XgisError, match="no tile"):
        Region(empty, range(3))
