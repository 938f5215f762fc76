"""A heatmap of made-up earthquakes along the Pacific's rim."""

import numpy as np
from rendercanvas.glfw import RenderCanvas, loop

from xgis_py.view import CanvasView

RIM = np.array(
    [
        (160, 54),
        (145, 42),
        (140, 35),
        (128, 27),
        (121, 22),
        (126, 8),
        (128, -4),
        (112, -9),
        (100, -3),
        (93, 10),
    ]
)
COLORS = [
    0,
    "rgba(120, 40, 140, 0)",
    0.15,
    "rgba(120, 40, 140, 0.6)",
    0.45,
    "#dd4a45",
    0.75,
    "#fca50a",
    1,
    "#fcffa4",
]

random = np.random.default_rng(1)
along = random.choice(random.uniform(0, len(RIM) - 1, 150), 5000)
places = np.column_stack([np.interp(along, range(len(RIM)), it) for it in RIM.T])
longitudes, latitudes = (places + random.normal(0, 1, places.shape)).T
quakes = {"lon": longitudes, "lat": latitudes, "strength": random.exponential(0.04, len(places))}

m = CanvasView(RenderCanvas(size=(900, 640), title="xgis: heatmap"), center=(125, 24), zoom=2.2).map
m.add_source("quakes", {"type": "geojson", "data": quakes})
m.add_layer(
    {
        "id": "quakes",
        "type": "heatmap",
        "source": "quakes",
        "paint": {
            "heatmap-weight": ["get", "strength"],
            "heatmap-radius": ["interpolate", ["exponential", 2], ["zoom"], 0, 4, 6, 200],
            "heatmap-color": ["interpolate", ["linear"], ["heatmap-density"], *COLORS],
        },
    },
    before="sea-names",
)
loop.run()
