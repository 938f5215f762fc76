import contextlib
import json
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geopandas
import matplotlib
import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image

from tests.drawing import BLUE, CLEAR, GREEN, RED, area, at, collection, colors, decode, draw, open_map
from tests.view.screen import Screen
from xgis_py import Map, StyleError, XgisError
from xgis_py.data.ticks import date_labels, number_labels

BLANK = {"version": 8, "sources": {}, "layers": []}
GREY, BLACK_TO_RED = (196, 196, 196, 255), ["#000", "#f00"]
LONS = [-3, -1, 1, 3]
BOXES = [shapely.box(lon - 1, -3, lon + 1, 3) for lon in LONS]


def shades(values, **options):
    """The colours of four areas with these values."""
    with open_map(BLANK) as map_:
        map_.add(geopandas.GeoDataFrame({"v": values}, geometry=BOXES), "v", opacity=1, **options)
        picture = map_.render()
        assert np.array_equal(picture, draw(json.loads(json.dumps(map_.style, allow_nan=False))))
        return [at(map_, picture, (lon, 0)) for lon in LONS]


@pytest.mark.parametrize(
    ("values", "options", "reds"),
    [
        ([0, 25, 100, np.nan], {}, [0, 64, 255]),
        (pd.array([0, 25, 100, None], "Int64"), {"vmin": 20, "vmax": 30}, [0, 128, 255]),
        (np.array([0, 25, 100, None], object), {}, [0, 64, 255]),
        ([1, 10, 100, None], {"scale": "log"}, [0, 128, 255]),
        ([1, 2, 1000, None], {"scale": "quantile"}, [0, 128, 255]),
        ([1, 1, 1000, None], {"scale": "quantile"}, [0, 0, 255]),
        ([0, 1, 1, np.inf], {}, [0, 255, 255]),
        ([7, 7, 7, None], {}, [128, 128, 128]),
        (pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05", None]), {}, [0, 64, 255]),
        (
            pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05", None]),
            {"vmax": "2024-01-03"},
            [0, 128, 255],
        ),
    ],
)
def test_numbers_and_dates_follow_the_colour_map(values, options, reds):
    *known, missing = shades(values, cmap=BLACK_TO_RED, **options)
    assert np.allclose([it[0] for it in known], reds, atol=2)
    assert missing == GREY


@pytest.mark.parametrize("cmap", ["magma_r", matplotlib.colormaps["magma_r"]])
def test_matplotlibs_colours(cmap):
    expected = matplotlib.colormaps["magma_r"]([0, 0.3, 0.5, 1], bytes=True)
    assert np.allclose(shades([0, 3, 5, 10], cmap=cmap), expected, atol=4)


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["b", "a", "b", None], {}, [GREEN, RED, GREEN, GREY]),
        (pd.Categorical(["low", "high", "mid", None], ["low", "mid", "high"]), {}, [RED, BLUE, GREEN, GREY]),
        (pd.array([True, False, True, None], "boolean"), {}, [GREEN, RED, GREEN, GREY]),
        (pd.Categorical([1, 2, 9, None]), {}, [RED, GREEN, BLUE, GREY]),
        ([True, False, True, False], {}, [GREEN, RED, GREEN, RED]),
        ([10, 2, 2.5, None], {"categorical": True}, [BLUE, RED, GREEN, GREY]),
        (
            [1, 2, 1, None],
            {"cmap": {1: "blue", 2: (1, 0, 0)}, "missing_color": "lime"},
            [BLUE, RED, BLUE, GREEN],
        ),
        ([None] * 4, {}, [GREY] * 4),
        ([np.nan] * 4, {}, [GREY] * 4),
    ],
)
def test_categories_get_a_colour_each(values, options, expected):
    assert shades(values, **{"cmap": ["red", "lime", "blue"]} | options) == expected


def test_rare_categories_share_a_colour_and_common_ones_do_not():
    names = [f"rare {n}" for n in range(40)] + ["x", "y"] * 2
    with open_map(BLANK) as map_:
        id = map_.add((np.zeros(44), np.zeros(44), {"name": names}), "name")
        found = {
            it["properties"]["name"]: it["layer"]["paint"]["circle-color"]
            for it in map_.query_rendered_features()
        }
    assert id and len(set(found.values())) == 18
    assert [list(found.values()).count(found[name]) for name in "xy"] == [1, 1]


def test_each_kind_of_shape_gets_its_layers_and_the_index_is_the_id():
    shapes = [shapely.Point(-4, 4), shapely.LineString([(-4, -4), (4, -4)]), shapely.box(0, 0, 4, 4)]
    with open_map(BLANK) as map_:
        id = map_.add(geopandas.GeoSeries(shapes, [10, 20, 30]), color="red", opacity=1)
        found = {it["layer"]["id"]: it["id"] for it in map_.query_rendered_features()}
        assert found == {f"{id}-points": 10, f"{id}-lines": 20, f"{id}-areas": 30, f"{id}-outlines": 30}
        picture = map_.render()
        assert {at(map_, picture, place) for place in ((-4, 4), (0, -4), (2, 2))} == {RED}
        map_.remove(id)
        assert map_.style == BLANK


def test_an_id_replaces_and_a_refusal_changes_nothing():
    data = collection(area(0, 0, 1, 1, height=1))
    with open_map(BLANK) as map_:
        map_.add([(0, 0)], id="mine")
        map_.add(data, "height", id="mine")
        assert map_.layers == ["mine-areas", "mine-outlines"]
        assert map_.query_rendered_features()[0]["id"] == 0
        before = map_.style
        for options, message in [
            ({"column": "hieght"}, "no column 'hieght'.*height"),
            ({"column": "height", "cmap": "nope"}, "no colour map"),
            ({"column": "height", "scale": "log", "vmin": 0}, "above 0"),
            ({"column": "height", "vmin": 3, "vmax": 2}, "above vmax"),
            ({"cmap": "magma"}, "needs a column"),
            ({"color": "blurple"}, "not a CSS colour"),
            ({"opacity": 2}, "opacity"),
            ({"before": "nope"}, "no layer 'nope'"),
            ({"bounds": (0, 0, 1, 1)}, "a raster is"),
        ]:
            with pytest.raises(XgisError, match=message):
                map_.add(data, id="mine", **options)
        assert map_.style == before
        map_.set_style(before)
        with pytest.raises(StyleError, match="already has"):
            map_.add(data, id="mine")


def test_beneath_the_labels(public_data):
    for style, first in ((None, "sea-names"), (public_data / "basemap/liberty.json", "waterway_line_label")):
        with Map(style) as map_:
            map_.add([shapely.LineString([(0, 0), (1, 1)])], id="over")
            map_.add(BOXES, id="a", before="labels")
            map_.add([(0, 0)], id="b", before="labels")
            place = map_.layers.index(first)
            assert map_.layers[place - 3 : place] == ["a-areas", "a-outlines", "b-points"]


def test_fitting_to_data():
    frame = geopandas.GeoSeries(BOXES, crs=4326)
    with Map(BLANK, size=(300, 200)) as map_:
        map_.add(frame.to_crs(3857))
        corners = map_.project([(-4, 3), (4, -3)])
        assert (corners > 0).all() and (corners < (300, 200)).all() and np.ptp(corners[:, 1]) > 150
        map_.fit_bounds(frame.total_bounds, 10)
        expected = map_.camera
        map_.add([(100, 50)])
        assert map_.camera == expected
        map_.fit_bounds(frame.to_crs(3857), 10)
        assert (*map_.camera.center, map_.camera.zoom) == pytest.approx((0, 0, expected.zoom), abs=1e-6)
        map_.fit_bounds((np.array([178, -178]), np.array([-17, -18])))
        assert map_.bounds[::2] == pytest.approx((178, 182))
        with pytest.raises(XgisError, match="no coordinates"):
            map_.fit_bounds(frame[:0])


@pytest.mark.parametrize("west", [-20, 170])
def test_a_grids_rows_are_even_in_latitude(west):
    grid = np.ma.MaskedArray(np.arange(16.0).reshape(8, 2))
    grid[2, 0], grid[3, 1] = np.nan, np.ma.masked
    with Map(BLANK, size=(200, 400)) as map_:
        map_.add(grid, cmap=BLACK_TO_RED, bounds=(west, 0, west + 40, 80), opacity=1)
        picture, west = map_.render(), map_.camera.center[0] - 20
        for (row, column), value in np.ndenumerate(grid.filled(np.nan)):
            for latitude in (79.2 - 10 * row, 70.8 - 10 * row):
                expected = CLEAR if np.isnan(value) else (value * 17, 0, 0, 255)
                assert np.allclose(at(map_, picture, (west + 10 + 20 * column, latitude)), expected, atol=2)
        assert np.array_equal(
            picture, draw(map_.style, size=(200, 400), center=map_.camera.center, zoom=map_.camera.zoom)
        )


@pytest.mark.parametrize(
    ("grid", "cmap"),
    [
        (np.array([[False, True]]), ["red", "blue"]),
        (np.array([[3, 9]], np.uint8), {3: "red", 9: "blue"}),
        (np.array([[RED[:3], BLUE[:3]]], np.uint8), None),
    ],
)
def test_grids_of_classes_and_of_colours(grid, cmap):
    with open_map(BLANK) as map_:
        map_.add(grid, cmap=cmap, bounds=(-4, -4, 4, 4), opacity=1)
        assert [at(map_, map_.render(), (lon, 0)) for lon in (-2, 2)] == [RED, BLUE]


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_legend_shows_the_colours_while_its_data_does(ratio):
    far_away = {"lon": [90] * 3, "lat": [0] * 3, "kind": ["a", "b", None], "n": [1, 2, 3]}
    with open_map(BLANK, size=(300, 200), pixel_ratio=ratio) as map_:
        map_.add(far_away, "kind", ["red", "blue"], id="kinds", legend=True)
        map_.add(far_away, "n", ["lime", "black"], id="numbers", legend="Count")
        picture = map_.render()
        assert {RED, BLUE, GREY, GREEN} <= colors(picture) and not picture[:, : 90 * ratio].any()
        assert np.array_equal(decode(map_._repr_png_()), picture)
        assert not decode(map_.render_tile(2, 1, 1)).any()
        map_.set_layout_property("kinds-points", "visibility", "none")
        assert colors(map_.render()) & {RED, GREEN} == {GREEN}
        map_.remove("numbers")
        assert not map_.render().any()


def test_tick_labels():
    assert number_labels(np.array([0, 202_768, 1.38e9])) == ("0", "203k", "1.38B")
    assert number_labels(np.array([1990, 2007, 2024.0])) == ("1990", "2007", "2024")
    assert number_labels(np.array([1.0001, 1.0002, 1.0003])) == ("1.0001", "1.0002", "1.0003")
    assert date_labels(np.array([0, 1800, 3600.0])) == ("1970-01-01 00:00", "00:30", "01:00")


def test_the_choropleth_example(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "out.png")])
    runpy.run_path(str(Path(__file__).parents[2] / "playground/choropleth.py"))
    red, _, blue = np.array(Image.open(tmp_path / "out.png").convert("RGB"), int).transpose(2, 0, 1)
    assert 0.1 < (red > blue + 60).mean() < 0.5


def test_a_view_shows_added_data_and_its_legend_and_picks_from_it():
    with contextlib.closing(Screen(BLANK, size=(256, 128))) as screen:
        id = screen.map.add({"lon": [-4], "lat": [0], "v": ["a"]}, "v", ["red"], legend=True)
        assert RED in colors(screen.settle()[:, 200:])
        screen.map.set_data(id, {"lon": [0, -8], "lat": [0, 0], "v": ["a", None]})
        screen.settle()
        screen.click(*screen.map.project((-8, 0)))
        assert [it["id"] for it in screen.of_type("click")[0].features] == [1]


def test_threads_that_add_at_once_get_an_id_each():
    both = threading.Barrier(2)

    class Slow:
        @property
        def __geo_interface__(self):
            both.wait(30)
            return BOXES[0].__geo_interface__

    with open_map(BLANK) as map_, ThreadPoolExecutor(2) as pool:
        assert set(pool.map(map_.add, [Slow(), Slow()])) == {"data-1", "data-2"} == set(map_.style["sources"])


def test_data_that_is_added_again_keeps_its_place():
    with open_map(BLANK) as map_:
        for id in ("low", "grid", "high", "grid"):
            map_.add(np.ones((2, 2)), bounds=(0, 0, 1, 1), id=id)
        assert map_.layers == ["low-raster", "grid-raster", "high-raster"]
        with pytest.raises(StyleError, match='did you mean "grid-raster"'):
            map_.add(BOXES, before="grid")


def test_numbers_held_as_text_are_categories_in_order_and_take_no_scale():
    reds = [red for red, *_ in shades(["100", "5", "20", "7"], cmap="gray")]
    assert np.argsort(reds).tolist() == [1, 3, 2, 0]
    with pytest.raises(XgisError, match="categories such as 'NA'"):
        shades(["5", "NA", "100", "20"], vmin=0, vmax=100)
    with pytest.raises(XgisError, match="above 0"):
        shades([-1, -2, 0, -3], scale="log")


def test_empty_data_keeps_its_scale_for_what_comes_later():
    with open_map(BLANK) as map_:
        id = map_.add({"lon": [], "lat": [], "v": []}, "v", BLACK_TO_RED, vmin=0, vmax=9, opacity=1)
        map_.set_data(id, {"lon": [0], "lat": [0], "v": [9]})
        assert RED in colors(map_.render())


def test_on_the_built_in_map_paths_start_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("land.geojson").write_text(json.dumps(collection(area(-50, -50, 50, 50))))
    with Map(size=(64, 64), center=(0, 0), zoom=3, attribution=False) as map_:
        map_.set_data(map_.add(BOXES, color="red", opacity=1), "land.geojson")
        assert colors(map_.render()) == {RED}
        with Map(map_.style, size=(64, 64)) as copy:
            assert copy.attribution == "Natural Earth" and copy.render().any()
    with pytest.raises(StyleError, match="GeoJSON, not a style"):
        Map("land.geojson")


@pytest.mark.parametrize("form", [list, lambda shapes: shapely.GeometryCollection(shapes).__geo_interface__])
def test_new_kinds_of_shape_get_their_layers_in_place(form):
    line = shapely.LineString([(-9, 0), (9, 0)])
    with open_map(BLANK) as map_, open_map(BLANK) as fresh:
        for each, shapes in ((map_, [line]), (fresh, [BOXES[0], line, shapely.Point(4, 4)])):
            each.add(shapes, id="own", color="red")
            each.add([shapely.Point(0, 0)], id="above")
        map_.set_data("own", form([BOXES[0], line, shapely.Point(4, 4)]))
        assert map_.layers == fresh.layers
        assert all(at(map_, map_.render(), place)[3] for place in [(-3, 2), (4, 4)])


def test_new_data_does_not_bring_back_a_removed_layer():
    with open_map(BLANK) as map_:
        map_.add(BOXES, id="own")
        map_.remove_layer("own-outlines")
        map_.set_data("own", BOXES[1:])
        assert map_.layers == ["own-areas"]
