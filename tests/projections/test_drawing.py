"""What is drawn agrees with `project`, in every projection."""

import numpy as np
import pytest

from tests import makers
from tests.drawing import (
    BLUE,
    CLEAR,
    RED,
    area,
    at,
    collection,
    colors,
    decode,
    feature,
    layer,
    open_map,
    style,
)
from tests.projections.views import CENTERS, CURVED, degrees_apart, scatter, screen_grid, world_zoom
from xgis_py.geo.projections import PROJECTIONS

SIZE = (360, 300)
DOT = {"id": "dot", "type": "symbol", "source": "data"}
DOT["layout"] = {"icon-image": "dot", "icon-allow-overlap": True, "icon-size": 1.01}


def places_under(map_):
    return map_.unproject(screen_grid(map_.camera.size))


def eroded(mask):
    padded = np.pad(mask, 1, "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).all((2, 3))


def spaced(map_, places):
    """Those of `places` that are well inside the picture and clear of each other, and their pixels."""
    kept = []
    for place, point in zip(places, map_.project(places), strict=True):
        inside = (point > 8).all() and (point < np.subtract(SIZE, 8)).all()
        if inside and all(np.abs(point - other).max() > 14 for _, other in kept):
            kept.append((place, point))
    return map(np.array, zip(*kept, strict=True))


@pytest.mark.parametrize("name", PROJECTIONS)
@pytest.mark.parametrize("marks", [layer("circle", radius=2.5), DOT], ids=["circles", "labels"])
def test_marks_are_drawn_where_project_says_and_none_from_the_far_side(name, marks):
    views = [(center, world_zoom(center)) for center in CENTERS]
    views += [(center, zoom) for center in ((151.2, -33.9), (180, 71)) for zoom in (8, 11.5, 16, 20)]
    with open_map(style([], marks, maxzoom=22), size=SIZE, projection=name) as map_:
        map_.add_image("dot", np.full((4, 4, 4), 255, np.uint8))
        for center, zoom in views:
            if name == "mercator" and zoom < 0:
                zoom = 0
            map_.jump_to(center=center, zoom=zoom, bearing=25)
            places = scatter(80) if zoom < 1 else map_.unproject(screen_grid(SIZE, 47).reshape(-1, 2) + 9.3)
            # Tiles round a place a little, which can bring it over the horizon.
            hidden = places[np.isnan(map_.project(places[:, None] + [(0, -0.1), (0, 0.1)])).all((1, 2))]
            places, points = spaced(map_, places)
            map_.set_data("data", collection(*(feature("Point", it.tolist()) for it in (*places, *hidden))))
            ink = map_.render()[..., 3].astype(float)
            for x, y in points:
                window = np.s_[round(y) - 6 : round(y) + 6, round(x) - 6 : round(x) + 6]
                middle = np.average(screen_grid(SIZE)[window], (0, 1), ink[window])
                assert np.hypot(*(middle - (x, y))) < 1, (center, zoom)
                ink[window] = 0
            assert name == "mercator" or not ink.any(), (center, zoom)


@pytest.mark.parametrize("name", CURVED)
def test_nothing_jitters_at_zoom_20(name):
    pixel = 360 / 512 / 2**20
    dot = style([feature("Point", [151.2, -33.9])], layer("circle", radius=6), maxzoom=22)
    with open_map(dot, zoom=20, projection=name) as map_:
        misses = []
        for step in range(12):
            map_.jump_to(center=(151.2 + step * 0.37 * pixel, -33.9 + step * 0.23 * pixel))
            middle = np.average(screen_grid((64, 64)), (0, 1), map_.render()[..., 3])
            misses.append(middle - map_.project((151.2, -33.9)))
    assert np.ptp(misses, axis=0).max() < 0.05


@pytest.mark.parametrize("name", CURVED)
@pytest.mark.parametrize("kind", ["background", "fill", "raster"])
def test_a_translucent_world_has_no_seam_needle_or_open_cap(name, kind, tmp_path):
    world = style([area(-180, -90, 180, 90)], layer(kind, color="blue", opacity=0.5))
    if kind == "raster":
        (tmp_path / "tile.png").write_bytes(makers.picture((0, 0, 255, 128)))
        world["sources"]["data"] = {"type": "raster", "tiles": [str(tmp_path / "tile.png")], "maxzoom": 4}
        world["layers"] = [layer("raster")]
    elif kind == "fill":
        world["layers"][0]["paint"]["fill-antialias"] = False
    views = [{"center": center, "zoom": world_zoom(center, -0.7)} for center in CENTERS]
    views += [
        {"center": (0, 90), "zoom": 3},
        {"center": (179.9, 0.1), "zoom": 6.3, "pitch": 50, "bearing": 31},
    ]
    with open_map(world, size=(361, 301), projection=name) as map_:
        for view in views:
            map_.jump_to(**view)
            alpha, on_map = map_.render()[..., 3], ~np.isnan(places_under(map_)[..., 0])
            assert set(np.unique(alpha[eroded(on_map)])) <= {127, 128}, view
            assert not alpha[eroded(~on_map)].any(), view


@pytest.mark.parametrize("name", CURVED)
def test_long_edges_curve(name):
    with open_map(style([area(-150, -20, 100, 55)], layer("fill")), size=SIZE, projection=name) as map_:
        for center in CENTERS:
            map_.jump_to(center=center, zoom=world_zoom(center, -0.7))
            places, filled = places_under(map_), map_.render()[..., 3] > 127
            inside = ((places > (-150, -20)) & (places < (100, 55))).all(-1)
            clear_of_antipode = ~(degrees_apart(center, places.reshape(-1, 2)) > 165).reshape(inside.shape)
            clear_of_antipode &= eroded(~np.isnan(places[..., 0]))
            assert filled[eroded(inside) & clear_of_antipode].all(), center
            assert not filled[eroded(~inside) & clear_of_antipode].any(), center


@pytest.mark.parametrize("name", CURVED)
def test_a_line_keeps_its_course_and_its_width(name):
    route = style([feature("LineString", [[-60, 50], [70, 50]])], layer("line", width=6, opacity=0.5))
    with open_map(route, size=SIZE, zoom=0.5, center=(5, 30), projection=name) as map_:
        alpha = map_.render()[..., 3]
        course = map_.project(np.stack([np.linspace(-59, 69, 200), np.full(200, 50)], 1))
    assert (alpha[tuple(course.astype(int).T[::-1])] > 120).all()
    assert alpha.max() <= 128
    assert alpha[:, 180].sum() / 127.5 == pytest.approx(
        5.3 if name == "globe" else 6, abs=0.2
    )  # in perspective


@pytest.mark.parametrize("name", PROJECTIONS)
def test_the_background_is_cleared_to_only_where_the_world_fills_the_view(name):
    sea = style([], layer("background", color="blue"))
    with open_map(sea, size=(200, 200), zoom=-3.5, projection=name) as map_:
        picture, counts = map_.render(), map_.overdraw_counts()
        assert (tuple(picture[0, 0]), tuple(picture[100, 100])) == (CLEAR, BLUE)
        assert (counts == (picture[..., 3] > 0)).all()

        map_.jump_to(zoom=5)
        assert colors(map_.render()) == {BLUE}
        assert map_.last_frame.draws == 0
        assert not map_.overdraw_counts().any()


@pytest.mark.parametrize("name", CURVED)
def test_an_image_lies_between_its_corners(name, tmp_path):
    (tmp_path / "red.png").write_bytes(makers.picture(RED))
    corners = [[160, 50], [210, 50], [210, 10], [160, 10]]
    source = {"type": "image", "url": str(tmp_path / "red.png"), "coordinates": corners}
    picture = {"version": 8, "sources": {"data": source}, "layers": [layer("raster")]}
    with open_map(picture, size=SIZE, center=(-175, 30), zoom=0.5, projection=name) as map_:
        drawn = map_.render()
        assert {at(map_, drawn, it) for it in ((162, 48), (208, 12), (180, 30))} == {RED}
        assert {at(map_, drawn, it) for it in ((158, 30), (185, 52), (212, 30), (185, 8))} == {CLEAR}


@pytest.mark.parametrize("name", ["globe", "orthographic", "equal-earth", "oblique-mercator"])
def test_extrusions_stand_on_the_near_side_only(name):
    blocks = style([area(-10, -10, 10, 10), area(165, -10, 179, 10)], layer("fill-extrusion", height=1e5))
    with open_map(blocks, size=SIZE, center=(0, 0), zoom=-0.7, projection=name) as map_:
        map_.jump_to(center=(-5, 0))
        alpha, places = map_.render()[..., 3], places_under(map_)
    near_one = (np.abs(places[..., 1]) < 14) & (
        (np.abs(places[..., 0]) < 14) | (np.abs(places[..., 0]) > 161)
    )
    assert alpha[150, 182] == 255
    assert not alpha[eroded(~near_one)].any()


@pytest.mark.parametrize("name", PROJECTIONS)
def test_the_graticule_runs_along_round_degrees(name):
    with open_map(style([]), size=SIZE, center=(173, 41), zoom=1.5, projection=name, graticule=20) as map_:
        picture = map_.render()
        assert all(at(map_, picture, it)[3] > 20 for it in ((180, 33), (160, 47), (171, 40), (187, 40)))
        assert all(at(map_, picture, it) == CLEAR for it in ((170, 30), (190, 50)))
        map_.graticule = False
        assert not map_.render().any()


def test_the_sky_is_over_a_pitched_map_and_the_atmosphere_round_the_globe():
    day = style([], layer("background", color="blue")) | {"sky": {"sky-color": "red", "sky-horizon-blend": 0}}
    with open_map(day, size=(200, 200), zoom=10, pitch=85) as map_:
        picture = map_.render()
        assert (tuple(picture[5, 100]), tuple(picture[195, 100])) == (RED, BLUE)
        map_.set_projection("globe")
        map_.jump_to(zoom=0, pitch=0, center=(0, 0))
        hazy = map_.render()
        map_.set_sky({"atmosphere-blend": 0})
        plain = map_.render()
    assert colors(plain) == {BLUE, CLEAR}
    assert tuple(hazy[0, 0]) == CLEAR and (hazy[..., 3] > 0).sum() > (plain[..., 3] > 0).sum()


@pytest.mark.parametrize("name", ["equal-earth", "globe"])
def test_multisampling_leaves_no_seam_either(name):
    tint = style([area(-180, -90, 180, 90)], layer("fill", color="blue", opacity=0.5, antialias=False))
    with open_map(
        tint, size=SIZE, center=(170, 10), zoom=3.2, bearing=17, projection=name, samples=4
    ) as map_:
        assert len(colors(map_.render())) == 1


def test_tiles_stay_in_mercator():
    land = style([area(-60, -30, 80, 70)], layer("fill")) | {"sky": {}}
    with open_map(land) as flat, open_map(land, projection="globe", graticule=True) as globe:
        globe.render()
        assert (decode(globe.render_tile(1, 1, 0)) == decode(flat.render_tile(1, 1, 0))).all()
