"""xgis draws MapLibre styles with WebGPU. Start with `Map`."""

from typing import TYPE_CHECKING, Any

from xgis_py.errors import (
    AdapterError,
    CyclicDependencyError,
    LimitError,
    OwnershipError,
    SourceError,
    StyleError,
    XgisError,
    XgisWarning,
)

if TYPE_CHECKING:
    from xgis_py.map import Map

__all__ = [
    "AdapterError",
    "CyclicDependencyError",
    "LimitError",
    "Map",
    "OwnershipError",
    "SourceError",
    "StyleError",
    "XgisError",
    "XgisWarning",
]


def __getattr__(name: str) -> Any:
    # Map brings numba and wgpu, half a second that `xgis --help` should not pay.
    if name == "Map":
        from xgis_py.map import Map

        return Map
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
