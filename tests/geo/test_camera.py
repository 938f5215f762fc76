import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xgis_py.geo.camera import Camera, Padding
from xgis_py.geo.cover import cover
from xgis_py.geo.framing import fitted, over_tile, visible_bounds
from xgis_py.geo.mercator import to_world
from xgis_py.geo.tile import TileID

cameras = st.builds(
    Camera,
    size=st.tuples(st.integers(50, 1500), st.integers(50, 1500)),
    center=st.tuples(st.floats(-180, 180), st.floats(-70, 70)),
    zoom=st.floats(6, 22),
    bearing=st.floats(-180, 180),
    pitch=st.floats(0, 62),
    fov=st.floats(10, 40),
)


def screen_grid(camera):
    return np.stack(np.meshgrid(*[np.linspace(0.01, 0.99, 7)] * 2), -1).reshape(-1, 2) * camera.size


@given(cameras)
def test_unproject_inverts_project(camera):
    points = screen_grid(camera)
    assert camera.project(camera.unproject(points)) == pytest.approx(points, abs=1e-3)


@given(cameras)
def test_exactly_one_tile_of_the_cover_lies_under_each_pixel(camera):
    tiles = cover(camera)
    for x, y in to_world(camera.unproject(screen_grid(camera))):
        assert sum((np.floor(x * 2**z), np.floor(y * 2**z)) == (i, j) for z, i, j in tiles) == (y < 1)


def test_angles_turn_the_way_that_maplibre_does():
    north = (0, 10)
    assert Camera((200, 100), zoom=0).project((90, 0)) == pytest.approx((228, 50))
    assert Camera((200, 100), bearing=90).project(north) == pytest.approx((100 - 14.295, 50), abs=1e-3)
    assert Camera((200, 100), roll=90).project(north) == pytest.approx((100 - 14.295, 50), abs=1e-3)
    assert 50 - 14.295 / 2 < Camera((200, 100), pitch=60).project(north)[1] < 50
    assert Camera((200, 100), padding=Padding(left=60, bottom=20)).project((0, 0)) == pytest.approx((130, 40))


def test_there_is_no_ground_above_the_horizon():
    assert np.isnan(Camera((200, 200), zoom=9, pitch=85).unproject((100, 0))).all()


@pytest.mark.parametrize("tile", [TileID(0, 0, 0), TileID(3, 7, 0), TileID(22, 3_000_001, 1_234_567)])
def test_the_view_of_a_tile_covers_only_that_tile(tile):
    assert cover(over_tile(tile, 512, 1)) == (tile,)


@pytest.mark.parametrize("bounds", [(2.2, 48.8, 2.5, 48.9), (170, -20, 190, 30), (-180, -85, 180, 85)])
@pytest.mark.parametrize("bearing", [0, 30])
def test_fitted_bounds_touch_the_padding(bounds, bearing):
    camera = fitted(Camera((800, 500), bearing=bearing), bounds, {"left": 100, "top": 20})
    corners = camera.project([(x, y) for x in bounds[::2] for y in bounds[1::2]])
    before, after = corners.min(axis=0) - (100, 20), (800, 500) - corners.max(axis=0)
    assert before == pytest.approx(after, abs=1e-6)
    assert before.min() == pytest.approx(0, abs=1e-6)


def test_bounds_may_cross_the_antimeridian_reach_the_poles_or_be_a_point():
    camera = Camera((512, 512))
    assert fitted(camera, (170, -20, -170, 30)) == fitted(camera, (170, -20, 190, 30))
    assert visible_bounds(fitted(camera, (-180, -90, 180, 90))) == pytest.approx(
        (-180, -85.051129, 180, 85.051129)
    )
    assert fitted(camera, (5, 6, 5, 6)).project((5, 6)) == pytest.approx((256, 256), abs=1e-3)
