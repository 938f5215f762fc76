"""The README's picture: the built-in map as a globe, close up in Mercator, and round the North Pole."""

import numpy as np
from PIL import Image

from xgis_py import Map

PANELS = [
    {"projection": "globe", "center": (20, 15), "zoom": 1.5},
    {"center": (8, 46), "zoom": 3.3},
    {"projection": "azimuthal-equidistant", "center": (-30, 90), "graticule": True},
]

pictures = []
for panel in PANELS:
    with Map(size=(400, 380), pixel_ratio=1.5, samples=4, attribution=False, **panel) as m:
        m.whole_labels = True
        pictures.append(m.render())
Image.fromarray(np.hstack(pictures)).save("xgis.webp", quality=88)
