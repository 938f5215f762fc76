"""xgis draws MapLibre styles with WebGPU. Start with `Map`."""

import importlib
from typing import TYPE_CHECKING, Any

from xgis_py.errors import (
    AdapterError,
    CyclicDependencyError,
    IncompleteError,
    LimitError,
    OwnershipError,
    SourceError,
    StyleError,
    XgisError,
    XgisWarning,
)
from xgis_py.memory import no_collections

if TYPE_CHECKING:
    from xgis_py.map import Map
    from xgis_py.publish.plot.basemap import add_basemap
    from xgis_py.publish.pyramid.run import render_pyramid

__all__ = [
    "AdapterError",
    "CyclicDependencyError",
    "IncompleteError",
    "LimitError",
    "Map",
    "OwnershipError",
    "SourceError",
    "StyleError",
    "XgisError",
    "XgisWarning",
    "add_basemap",
    "render_pyramid",
]


def __getattr__(name: str) -> Any:
    # Map brings numba and wgpu, half a second that `xgis --help` should not pay.
    if name == "Map":
        with no_collections():
            from xgis_py.map import Map
        globals()["Map"] = Map
        return Map
    if name == "add_basemap":
        from xgis_py.publish.plot.basemap import add_basemap

        return add_basemap
    if name == "render_pyramid":
        from xgis_py.publish.pyramid.run import render_pyramid

        return render_pyramid
    if name == "passes":
        return importlib.import_module("xgis_py.passes")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
