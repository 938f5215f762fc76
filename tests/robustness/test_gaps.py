"""A picture never lacks something in silence."""

import json
import warnings

import pytest

from tests.drawing import area, draw, feature, layer, open_map, style
from tests.makers import box, mvt, polygon
from tests.robustness.served import QUARTERS, SEA, TILES, served
from xgis_py import SourceError, XgisWarning
from xgis_py.errors import Reporter


def warnings_of(document, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with open_map(document, **{"zoom": 1} | options) as map_:
            map_.render(), map_.render()
    return [str(it.message) for it in caught]


@pytest.mark.parametrize("kind", TILES)
def test_absent_tiles_are_listed_in_every_frame_that_shows_them(server, kind):
    server.routes |= {"/1/0/0": TILES[kind], "/1/0/1": (204, {}, b""), "/1/1/0": b""}
    with open_map(served(server.url, kind, maxzoom=1), zoom=1) as map_:
        for _ in range(2):
            map_.render()
            assert map_.last_frame.absent_tiles == {"s": ((1, 0, 1), (1, 1, 0), (1, 1, 1))}
        map_.jump_to(center=(-90, 45), zoom=5)
        map_.render()
        assert map_.last_frame.absent_tiles == {}


@pytest.mark.parametrize("kind", TILES)
def test_a_source_with_no_tile_in_the_picture_gets_one_warning(server, kind):
    (message,) = warnings_of(served(server.url, kind))
    assert "source 's' has no tiles" in message


def test_a_picture_outside_its_only_source_gets_a_warning(server):
    document = served(server.url, bounds=[100, 10, 110, 20])
    (message,) = warnings_of(document, zoom=5)
    assert "outside its bounds" in message
    other = style([area(0, 0, 1, 1)], layer("fill"))
    other["sources"] |= document["sources"]
    assert warnings_of(other | {"layers": other["layers"] + document["layers"]}, zoom=5) == []


def test_the_empty_tiles_of_a_sparse_source_are_no_news(server):
    server.routes["/1/0/0"] = SEA
    with open_map(served(server.url)) as map_:
        assert map_.render_tile(1, 0, 0) != map_.render_tile(1, 1, 1)


@pytest.mark.parametrize("kind", TILES)
@pytest.mark.parametrize("failure", [(500, {}, b""), (403, {}, b""), b"<html>Quota exceeded</html>"])
def test_a_failed_tile_is_an_error_and_the_next_render_works(server, kind, failure):
    server.routes |= dict.fromkeys(QUARTERS, TILES[kind]) | {"/1/1/0": failure}
    with open_map(served(server.url, kind), zoom=1) as map_:
        with pytest.raises(SourceError, match="source 's', tile 1/1/0"):
            map_.render()
        server.routes["/1/1/0"] = TILES[kind]
        assert (map_.render() == draw(served(server.url, kind), zoom=1)).all()
        assert map_.last_frame.absent_tiles == {}


@pytest.mark.parametrize(
    ("used", "listed", "expected"),
    [
        (["water", "wtaer"], None, "no layer 'wtaer'; did you mean 'water'?"),
        (["water", "Transportation"], None, "did you mean 'transportation'?"),
        (["lakes"], None, "no layer 'lakes'; it has 'admin1', 'transportation', 'water'"),
        (["water", "lakes"], ["water"], "no layer 'lakes'"),
        (["water", "waterway", "transportation_name", "admin2", "lakes"], None, None),
        (["water", "waters"], ["water", "waters"], None),
    ],
)
def test_a_misspelt_source_layer(server, used, listed, expected):
    tile = mvt(dict.fromkeys(("water", "transportation", "admin1"), (polygon(box(0, 0, 9, 9)),)))
    server.routes |= dict.fromkeys(QUARTERS, tile)
    metadata = {"vector_layers": [{"id": it} for it in listed]} if listed else {}
    said = warnings_of(served(server.url, source_layers=used, **metadata))
    assert [expected in it for it in said] == ([True] if expected else [])


@pytest.mark.parametrize("name", ["liberty", "bright", "positron"])
def test_real_styles_get_no_warning_about_their_layers(public_data, name):
    path = public_data / f"basemap/{name}.json"
    for zoom in (3, 9, 14):
        said = warnings_of(path, center=(2.34, 48.88) if zoom > 9 else (7, 51.5), zoom=zoom)
        assert not [it for it in said if "no layer" in it or "unknown" in it or "no tiles" in it]
    document = json.loads(path.read_text().replace('"building"', '"buildings"'))
    said = warnings_of(document, center=(2.34, 48.88), zoom=14, base_url=path)
    assert sum("'buildings'; did you mean 'building'" in it for it in said) == 1


@pytest.mark.parametrize(
    ("key", "value", "named"),
    [
        ("terrain", {"source": "data"}, "terrain"),
        ("fog", {}, '"fog"'),
        ("sources", {"r": {"type": "raster", "tiles": ["x"], "tilesize": 256}}, 'did you mean "tileSize"'),
    ],
)
def test_what_a_style_has_and_xgis_ignores_is_named(key, value, named):
    (message,) = warnings_of(style([]) | {key: value, "id": "editors write this"})
    assert named in message


def test_a_map_stops_remembering_warnings():
    reporter = Reporter()
    with pytest.warns(XgisWarning) as caught:
        for number in range(3000):
            reporter.warn(str(number))
    assert len(caught) == len(reporter.said) == 1001
    assert "no more" in str(caught[-1].message)


TRACK = [[170, 0], [179, 1], [-179, 1], [-170, 0]]
ISLAND = [
    [[175, -4], [-175, -4], [-172, 0], [-175, 4], [175, 4]],
    [[-178, -1], [-178, 1], [178, 1], [178, -1]],
]


@pytest.mark.parametrize(("kind", "parts"), [("MultiLineString", [TRACK]), ("Polygon", ISLAND)])
def test_a_jump_over_the_antimeridian_gets_a_warning_or_goes_the_short_way(kind, parts):
    def document(parts, **source):
        return style([feature(kind, parts)], layer("fill"), layer("line", width=3), **source)

    (message,) = warnings_of(document(parts))
    assert "long way round" in message
    view = {"center": (180, 0), "zoom": 0, "size": (256, 64)}
    expected = draw(document([[[x % 360, y] for x, y in part] for part in parts]), **view)
    assert expected.any() and not expected[:, :64].any()
    assert (draw(document(parts, **{"xgis:short-way": True}), **view) == expected).all()


def test_shapes_that_span_the_world_are_left_alone():
    pole = feature("Polygon", [[[-179, -60], [-90, -70], [0, -60], [90, -70], [179, -60]]])
    shapes = [area(-180, 0, 180, 40), pole, feature("LineString", [[-180, -20], [180, -20]])]
    layers, view = (layer("fill"), layer("line")), {"zoom": -2, "size": (128, 128)}
    assert warnings_of(style([*shapes, area(-179, 0, 179, 9)], *layers)) == []
    short = draw(style(shapes, *layers, **{"xgis:short-way": True}), **view)
    assert (short == draw(style(shapes, *layers), **view)).all()
