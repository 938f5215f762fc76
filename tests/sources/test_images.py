import base64
import json

import numpy as np
import pytest

from tests.makers import picture
from xgis_py.errors import LimitError, SourceError
from xgis_py.geo.tile import TileID
from xgis_py.sources import images
from xgis_py.sources.images import decode_image
from xgis_py.sources.sprites import load_sprites

NOISE = np.random.default_rng(0).integers(1, 256, (6, 8, 4), np.uint8)


@pytest.mark.parametrize(("format", "options"), [("PNG", {}), ("WEBP", {"lossless": True})])
def test_raster_tiles_keep_their_pixels(source, tmp_path, format, options):
    (tmp_path / "0").write_bytes(picture(NOISE, format=format, **options))
    opened = source("raster-dem", tiles=["{z}"], tileSize=256, encoding="terrarium")
    assert np.array_equal(opened.load(TileID(0, 0, 0)), NOISE)
    assert opened.load(TileID(1, 0, 0)) is None
    assert (opened.tile_size, opened.spec["encoding"]) == (256, "terrarium")


def test_jpeg_and_deep_grey():
    assert np.allclose(decode_image(picture((200, 9, 9, 255), format="JPEG"), ""), (200, 9, 9, 255), atol=3)
    assert (decode_image(picture(np.full((2, 2), 0x8000, np.uint16)), "") == (128, 128, 128, 255)).all()


def test_bad_images(monkeypatch):
    with pytest.raises(SourceError, match="it is not a PNG"):
        decode_image(b"<html>", "it")
    with pytest.raises(SourceError, match="it is a corrupt image"):
        decode_image(picture(NOISE)[:90], "it")
    monkeypatch.setattr(images, "IMAGE_PIXELS", 47)
    with pytest.raises(LimitError, match="47 pixels"):
        decode_image(picture(NOISE), "it")


def test_an_image_source(source):
    corners = [[-90, 0], [90, 0], [90, -66.51326044], [-90, -66.51326044]]
    url = "data:image/png;base64," + base64.b64encode(picture(NOISE)).decode()
    opened = source("image", url=url, coordinates=corners)
    assert np.allclose(opened.corners, [(0.25, 0.5), (0.75, 0.5), (0.75, 0.75), (0.25, 0.75)])
    assert np.array_equal(opened.load(), NOISE)
    with pytest.raises(SourceError, match=r"source 's': .*none\.png is missing"):
        source("image", url="none.png", coordinates=corners).load()


def sheet(server, path, **entry):
    index = {"dot": {"x": 1, "y": 2, "width": 3, "height": 4, **entry}}
    server.routes |= {f"{path}.json": json.dumps(index).encode(), f"{path}.png": picture(NOISE)}


def test_sprites(fetcher, server):
    sheet(server, "/a"), sheet(server, "/a@2x", pixelRatio=2)
    sheet(server, "/b", sdf=True, stretchX=[[0, 1]], content=[0, 0, 2, 2], textFitWidth="proportional")
    sprite = [{"id": "default", "url": "a?key=1"}, {"id": "more", "url": "b"}]
    found = load_sprites(sprite, 2, fetcher, f"{server.url}/style.json")
    assert {name: image.pixel_ratio for name, image in found.items()} == {"dot": 2, "more:dot": 1}
    assert server.requests[0].path == "/a@2x.json?key=1"
    more = found["more:dot"]
    assert np.array_equal(more.rgba, NOISE[2:6, 1:4])
    assert (more.sdf, more.stretch_x, more.stretch_y) == (True, ((0, 1),), None)
    assert (more.content, more.text_fit_width) == ((0, 0, 2, 2), "proportional")
    assert load_sprites(f"{server.url}/a", 1, fetcher, None)["dot"].pixel_ratio == 1


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("b", {}, r"b\.json is missing"),
        ("a", {"x": 6}, "'dot' outside"),
        ("a", {"x": None}, "not a sprite index"),
    ],
)
def test_bad_sprites(fetcher, server, name, entry, message):
    sheet(server, "/a", **entry)
    with pytest.raises(SourceError, match=message):
        load_sprites(f"{server.url}/{name}", 1, fetcher, None)
