import io
import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from PIL import Image
from pmtiles.reader import MemorySource, Reader
from pmtiles.tile import TileType

from xgis_py import Map, XgisError, render_pyramid
from xgis_py.cli import main
from xgis_py.geo.tile import TileID
from xgis_py.publish.pyramid.stores.open import open_store


def test_every_output_has_the_tiles_that_render_tile_draws(style, out, read_tiles, assert_same_pictures):
    report = render_pyramid(style, out, (0, 2), tile_size=256)
    assert (report.total, report.drawn) == (21, 21)
    assert [it.name for it in out.parent.iterdir()] == [out.name]
    tiles = read_tiles(out)
    with Map(style) as map_:
        assert_same_pictures(tiles, {tile: map_.render_tile(*tile, size=256) for tile in tiles})
    assert len(set(tiles.values())) > 10


@pytest.mark.parametrize("size, ratio", [(512, 1), (256, 1.3)])
def test_a_tile_does_not_depend_on_its_block(style, size, ratio, assert_same_pictures):
    tiles = [(3, x, y) for x in (1, 2, 3) for y in (2, 3)][1:]
    with Map(style, pixel_ratio=ratio) as map_:
        alone = {tile: map_.render_tile(*tile, size=size) for tile in tiles}
        assert_same_pictures(dict(map_.render_tiles(tiles, size)), alone)


@pytest.mark.parametrize("format, kind", [("webp", "WEBP"), ("jpeg", "JPEG")])
def test_other_formats_and_pixel_ratios(style, tmp_path, format, kind):
    render_pyramid(style, tmp_path / "out", 0, tile_size=256, pixel_ratio=1.5, format=format)
    about = json.loads((tmp_path / "out/metadata.json").read_bytes())
    image = Image.open(tmp_path / "out" / about["tiles"][0].format(z=0, x=0, y=0))
    assert (image.format, image.size) == (kind, (384, 384))


def test_mbtiles_metadata_and_shared_tiles(style, tmp_path):
    render_pyramid(style, tmp_path / "a.mbtiles", (3, 4), (100, -40, 170, 40), tile_size=256)
    with closing(sqlite3.connect(tmp_path / "a.mbtiles")) as db:
        about = dict(db.execute("select * from metadata"))
        assert db.execute("select (select count(*) from tiles), count(*) from images").fetchone() == (20, 1)
    expected = {"name": "Shapes", "format": "png", "minzoom": "3", "maxzoom": "4", "attribution": "© Tests"}
    assert about.items() >= expected.items()
    assert json.loads(f"[{about['bounds']},{about['center']}]") == [100, -40, 170, 40, 135, 0, 3]


def test_pmtiles_metadata_and_shared_tiles(style, tmp_path):
    render_pyramid(style, tmp_path / "a.pmtiles", (3, 4), (100, -40, 170, 40), tile_size=256, format="webp")
    reader = Reader(MemorySource((tmp_path / "a.pmtiles").read_bytes()))
    expected = {"tile_type": TileType.WEBP, "min_zoom": 3, "max_zoom": 4, "center_lon_e7": 135e7}
    expected |= {"min_lon_e7": 100e7, "min_lat_e7": -40e7, "max_lon_e7": 170e7, "max_lat_e7": 40e7}
    expected |= {"addressed_tiles_count": 20, "tile_contents_count": 1}
    assert reader.header().items() >= expected.items()
    assert reader.header()["tile_entries_count"] < 20
    assert reader.metadata()["attribution"] == "© Tests"


def test_a_large_pmtiles_has_leaf_directories(tmp_path, read_tiles):
    tiles = {(7, x, y): b"%d" % (x * y % 1000) for x in range(100) for y in range(100)}
    about = {"format": "png", "minzoom": 7, "maxzoom": 7, "bounds": [0] * 4, "center": [0] * 3, "xgis": {}}
    about["xgis"] = {"settings": {"zoom": 7}}
    with open_store(tmp_path / "a.pmtiles", about, overwrite=False) as store:
        for tile, data in tiles.items():
            store.put(TileID(*tile), data)
        store.finish(complete=True)
    assert read_tiles(tmp_path / "a.pmtiles") == tiles
    data = (tmp_path / "a.pmtiles").read_bytes()
    header = Reader(MemorySource(data)).header()
    assert header["leaf_directory_offset"] < len(data)
    assert header["leaf_directory_offset"] + header["leaf_directory_length"] == len(data)


def test_an_output_can_be_a_source(style, out, read_tiles):
    render_pyramid(style, out, 1)
    layers = [{"id": "r", "type": "raster", "source": "r"}]
    with Map({"version": 8, "sources": {"r": {"type": "raster", "url": str(out)}}, "layers": layers}) as map_:
        again = map_.render_tile(1, 0, 1)
    assert (
        Image.open(io.BytesIO(again)).tobytes() == Image.open(io.BytesIO(read_tiles(out)[1, 0, 1])).tobytes()
    )


def test_the_command_counts_first_and_can_be_quiet(style, tmp_path, read_tiles):
    (area := tmp_path / "area.geojson").write_text('{"type": "Point", "coordinates": [10, 10]}')
    arguments = [
        "tiles",
        str(style),
        str(tmp_path / "out"),
        "--zoom=0-2",
        f"--area={area}",
        "--tile-size=256",
    ]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0
    assert result.stderr.startswith("3 tiles at zoom 0 to 2\n")
    assert "tiles/s" in result.stderr
    assert read_tiles(tmp_path / "out").keys() == {(0, 0, 0), (1, 1, 0), (2, 2, 1)}
    result = CliRunner().invoke(main, [*arguments, "--quiet"])
    assert (result.exit_code, result.output) == (0, "")
    result = CliRunner().invoke(main, ["tiles", str(style), str(tmp_path / "top"), "--zoom=0"])
    assert result.stderr.startswith("1 tile at zoom 0\n")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"zoom": (3, 1)}, "zoom"),
        ({"zoom": 1.5}, "zoom"),
        ({"zoom": 25}, "zoom"),
        ({"tile_size": 300}, "256 or 512"),
        ({"format": "gif"}, "gif"),
        ({"bounds": (0, 10, 10, 0)}, "south"),
        ({"bounds": (0, 0, 1, 1), "area": {}}, "not both"),
        ({"area": "nowhere.geojson"}, "missing"),
        ({"processes": 0}, "processes"),
        ({"pixel_ratio": 64}, "limit"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(style, tmp_path, options, message):
    with pytest.raises(XgisError, match=message):
        render_pyramid(style, tmp_path / "out", **{"zoom": 0} | options)
    assert not (tmp_path / "out").exists()
