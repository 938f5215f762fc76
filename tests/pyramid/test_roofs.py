import io

import numpy as np
import pytest
from PIL import Image

from xgis_py import Map


def building(west, height):
    ring = [[west, 10], [west + 60, 10], [west + 60, 50], [west, 50], [west, 10]]
    return {
        "type": "Feature",
        "properties": {"h": height},
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("circles", [False, True])
def test_translucent_roofs_of_one_colour_blend_once_like_any_others(samples, circles):
    def tile(color):
        paint = {"color": color, "opacity": 0.5, "height": ["get", "h"]}
        paint = {f"fill-extrusion-{name}": value for name, value in paint.items()}
        layers = [{"id": "b", "type": "fill-extrusion", "source": "s", "paint": paint}]
        layers += [{"id": "c", "type": "circle", "source": "s"}] * circles
        data = {
            "type": "FeatureCollection",
            "features": [building(10, 50), building(30, 50), building(50, 90)],
        }
        style = {"version": 8, "sources": {"s": {"type": "geojson", "data": data}}, "layers": layers}
        with Map(style, samples=samples) as map_:
            return np.asarray(Image.open(io.BytesIO(map_.render_tile(1, 1, 0))), int)

    plain, by_feature = tile("red"), tile(["case", ["has", "h"], "red", "blue"])
    assert abs(plain[420, 170, 3] - 128) <= 1  # under all three
    assert np.abs(plain - by_feature).max() <= 2
