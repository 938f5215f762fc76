import numpy as np
import pytest

from xgis_py.geo.mercator import to_world
from xgis_py.geo.tile import TileID
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT, LINE, POINT, POLYGON, Geometry


class DictAttributes:
    """Attributes from GeoJSON features. With `coded`, each distinct value is stored once."""

    def __init__(self, features, coded):
        self.features, self.coded, self.columns = features, coded, {}

    def ids(self):
        return self._column([feature.get("id", ABSENT) for feature in self.features])

    def column(self, name):
        if name not in self.columns:
            self.columns[name] = self._column(
                [self.row(i).get(name, ABSENT) for i in range(len(self.features))]
            )
        return self.columns[name]

    def row(self, feature):
        return self.features[feature].get("properties") or {}

    def _column(self, items):
        codes = None
        if self.coded:
            distinct = {repr(item): item for item in items}
            codes = np.array([list(distinct).index(repr(item)) for item in items], np.int32)
            items = list(distinct.values())
        kinds = set(map(type, items))
        dtype = np.float64 if kinds <= {int, float} else np.bool_ if kinds == {bool} else object
        return Column(np.fromiter(items, dtype, len(items)), codes)


def kind_and_parts(geometry):
    name, given = geometry["type"], geometry["coordinates"]
    if "Point" in name:
        return POINT, [given if name == "MultiPoint" else [given]]
    if "LineString" in name:
        return LINE, given if name == "MultiLineString" else [given]
    return POLYGON, [ring for polygon in (given if name == "MultiPolygon" else [given]) for ring in polygon]


def make_table(features, tile=(0, 0, 0), coded=False):
    tile = TileID(*tile)
    shapes = [kind_and_parts(f["geometry"]) if "geometry" in f else (POINT, []) for f in features]
    parts = [part for _, own in shapes for part in own]
    lonlat = np.array([point for part in parts for point in part], np.float64).reshape(-1, 2)
    geometry = Geometry(
        np.array([kind for kind, _ in shapes], np.uint8),
        np.cumsum([0, *(len(own) for _, own in shapes)], dtype=np.int32),
        np.cumsum([0, *map(len, parts)], dtype=np.int32),
        np.floor((to_world(lonlat) * 2**tile.z - (tile.x, tile.y)) * EXTENT + 0.5),
        np.zeros((len(parts), 2)),
    )
    return FeatureTable(tile, geometry, DictAttributes(features, coded))


@pytest.fixture(scope="session")
def table_of():
    """Makes a feature table from GeoJSON features."""
    return make_table
