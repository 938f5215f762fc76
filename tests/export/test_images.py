import contextlib
import io
import zlib

import numpy as np
import pytest
from PIL import Image

from xgis_py.export import cutter
from xgis_py.export.images import encode, encode_square
from xgis_py.export.pixels import crop, straight_rgba
from xgis_py.export.png import png_of
from xgis_py.geo.blocks import block_of
from xgis_py.geo.tile import TileID


def decoded(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))


def noise(height, width, opaque):
    rgba = np.random.default_rng(height).integers(0, 256, (height, width, 4), np.uint8)
    rgba[..., 3] |= 255 * opaque
    return rgba


@pytest.mark.parametrize("opaque", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (3, 70), (700, 901), (2, 300_000)])
def test_a_png_holds_exactly_its_pixels(shape, opaque):
    rgba = noise(*shape, opaque)
    data = encode(rgba, "png")
    assert np.array_equal(decoded(data), rgba)
    assert Image.open(io.BytesIO(data)).mode == ("RGB" if opaque else "RGBA")
    Image.open(io.BytesIO(data)).verify()
    zlib.decompress(data[data.index(b"IDAT") + 4 : -16])  # This checks the joined strips' checksum.


def test_threads_do_not_change_a_png():
    picture = crop(noise(900, 900, True), 0, 900)
    assert png_of(picture, 3, threads=1) == png_of(picture, 3, threads=3)


def test_a_smooth_picture_is_stored_as_differences():
    rgba = np.random.default_rng(0).integers(0, 2, (256, 256, 4)).cumsum(axis=1).astype(np.uint8)
    data = encode(rgba, "png")
    assert np.array_equal(decoded(data), rgba)
    assert len(data) < rgba.size / 3


@pytest.mark.parametrize("kind", ["opaque", "translucent", "plain", "all but plain"])
def test_a_square_is_its_part_of_the_picture(kind):
    drawn = noise(16, 64, kind == "opaque")
    drawn[..., :3] = np.minimum(drawn[..., :3], drawn[..., 3:])
    if "plain" in kind:
        drawn[:, 32:48] = (10, 20, 30, 128)
        drawn[15, 47, 0] += kind != "plain"
    rows = drawn.reshape(16, -1)
    assert np.array_equal(decoded(encode_square(rows, 32, "png")), straight_rgba(rows, 64)[:, 32:48])


def test_premultiplying_is_undone():
    rows = np.array([[64, 32, 0, 128, 0, 0, 0, 0, 1, 2, 3, 255]], np.uint8)
    assert straight_rgba(rows, 3).tolist() == [[[128, 64, 0, 128], [0, 0, 0, 0], [1, 2, 3, 255]]]


@pytest.mark.parametrize("seconds", [-1, 60])
def test_a_block_is_cut_alike_here_and_on_threads(monkeypatch, seconds):
    monkeypatch.setattr(cutter, "_WORTH_A_THREAD", seconds)
    rgba, tiles = noise(32, 48, opaque=True), [TileID(3, 2 + x, 5 + y) for x in range(3) for y in range(2)]
    with contextlib.closing(cutter.Cutter(16, "png")) as knife:
        files = knife.cut(block_of(tiles), contextlib.nullcontext(rgba.reshape(32, -1)))
    assert [tile for tile, _ in files] == tiles
    for (_, x, y), file in files:
        assert np.array_equal(decoded(file), rgba[16 * (y - 5) :, 16 * (x - 2) :][:16, :16])
