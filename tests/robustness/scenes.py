"""A small map for each shader, and the memory that the process holds."""

import ctypes
import gc
import platform

import numpy as np
import psutil

from tests import drawing
from tests.makers import picture
from tests.robustness import village

_RAMP = ["interpolate", ["linear"], ["line-progress"], 0, "red", 1, "blue"]
_VARIANTS = {
    "fill pattern": ("fill", {"fill-pattern": "dot"}),
    "fill faded": ("fill", {"fill-layer-opacity": 0.5}),
    "line pattern": ("line", {"line-pattern": "dot"}),
    "extrusion translucent": ("fill-extrusion", {"fill-extrusion-opacity": 0.5}),
    "extrusion pattern": ("fill-extrusion", {"fill-extrusion-pattern": "dot"}),
    "halo": ("signs", {"text-halo-width": 1, "text-halo-color": "red"}),
}
_LIGHTS = {"hillshade-illumination-direction": [0, 90, 200], "hillshade-method": "multidirectional"}
_OTHERS = {
    "background": {"type": "background", "paint": {"background-pattern": "dot"}},
    "raster": {"type": "raster", "source": "photo"},
    "hillshade": {"type": "hillshade", "source": "dem"},
    "hillshade of many lights": {"type": "hillshade", "source": "dem", "paint": _LIGHTS},
    "color-relief": {
        "type": "color-relief",
        "source": "dem",
        "paint": {"color-relief-color": ["interpolate", ["linear"], ["elevation"], 0, "red", 9e5, "blue"]},
    },
    "line gradient": {"type": "line", "source": "track", "paint": {"line-gradient": _RAMP, "line-width": 4}},
}
SCENES = (
    {id: village.layer(id) for id in village.LAYERS}
    | {name: village.layer(id, paint=paint) for name, (id, paint) in _VARIANTS.items()}
    | {"see-through": village.layer("fill-extrusion", paint={"fill-extrusion-opacity": 0.5})}
    | {name: {"id": name, **layer} for name, layer in _OTHERS.items()}
)
SCENES["see-through"]["metadata"] = {"xgis:see-through": True}


def open_scene(folder, layers, **options):
    (folder / "tile.pbf").write_bytes(village.tile())
    pixels = np.random.default_rng(0).integers(0, 256, (16, 16, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    (folder / "tile.png").write_bytes(picture(pixels))
    map_ = village.open_map(folder / "tile.pbf", [], **options)
    for name, kind in (("photo", "raster"), ("dem", "raster-dem")):
        map_.add_source(name, {"type": kind, "tiles": [str(folder / "tile.png")], "maxzoom": 0})
    track = drawing.feature("LineString", [[-20, 0], [20, 5]])
    map_.add_source("track", {"type": "geojson", "data": track, "lineMetrics": True})
    for layer in layers:
        map_.add_layer(layer)
    return map_


def resident_bytes():
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)  # or a leak would hide in what earlier tests have freed
    return psutil.Process().memory_info().rss
