"""A made-up town in 3D. Point at a building to light it, and drag with the right button to look round."""

import numpy as np
from rendercanvas.glfw import RenderCanvas, loop

from xgis_py.view import CanvasView

LOT = 0.0003
"""Degrees. Three lots and a street make a block."""
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])

random = np.random.default_rng(1)
lots = [(x, y) for x in range(-32, 32) for y in range(-32, 32) if x % 4 and y % 4 and np.hypot(x, y) < 30]
buildings = [
    {
        "type": "Feature",
        "geometry": {
            "type": "Polygon",
            "coordinates": [((lot + SQUARE * random.uniform(0.7, 0.95, 2)) * LOT).tolist()],
        },
        "properties": {"height": 10 + random.exponential(4 + 70 * np.exp(-(np.hypot(*lot) ** 2) / 130))},
    }
    for lot in lots
]
by_height = ["interpolate", ["linear"], ["get", "height"], 10, "#f4ead8", 60, "#a9c6d6", 200, "#3d6f9e"]
town = {"type": "geojson", "data": {"type": "FeatureCollection", "features": buildings}, "generateId": True}
style = {
    "version": 8,
    "sources": {"town": town},
    "layers": [
        {"id": "ground", "type": "background", "paint": {"background-color": "#d5d9d2"}},
        {
            "id": "buildings",
            "type": "fill-extrusion",
            "source": "town",
            "paint": {
                "fill-extrusion-height": ["get", "height"],
                "fill-extrusion-color": ["case", ["to-boolean", ["feature-state", "lit"]], "#f60", by_height],
            },
        },
    ],
}


def light(event):
    m.remove_feature_state("town")
    for building in event.features[:1]:
        m.set_feature_state("town", building["id"], {"lit": True})


m = CanvasView(RenderCanvas(size=(900, 640), title="xgis: buildings"), style, zoom=14).map
m.on("hover", light)
m.fly_to(zoom=15.3, pitch=58, bearing=-25, duration=2)
loop.run()
