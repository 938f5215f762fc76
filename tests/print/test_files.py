"""Files say their resolution and their place, as other programs read them."""

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from tests.drawing import area, decode, feature, layer, open_map, style
from xgis_py import XgisError
from xgis_py.cli import main

TOWER = (2.2945, 48.8584)
DOT = style([feature("Point", TOWER)], layer("background", color="white"), layer("circle", radius=6))


def middle_of_ink(red):
    ink = 255.0 - red
    return (np.indices(ink.shape) * ink).sum((1, 2)) / ink.sum() + 0.5


@pytest.mark.parametrize("bearing", [0, 37, 180])
@pytest.mark.parametrize("name", ["map.tif", "map.png", "map.jpeg"])
def test_gdal_finds_a_known_point_on_its_pixel(tmp_path, name, bearing):
    rasterio, warp = pytest.importorskip("rasterio"), pytest.importorskip("rasterio.warp")
    with open_map(DOT, (301, 250), (2.296, 48.859), 15, pixel_ratio=1.5, bearing=bearing) as m:
        m.piece_size = 256
        m.save(tmp_path / name, world_file=name != "map.tif")
    with rasterio.open(tmp_path / name) as file:
        assert file.crs.to_epsg() == 3857
        (x,), (y,) = warp.transform("EPSG:4326", file.crs, *zip(TOWER, strict=True))
        # GeoJSON is snapped to 8,192 steps a tile, which is a tenth of a pixel here.
        assert middle_of_ink(file.read(1)) == pytest.approx((~file.transform * (x, y))[::-1], abs=0.2)


@pytest.mark.parametrize("projection", ["equal-earth", "orthographic", "oblique-mercator"])
def test_a_geotiff_names_its_projection(tmp_path, projection):
    rasterio, warp = pytest.importorskip("rasterio"), pytest.importorskip("rasterio.warp")
    with open_map(DOT, (200, 150), (5, 47), 3.5, projection=projection, bearing=10) as m:
        m.save(tmp_path / "map.tif")
    with rasterio.open(tmp_path / "map.tif") as file:
        (x,), (y,) = warp.transform("EPSG:4326", file.crs, *zip(TOWER, strict=True))
        assert middle_of_ink(file.read(1)) == pytest.approx((~file.transform * (x, y))[::-1], abs=0.2)


def test_a_pitched_view_gets_no_place(tmp_path):
    with open_map(DOT, pitch=30) as m:
        with pytest.raises(XgisError, match="pitch"):
            m.save(tmp_path / "map.png", world_file=True)
        assert not list(tmp_path.iterdir())
        m.save(tmp_path / "map.tif")
    with Image.open(tmp_path / "map.tif") as image:
        assert 34735 not in image.tag_v2


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize(("south", "mode"), [(-80, "RGB"), (-5, "RGBA"), (79, "RGBA")])
def test_a_streamed_file_holds_the_picture_and_alpha_only_if_it_has_any(tmp_path, suffix, south, mode):
    shapes = [area(-170, south, 170, 80, color="teal"), area(-9, 1, 5, 20, color="gold")]
    with open_map(style(shapes, layer("fill", color=["get", "color"])), (203, 301)) as m:
        m.piece_size = 100
        m.save(path := tmp_path / f"map.{suffix}")
        assert (decode(path.read_bytes()) == m.render()).all()
    with Image.open(path) as image:
        assert image.mode == mode


@pytest.mark.parametrize("suffix", ["png", "tif", "jpg", "webp"])
def test_paper_has_its_pixels_and_files_their_dpi(tmp_path, suffix):
    with open_map(DOT) as m:
        assert m.dpi is None
        m.set_paper("A6 landscape", dpi=130)
        m.save(path := tmp_path / f"map.{suffix}")
    with Image.open(path) as image:
        assert image.size == (757, 537)
        dpi = image.getexif()[ExifTags.Base.XResolution] if suffix == "webp" else image.info["dpi"][0]
        assert float(dpi) == pytest.approx(130, abs=0.02)


@pytest.mark.parametrize("scale", [25000, "1:25,000", "1 : 25 000", "25000"])
def test_a_kilometre_at_1_to_25000_is_40_millimetres(scale):
    with open_map(DOT, center=(10, 60)) as m:
        m.set_paper((200, 100), dpi=254)
        m.scale = scale
        kilometre = np.degrees(1000 / 6371008.8)
        (_, top), (_, bottom) = m.project([(10, 60 + kilometre / 2), (10, 60 - kilometre / 2)])
        assert (bottom - top) * m.camera.pixel_ratio == pytest.approx(400, abs=0.01)
        assert (m.camera.pixels, m.scale) == ((2000, 1000), pytest.approx(25000))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.set_paper("B52"), "A4"),
        (lambda m: m.set_paper((100, -1)), "paper"),
        (lambda m: m.set_paper("A4", dpi=0), "dpi"),
        (lambda m: setattr(m, "scale", "1:2.5"), "1:25,000"),
        (lambda m: setattr(m, "scale", 1e12), "zoom"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(change, cause):
    with open_map(DOT) as m:
        camera = m.camera
        with pytest.raises(XgisError, match=cause):
            change(m)
        assert (m.camera, m.dpi) == (camera, None)


def test_without_perspective_a_tower_covers_only_its_footprint():
    tower = style([area(0.001, 0.001, 0.002, 0.002)], layer("fill-extrusion", height=100))
    with open_map(tower, (300, 300), zoom=15) as m:
        leaning = (m.render()[..., 3] > 0).sum()
        m.perspective = False
        side = 512 * 2**15 / 360 * 0.001
        assert (m.render()[..., 3] > 0).sum() == pytest.approx(side**2, rel=0.03) != leaning
        m.jump_to(pitch=10)
        with pytest.raises(XgisError, match="straight down"):
            m.render()


@pytest.mark.parametrize("piece_size", [None, 96])
def test_whole_labels_drops_only_what_the_edge_cuts(piece_size):
    words = {"id": "words", "type": "symbol", "source": "data", "layout": {"text-field": "Somewhere"}}
    with open_map(style([feature("Point", (0, 0)), feature("Point", (16, 8))], words), (200, 200)) as m:
        m.piece_size = piece_size
        cut = m.render()
        m.whole_labels = True
        whole = m.render()
    assert cut[:80].any()
    assert not whole[:80].any()
    assert whole[80:].any()
    assert (whole[80:] == cut[80:]).all()


def test_the_command_prints(tmp_path):
    words = "--paper 100x50 --dpi 127 --center 10,50 --scale 1:20,000,000 --scale-bar metric --world-file"
    words += " --no-perspective --whole-labels --piece-size 256"
    result = CliRunner().invoke(main, ["render", "-o", str(tmp_path / "a.png"), *words.split()])
    assert result.exit_code == 0, result.output
    with Image.open(tmp_path / "a.png") as image:
        assert (image.size, round(image.info["dpi"][0])) == ((500, 250), 127)
    pixel = float((tmp_path / "a.pgw").read_text().split()[0])
    assert pixel * np.cos(np.radians(50)) == pytest.approx(0.0002 * 20_000_000, rel=0.002)


@pytest.mark.parametrize("words", ["--paper A4 --size 9x9", "--dpi 99 --pixel-ratio 2", "--scale 9 --zoom 3"])
def test_the_command_refuses_rival_options(words):
    result = CliRunner().invoke(main, ["render", *words.split()])
    assert (result.exit_code, "not both" in result.output) == (2, True)
