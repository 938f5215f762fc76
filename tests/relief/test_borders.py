"""No grid shows: the picture does not depend on how the land is cut into tiles, or on what was loaded."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from xgis_py import SourceError, XgisWarning

RAMP = {"color-relief-color": ["interpolate", ["linear"], ["elevation"], 0, "blue", 50, "yellow"]}
BOTH = pytest.mark.parametrize(("kind", "paint"), [("hillshade", {}), ("color-relief", RAMP)])
FIRST = 1 << 15
ROUGH = np.random.default_rng(0).uniform(0, 50, (256, 256))


def tile_file(source, z, x, y):
    return Path(source["tiles"][0].format(z=z, x=x, y=y))


@BOTH
@pytest.mark.parametrize("view", [{"zoom": 14}, {"zoom": 17.3}, {"zoom": 16, "bearing": 30, "pitch": 50}])
@pytest.mark.parametrize("samples", [1, 4])
def test_sixteen_tiles_look_like_one(land, kind, paint, view, samples):
    one = land.source(ROUGH, (15, FIRST // 2, FIRST // 2), 256)
    sixteen = land.source(ROUGH, (17, 2 * FIRST, 2 * FIRST))
    view = view | {"at": (17, 2 * FIRST + 2, 2 * FIRST + 2), "size": (150, 150), "samples": samples}
    whole, cut = (land.render(source, kind, paint, **view) for source in (one, sixteen))
    assert whole.std(axis=(0, 1)).max() > 10
    assert np.abs(whole - cut).max() <= 3


@BOTH
def test_the_antimeridian_is_a_border_like_any_other(land, kind, paint):
    across, inland = (
        land.render(land.source(ROUGH, (16, x - 2, FIRST)), kind, paint, (16, x, FIRST + 2), zoom=15)
        for x in (2 * FIRST, 1000)
    )
    assert inland[..., 3].any()
    assert np.abs(across - inland).max() <= 2


@BOTH
@pytest.mark.parametrize("deeper", [0, 3])
def test_a_tile_is_the_same_alone_after_its_neighbours_and_in_a_view(land, kind, paint, deeper):
    source = land.source(ROUGH, (16, FIRST, FIRST))
    z, corner = 16 + deeper, (FIRST + 2) << deeper
    with land.map(source, kind, paint) as map_:
        alone = map_.render_tile(z, corner, corner, 64)
    with land.map(source, kind, paint, (16, FIRST + 2.5, FIRST + 2.5), (8, 8)) as map_:
        map_.render()  # this makes the tile's texture without any neighbour
        map_.render_tile(z, corner - 1, corner, 64)
        assert map_.render_tile(z, corner, corner, 64) == alone
    view = land.render(source, kind, paint, (z, corner + 0.5, corner + 0.5), (128, 128))
    assert np.abs(view[32:96, 32:96] - land.premultiplied(alone)).max() <= 2


def test_the_edge_of_the_data_is_no_cliff(land):
    source = land.source(np.full((128, 128), 3000), (16, FIRST, FIRST))
    tile_file(source, 16, FIRST, FIRST).unlink()
    assert not land.render(source, "hillshade", at=(16, FIRST + 1, FIRST + 1), size=(200, 200)).any()


def test_an_absent_tile_is_drawn_from_its_ancestor(land):
    source = land.source(ROUGH[:64, :64])
    own, fallback = (land.render(it, "hillshade", zoom=14) for it in (source, source | {"maxzoom": 20}))
    assert own.any()
    assert np.array_equal(own, fallback)


def test_a_broken_neighbour_matters_only_where_it_can_be_seen(land):
    source = land.source(ROUGH, (16, FIRST, FIRST))
    with land.map(source, "hillshade") as map_:
        right = map_.render_tile(16, FIRST + 1, FIRST + 1, 64)
    file = tile_file(source, 16, FIRST + 2, FIRST + 1)
    good = file.read_bytes()
    file.write_bytes(b"not a picture")
    with land.map(source, "hillshade", at=(16, FIRST + 1.5, FIRST + 1.5)) as map_:
        assert map_.render().any()
        with pytest.raises(SourceError, match=f"16/{FIRST + 2}/{FIRST + 1}"):
            map_.render_tile(16, FIRST + 1, FIRST + 1, 64)
    with land.map(source, "hillshade", on_error="warn") as map_:
        with pytest.warns(XgisWarning, match="not a PNG"):
            makeshift = land.premultiplied(map_.render_tile(16, FIRST + 1, FIRST + 1, 64))
        assert np.array_equal(makeshift[:, :60], land.premultiplied(right)[:, :60])
        file.write_bytes(good)
        assert map_.render_tile(16, FIRST + 1, FIRST + 1, 64) == right


def test_a_tile_that_is_not_square_is_refused(land):
    source = land.source(ROUGH[:64, :64])
    Image.new("RGB", (64, 32)).save(tile_file(source, 15, FIRST // 2, FIRST // 2))
    with pytest.raises(SourceError, match=r"square.*64x32"):
        land.render(source, "hillshade")


def test_a_changed_source_is_drawn_afresh(land):
    with land.map(land.source(ROUGH), "hillshade") as map_:
        assert map_.render().any()
        map_.set_style(map_.style | {"sources": {"dem": land.source(ROUGH * 0)}})
        assert not map_.render().any()


def test_a_raster_tile_comes_out_texel_for_texel_even_on_its_diagonal(land):
    tiles = land.source(ROUGH[:64, :64])["tiles"]
    source, tile = {"type": "raster", "tiles": tiles, "tileSize": 64}, (15, FIRST // 2, FIRST // 2)
    with land.map(source, "raster") as map_:
        drawn = land.premultiplied(map_.render_tile(*tile, 64))
    assert np.abs(drawn - land.premultiplied(tile_file(source, *tile).read_bytes())).max() <= 1
