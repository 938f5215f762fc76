import itertools

import numpy as np
import pytest

from tests.drawing import WHITE, at, colors, decode, draw, feature, layer, open_map
from tests.effects.town import DEGREES, building, difference, extrusion, town
from tests.makers import box, mvt, polygon, write_mbtiles
from xgis_py.painters import sheet_draws

VIEW = {"size": (128, 128), "zoom": 16, "pitch": 55}
both_samples = pytest.mark.parametrize("samples", [1, 4])


def crowd(count, spread=50):
    rng = np.random.default_rng(1)
    palette = itertools.cycle(["red", "lime", "blue", "orange"])
    return [
        building(x, y, x + width, y + depth, height, color=next(palette), of="ab"[index % 2])
        for index, (x, y, width, depth, height) in enumerate(
            rng.uniform((-spread, -spread, 10, 10, 5), (spread, spread, 40, 40, 60), (count, 5)).tolist()
        )
    ]


@both_samples
def test_the_order_of_see_through_features_does_not_matter(samples):
    glass = extrusion("a", see_through=True, color=["get", "color"], opacity=0.4)
    features = crowd(40)
    shuffled = [features[index] for index in np.random.default_rng(2).permutation(40)]
    one, other = (draw(town(it, glass), samples=samples, **VIEW) for it in (features, shuffled))
    assert len(colors(one)) > 50
    assert difference(one, other).max() <= 2


@both_samples
@pytest.mark.parametrize("see_through", [(False, False), (False, True), (True, True)])
def test_neighbouring_translucent_layers_show_through_each_other_in_either_order(samples, see_through):
    red = extrusion("a", see_through[0], color="red", opacity=0.5)
    blue = extrusion("b", see_through[1], color="blue", opacity=0.7)
    one, other = (draw(town(crowd(12), *it), samples=samples, **VIEW) for it in ((red, blue), (blue, red)))
    assert difference(one, other).max() <= 2
    purple = (one[..., 0] > one[..., 1] + 30.0) & (one[..., 2] > one[..., 1] + 30.0)
    assert purple.sum() > 200


def test_the_nearer_of_two_surfaces_weighs_more():
    features = [building(-20, -20, 20, 20, 100, color="red"), building(-20, -20, 20, 20, 1, color="blue")]
    glass = extrusion("a", see_through=True, color=["get", "color"], opacity=0.5)
    red, green, blue, _ = draw(town(features, glass), size=(128, 128), zoom=16)[60, 60].tolist()
    assert red > blue + 50 > green + 50


@both_samples
def test_a_translucent_layer_shows_its_nearest_surface_once(samples):
    features = crowd(12) * 2  # every face coincides with another
    picture = draw(town(features, extrusion("a", color="black", opacity=0.5)), samples=samples, **VIEW)
    assert abs(int(picture[..., 0].min()) - 131) <= 1


@both_samples
@pytest.mark.parametrize("see_through", [False, True])
def test_a_solid_building_hides_a_translucent_one_and_a_circle(samples, see_through):
    hidden, beside = (0, 20 * DEGREES), (50 * DEGREES, 20 * DEGREES)
    features = [
        building(-30, -20, 30, 0, 60, of="solid"),
        building(-10, 10, 10, 15, 10, of="glass"),
        building(40, 0, 60, 10, 30, of="glass"),
        *(feature("Point", it, of="dots") for it in (hidden, beside)),
    ]
    solid = extrusion("solid", color="red")
    rest = (
        extrusion("glass", see_through, color="blue", opacity=0.5),
        layer("circle", color="lime", radius=4, filter=["==", ["get", "of"], "dots"]),
    )
    alone = draw(town(features, solid), samples=samples, **VIEW)
    without = draw(town(features, *rest), samples=samples, **VIEW)
    with open_map(town(features, solid, *rest), samples=samples, **VIEW) as map_:
        picture = map_.render()
        assert map_.last_frame.passes == ("background", "opaque", "oit", "points")
        assert at(map_, without, hidden) == at(map_, picture, beside) == (0, 255, 0, 255)
    wall = alone[..., 1] < 20
    assert (without[wall][:, 0] < 200).sum() > 100
    assert (picture[wall] == alone[wall]).all()


@both_samples
@pytest.mark.parametrize("opacity", [1, 0.6])
def test_a_translucent_building_hides_those_of_later_layers_but_no_circles(samples, opacity):
    behind = (-20 * DEGREES, 20 * DEGREES)
    features = [
        building(-30, -20, 30, 0, 60, of="glass"),
        building(0, 10, 20, 15, 10, of="later"),
        feature("Point", behind, of="dots"),
    ]
    glass = extrusion("glass", color="blue", opacity=0.5)
    dots = layer("circle", color="lime", radius=4, filter=["==", ["get", "of"], "dots"])
    between = layer("background", "between", opacity=0.1)
    later = extrusion("later", color="red", opacity=opacity)
    with open_map(town(features, glass, between, later, dots), samples=samples, **VIEW) as map_:
        picture = map_.render()
        assert at(map_, picture, behind) == (0, 255, 0, 255)
        map_.remove_layer("later")
        assert (map_.render() == picture).all()


@both_samples
@pytest.mark.parametrize("see_through", [False, True])
@pytest.mark.parametrize("source", [{}, {"maxzoom": 13}, {"buffer": 0}])
def test_no_band_or_wall_shows_at_tile_borders(samples, see_through, source):
    glass = extrusion("a", see_through, color="black", opacity=0.5)
    style = town([building(-41, -37, 33, 29)], glass, **source)
    picture = draw(style, samples=samples, bearing=25, **VIEW)
    assert abs(int(picture[..., 0].min()) - 131) <= 1
    assert np.ptp(picture[45:75, 48:80, 0]) <= 1


@pytest.mark.parametrize("bearing", [0, 90, 180, 270])
def test_a_wall_right_on_a_tile_border_is_drawn_once(bearing):
    glass = extrusion("a", see_through=True, color="black", opacity=0.5)
    for sign in (1, -1):
        on, off = (
            draw(town([building(gap, gap, 30 * sign, 30 * sign)], glass), bearing=bearing + 20, **VIEW)
            for gap in (0, 0.1 * sign)
        )
        assert (difference(on, off) > 2).sum() < 25


def test_a_tower_rises_into_view_from_a_tile_outside_it():
    view = {"size": (128, 512), "zoom": 16, "pitch": 60, "center": (300 * DEGREES, 500 * DEGREES)}
    tower = building(250, -60, 350, -20, 300)
    assert colors(draw(town([tower], layer("fill")), **view)) == {WHITE}
    assert len(colors(draw(town([tower], extrusion("a")), **view))) > 1


@pytest.mark.parametrize(
    "view", [{}, {"pitch": 40, "bearing": 130}, {"pitch": 75, "bearing": -60, "roll": 30, "zoom": 17}]
)
def test_skipping_lots_of_walls_changes_no_pixel(view, monkeypatch):
    style = town(crowd(600, 400), extrusion("a", color=["get", "color"], translate=[30, -20]))
    with open_map(style | {"light": {}}, **{"size": (256, 256), "zoom": 16} | view) as map_:
        picture, drawn = map_.render(), map_.last_frame.primitives
        monkeypatch.setattr(sheet_draws, "lots_in_view", lambda lots, *_: np.arange(len(lots)))
        assert (map_.render() == picture).all()
        assert drawn < map_.last_frame.primitives


@pytest.mark.parametrize("height", [30, 500_000])
def test_tiles_show_roofs_on_their_footprints_with_the_tallest_on_top(height):
    features = [
        building(-40, -40, 40, 40, height, color="red"),
        building(0, 20, 90, 90, height / 2, color="blue"),
    ]
    roofs = extrusion("a", color=["get", "color"])
    with open_map(town(features, roofs)) as map_:
        tile = decode(map_.render_tile(16, 2**15, 2**15 - 1))
        assert map_.last_frame.primitives <= 6
    with open_map(town(features[::-1], layer("fill", color=["get", "color"], antialias=False))) as map_:
        footprints = decode(map_.render_tile(16, 2**15, 2**15 - 1))
    assert difference(tile, footprints).max() <= 8


def test_vector_tiles_with_buffers_add_up_to_one_building(tmp_path):
    tiles = {
        (14, 8191, 8191): mvt({"b": [polygon(box(3900, 3900, 4160, 4000))]}),
        (14, 8192, 8191): mvt({"b": [polygon(box(-64, 3900, 200, 4000))]}),
    }
    path = write_mbtiles(tmp_path / "b.mbtiles", tiles, format="pbf", minzoom=14, maxzoom=14)
    style = town([], extrusion("a", True, color="black", opacity=0.5, height=30, source_layer="b"))
    style["sources"]["data"] = {"type": "vector", "url": f"mbtiles://{path}"}
    for zoom in (14, 16):
        picture = draw(style, size=(128, 128), center=(0, 87 * DEGREES), zoom=zoom, pitch=40, bearing=15)
        assert {color[0] // 4 for color in colors(picture)} == {131 // 4, 255 // 4}


def test_a_wall_pattern_carries_on_across_tile_borders():
    stripes = np.full((7, 7, 4), 255, np.uint8)
    stripes[:3, :, 0] = stripes[:, :3, 1] = 0
    pictures = []
    for zoom_levels in (10, 16):  # the second leaves the border between source tiles
        style = town([building(-40, 5, 40, 30)], extrusion("a", pattern="stripes"), maxzoom=zoom_levels)
        with open_map(style, **VIEW) as map_:
            map_.add_image("stripes", stripes)
            pictures.append(map_.render())
    for picture in pictures:
        row = picture[55, 40:88, 1] < 128
        starts = np.flatnonzero(row[1:] & ~row[:-1])
        assert len(starts) > 4
        assert np.ptp(np.diff(starts)) <= 1


def test_rounded_corners_take_off_the_corners_alone():
    square = extrusion("a", height=0)
    rounded = square | {"layout": {"fill-extrusion-rounded-corner-distance": 12}}
    sharp, blunt = (
        draw(town([building(-35, -35, 35, 35)], it), size=(256, 256), zoom=18)[..., 0] < 128
        for it in (square, rounded)
    )
    assert not (blunt & ~sharp).any()
    assert 1 - blunt.sum() / sharp.sum() == pytest.approx((4 - np.pi) * (12 / 70) ** 2, rel=0.25)


def test_overdraw_counts_solid_extrusions_and_leaves_out_translucent_ones():
    with open_map(town([building(-40, -40, 40, 40)], extrusion("a")), **VIEW) as map_:
        assert ((map_.overdraw_counts() == 1) == (map_.render()[..., 0] < 128)).all()
        map_.set_paint_property("a", "fill-extrusion-opacity", 0.5)
        assert not map_.overdraw_counts().any()


def test_a_layer_between_two_translucent_ones_parts_them_even_where_it_has_no_features():
    red, blue = extrusion("a", color="red", opacity=0.5), extrusion("b", color="blue", opacity=0.7)
    unseen = layer("line", color="transparent", filter=["has", "road"])
    road = feature("LineString", [[-1, 0], [1, 0]], road=True, of="none")
    near, far = (draw(town([*crowd(12), *it], red, unseen, blue), **VIEW) for it in ([road], []))
    assert np.array_equal(near, far)
    assert difference(far, draw(town(crowd(12), red, blue), **VIEW)).max() > 20
