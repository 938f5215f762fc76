"""Corrupt and absurd input gives a picture or a refusal, and no warning from numpy."""

import contextlib
import gzip
import json
import random

import pytest
import zstandard

from tests.drawing import RED, area, colors, draw, feature, layer, style
from tests.makers import field, line, mvt, picture, point, write_pmtiles
from tests.robustness import village
from tests.robustness.extremes import ODD, extreme_layers
from tests.robustness.served import SEA, served
from xgis_py import LimitError, SourceError, XgisError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
lenient = pytest.mark.filterwarnings("ignore::xgis_py.XgisWarning")


@lenient
def test_mutated_tiles(tmp_path):
    with village.open_map(tmp_path / "tile") as map_:
        drawn = list(village.show_mutants(map_, tmp_path / "tile", range(120)))
    assert 30 < sum(drawn) < 100


def test_extreme_properties(tmp_path):
    (tmp_path / "tile").write_bytes(village.tile(**ODD))
    with village.open_map(tmp_path / "tile", [], zoom=1.5, pitch=40) as map_:
        drawn = 0
        for _, odd in random.Random(0).sample(list(extreme_layers()), 150):
            with contextlib.suppress(XgisError):
                map_.set_style(map_.style | {"layers": [odd]})
                map_.render(), map_.query_rendered_features([[0, 0], [96, 96]])
                drawn += 1
    assert drawn > 100


@pytest.mark.parametrize(
    ("id", "changes", "features"),
    [
        ("arrows", {"layout": {"symbol-spacing": 1}}, {"roads": [line([(-(2**29), 2048), (2**29, 2048)])]}),
        (
            "dashes",
            {"paint": {"line-dasharray": [1e308] * 999}},
            {"roads": [line([(0, 2040), (4096, 2048)])]},
        ),
        ("signs", {}, {"shops": [point((2048, 2048), name="x" * 1_000_000)]}),
        ("signs", {}, {"shops": [point(*[(2048, 2048)] * 100_000, name="twin")]}),
    ],
)
def test_too_much_of_a_good_thing(tmp_path, id, changes, features):
    (tmp_path / "tile").write_bytes(mvt(features))
    with village.open_map(tmp_path / "tile", [village.layer(id, **changes)]) as map_:
        assert map_.render().shape == (96, 96, 4)


@pytest.mark.parametrize("projection", ["mercator", "globe"])
def test_a_view_of_absurdly_many_tiles_is_refused(server, projection):
    with pytest.raises(LimitError, match="20,000 tiles"):
        draw(
            served(server.url, "raster", tileSize=1),
            size=(1024, 768),
            zoom=5,
            projection=projection,
            timeout=1,
        )
    assert not server.requests


@pytest.mark.parametrize("option", [{"maxzoom": -3}, {"tolerance": 1e300}, {"clusterMinPoints": 1e300}])
def test_a_sources_absurd_option_is_named(option):
    with pytest.raises(LimitError, match=next(iter(option))):
        draw(style([feature("Point", [0, 0])], layer("circle"), **option))


def test_an_image_placed_in_metres_is_refused():
    document = served("unused", "raster")
    corners = [[0, 5e6], [1e6, 5e6], [1e6, 4e6], [0, 4e6]]
    document["sources"]["s"] = {"type": "image", "url": "unused.png", "coordinates": corners}
    with pytest.raises(SourceError, match="not degrees"):
        draw(document)


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_compressed_files_that_were_joined_are_read_whole(tmp_path, pack):
    halves = [area(-20, -20, 0, 20), area(0, -20, 20, 20)]
    (tmp_path / "data").write_bytes(b"".join(pack(f"{json.dumps(it)}\n".encode()) for it in halves))
    assert draw(style([], layer("fill"), data=str(tmp_path / "data")))[..., 3].all()


def test_geometry_that_is_not_packed_is_refused_and_not_dropped(server):
    loose = field(3, 1) + b"".join(field(4, word) for word in (9, 50, 34))
    server.routes["/0/0/0"] = field(3, field(1, b"water") + field(2, loose))
    with pytest.raises(SourceError, match="corrupt"):
        draw(served(server.url), zoom=0)


def test_tilejson_whose_zooms_are_the_wrong_way_round(server):
    server.routes["/0/0/0"] = SEA
    server.routes["/tiles.json"] = b'{"tiles": ["/{z}/{x}/{y}"], "minzoom": 9, "maxzoom": 2}'
    document = served("unused")
    document["sources"]["s"] = {"type": "vector", "url": f"{server.url}/tiles.json", "vector_layers": 7}
    assert draw(document, zoom=0).any()


def test_an_archive_of_avif_tiles(tmp_path):
    tiles = {(0, 0, 0): picture(RED, (16, 16), "AVIF", quality=100)}
    document = served("unused", "raster")
    document["sources"]["s"] = {
        "type": "raster",
        "url": str(write_pmtiles(tmp_path / "a.pmtiles", tiles, "AVIF")),
    }
    ((red, green, blue, alpha),) = colors(draw(document))
    assert min(red, alpha) > 250 and max(green, blue) < 5
