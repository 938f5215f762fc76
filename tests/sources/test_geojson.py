import contextlib
import gzip
import json

import numpy as np
import pytest

from tests.makers import area, box, shapes
from xgis_py.errors import LimitError, Reporter, SourceError, XgisWarning
from xgis_py.geo.mercator import to_lonlat, to_world
from xgis_py.geo.tile import TileID
from xgis_py.sources.geojson.read import read_geojson
from xgis_py.table.column import ABSENT

ROOT = TileID(0, 0, 0)


def shape(type, units):
    """A geometry from coordinates in the units of tile 0/0/0."""
    return {"type": type, "coordinates": degrees(units)}


def degrees(units):
    if isinstance(units[0], list | tuple):
        return [*map(degrees, units)]
    return to_lonlat(np.divide(units, 8192)).tolist()


def feature(geometry, id=None, **properties):
    return {"type": "Feature", "id": id, "properties": properties, "geometry": geometry}


def collection(*features):
    return {"type": "FeatureCollection", "features": features}


def values(table, name=None):
    column = table.attributes.column(name) if name else table.attributes.ids()
    return column.objects(len(table))


DOT = shape("Point", (4000, 3000))
SAMPLE = collection(
    feature(DOT, "a", name='é "}]\\', n=1, größe={"type": "Point", "x": [1, {}]}),
    feature(None, 5, name="nowhere"),
    feature(
        {"type": "GeometryCollection", "geometries": [DOT, shape("LineString", [(3000, 9), (5000, 9)])]},
        n=2.5,
    ),
    feature(
        shape("MultiPolygon", [[box(3000, 0, 4000, 900)], [box(5000, 0, 6000, 900)]]), 7, name=None, n=-3
    ),
)


def check_sample(opened):
    table = opened.load(ROOT)[""]
    assert table.geometry.kinds.tolist() == [1, 1, 2, 3]
    assert shapes(table.geometry)[:3] == [[[(4000, 3000)]], [[(4000, 3000)]], [[(3000, 9), (5000, 9)]]]
    assert [area(ring) for ring in shapes(table.geometry)[3]] == [900_000, 900_000]
    assert values(table) == ["a", ABSENT, ABSENT, 7]
    assert values(table, "name") == ['é "}]\\', ABSENT, ABSENT, None]
    assert values(table, "n") == [1, 2.5, 2.5, -3] and table.attributes.column(
        "n"
    ) is table.attributes.column("n")
    assert values(table, "größe")[0] == {"type": "Point", "x": [1, {}]}
    assert table.attributes.row(3) == {"name": None, "n": -3}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SAMPLE).encode(),
        json.dumps(SAMPLE, indent="\t", sort_keys=True).replace("\n", "\r\n").encode(),
        json.dumps(SAMPLE, ensure_ascii=False, separators=(",", " : ")).encode("utf-8-sig"),
        json.dumps(SAMPLE).encode("utf-16"),
        gzip.compress(json.dumps(SAMPLE).encode()),
        json.dumps({"crs": {"type": "name", "properties": {}}, "bbox": [0, 0, 1, 1], **SAMPLE}).encode(),
        "".join(json.dumps(each) + "\n" for each in SAMPLE["features"]).encode(),
        "".join(f"\x1e{json.dumps(each, indent=1)}\n" for each in SAMPLE["features"]).encode(),
    ],
    ids=["plain", "indented", "bom", "utf-16", "gzip", "foreign", "lines", "sequence"],
)
def test_files_as_people_have_them(source, tmp_path, text):
    (tmp_path / "a.geojson").write_bytes(text)
    check_sample(source("geojson", data="a.geojson"))


def test_nan_as_python_writes_it_is_null_but_not_within_text():
    text = json.dumps(collection(feature(DOT, name='a "NaN" \\', depth=float("nan")))).encode()
    _, attributes = read_geojson(text, "it", Reporter())
    assert attributes.row(0) == {"name": 'a "NaN" \\', "depth": None}
    with pytest.raises(SourceError, match="not valid JSON"):
        read_geojson(text[:-2], "it", Reporter())


def test_inline_data(source):
    check_sample(source("geojson", data=SAMPLE))
    for data in (DOT, feature(DOT), {"type": "Point", "coordinates": np.array([*DOT["coordinates"], 99])}):
        assert shapes(source("geojson", data=data).load(ROOT)[""].geometry) == [[[(4000, 3000)]]]


@pytest.mark.parametrize("cluster", [False, True])
@pytest.mark.parametrize("coordinates", [[], [[]], None])
def test_nothing_to_draw(source, coordinates, cluster):
    for data in (collection(), feature(None), {"type": "Polygon", "coordinates": coordinates}):
        assert source("geojson", data=data, cluster=cluster).load(ROOT) is None


def test_numbers_are_read_as_python_reads_them():
    texts = [
        "0",
        "-0.0",
        "12",
        "1e1",
        "-1.5E+1",
        "25e-3",
        "1e-400",
        "0." + "0" * 30 + "5e31",
        "3." + "14" * 20,
    ]
    texts += map(repr, np.random.default_rng(0).uniform(-80, 80, 200).tolist())
    text = '{"type":"MultiPoint","coordinates":[' + ",".join(f"[{t},{t},null]" for t in texts) + "]}"
    geometry, _ = read_geojson(text.encode(), "it", Reporter())
    assert np.allclose(geometry.xy, to_world([[float(t)] * 2 for t in texts]), rtol=0, atol=1e-15)


@pytest.mark.parametrize("outer_way", [1, -1])
@pytest.mark.parametrize("hole_way", [1, -1])
def test_rings_are_closed_and_rewound(source, outer_way, hole_way):
    rings = [box(3000, 3000, 4000, 4000)[::outer_way], box(3100, 3100, 3200, 3200)[::hole_way]]
    [found] = shapes(source("geojson", data=shape("MultiPolygon", [rings, rings])).load(ROOT)[""].geometry)
    assert [area(ring) for ring in found] == [1000**2, -(100**2)] * 2
    assert all(ring[0] == ring[-1] for ring in found)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"type": "Topology"}, 'it has no "type"'),
        (b"[1, 2]", "not GeoJSON"),
        (feature("POINT (1 2)"), "not GeoJSON"),
        (collection(feature(DOT), feature({"type": "point"})), 'feature 1 has no "type"'),
        (collection(feature(DOT), feature({**DOT, "type": "Polygon"})), "feature 1 is a Polygon, whose"),
        ({"type": "Point", "coordinates": ["1", "2"]}, r"must be \[longitude, latitude\]"),
        ({"type": "Point", "coordinates": [1, float("nan")]}, "must be"),
        ({"type": "Point", "coordinates": [1]}, "must be"),
        ({"type": "Point", "coordinates": [261845, 6250564]}, "not degrees"),
        (feature(DOT, when=object()), "holds a object"),
        (b'{"type": "Point", "coordinates": [1, 2', "not valid JSON"),
    ],
)
def test_bad_data_is_explained(source, data, message):
    with pytest.raises(SourceError, match=f"source 's': .*{message}"):
        source("geojson", data=data)


def test_swapped_axes_and_deep_nesting(source):
    with pytest.warns(XgisWarning, match="latitude of 122"):
        source("geojson", data={"type": "Point", "coordinates": [37, -122]})
    with pytest.raises(LimitError, match="nested too deeply"):
        source("geojson", data=b"[" * 100_000)


def test_ids_and_the_filter(source):
    assert values(source("geojson", data=SAMPLE, generateId=True).load(ROOT)[""]) == [0, 2, 2, 3]
    assert values(source("geojson", data=SAMPLE, promoteId="n").load(ROOT)[""]) == [1, 2.5, 2.5, -3]
    options = {"keep": lambda table: np.array(values(table, "n")) < 2}
    assert values(source("geojson", data=SAMPLE, options=options).load(ROOT)[""]) == ["a", 7]


@pytest.mark.parametrize(
    ("others", "buffer"), [([], 1), ([feature(shape("LineString", [(7000, 0), (7100, 9)]))], 2048)]
)
def test_a_tile_has_what_touches_it_and_only_their_values(source, others, buffer):
    units = np.random.default_rng(0).uniform(2100, 6000, (3000, 2))
    points = [feature(shape("Point", [*u]), n=n) for n, u in enumerate(units)]
    opened = source("geojson", data=collection(*points, *others))
    for tile in (TileID(1, 0, 1), TileID(4, 7, 8), TileID(7, *(units[0] // 64).astype(int).tolist())):
        local = units * 2**tile.z - np.multiply(tile[1:], 8192)
        inside = (abs(local - 4096) <= 4096 + buffer).all(1)
        table = opened.load(tile)[""]
        assert values(table, "n") == np.flatnonzero(inside).tolist()
        assert np.array_equal(table.geometry.xy, local[inside].round())
        assert len(table.attributes.column("n").values) == len(table)
    assert opened.load(TileID(5, 0, 0)) is None


def test_shapes_wrap_round_the_antimeridian(source):
    opened = source("geojson", data=shape("LineString", [(8000, 100), (8400, 100)]), buffer=0)
    assert shapes(opened.load(TileID(1, 1, 0))[""].geometry) == [[[(7808, 200), (8192, 200)]]]
    assert shapes(opened.load(TileID(1, 0, 0))[""].geometry) == [[[(0, 200), (416, 200)]]]


def test_detail_under_the_tolerance_goes_except_at_maxzoom(source):
    data = collection(
        feature(shape("LineString", [(3000, 100), (3200, 104), (3400, 100)])),
        feature(shape("Polygon", [box(3000, 200, 3004, 204)])),
        feature(shape("LineString", [(3000, 300), (3004, 300)])),
    )

    def sizes(zoom, **spec):
        return np.diff(
            source("geojson", data=data, **spec).load(TileID(zoom, 0, 0))[""].geometry.points
        ).tolist()

    assert sizes(0) == [2]
    assert sizes(1)[::2] == [3, 2]
    assert sizes(0, maxzoom=0) == sizes(0, tolerance=0) == [3, 5, 2]


def test_a_long_spiral_stays_within_the_tolerance(source):
    turns = np.arange(200_000)
    spiral = 0.5 + (turns / 1e6 * [np.cos(turns * np.pi / 2), np.sin(turns * np.pi / 2)]).T
    table = source("geojson", data={"type": "LineString", "coordinates": to_lonlat(spiral)}).load(ROOT)[""]
    assert np.allclose(table.geometry.xy[-190_000:], spiral[-190_000:] * 8192, atol=0.51, rtol=0)


def test_line_metrics(source):
    data, tile = shape("LineString", [(3000, 100), (5000, 100)]), TileID(1, 1, 0)
    measured = source("geojson", data=data, buffer=0, lineMetrics=True)
    assert np.allclose(measured.load(tile)[""].geometry.along, [(2192, 4000)])
    assert np.allclose(measured.load(ROOT)[""].geometry.along, [(0, 2000)])
    assert not source("geojson", data=data, buffer=0).load(tile)[""].geometry.along.any()


@pytest.mark.filterwarnings("ignore::xgis_py.XgisWarning")
def test_mutated_text_gives_tiles_or_an_error(source):
    original, random, sound = json.dumps(SAMPLE).encode(), np.random.default_rng(3), 0
    for _ in range(1500):
        start, other = random.integers(len(original), size=2)
        text = original[:start] + original[other : other + random.integers(9)] + original[start + other % 9 :]
        with contextlib.suppress(SourceError):
            for table in (source("geojson", data=text).load(ROOT) or {}).values():
                assert len(values(table)) == len(values(table, "name")) == len(shapes(table.geometry))
                assert np.isfinite(table.geometry.xy).all()
                sound += 1
    assert 100 < sound < 1400


def test_clusters(source):
    places = [(3000, 3000), (3100, 3000), (3000, 3200), (5000, 5000)]
    data = collection(*(feature(shape("Point", place), f"p{n}", n=n) for n, place in enumerate(places)))
    totals = {"sum": ["+", "n"], "top": [["max", ["accumulated"], ["get", "top"]], "n"]}
    options = {"evaluate": lambda name, table: table.attributes.column(name)}
    opened = source(
        "geojson", data=data, cluster=True, clusterMaxZoom=1, clusterProperties=totals, options=options
    )
    table = opened.load(ROOT)[""]
    assert shapes(table.geometry) == [[[(3033, 3067)]], [[(5000, 5000)]]]
    made = {
        "cluster": True,
        "cluster_id": 6,
        "point_count": 3,
        "point_count_abbreviated": 3,
        "sum": 3,
        "top": 2,
    }
    assert [table.attributes.row(0), table.attributes.row(1)] == [made, {"n": 3}]
    assert [values(table, name) for name in made] == [[value, ABSENT] for value in made.values()]
    assert (values(table), values(table, "n")) == ([6, "p3"], [ABSENT, 3])
    assert values(opened.load(TileID(2, 1, 1))[""]) == ["p0", "p1", "p2"]
    assert len(source("geojson", data=data, cluster=True, clusterMinPoints=4).load(ROOT)[""]) == 4
    with pytest.warns(XgisWarning, match="'all' is not supported"):
        source(
            "geojson", data=data, cluster=True, clusterProperties={"all": ["concat", "n"]}, options=options
        )


@pytest.mark.parametrize(("count", "short"), [(999, 999), (1000, "1k"), (1250, "1.3k"), (12_500, "13k")])
def test_clusters_count_every_point(source, count, short):
    data = {"type": "MultiPoint", "coordinates": np.random.default_rng(0).uniform(1, 9, (count, 2))}
    opened = source("geojson", data=data, cluster=True)
    assert values(opened.load(ROOT)[""], "point_count_abbreviated") == [short]
    counts = values(opened.load(TileID(5, 16, 15))[""], "point_count")
    assert len(counts) > 9 and sum(1 if each is ABSENT else each for each in counts) == count
