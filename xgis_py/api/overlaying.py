"""GeoJSON markers, paths and areas above everything else, styled by their own properties."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from xgis_py.api.base import PLACE, guarded
from xgis_py.api.styling import Styling
from xgis_py.errors import StyleError
from xgis_py.geo import framing
from xgis_py.geo.camera import Padding
from xgis_py.overlays.markers import choose_markers
from xgis_py.overlays.simplestyle import marker_layer, shape_layers
from xgis_py.overlays.view import Footprint, boxes_of, fitted_to
from xgis_py.sources.open import fetch_features, load_features
from xgis_py.sources.source import TiledSource, naming
from xgis_py.style.document import Style
from xgis_py.table.geometry import POINT

_MARGIN = 0.08
"""The share of the picture's shorter side that a fitted view leaves clear."""
WHOLE = {"tolerance": 0}
"""For a source of the user's data. The default drops each shape under a pixel, even if thousands adjoin."""
_STREET_ZOOM, _HOUSE_ZOOM = 15, 18


class Overlaying(Styling):
    def __init__(self) -> None:
        super().__init__()
        self._footprints: dict[str, Footprint] = {}
        self._fitted: tuple[Style, dict[str, Footprint]] | None = None
        """What the camera was last fitted to unasked, in that style."""

    @property
    @guarded
    def overlays(self) -> list[str]:
        """The ids of the overlays, oldest first. They are part of the style, and go when it is replaced."""
        return [id for id in self._footprints if id in self._content.style.sources]

    @guarded
    def add_overlay(self, data: Any, id: str | None = None, fit: bool | None = None) -> str:
        """Draw GeoJSON, or anything that `set_data` takes, by its simplestyle properties. Returns its id.

        `fit` moves the camera to show all your data. By default it does, until you set a centre or zoom.
        """
        style = self._content.style
        names = (f"overlay-{number}" for number in itertools.count(1))
        id = id or next(name for name in names if name not in style.sources)
        layers = shape_layers(id)
        if id in style.sources or {*(it["id"] for it in layers), f"{id}-markers"} & set(self.layers):
            raise StyleError(f"the style already has a source or layer that the overlay {id!r} would need")
        source = fetch_features(data, self._content.fetcher, None)
        with naming(f"overlay {id!r}"):
            geometry, attributes = load_features(source, self._content.fetcher, None, self._content.reporter)
        points = np.flatnonzero(geometry.kinds == POINT).astype(np.int32)
        markers = choose_markers(attributes, points, self._content) if len(points) else None

        earlier = {f"{it}-markers" for it in self.overlays}
        lowest_markers = next((layer for layer in self.layers if layer in earlier), None)
        style.add_source(id, {"type": "geojson", "data": source, "maxzoom": 22, **WHOLE})
        for layer in layers if len(points) < len(geometry.kinds) else ():
            style.add_layer(layer, lowest_markers)
        if markers:
            style.add_layer(marker_layer(id, markers.image))
        self._footprints[id] = Footprint(boxes_of(geometry), markers.room if markers else Padding())
        if fit or len(geometry.xy):
            self._bring_into_view(fit)
        return id

    @guarded
    def remove_overlay(self, id: str) -> None:
        if id not in self.overlays:
            raise StyleError(f"there is no overlay {id!r}")
        self._remove_with_layers(id)
        del self._footprints[id]

    @guarded
    def fit_overlays(self, padding: framing.PaddingLike | None = None, max_zoom: float | None = None) -> None:
        """Show all overlays from straight above, with `padding` pixels clear, or more if markers need it."""
        self._fit({id: self._footprints[id] for id in self.overlays}, padding, max_zoom)
        self._users_parts |= PLACE

    def _all_footprints(self) -> dict[str, Footprint]:
        return {id: self._footprints[id] for id in self.overlays}

    def _bring_into_view(self, fit: bool | None) -> None:
        if fit or (fit is None and not self._users_parts & PLACE):
            footprints = self._all_footprints()
            self._fit_at_users_angles(footprints)
            self._fitted = self._content.style, footprints

    def _follow_style_camera(self) -> None:
        """Another size or projection calls for another fit."""
        super()._follow_style_camera()
        if self._fitted and self._fitted[0] is not self._content.style:
            self._fitted = None
        if self._fitted and not self._users_parts & PLACE:
            self._fit_at_users_angles(self._fitted[1])

    def _fit_at_users_angles(self, footprints: Mapping[str, Footprint]) -> None:
        own = () if self._users_parts & PLACE else self._users_parts & {"pitch", "roll"}
        angles = {name: getattr(self._camera, name) for name in own}
        self._fit(footprints)
        self._camera = framing.moved(self._camera, **angles)

    def _fit(
        self,
        footprints: Mapping[str, Footprint],
        padding: framing.PaddingLike | None = None,
        max_zoom: float | None = None,
    ) -> None:
        margins = framing.to_padding(_MARGIN * min(self._camera.size) if padding is None else padding)
        zooms = (_HOUSE_ZOOM, self._point_zoom(footprints)) if max_zoom is None else (max_zoom, max_zoom)
        self._camera = fitted_to(self._camera, list(footprints.values()), margins, *zooms)

    def _remove_with_layers(self, source: str) -> None:
        style = self._content.style
        for layer in style.layers:
            if layer.source == source:
                style.remove_layer(layer.id)
        self.remove_source(source)

    def _point_zoom(self, fitted: Iterable[str]) -> float:
        """Streets round a lone place, unless the map's data stops long before that."""
        names = {it.source for it in self._content.style.layers if it.source and it.visible}
        sources = [self._content.source(name) for name in names.difference(fitted)]
        deepest = [it.maxzoom + 1 for it in sources if isinstance(it, TiledSource)]
        return min(max(deepest, default=_STREET_ZOOM), _STREET_ZOOM)
