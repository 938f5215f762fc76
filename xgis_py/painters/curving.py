"""Drawing in the projections other than Mercator.

Each is a variant of the same pipelines, with other modules linked in and one more uniform. Mercator
pays for none of it.
"""

import dataclasses
import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.geo.mercator import MAX_LATITUDE
from xgis_py.geo.projections.surface import Surface, cells_across
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.gpu.shaders import link
from xgis_py.gpu.structs import uniform_declaration

CURVE = np.dtype(
    [
        ("eye", "f4", 3),  # in space
        ("radius", "f4"),  # the earth's, in logical pixels
        ("edges", "f4", 2),  # just inside the north and south of Mercator's square, in ground pixels
        ("map_start", "f4", 2),  # the places between which an unrolling globe has its map
        ("map_end", "f4", 2),
        ("ground_radius", "f4"),  # ground pixels to a radian of longitude
        ("half_world", "f4"),  # in ground pixels
        ("ground_northing", "f4"),  # Mercator's y at the origin of ground pixels, in radians
        ("past_edge", "f4"),  # how far north of that origin the centre is, when it is in a cap
        ("latitude", "f4"),  # the centre's
        ("sin_latitude", "f4"),
        ("cos_latitude", "f4"),
        ("near", "f4"),
        ("far", "f4"),
        ("cell", "f4"),  # radians across a cell of the grid that geometry is cut by
    ]
)
_DECLARATIONS = uniform_declaration("Curve", CURVE) + "\n@group(0) @binding(4) var<uniform> curve: Curve;"


@functools.cache
def curved(spec: PipelineSpec, shader: str, sides: tuple[int, ...]) -> tuple[PipelineSpec, ...]:
    """What to draw with in place of `spec`, one after the other."""
    swaps = {"projections/mercator": f"projections/{shader}", "shared/quad": "projections/box"}
    source = link(spec.shader, swaps)
    if source == link(spec.shader):
        return (spec,)
    spec = dataclasses.replace(spec, shader=f"{source}\n{_DECLARATIONS}")
    return tuple(spec.variant(SIDE=side) if side else spec for side in sides)


def curve_values(surface: Surface) -> NDArray[Any]:
    camera, latitude, roundness = surface.camera, surface.phi0, surface.roundness
    world, edge = camera.world_size, math.radians(MAX_LATITUDE)
    origin = min(max(latitude, -edge), edge)
    northing = math.asinh(math.tan(origin))
    edges = (np.array([0, 1]) - camera.world_center[1]) * world * (1 - 1e-6) + (1e-4, -1e-4)
    ends = [
        (
            sign * math.pi * roundness,
            math.atan(math.sinh(northing + (sign * math.pi - northing) * roundness)) - origin,
        )
        if roundness < 1
        else (sign * 4, sign * 4)
        for sign in (-1, 1)
    ]
    ground = world / math.tau / roundness, world / 2, northing, latitude - origin
    center = latitude, math.sin(latitude), math.cos(latitude)
    zoom = max(math.floor(camera.zoom), 0)
    cell = math.tau / 2**zoom / cells_across(zoom) / surface.fineness
    return np.array(
        (camera.eye, surface.radius, edges, *ends, *ground, *center, *camera.depth_range, cell), CURVE
    )
