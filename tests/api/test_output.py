import json
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.drawing import BLUE, RED, area, collection, colors, decode, layer, open_map, style
from xgis_py import LimitError, Map, XgisError

NORTH_EAST = style(
    [area(0, 0, 179, 85)], layer("background", color="blue"), layer("fill", color="red", antialias=False)
)


def test_the_picture_is_the_size_times_the_pixel_ratio():
    with open_map(NORTH_EAST, size=(101, 33), pixel_ratio=2) as map_:
        assert map_.render().shape == (66, 202, 4)
        map_.resize((10, 20))
        assert (map_.render() == decode(map_.to_png())).all()
        assert map_.render().shape == (40, 20, 4)


@pytest.mark.parametrize(("name", "format"), [("a.png", "PNG"), ("b.JPG", "JPEG"), ("é c.webp", "WEBP")])
def test_save_goes_by_the_suffix(tmp_path, name, format):
    with open_map(NORTH_EAST) as map_:
        map_.save(tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert (image.format, image.size) == (format, (64, 64))
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_save_that_cannot_work_says_why(tmp_path):
    with open_map(NORTH_EAST) as map_:
        with pytest.raises(XgisError, match="bmp"):
            map_.save(tmp_path / "map.bmp")
        with pytest.raises(XgisError, match="cannot write"):
            map_.save(tmp_path / "nowhere/map.png")


@pytest.mark.parametrize("size", [256, 512])
def test_a_tile_shows_its_own_square_and_leaves_the_camera_alone(size):
    with open_map(NORTH_EAST) as map_:
        camera, world = map_.camera, decode(map_.render_tile(0, 0, 0, size))
        assert world.shape == (size, size, 4)
        assert colors(world[2 : size // 2, size // 2 : -2]) == {RED}
        assert colors(world[size // 2 :]) | colors(world[:, : size // 2]) == {BLUE}
        assert colors(decode(map_.render_tile(9, 256, 255, size))) == {RED}
        assert map_.camera == camera
        with pytest.raises(XgisError, match="1/2/0"):
            map_.render_tile(1, 2, 0)


def test_relative_urls_start_from_the_style(tmp_path):
    (tmp_path / "shapes.geojson").write_text(json.dumps(collection(area(-50, -50, 50, 50))))
    document = style([], layer("fill", color="red"), data="shapes.geojson")
    (tmp_path / "style.json").write_text(json.dumps(document))
    for given, options in ((tmp_path / "style.json", {}), (document, {"base_url": tmp_path})):
        with open_map(given, **options) as map_:
            assert colors(map_.render()) == {RED}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"center": (48.8, 122.3)}, "latitude"),
        ({"center": "Paris"}, "center"),
        ({"zoom": float("nan")}, "zoom"),
        ({"size": (0, 10)}, "width"),
        ({"samples": 2}, "samples"),
        ({"debug": "all"}, "debug"),
        ({"on_error": "ignore"}, "on_error"),
        ({"projection": "dymaxion"}, "dymaxion"),
    ],
)
def test_a_bad_argument_is_named(options, cause):
    with pytest.raises(XgisError, match=cause):
        Map(NORTH_EAST, **options)


def test_a_picture_too_large_is_refused():
    with open_map(NORTH_EAST, size=(10**7, 10**7)) as map_, pytest.raises(LimitError):
        map_.render()


def test_a_closed_map_says_so():
    with open_map(NORTH_EAST) as map_:
        map_.render()
    map_.close()
    with pytest.raises(XgisError, match="closed"):
        map_.render()


def test_closing_lets_go_of_the_gpu_and_keeps_the_last_report():
    with open_map(style([area(-5, -5, 5, 5)], layer("fill"))) as map_:
        map_.render()
        geometry = weakref.ref(map_._renderer._studio.stage.geometry)
    assert geometry() is None
    assert map_.last_frame.passes == ("background", "opaque")


def test_threads_may_share_a_map():
    with open_map(NORTH_EAST) as map_, ThreadPoolExecutor(4) as pool:
        tiles = pool.map(lambda y: colors(decode(map_.render_tile(6, 40, y, 256))), range(24, 40))
        assert list(tiles) == [{RED}] * 8 + [{BLUE}] * 8


def test_importing_the_package_loads_nothing_heavy():
    check = "import sys, xgis_py, xgis_py.cli; sys.exit(bool({'numba', 'wgpu', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_chain_is_in_reach_of_a_bare_import():
    subprocess.run(
        [sys.executable, "-c", "import xgis_py; assert len(xgis_py.passes.CHAIN) == 8"], check=True
    )


def test_an_archive_given_as_the_style_is_told_apart(tmp_path):
    with pytest.raises(XgisError, match="holds tiles, not a style"):
        Map(tmp_path / "planet.pmtiles")
