import math

import numpy as np
import pytest

from tests.drawing import BLUE, colors, decode, draw, feature, layer, open_map, style
from tests.effects.town import difference
from tests.makers import mvt, point, write_mbtiles

GREYS = ["interpolate", ["linear"], ["heatmap-density"], 0, "black", 1, "white"]


@pytest.mark.parametrize("samples", [1, 4])
def test_density_is_a_sum_of_weighted_bells(samples):
    features = [feature("Point", [0, 0], weight=weight) for weight in (0.25, 0.75)]
    heat = layer("heatmap", color=GREYS, radius=60, weight=["get", "weight"], intensity=2)
    picture = draw(style(features, heat), size=(128, 128), samples=samples)
    y, x = np.mgrid[:128, :128] - 63.5
    bell = 2 / math.sqrt(math.tau) * np.exp(-(x**2 + y**2) / (2 * 20**2))
    assert np.abs(picture[..., 0] - 255 * bell)[2:-2, 2:-2].max() < 4


def scattered_geojson(_):
    places = np.random.default_rng(1).uniform(-3, 3, (30, 2)).tolist()
    return {"type": "geojson", "data": feature("MultiPoint", places)}


def scattered_tiles(folder):
    """Each tile's buffer repeats its neighbours' points."""
    places = np.random.default_rng(1).integers(-300, 300, (30, 2))
    tiles = {
        (3, 4 - west, 4 - north): mvt({"p": [point(*(places + np.array([west, north]) * 4096).tolist())]})
        for west in (0, 1)
        for north in (0, 1)
    }
    path = write_mbtiles(folder / "p.mbtiles", tiles, format="pbf", minzoom=3, maxzoom=3)
    return {"type": "vector", "url": f"mbtiles://{path}"}


@pytest.mark.parametrize("zoom", [3, 4])
@pytest.mark.parametrize("source", [scattered_geojson, scattered_tiles])
def test_tiles_drawn_alone_add_up_to_the_whole_view(source, zoom, tmp_path):
    heat = layer(
        "heatmap", color=GREYS, radius=25, **{"source_layer": "p"} if source is scattered_tiles else {}
    )
    both = (2**zoom // 2 - 1, 2**zoom // 2)
    with open_map(style([], heat) | {"sources": {"data": source(tmp_path)}}, (1024, 1024), zoom=zoom) as map_:
        whole = map_.render()
        tiles = np.vstack([np.hstack([decode(map_.render_tile(zoom, x, y)) for x in both]) for y in both])
    assert np.ptp(whole[511, :, 0]) > 60
    assert difference(whole, tiles).max() <= 2


def test_a_tile_without_points_has_the_colour_of_no_density():
    ramp = ["interpolate", ["linear"], ["heatmap-density"], 0, "blue", 1, "red"]
    with open_map(style([feature("Point", [0, 0])], layer("heatmap", color=ramp))) as map_:
        assert colors(decode(map_.render_tile(5, 3, 3))) == {BLUE}
