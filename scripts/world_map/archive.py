"""Cuts layers of shapes in world units into vector tiles, and writes them as PMTiles."""

import gzip
from pathlib import Path

import mapbox_vector_tile
import numpy as np
import shapely
from pmtiles.tile import Compression, TileType, tileid_to_zxy
from pmtiles.writer import write
from shapely.affinity import translate
from world_map.topology import pixel

from xgis_py.geo.mercator import MAX_LATITUDE
from xgis_py.geo.tile import TILE_SIZE

EXTENT = 2048
BUFFER = 10  # pixels: more than half of the widest line in the style


def write_archive(zooms: list[dict], path: Path) -> None:
    """`zooms[z]` maps each layer's name to its features: pairs of a shape and its properties."""
    zooms = [{name: with_world_copies(features) for name, features in layers.items()} for layers in zooms]
    fields = {
        name: {key: "String" if isinstance(value, str) else "Number" for key, value in features[0][1].items()}
        for name, features in zooms[-1].items()
    }
    with write(path) as writer:
        for tile in range((4 ** len(zooms) - 1) // 3):
            z, x, y = tileid_to_zxy(tile)
            writer.write_tile(tile, gzip.compress(encode_tile(zooms[z], z, x, y), mtime=0))
        north = int(MAX_LATITUDE * 1e7)
        header = {"tile_type": TileType.MVT, "tile_compression": Compression.GZIP}
        header |= {
            "min_lon_e7": -180 * 10**7,
            "min_lat_e7": -north,
            "max_lon_e7": 180 * 10**7,
            "max_lat_e7": north,
        }
        header |= {"center_zoom": 1, "center_lon_e7": 0, "center_lat_e7": 0}
        layers = [{"id": name, "fields": kinds} for name, kinds in fields.items()]
        writer.finalize(header, {"name": "World", "attribution": "Natural Earth", "vector_layers": layers})


def with_world_copies(features: list) -> list:
    """Repeats shapes east and west, so that whatever crosses the antimeridian shows on both sides."""
    margin = BUFFER * pixel(0)
    world = shapely.box(-margin, -margin, 1 + margin, 1 + margin)
    result = []
    for shape, properties in features:
        parts = shapely.get_parts([translate(shape, shift) for shift in (-1, 0, 1)])
        parts = parts[shapely.intersects(parts, world)]
        if len(parts):
            gather = (shapely.multipoints, shapely.multilinestrings, join_polygons)[
                shapely.get_dimensions(shape)
            ]
            result.append((gather(parts), properties))
    return result


def join_polygons(parts: np.ndarray) -> shapely.Geometry:
    return shapely.union_all(parts, grid_size=2**-32)  # the grid closes the seam between Antarctica's copies


def encode_tile(layers: dict, z: int, x: int, y: int) -> bytes:
    encoded = []
    for name, features in layers.items():
        margin = 0 if name == "labels" else BUFFER / TILE_SIZE
        window = shapely.box(*np.array([x - margin, y - margin, x + 1 + margin, y + 1 + margin]) / 2**z)
        kept = []
        for shape, properties in features:
            if not shape.intersects(window):
                continue
            local = shapely.transform(shape & window, lambda points: (points * 2**z - (x, y)) * EXTENT)
            dimensions = shapely.get_dimensions(shape)
            parts = shapely.get_parts(local)
            parts = parts[shapely.get_dimensions(parts) == dimensions]
            gather = (shapely.multipoints, shapely.multilinestrings, shapely.multipolygons)[dimensions]
            if dimensions == 0:  # a point belongs to one tile, even on a border
                spots = np.floor(shapely.get_coordinates(parts))
                parts = shapely.points(spots[(spots < EXTENT).all(1)])
            if len(parts) and not (snapped := shapely.set_precision(gather(parts), 1)).is_empty:
                kept.append({"geometry": snapped, "properties": properties})
        if kept:
            encoded.append({"name": name, "features": kept})
    return mapbox_vector_tile.encode(encoded, default_options={"extents": EXTENT, "y_coord_down": True})
