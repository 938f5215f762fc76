"""Markers, the scale bar and the sources' credit. Views and pictures show them alike; tiles never do."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from xgis_py.api.base import MapBase, guarded
from xgis_py.errors import XgisError
from xgis_py.furniture.marker import Marker, pins
from xgis_py.furniture.plates import UNITS, Plates
from xgis_py.furniture.stamp import Stamp
from xgis_py.geo.camera import Camera
from xgis_py.overlays.pin import PIN_COLOR
from xgis_py.symbols.attribution import plain_credit


class Furnishing(MapBase):
    _shows_attribution: bool
    _debug: str | None
    _markers: tuple[Marker, ...] = ()
    _scale_bar: str | None = None

    @property
    def markers(self) -> tuple[Marker, ...]:
        return self._markers

    @guarded
    def add_marker(
        self, position: Sequence[float], color: str = PIN_COLOR, draggable: bool = False
    ) -> Marker:
        """Stand a pin on a (longitude, latitude). Set the result's `position` to move it."""
        marker = Marker(position, color, draggable, self.redraw)
        self._markers = (*self._markers, marker)
        self.redraw()
        return marker

    @guarded
    def remove_marker(self, marker: Marker) -> None:
        self._markers = tuple(it for it in self._markers if it is not marker)
        self.redraw()

    @property
    def scale_bar(self) -> str | None:
        """Its units, "metric", "imperial" or "nautical", or None for no bar. May be set."""
        return self._scale_bar

    @scale_bar.setter
    def scale_bar(self, units: str | None) -> None:
        if units not in (None, *UNITS):
            raise XgisError(f"scale_bar must be None or one of {', '.join(UNITS)}, not {units!r}")
        self._scale_bar = units
        self.redraw()

    @property
    @guarded
    def attribution(self) -> str:
        """The credit that the sources of the visible layers ask for, as plain text."""
        names = dict.fromkeys([it.source for it in self._content.style.shown_at(self._camera.zoom)])
        sources = (self._content.source(name) for name in names if name)
        return _plain_credit(tuple(it.attribution for it in sources if it and it.attribution))

    @cached_property
    def _plates(self) -> Plates:
        return Plates(self._content.typography)

    def _stamps(self, camera: Camera) -> list[Stamp]:
        """Bottom first. The overdraw view has none, as each of its pixels stands for a count."""
        if self._debug == "overdraw":
            return []
        stamps = [stamp for _, stamp in pins(self._markers, camera)]
        text = self.attribution if self._shows_attribution else ""
        credit = self._plates.credit(text, camera) if text else None
        bar = self._plates.scale_bar(self._scale_bar, camera) if self._scale_bar else None
        if bar and credit and credit.left < bar.right:
            bar = bar._replace(top=bar.top - len(credit.picture))
        return stamps + [it for it in (bar, credit) if it]


_plain_credit = lru_cache(8)(plain_credit)
