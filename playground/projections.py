"""All nine projections on one sheet: python playground/projections.py [LON LAT [STYLE]]"""

import sys

from PIL import Image, ImageDraw

from xgis_py import Map
from xgis_py.geo.projections import PROJECTIONS

WIDTH, HEIGHT = 720, 540

center = [float(it) for it in sys.argv[1:3]] or None
style = sys.argv[3] if len(sys.argv) > 3 else None
sheet = Image.new("RGB", (3 * WIDTH, 3 * HEIGHT), "white")
for number, name in enumerate(PROJECTIONS):
    with Map(style, (WIDTH, HEIGHT), center=center, projection=name, graticule=True, samples=4) as m:
        picture = Image.fromarray(m.render())
    left, top = number % 3 * WIDTH, number // 3 * HEIGHT
    sheet.paste(picture, (left, top), picture)
    ImageDraw.Draw(sheet).text((left + 10, top + 8), name, "black", font_size=18)
sheet.save("projections.png")
print("wrote projections.png")
