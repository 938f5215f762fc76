"""Choosing the projection, and what goes round the map: the sky and the graticule."""

import dataclasses
import difflib
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from xgis_py.api.base import MapBase, guarded
from xgis_py.errors import XgisError
from xgis_py.geo.projections import NAMES, PROJECTIONS
from xgis_py.style.compile import compile_property
from xgis_py.style.property import Property
from xgis_py.style.spec import Field

ProjectionLike = str | Mapping[str, Any] | None

_DEFINITION = Field("projectionDefinition", default="mercator", interpolated=True, parameters=("zoom",))


class Projecting(MapBase):
    _users_projection: Property | None = None

    @property
    def projection(self) -> str:
        """The projection's name. One that changes with the zoom is called "globe"."""
        return self._camera.projection

    def get_projection(self) -> str:
        return self.projection

    @guarded
    def set_projection(self, projection: ProjectionLike) -> None:
        """Change to a name, or a style's `{"type": ...}`. None goes back to the style's own.

        A camera that has been set stays as it is, and so keeps its scale.
        """
        chosen = None
        if projection is not None:
            definition = projection.get("type") if isinstance(projection, Mapping) else projection
            if not isinstance(definition, list) or not isinstance(projection, Mapping):
                _check_name(definition)
            chosen = compile_property(_DEFINITION, definition, self._content.style.get_global_state())
            for name in _names_in(chosen):
                _check_name(name)
        self._users_projection = chosen
        self._follow_style_camera()

    @guarded
    def set_sky(self, sky: Mapping[str, Any]) -> None:
        """Change the properties of the style's `sky` that are named, and keep the others."""
        self._content.style.set_sky(sky)

    @guarded
    def get_sky(self) -> dict[str, Any] | None:
        sky: dict[str, Any] | None = self._content.style.root("sky")
        return sky

    @property
    def graticule(self) -> bool | float:
        """Degrees between meridians and parallels, True to suit the zoom, or False for none. May be set."""
        return self._camera.graticule

    @graticule.setter
    def graticule(self, spacing: bool | float) -> None:
        if not isinstance(spacing, int | float) or not (spacing is False or 0 < spacing <= 90):
            raise XgisError(f"graticule is True, False, or degrees up to 90, not {spacing!r}")
        with self._lock:
            self._camera = dataclasses.replace(self._camera, graticule=spacing)
        self.redraw()

    @abstractmethod
    def _follow_style_camera(self) -> None: ...

    def _follow_style_projection(self) -> None:
        chosen = self._users_projection or self._content.style.projection
        names = _names_in(chosen)
        if unknown := sorted(names - set(NAMES)):
            self._content.reporter.warn(f"there is no projection {unknown[0]!r}, so the map is in Mercator")
            names = {"mercator"}
        name, by_zoom = (names.pop(), None) if len(names) == 1 else ("globe", chosen.at)
        self._camera = dataclasses.replace(self._camera, projection=name, projection_at=by_zoom)


def _names_in(projection: Property) -> set[str]:
    zooms = range(-8, 52) if projection.uses_zoom else (0,)
    values = (projection.at(zoom / 2) for zoom in zooms)
    return {name for value in values for name in ([value] if isinstance(value, str) else value[:2])}


def _check_name(name: Any) -> None:
    if name not in NAMES:
        meant = difflib.get_close_matches(str(name).lower(), NAMES, 1)
        advice = f"did you mean {meant[0]!r}?" if meant else f"choose from {', '.join(PROJECTIONS)}"
        raise XgisError(f"there is no projection {name!r}: {advice}")
