import datetime
import json
import subprocess
import sys
import threading
from types import SimpleNamespace

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely

from tests.drawing import area, collection, draw, feature, layer, open_map, style
from tests.makers import Server
from xgis_py import SourceError
from xgis_py.sources.datasets.capture import capture
from xgis_py.sources.datasets.files import read_file

LON, LAT = np.array([1.0, -3.0]), np.array([2.0, 4.0])
EVERY_KIND = style([], layer("fill", color="red"), layer("line", color="blue"), layer("circle", radius=2))
SHAPES = [
    "POINT Z (1 2 3)",
    "MULTIPOINT (3 3, -3 1)",
    "LINESTRING (-4 -4, 0 -3, 4 -4)",
    "MULTILINESTRING ((-4 4, 0 3), (1 4, 4 4))",
    "POLYGON ((0 0, 0 3, 3 3, 3 0, 0 0), (1 1, 1 2, 2 2, 1 1))",
    "MULTIPOLYGON (((-4 0, -2 0, -2 2, -4 0)), ((-4 -3, -4 -1, -2 -1, -4 -3)))",
    "GEOMETRYCOLLECTION (POINT (4 -2), GEOMETRYCOLLECTION (LINESTRING (1 -1, 3 -2), POINT EMPTY))",
    "POLYGON EMPTY",
]


def features_of(data):
    return capture(data).__geo_interface__["features"]


def picture_of(data):
    with open_map(EVERY_KIND) as map_:
        map_.set_data("data", data)
        return map_.render()


@pytest.mark.parametrize(
    "data",
    [
        (LON, LAT),
        (LON.tolist(), LAT.tolist()),
        (LON.astype(np.float32), LAT.astype(int), {"n": [1, 2]}),
        np.stack([LON, LAT]).T,
        [(1, 2), (-3, 4)],
        ((1, 2), (-3, 4)),
        {"Longitude": LON, "Latitude": LAT},
        np.rec.fromarrays([LAT, LON], names="lat,lng"),
        pd.DataFrame({"x": pd.array(LON, "Float64"), "y": LAT}),
        SimpleNamespace(columns=["x", "y"], to_pandas=lambda: pd.DataFrame({"x": LON, "y": LAT})),
        list(shapely.points(LON, LAT)),
        pd.DataFrame({"geometry": shapely.points(LON, LAT), "type": ["a", "b"]}),
        shapely.points(LON, LAT),
        geopandas.points_from_xy(LON, LAT, crs=4326).to_crs(3857),
        geopandas.GeoSeries.from_xy(LON, LAT, crs=4326).to_crs(32631),
        [{"type": "Point", "coordinates": [1, 2]}, feature("Point", [-3, 4])],
    ],
)
def test_points_in_every_form(data):
    places = [it["geometry"]["coordinates"] for it in features_of(data)]
    assert np.allclose(places, [(1, 2), (-3, 4)])


def test_shapes_draw_as_their_geojson_does(tmp_path):
    shapes = shapely.from_wkt(SHAPES).tolist()
    as_json = [{"type": "Feature", "geometry": it.__geo_interface__} for it in shapes]
    expected = picture_of(collection(*as_json))
    assert expected.any()
    frame = geopandas.GeoDataFrame({"n": range(9)}, geometry=[*shapes, None], crs=4326)
    frame.to_crs(3857).to_file(tmp_path / "shapes é.gpkg")

    class Foreign:
        __geo_interface__ = collection(*as_json)

    forms = shapes, shapely.GeometryCollection(shapes), frame, frame.geometry, frame.to_crs(3035), Foreign()
    for data in (*forms, tmp_path / "shapes é.gpkg"):
        assert abs(picture_of(data).astype(int) - expected).max() < 40
    assert [it["id"] for it in features_of(frame)] == [0, 1, 2, 3, 4, 5, 6, 6, 7, 8]


@pytest.mark.parametrize("suffix", ["shp", "fgb", "gpkg"])
def test_a_style_may_name_a_gis_file(tmp_path, suffix):
    columns = {"n": pd.array([5, None], "Int64"), "name": ["Zürich", None]}
    frame = geopandas.GeoDataFrame(columns, geometry=shapely.points(LON, LAT), crs=4326)
    frame.to_crs(3857).to_file(tmp_path / f"a.{suffix}")
    document = EVERY_KIND | {"sources": {"data": {"type": "geojson", "data": f"a.{suffix}"}}}
    with open_map(document, base_url=tmp_path) as map_:
        (found,) = map_.query_rendered_features(map_.project((1, 2)))
    assert found["properties"] == {"n": 5, "name": "Zürich"} and type(found["properties"]["n"]) is int


@pytest.mark.parametrize(
    "text",
    [
        "lon,lat\n1,2\n−3,4\n-,-\nNA,n/a\n,\n",
        "lon;lat\n1,0;2,0\n-3,0;4,0\n",
        "lon, lat\r\n1, 2\r\n-3, 4\r\n",
        "WKT,n\nPOINT (1 2),1\nPOINT (-3 4),2\n",
    ],
)
def test_a_csv_as_people_save_it(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert np.array_equal(picture_of(tmp_path / "a.csv"), picture_of((LON, LAT)))


def test_a_csv_s_gaps_leave_its_numbers_numbers_and_its_codes_codes(tmp_path):
    (tmp_path / "a.csv").write_text("lon,lat,v,zip,land\n1,2,5.5,01234,NA\n3,4,NA,NA,FR\n")
    assert list(map(read_file(str(tmp_path / "a.csv")).attributes.row, range(2))) == [
        {"v": 5.5, "zip": "01234", "land": "NA"},
        {"v": None, "zip": "NA", "land": "FR"},
    ]


def test_records_and_columns_with_pandas_gaps_are_points():
    records = [{"lon": 1, "lat": 2, "type": "shop"}, {"lon": -3, "lat": 4}, {"lon": None}]
    frame = pd.DataFrame({"lon": [1, -3, pd.NA], "lat": [2, 4, pd.NA]})
    assert np.array_equal([picture_of(records), picture_of(frame)], [picture_of((LON, LAT))] * 2)


@pytest.mark.parametrize("crs", ["ESRI:54030", "ESRI:54009"])
def test_a_world_map_whose_shapes_touch_its_rim_is_reprojected(public_data, crs):
    countries = geopandas.read_file(public_data / "files/ne_110m_countries.geojson").geometry
    land = style([], layer("fill", color="red"))
    pictures = []
    for shapes in (countries, countries.to_crs(crs)):
        with open_map(land, size=(256, 256), zoom=-1) as map_:
            map_.set_data("data", shapes)
            pictures.append(map_.render()[..., 3] > 127)
    assert pictures[0].any() and (pictures[0] != pictures[1]).mean() < 0.001


def test_csv_and_bad_files(tmp_path):
    (tmp_path / "a.csv").write_text("name,Lat,Lon\na,2,1\nb,4,-3\n", "utf-8-sig")
    assert np.array_equal(picture_of(tmp_path / "a.csv"), picture_of((LON, LAT)))
    (tmp_path / "b.csv").write_text("name,n\na,2\n")
    (tmp_path / "c.shp").write_text("not a shapefile")
    (tmp_path / "e.csv").write_text("lon,lat\n1,2\n74.0W,40.7N\n")
    messages = {
        "b.csv": """needs columns "lon" and "lat".*'name', 'n'""",
        "c.shp": "cannot read",
        "d.gpkg": "is missing",
        "e.csv": "longitudes must be numbers.*74.0W",
    }
    for name, message in messages.items():
        with pytest.raises(SourceError, match=message):
            picture_of(tmp_path / name)
    with Server() as server, pytest.raises(SourceError, match="downloaded first"):
        picture_of(f"{server.url}/a.gpkg")


def test_reprojected_shapes_stay_whole_across_the_antimeridian():
    fiji = geopandas.GeoSeries([shapely.box(178, -18, 182, -16)], crs=4326).to_crs(3832)
    lons = np.array(features_of(fiji)[0]["geometry"]["coordinates"][0])[:, 0]
    assert np.ptp(lons) == pytest.approx(4)
    world = geopandas.GeoSeries([shapely.box(-180, -60, 180, 60)], crs=4326).to_crs(3857)
    assert np.ptp(np.array(features_of(world)[0]["geometry"]["coordinates"][0])[:, 0]) == pytest.approx(360)


def test_a_reprojected_ring_round_a_pole_is_a_cap_and_holes_follow_their_shells():
    cap = shapely.Point(0, 0).buffer(2e6)
    holed = (
        shapely.box(178, -18, 183, -16)
        - shapely.box(179, -17.5, 179.5, -17)
        - shapely.box(181, -17.5, 182, -17)
    )
    with open_map(style([], layer("fill")), size=(512, 512), zoom=0) as map_:

        def hits(*places):
            return [len(map_.query_rendered_features(map_.project(it))) for it in places]

        map_.set_data("data", geopandas.GeoSeries([cap], crs=3031))
        assert hits((-170, -80), (0, -84), (95, -75), (95, -65)) == [1, 1, 1, 0]
        map_.jump_to(center=(180, -17), zoom=5)
        map_.set_data("data", geopandas.GeoSeries([holed], crs=4326).to_crs(3832))
        assert hits((178.5, -17.2), (179.2, -17.2), (180.5, -17.2), (181.5, -17.2)) == [1, 0, 1, 0]


COLUMNS = [
    (np.array([1.5, np.nan]), 1.5),
    (pd.array([2**60 + 1, None], "Int64"), 2**60 + 1),
    (pd.array([3, None], "UInt8"), 3),
    (pd.array([1.5, None], "Float32"), 1.5),
    (pd.array([True, None], "boolean"), True),
    (pd.array(["a", None], "string"), "a"),
    (np.array(["a", np.nan], object), "a"),
    (np.array([[1, 2], pd.NA], object), [1, 2]),
    (pd.Categorical(["b", None], ["c", "b"]), "b"),
    (pd.cut([1, 9], [0, 5]), "(0, 5]"),
    (pd.to_datetime(["2024-03-01", None]), "2024-03-01"),
    (pd.to_datetime(["2024-03-01 12:00", None]).tz_localize("Europe/Paris"), "2024-03-01T11:00:00Z"),
    ([datetime.date(2024, 3, 1), None], "2024-03-01"),
    (pd.to_timedelta(["90s", None]), 90.0),
    (pd.PeriodIndex(["2024-03", None], freq="M"), "2024-03"),
]


@pytest.mark.parametrize(("values", "first"), COLUMNS)
def test_columns_keep_their_values_and_their_gaps(values, first):
    with open_map(style([], layer("circle"))) as map_:
        map_.set_data("data", pd.DataFrame({"lon": LON, "lat": LAT, "v": values}).set_axis(["p", "q"]))
        found = {it["id"]: it["properties"]["v"] for it in map_.query_rendered_features()}
        assert found == {"p": first, "q": None} and type(found["p"]) is type(first)
        assert [it["id"] for it in map_.query_rendered_features(filter=["has", "v"])] == ["p"]
        if first not in ([1, 2], 2**60 + 1):  # which a filter cannot spell
            assert len(map_.query_rendered_features(filter=["==", ["get", "v"], first])) == 1


def test_places_that_are_missing_keep_their_rows():
    lon = np.ma.MaskedArray([1, 2, np.nan, 4], [False, True, False, False])
    found = features_of(
        (lon, np.ones(4), {"n": np.ma.MaskedArray([5, 6, 7, 8], [True, False, False, False])})
    )
    assert [(bool(it["geometry"]), it["properties"].get("n")) for it in found] == [
        (True, None),
        (False, 6),
        (False, 7),
        (True, 8),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (geopandas.GeoSeries.from_xy([261845], [6250564]), "not degrees.*no CRS"),
        (geopandas.GeoSeries.from_xy([261845], [6250564], crs=4326), "not degrees.*CRS is the right one"),
        ((LAT, LON + 120), "Longitude comes first"),
        ((LON, LAT[:1]), "2 longitudes and 1 latitudes"),
        ((LON, LAT, {"n": [1]}), "'n' has 1 values for 2"),
        ({"lon": LON, "lat": LAT, "n": 5}, "'n' must be one-dimensional"),
        ((["a"], ["b"]), "must be numbers"),
        (np.zeros((4, 4)), "needs bounds"),
        (pd.DataFrame({"a": [1]}), "needs columns"),
        ([shapely.Point(0, 0), 5], "item 1 is a int"),
        (5, "not int"),
    ],
)
def test_bad_data_is_explained(data, message):
    with pytest.raises(SourceError, match=message):
        capture(data)


@pytest.mark.parametrize(
    "data", [[], np.empty((0, 2)), (LON[:0], LAT[:0]), geopandas.GeoDataFrame(geometry=[]), [None]]
)
def test_no_data_is_an_empty_picture(data):
    assert not picture_of(data).any()


def test_data_is_copied_and_the_style_is_json_that_draws_the_same():
    lon, sizes, shapes = LON.copy(), np.array([4.0, np.nan]), collection(area(-4, -4, 0, 0))
    with open_map(style([], layer("circle", radius=["case", ["has", "r"], ["get", "r"], 8]))) as map_:
        map_.set_data("data", {"lon": lon, "lat": LAT, "r": sizes})
        map_.add_layer(layer("fill") | {"source": {"type": "geojson", "data": shapes}})
        expected = draw(json.loads(json.dumps(map_.style, allow_nan=False)))
        lon[:], sizes[:], shapes["features"] = 0, 1, []
        assert expected.any() and np.array_equal(map_.render(), expected)


def test_any_thread_may_set_data_while_another_draws():
    with open_map(style([], layer("circle", radius=2))) as map_:

        def move():
            for x in np.linspace(-4, 4, 60):
                map_.set_data("data", (np.full(3, x), np.array([-3, 0, 3])))

        mover = threading.Thread(target=move)
        mover.start()
        while mover.is_alive():
            found = map_.query_rendered_features()
            assert len({it["geometry"]["coordinates"][0] for it in found}) <= 1
            map_.render()
        assert [it["geometry"]["coordinates"][0] for it in map_.query_rendered_features()] == [4] * 3


def test_arrays_need_none_of_the_optional_libraries():
    script = """
import sys, numpy, xgis_py
with xgis_py.Map({"version": 8, "sources": {}, "layers": []}, size=(32, 32)) as m:
    m.add({"lon": numpy.ones(2), "lat": numpy.ones(2), "v": [1, 2]}, "v", legend=True)
    m.render()
assert not {"pandas", "geopandas", "shapely", "pyproj", "pyogrio", "matplotlib"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("name", "advice"), [("a.parquet", "geopandas"), ("a.TIF", "its grid"), ("a.pmtiles", "vector or raster")]
)
def test_a_file_that_holds_no_features_for_us_says_what_to_do(tmp_path, name, advice):
    (tmp_path / name).write_bytes(b"\0\xff")
    with open_map(EVERY_KIND) as map_, pytest.raises(SourceError, match=advice):
        map_.add(tmp_path / name)
