"""Tile borders must not show, and nothing may jitter."""

import numpy as np
import pytest

from tests import makers
from tests.drawing import area, colors, decode, draw, feature, layer, open_map, style

HALF_BLUE = {"color": "blue", "opacity": 0.5}
VIEWS = [
    {"size": (64, 64)},
    {"size": (65, 63)},  # the borders run through pixel centres
    {"size": (201, 151), "zoom": 5.37, "bearing": 31, "center": (0.013, -0.007)},
    {"size": (333, 257), "zoom": 6, "pitch": 55, "bearing": 45},
    {"size": (333, 257), "zoom": 7, "pitch": 66, "bearing": -12},  # tiles of several zooms
    {"size": (101, 77), "zoom": 20.5, "pixel_ratio": 1.5},  # past the data's zoom
]


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("view", VIEWS)
def test_a_translucent_fill_is_one_colour_across_tiles(view, samples):
    picture = draw(style([area(-170, -80, 170, 80)], layer("fill", **HALF_BLUE)), samples=samples, **view)
    assert len(colors(picture)) == 1
    assert picture[0, 0, 3] in (127, 128)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("view", VIEWS[:4])
def test_so_is_one_from_tiles_that_have_no_buffer(view, samples, tmp_path):
    (tmp_path / "tile.pbf").write_bytes(makers.mvt({"sea": [makers.polygon(makers.box(0, 0, 4096, 4096))]}))
    source = {"type": "vector", "tiles": [str(tmp_path / "tile.pbf")]}
    sea = {
        "version": 8,
        "sources": {"data": source},
        "layers": [layer("fill", source_layer="sea", **HALF_BLUE)],
    }
    assert len(colors(draw(sea, samples=samples, **view))) == 1


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("view", VIEWS)
def test_and_a_translucent_raster(view, samples, tmp_path):
    (tmp_path / "tile.png").write_bytes(makers.picture((0, 0, 255, 128)))
    source = {"type": "raster", "tiles": [str(tmp_path / "tile.png")], "maxzoom": 10}
    tint = {"version": 8, "sources": {"data": source}, "layers": [layer("raster")]}
    assert colors(draw(tint, samples=samples, **view)) == {(0, 0, 255, 128)}


def test_a_line_at_zoom_22_moves_exactly_as_the_camera_does():
    longitude, latitude, pixel = 151.2093, -33.8688, 360 / 512 / 2**22
    road = feature("LineString", [[longitude, latitude - 1], [longitude, latitude + 1]])
    with open_map(style([road], layer("line", width=4)), center=(longitude, latitude), zoom=22) as map_:
        middles = []
        for step in range(40):
            map_.jump_to(center=(longitude + step * 0.37 * pixel, latitude))
            middles.append(np.average(np.arange(64), weights=map_.render()[32, :, 3]))
    assert np.diff(middles) == pytest.approx(-0.37, abs=0.02)


def test_tiles_join_up_into_the_view_of_them_all():
    features = [
        feature("LineString", [[-3.1, -2], [0.4, 0.3], [2, -1.7], [3, 2.5]]),
        area(-2, -1, 1.5, 2),
        feature("Point", [0.05, 0.03]),
    ]
    layers = (
        layer("fill", **HALF_BLUE),
        layer("line", width=9, dasharray=[2, 1], join="round"),
        layer("circle", radius=12, color="red", opacity=0.5),
    )
    # The source stops at zoom 0, so each tile is cut from the same parent.
    with open_map(style(features, *layers, maxzoom=0), size=(1024, 1024), zoom=6) as map_:
        rows = [np.hstack([decode(map_.render_tile(6, x, y)) for x in (31, 32)]) for y in (31, 32)]
        whole = map_.render()
    assert whole[512, 512, 3] > 0
    assert (np.abs(np.vstack(rows)[..., 3].astype(int) - whole[..., 3]) > 2).mean() < 1e-4


def test_dashes_keep_their_rhythm_round_a_ring_that_overzoom_cuts():
    ring = style([area(-40, -30, 40, 0.05)], layer("line", width=4, dasharray=[3, 2]), maxzoom=0)
    with open_map(ring, size=(1500, 64), zoom=7) as map_:
        row = map_.render()[..., 3].max(axis=0) > 127
    starts = np.flatnonzero(row[1:] & ~row[:-1])
    assert len(starts) > 70
    assert set(np.diff(starts)) <= {19, 20, 21}


def test_dashes_start_afresh_after_two_tiles_length_as_in_maplibre(tmp_path):
    def row_after(detour):
        points = [(0, 100), (3900, 100), (3900, 200), (0, 200), *detour, (0, 2048), (4000, 2048)]
        tiles = {(0, 0, 0): makers.mvt({"all": [makers.line(points)]})}
        path = makers.write_mbtiles(tmp_path / f"{len(detour)}.mbtiles", tiles, format="pbf")
        dashed = layer("line", width=4, dasharray=[5, 4], source_layer="all")
        sources = {"data": {"type": "vector", "url": str(path)}}
        return draw({"version": 8, "sources": sources, "layers": [dashed]}, size=(400, 8), zoom=0)[4, :, 3]

    straight, roundabout = row_after([]), row_after([(150, 210)])
    assert set(straight) >= {0, 255}
    assert np.array_equal(straight > 127, roundabout > 127)
