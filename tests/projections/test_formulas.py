"""The camera's side of each projection, which needs no GPU."""

import numpy as np
import pyproj
import pytest

from tests.drawing import open_map, style
from tests.projections.views import CENTERS, CURVED, FLAT, degrees_apart, scatter, screen_grid, world_zoom
from xgis_py import Map, XgisError
from xgis_py.errors import XgisWarning
from xgis_py.geo.cover import cover
from xgis_py.geo.mercator import to_world
from xgis_py.geo.moves import pinned
from xgis_py.geo.projections import PROJECTIONS

EMPTY = style([])


def views():
    for center in CENTERS:
        yield center, world_zoom(center, 0.3), scatter()
        near = np.random.default_rng(1).uniform(-0.004, 0.004, (50, 2))
        yield center, 16, np.add(center, near).clip((-360, -90), (360, 90))


@pytest.mark.parametrize("name", FLAT)
def test_project_agrees_with_proj_and_unproject_inverts_it(name):
    for center, zoom, places in views():
        if name == "mercator" and abs(center[1]) == 90:
            continue
        with open_map(EMPTY, size=(800, 600), center=center, zoom=zoom, projection=name) as map_:
            ours = map_.project(places)
            shown = ~np.isnan(ours[:, 0])
            assert shown.mean() > 0.4
            crs = pyproj.CRS(map_.crs)
            sphere = "EPSG:4326" if name == "mercator" else "+proj=longlat +R=6371008.8"
            to_metres = pyproj.Transformer.from_crs(
                sphere, crs, always_xy=True, force_over=name == "mercator"
            )
            x, y = to_metres.transform(*places[shown].T)
            left, right, bottom, top = map_.extent
            theirs = np.stack([(x - left) / (right - left) * 800, (top - y) / (top - bottom) * 600], 1)
            # Within a few hundred metres of a pole, PROJ's own rounding is more than this at that scale.
            if zoom < 16 or abs(center[1]) < 90:
                assert np.abs(ours[shown] - theirs).max() < 0.05
            back = map_.unproject(ours[shown])
            assert np.abs(map_.project(back) - ours[shown]).max() < 0.05
            assert degrees_apart(back, places[shown]).max() < 1e-5


def test_the_globe_is_a_sphere_in_perspective():
    places = scatter()
    with open_map(EMPTY, size=(800, 600), center=(30, 0), zoom=1, projection="globe") as map_:
        radius, distance = 1024 / (2 * np.pi), 900
        lon, lat = np.radians(places - (30, 0)).T
        x, y, z = radius * np.array([np.cos(lat) * np.sin(lon), np.sin(lat), np.cos(lat) * np.cos(lon)])
        expected = (400, 300) + np.stack([x, -y], 1) * (distance / (distance + radius - z))[:, None]
        expected[z < radius**2 / (radius + distance)] = np.nan
        assert map_.project(places) == pytest.approx(expected, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("zoom", [1, 11.01, 11.5, 11.99, 16])
def test_the_globe_turns_into_mercator_without_a_jump(zoom):
    view = {"size": (800, 600), "center": (11, 48), "zoom": zoom, "pitch": 30, "bearing": 20}
    points = screen_grid((200, 200), 50).reshape(-1, 2) + np.array((320, 220))
    with open_map(EMPTY, projection="globe", **view) as globe, open_map(EMPTY, **view) as flat:
        places = globe.unproject(points)
        assert globe.project(places) == pytest.approx(points, abs=1e-3)
        if zoom > 11:
            assert np.abs(flat.project(places) - points).max() <= 0.1 * max(12 - zoom, 1e-4)


@pytest.mark.parametrize("name", ["equirectangular", "natural-earth", "equal-earth"])
def test_the_two_ends_of_the_world_stay_on_their_sides(name):
    with open_map(EMPTY, size=(600, 400), zoom=0, projection=name) as map_:
        (west, _), (east, _) = map_.project([(-180, 20), (180, 20)])
    assert west < 100 and east == pytest.approx(600 - west)


@pytest.mark.parametrize("name", CURVED)
@pytest.mark.parametrize("view", [{"zoom": 2}, {"zoom": 4.5, "pitch": 70, "bearing": 40}, {"zoom": 9.2}])
def test_every_pixel_of_the_map_has_exactly_one_tile(name, view):
    for center in CENTERS:
        with open_map(EMPTY, size=(900, 500), center=center, projection=name, **view) as map_:
            tiles = np.array(cover(map_.camera), float)
            camera = map_.camera
        angles = camera.surface.under(screen_grid((900, 500), 7).reshape(-1, 2), camera.depth_range[1])
        places = np.degrees(angles[~np.isnan(angles[:, 0])]) + np.array((center[0], 0))
        world = to_world(places).clip((-9, 0), (9, 1 - 1e-12))
        holders = (np.floor(world[:, None] * 2 ** tiles[:, :1]) == tiles[:, 1:]).all(-1).sum(1)
        assert (holders == 1).all()
        assert len(tiles) < 200


@pytest.mark.parametrize("name", CURVED)
@pytest.mark.parametrize("bounds", [(2.2, 48.8, 2.5, 48.9), (-12, 35, 30, 62), (170, -48, -170, -12)])
def test_fit_bounds_shows_them_as_large_as_fits(name, bounds):
    west, south, east, north = bounds
    east += 360 * (east < west)
    places = np.stack(np.meshgrid(np.linspace(west, east, 9), np.linspace(south, north, 9)), -1)
    with open_map(EMPTY, size=(600, 400), projection=name) as map_:
        map_.fit_bounds(bounds, padding=20)
        reach = np.abs(map_.project(places) - (300, 200)) / (280, 180)
        assert 0.99 < reach.max() < 1.001
        seen = map_.bounds
        assert seen[0] < west and seen[1] < south and seen[2] > east and seen[3] > north
        assert seen[3] - seen[1] < 3 * (north - south)


@pytest.mark.parametrize("name", CURVED)
def test_without_a_camera_the_whole_world_shows(name):
    with Map(size=(800, 600), projection=name) as map_:
        first = map_.camera
        for _ in range(2):
            points = map_.project(scatter(20_000))
            points = points[~np.isnan(points[:, 0])]
            inside = ((points >= 0) & (points <= (800, 600))).all(1)
            assert inside.mean() > 0.75 if name in ("stereographic", "oblique-mercator") else inside.all()
            assert (np.ptp(points, axis=0) / (800, 600)).max() > 0.85
            map_.fit_bounds((-180, -90, 180, 90))
        assert first.projection == name


@pytest.mark.parametrize("name", ["orthographic", "globe", "stereographic"])
def test_bounds_round_a_pole_have_every_longitude(name):
    with open_map(EMPTY, size=(400, 400), center=(20, 84), zoom=1, projection=name) as map_:
        west, south, east, north = map_.bounds
    assert (west, east, north) == (-180, 180, 90) and 60 < south < 80


@pytest.mark.parametrize("name", CURVED)
def test_a_drag_holds_its_place_and_keeps_the_earth_s_size(name):
    with open_map(EMPTY, size=(600, 400), center=(170, 50), zoom=1, projection=name) as map_:
        before, place = map_.camera, map_.unproject((330, 190))
    after = pinned(before, place, (270, 240), keeps_size=True)
    assert after.project(place) == pytest.approx((270, 240), abs=0.01)
    assert after.pixels_per_metre == pytest.approx(before.pixels_per_metre)


def test_the_projection_is_the_style_s_until_one_is_chosen():
    round_style = EMPTY | {"projection": {"type": "globe"}}
    with open_map(round_style) as map_:
        assert map_.projection == "globe"
        for name in PROJECTIONS:
            map_.set_projection(name)
            map_.set_style(round_style)
            assert (map_.projection, map_.get_projection(), map_.camera.zoom) == (name, name, 2)
        map_.set_projection({"type": ["step", ["zoom"], "vertical-perspective", 3, "mercator"]})
        assert np.isnan(map_.project((170, 0))).all()
        map_.jump_to(zoom=3)
        assert np.isfinite(map_.project((170, 0))).all()
        map_.set_projection(None)
        assert map_.camera.surface


def test_bad_input_is_named():
    with pytest.raises(XgisError, match="did you mean 'equal-earth'"):
        Map(EMPTY, projection="EqualEarth")
    with pytest.raises(XgisError, match="no projection"):
        Map(EMPTY, projection=["globe"])
    with pytest.raises(XgisError, match="graticule"):
        Map(EMPTY, graticule=-5)
    with pytest.raises(XgisError, match="pitch must be from 0 to 90"):
        Map(EMPTY, pitch=95)
    with pytest.warns(XgisWarning, match="albers"), Map(EMPTY | {"projection": {"type": "albers"}}) as map_:
        assert map_.projection == "mercator"
    with Map(EMPTY, projection="globe") as map_, pytest.raises(XgisError, match="no coordinate system"):
        _ = map_.extent
