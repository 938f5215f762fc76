"""A GeoDataFrame's countries, coloured by their area, beneath the labels of the built-in map.

python playground/choropleth.py [OUT.png] [COUNTRIES_FILE]
"""

import sys

import geopandas

from xgis_py import Map

out, *file = sys.argv[1:] or ["choropleth.png"]

with Map(size=(1200, 760)) as m:
    if file:
        countries = geopandas.read_file(file[0])
    else:  # Borrow the built-in map's own.
        with Map(size=(512, 512), center=(0, 0), zoom=0) as whole_world:
            shapes = whole_world.query_rendered_features(layers=["countries"])
        countries = geopandas.GeoDataFrame.from_features(shapes, crs=4326)

    countries["area"] = countries.to_crs(6933).area / 1e6
    m.add(countries, "area", "YlOrBr", before="labels", scale="quantile", legend="Area in km²")
    m.save(out)
