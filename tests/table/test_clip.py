import itertools

import numpy as np
import pytest

from tests.makers import area, box, geometry, line, point, polygon, shapes
from xgis_py.geo.tile import TileID
from xgis_py.table.clip import zoom_in
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT, concatenate

ROOT = TileID(0, 0, 0)


def table(*features, tile=ROOT):
    return FeatureTable(tile, geometry(*features), None)


def length(part):
    return np.hypot(*np.diff(part, axis=0).T).sum()


def test_features_keep_their_indices_and_points_outside_go():
    features = table(
        point((5000, 5000)), point((10, 20), (5000, 20), (4100, 0)), line([(5000, 0), (6000, 0)])
    )
    assert shapes(zoom_in(features, TileID(1, 0, 0), 16)) == [[], [[(20, 40), (8200, 0)]], []]


def test_a_line_that_leaves_and_returns_carries_its_distance():
    features = table(line([(1000, 100), (5000, 100), (5000, 200), (1000, 200)]))
    features.geometry.along[0] = 7, 9000
    clipped = zoom_in(features, TileID(1, 0, 0), 0)
    assert shapes(clipped) == [[[(2000, 200), (8192, 200)], [(8192, 400), (2000, 400)]]]
    assert clipped.along.tolist() == [[14, 18000], [14 + 2 * (4000 + 100 + 904), 18000]]


def test_a_ring_that_is_clipped_away_takes_its_holes():
    gone, stray_hole = box(5000, 5000, 6000, 6000), box(10, 10, 20, 20)[::-1]
    shell, hole = box(100, 100, 5000, 400), box(200, 200, 300, 300)[::-1]
    [rings] = shapes(zoom_in(table(polygon(gone, stray_hole, shell, hole)), TileID(1, 0, 0), 0))
    assert [area(ring) for ring in rings] == [(8192 - 200) * 600, -200 * 200]


def test_a_ring_that_only_bends_round_the_tile_leaves_nothing():
    bend = [(5000, -900), (6000, -900), (6000, 6000), (-900, 6000), (-900, 5000), (5000, 5000)]
    assert shapes(zoom_in(table(polygon(bend)), TileID(1, 0, 0), 8)) == [[]]


def test_a_very_deep_child_is_exact():
    features = table(polygon(box(0, 0, 8192, 8192)), line([(0, 0), (8192, 8192)]), tile=TileID(2, 1, 3))
    [[ring], [part]] = shapes(zoom_in(features, TileID(25, (1 << 23) + 5_000_001, (3 << 23) + 5_000_001), 64))
    assert set(ring) == set(box(-64, -64, 8256, 8256))
    assert np.allclose(part, [(-64, -64), (8256, 8256)], atol=1e-3, rtol=0)


@pytest.mark.parametrize("seed", range(20))
def test_the_children_add_up_to_the_parent(seed):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 30, endpoint=False)[:: 1 if seed % 2 else -1]
    star = 4096 + random.uniform(300, 4000, (30, 1)) * np.stack([np.cos(angles), np.sin(angles)], 1)
    path = random.uniform(0, EXTENT, (25, 2))
    features, areas, runs = table(polygon(star.tolist()), line(path.tolist())), 0, []
    for x, y in itertools.product(range(4), repeat=2):
        clipped = zoom_in(features, TileID(2, x, y), 0)
        rings, parts = shapes(clipped)
        assert ((clipped.xy >= 0) & (clipped.xy <= EXTENT)).all()
        assert all(ring[0] == ring[-1] for ring in rings)
        areas += sum(map(area, rings))
        runs += zip(clipped.along[len(rings) :, 0], map(length, parts), strict=True)
    assert areas == pytest.approx(16 * area(star))
    starts, lengths = np.array(sorted(runs)).T
    assert [*starts, 4 * length(path)] == pytest.approx([0, *lengths.cumsum()])


def test_an_empty_table():
    assert shapes(zoom_in(table(), TileID(3, 1, 1), 8)) == []


def test_concatenation():
    features = point((1, 2)), polygon(box(0, 0, 1, 1), box(2, 2, 3, 3)), line([(0, 0), (5, 5)])
    assert shapes(concatenate([geometry(each) for each in features])) == shapes(geometry(*features))
