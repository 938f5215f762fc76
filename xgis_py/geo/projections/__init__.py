"""The projections by name. Each is a surface that Mercator's tiles are laid on: see surface.py."""

from typing import TYPE_CHECKING

from xgis_py.geo.projections.azimuthal_equidistant import AzimuthalEquidistant
from xgis_py.geo.projections.equal_earth import EqualEarth
from xgis_py.geo.projections.equirectangular import Equirectangular
from xgis_py.geo.projections.globe import Globe
from xgis_py.geo.projections.natural_earth import NaturalEarth
from xgis_py.geo.projections.oblique_mercator import ObliqueMercator
from xgis_py.geo.projections.orthographic import Orthographic
from xgis_py.geo.projections.projection import Projection
from xgis_py.geo.projections.stereographic import Stereographic
from xgis_py.geo.projections.surface import Plane, Surface

if TYPE_CHECKING:
    from xgis_py.geo.camera import Camera

Definition = str | tuple[str, str, float]
"""A name, or two and how far the first has turned into the second."""

_FLAT: dict[str, Projection] = {
    "equirectangular": Equirectangular(),
    "natural-earth": NaturalEarth(),
    "equal-earth": EqualEarth(),
    "orthographic": Orthographic(),
    "azimuthal-equidistant": AzimuthalEquidistant(),
    "stereographic": Stereographic(),
    "oblique-mercator": ObliqueMercator(),
}
PROJECTIONS = ("mercator", *_FLAT, "globe")
NAMES = (*PROJECTIONS, "vertical-perspective")
"""The last is the globe that stays round at every zoom."""

_FLAT_FROM_ZOOM = 12
"""The globe unrolls into Mercator over the zoom level before this."""


def surface_for(camera: "Camera", definition: Definition) -> Surface | None:
    """None for Mercator. Only it and the globe turn into each other: the rest change halfway."""
    first, last, share = (definition, definition, 0.0) if isinstance(definition, str) else definition
    if (name := first if share < 0.5 else last) in _FLAT:
        return Plane(camera, name, _FLAT[name])
    rounds = {"globe": min(max(_FLAT_FROM_ZOOM - camera.zoom, 0), 1), "vertical-perspective": 1}
    start, end = rounds.get(first, 0), rounds.get(last, 0)
    roundness = start + (end - start) * share
    return Globe(camera, roundness) if roundness > 1e-4 else None
