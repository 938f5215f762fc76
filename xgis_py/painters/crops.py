"""Laying out no more of a tile than one picture shows.

A picture shows about a third of the tiles that it touches, and the next picture is often of another place.
"""

from xgis_py.geo.camera import Camera
from xgis_py.geo.cover import footprint_of_air
from xgis_py.geo.tile import TileID
from xgis_py.table.geometry import EXTENT
from xgis_py.table.grid import Box

_MOST_SHOWN = 0.75
"""Cropping a tile of which a larger share shows would cost more than it saves."""


def crop_of(tile: TileID, camera: Camera) -> Box | None:
    """In tile units, a box round all that can show of `tile`. None if the whole of it is as good."""
    if camera.surface or camera.seamless or camera.piece_of or not (corners := footprint_of_air(camera)):
        return None
    tiles, edges = 2**tile.z, []
    for ground, center, at in zip(zip(*corners, strict=True), camera.world_center, tile[1:], strict=True):
        edges += [
            ((it / camera.world_size + center) * tiles - at) * EXTENT for it in (min(ground), max(ground))
        ]
    west, east, north, south = edges
    shown = (min(east, EXTENT) - max(west, 0)) * (min(south, EXTENT) - max(north, 0))
    return (west, north, east, south) if shown < _MOST_SHOWN * EXTENT**2 else None


def holds(crop: Box, other: Box | None) -> bool:
    return other is not None and all(crop[it] <= other[it] and other[it + 2] <= crop[it + 2] for it in (0, 1))
