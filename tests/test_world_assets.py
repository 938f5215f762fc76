import gzip
import json
from importlib.resources import files

import numpy as np
import pytest
from pmtiles.reader import MemorySource, Reader

from xgis_py.geo.mercator import to_world
from xgis_py.geo.tile import TileID
from xgis_py.geometry.triangulate import triangulate
from xgis_py.sources.mvt.tile import VectorTile
from xgis_py.table.geometry import EXTENT

FOLDER = files("xgis_py") / "assets/world"
STYLE = json.loads((FOLDER / "style.json").read_bytes())
ARCHIVE = Reader(MemorySource((FOLDER / "world.pmtiles").read_bytes()))
ZOOMS = range(ARCHIVE.header()["max_zoom"] + 1)


def tile(z, x, y):
    return VectorTile(gzip.decompress(ARCHIVE.get(z, x, y)), TileID(z, x, y), "world")


def rows(table):
    return [table.attributes.row(feature) for feature in range(len(table))]


def countries_at(lonlat, zoom):
    """The name of the country of each triangle over a place."""
    address, within = np.divmod(to_world(lonlat) * 2**zoom, 1)
    table = tile(zoom, *address.astype(int).tolist()).get("countries")
    if table is None:
        return []
    triangles, starts = triangulate(table.geometry, np.arange(len(table), dtype=np.int32))
    a = table.geometry.xy[triangles] - within * EXTENT
    b = np.roll(a, -1, 1)
    over = np.flatnonzero((a[..., 0] * b[..., 1] > a[..., 1] * b[..., 0]).all(1))
    return [table.attributes.row(feature)["name"] for feature in np.searchsorted(starts, over, "right") - 1]


def test_the_map_is_small():
    assert sum(len(file.read_bytes()) for file in FOLDER.iterdir()) < 1_500_000


def test_the_style_needs_only_the_archive():
    assert [source["url"] for source in STYLE["sources"].values()] == ["xgis://world"]
    assert not {"glyphs", "sprite"} & STYLE.keys()
    used = {layer["source-layer"] for layer in STYLE["layers"] if "source" in layer}
    assert used == set(tile(2, 2, 1)) == {layer["id"] for layer in ARCHIVE.metadata()["vector_layers"]}


@pytest.mark.parametrize("zoom", ZOOMS)
def test_places_lie_in_their_countries(zoom):
    places = {
        (2.35, 47.1): ["France"],
        (-100.3, 40.2): ["United States"],
        (28.2, -29.5): ["Lesotho"],  # in a hole of South Africa
        (179.9, 67.1): ["Russia"],
        (-179.9, 67.1): ["Russia"],
        (179.9, -85.0): ["Antarctica"],
        (0.1, -85.0): ["Antarctica"],
        (-30.2, 30.3): [],
        (51.2, 41.9): [],  # the Caspian Sea
    }
    assert {place: countries_at(place, zoom) for place in places} == places


def test_countries_that_share_a_border_differ_in_tint():
    table = tile(0, 0, 0)["countries"]
    xy, bounds = table.geometry.xy, table.geometry.points[table.geometry.parts]
    outlines = [set(map(tuple, points)) for points in np.split(xy, bounds[1:-1])]
    tints = [row["tint"] for row in rows(table)]
    pairs = [(i, j) for i in range(len(table)) for j in range(i) if len(outlines[i] & outlines[j]) > 2]
    assert len(pairs) > 150
    assert all(tints[i] != tints[j] for i, j in pairs)


@pytest.mark.parametrize("zoom", range(4))
def test_no_line_runs_along_the_edge_of_the_world(zoom):
    side = 2**zoom
    for x, y in np.ndindex(side, side):
        for name in {"coastline", "borders", "shallows"} & set(layers := tile(zoom, x, y)):
            geometry = layers[name].geometry
            world = geometry.xy / EXTENT + (x, y)
            on_edge = np.minimum(abs(world), abs(world - side)) < 0.0004
            along = (on_edge[:-1] & on_edge[1:]).any(1)
            along[geometry.points[1:-1] - 1] = False
            pixels = np.linalg.norm(np.diff(world, axis=0), axis=1) * 512
            assert pixels[along].max(initial=0) < 5, (name, x, y)


def test_names_appear_by_importance():
    def names(zoom):
        tiles = [tile(zoom, x, y) for x, y in np.ndindex(2**zoom, 2**zoom)]
        labels = [row for layers in tiles if "labels" in layers for row in rows(layers["labels"])]
        assert len({(row["kind"], row["name"]) for row in labels}) == len(labels)
        return {row["name"] for row in labels}

    far, near = names(1), names(3)
    assert {"Brazil", "Indian Ocean"} <= far < near
    assert {"Portugal", "São Paulo", "Black Sea"} <= near - far
