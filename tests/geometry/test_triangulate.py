import numpy as np
import pytest

from xgis_py.geometry.triangulate import triangulate
from xgis_py.table.geometry import LINE, POINT, POLYGON, Geometry


def geometry_of(*features, kind=POLYGON):
    rings = [np.asarray(ring, float) for feature in features for ring in feature]
    if kind == POLYGON:
        rings = [np.vstack([ring, ring[:1]]) for ring in rings]
    return Geometry(
        np.full(len(features), kind, np.uint8),
        np.cumsum([0, *map(len, features)], dtype=np.int32),
        np.cumsum([0, *map(len, rings)], dtype=np.int32),
        np.vstack([np.empty((0, 2)), *rings]),
        np.zeros((len(rings), 2)),
    )


def cross(u, v):
    return u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]


def area(rings):
    """Of one ring or a stack of them; positive if clockwise where y runs down."""
    edges = np.asarray(rings, float) - np.asarray(rings, float)[..., :1, :]
    return cross(edges, np.roll(edges, -1, -2)).sum(-1) / 2


def winding(rings, samples):
    """How many times a ring, or a stack of them, goes round each sample."""
    a = np.asarray(rings, float).reshape(-1, 1, 2) - samples
    b = np.roll(rings, -1, -2).reshape(-1, 1, 2) - samples
    return np.rint(np.arctan2(cross(a, b), (a * b).sum(-1)).sum(0) / (2 * np.pi))


def fill(rings, kind=POLYGON):
    """The corners of one feature's triangles, (n, 3, 2)."""
    geometry = geometry_of(rings, kind=kind)
    triangles, starts = triangulate(geometry, np.zeros(1, np.int32))
    assert triangles.dtype == np.int32
    assert starts.tolist() == [0, len(triangles)]
    assert ((triangles >= 0) & (triangles < len(geometry.xy))).all()
    if kind == POLYGON:
        assert not np.isin(triangles, geometry.points[1:] - 1).any()
    return geometry.xy[triangles]


def assert_covers(triangles, rings):
    """Each place inside the rings is under exactly one triangle, and no other place under any."""
    assert (area(triangles) > 0).all()
    assert area(triangles).sum() == pytest.approx(abs(sum(map(area, rings))), rel=1e-9)
    points = np.vstack(rings)
    samples = np.random.default_rng(0).uniform(points.min(0), points.max(0), (200, 2))
    assert (winding(triangles, samples) == abs(sum(winding(ring, samples) for ring in rings))).all()


def box(west, north, east, south):
    return [(west, north), (east, north), (east, south), (west, south)]


def hole(*sides):
    return box(*sides)[::-1]


def star(rng, points, radius=1000.0, inner=0.3):
    angles = (np.arange(points) + rng.uniform(0, 0.9, points)) * 2 * np.pi / points
    return np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(inner * radius, radius, (points, 1))


SQUARE = box(0, 0, 12, 12)
SHAPES = {
    "triangle": [[(0, 0), (5, 1), (2, 4)]],
    "repeated and collinear points": [
        [(0, 0), (0, 0), (3, 0), (6, 0), (6, 6), (6, 6), (3, 3), (0, 6), (0, 0)]
    ],
    "spikes out and in": [[(0, 0), (4, 0), (4, -5), (4, 0), (8, 0), (8, 8), (4, 8), (4, 3), (4, 8), (0, 8)]],
    "holes in a row": [SQUARE, hole(7, 2, 9, 4), hole(1, 2, 3, 4), hole(4, 2, 6, 4), hole(4, 6, 6, 8)],
    "two polygons": [SQUARE, hole(2, 2, 10, 10), box(4, 4, 8, 8), hole(5, 5, 6, 6)],
    "holes touch an edge": [SQUARE, [(0, 3), (2, 4), (2, 2)], [(0, 9), (2, 10), (2, 8)], hole(5, 5, 7, 10)],
    "hole touches a corner": [SQUARE, [(0, 0), (2, 5), (5, 2)], hole(7, 1, 9, 3)],
    "hole touches two edges": [SQUARE, [(0, 6), (6, 8), (12, 6), (6, 4)]],
    "holes touch each other": [
        SQUARE,
        hole(2, 2, 4, 4),
        hole(4, 4, 6, 6),
        hole(6, 2, 8, 4),
        hole(2, 6, 4, 8),
    ],
    "holes share an edge": [SQUARE, hole(2, 2, 5, 6), hole(5, 3, 8, 8)],
    "hole shares a corner's edges": [SQUARE, hole(0, 0, 5, 5)],
    "ring touches itself": [[(0, 0), (6, 0), (4, 4), (8, 4), (6, 0), (12, 0), (12, 12), (0, 12)]],
    "lobes meet at a point": [[(0, 0), (9, 1), (9, 2), (0, 0), (9, 4), (9, 5)]],
    "sliver along a border": [[(0, 0), (12, 0), (12, 4), (9, 4), (9, 0), (3, 0), (3, 4), (0, 4)]],
    "sliver round a border's corner": [
        [(0, 0), (12, 0), (12, 12), (9, 12), (12, 9), (12, 0), (3, 0), (0, 3)],
    ],
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_are_covered_exactly_however_they_are_turned(name):
    for flip in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        for axes in ([0, 1], [1, 0]):
            for start in range(3):
                rings = [np.roll(np.array(ring)[:, axes] * flip, start, 0) for ring in SHAPES[name]]
                assert_covers(fill(rings), rings)


@pytest.mark.parametrize("points", [5, 12, 40, 300, 4000])
def test_stars_with_holes(points):
    rng = np.random.default_rng(points)
    centres = [(x, y) for x in (-60, 0, 60) for y in (-60, 0, 60)]
    rings = [star(rng, points, inner=0.6), *(star(rng, 7, 29)[::-1] + centre for centre in centres)]
    assert_covers(fill(rings), rings)


@pytest.mark.parametrize("seed", range(30))
def test_square_holes_that_touch_on_all_sides(seed):
    cells = np.argwhere(np.random.default_rng(seed).random((7, 7)) < 0.35)
    rings = [box(-1, -1, 8, 8), *(hole(x, y, x + 1, y + 1) for x, y in cells)]
    assert_covers(fill(rings), rings)


def test_huge_ring():
    ring = star(np.random.default_rng(0), 200_000, 4000, inner=0.98)
    triangles = fill([ring])
    assert len(triangles) == len(ring) - 2
    assert area(triangles).sum() == pytest.approx(area(ring), rel=1e-9)


def test_thousands_of_holes():
    holes = [hole(x, y, x + 3, y + 3) for x in range(1, 500, 5) for y in range(1, 250, 5)]
    assert area(fill([box(0, 0, 500, 250), *holes])).sum() == 500 * 250 - 9 * 5000


@pytest.mark.parametrize("outside", [hole(-5, 2, -3, 4), hole(15, 2, 18, 4), hole(2, 20, 4, 22)])
def test_a_hole_outside_its_ring_is_ignored(outside):
    assert_covers(fill([SQUARE, outside]), [SQUARE])


def test_a_small_twist_spoils_only_its_own_area():
    ring = [(0, 0), (50, 0), (52, -2), (49, -2), (51, 0), (100, 0), (100, 100), (50, 60), (0, 100)]
    assert area(fill([ring])).sum() == pytest.approx(area(ring), abs=100)


def test_a_flat_ring_does_not_decide_the_winding():
    rings = [hole(0, 0, 9, 9), box(2, 2, 4, 4)]
    assert_covers(fill([[(0, 0), (5, 5), (2, 2)], *rings]), rings)


def test_lines_are_filled_as_if_closed_and_points_are_not():
    assert_covers(fill([SQUARE], LINE), [SQUARE])
    assert len(fill([SQUARE], POINT)) == 0


def test_starts_follow_the_features_asked_for():
    geometry = geometry_of([box(0, 0, 1, 1)], [], [box(0, 0, 2, 2)], [SQUARE, hole(1, 1, 2, 2)])
    triangles, starts = triangulate(geometry, np.array([3, 1, 0, 3], np.int32))
    areas = [area(geometry.xy[part]).sum() for part in np.split(triangles, starts[1:-1])]
    assert areas == [143, 0, 1, 143]
    triangles, starts = triangulate(geometry, np.empty(0, np.int32))
    assert (triangles.shape, starts.tolist()) == ((0, 3), [0])


def test_a_long_strip_gets_short_triangles():
    bank = np.c_[np.arange(500) * 10, np.arange(500) % 2]
    assert np.ptp(fill([np.vstack([bank, bank[::-1] + np.array([0, 10])])]), axis=1).max() <= 40


@pytest.mark.parametrize("poison", [0, np.nan, np.inf, 1e150, 1e300])
def test_scribbles_end_and_stay_in_bounds(poison):
    rng = np.random.default_rng(1)
    for _ in range(60):
        rings = [
            rng.integers(0, 9, (rng.integers(1, 60), 2)).astype(float) for _ in range(rng.integers(1, 6))
        ]
        rings[-1][0, rng.integers(2)] = poison
        assert np.isfinite(fill(rings)).all()
