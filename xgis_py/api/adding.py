"""Putting a user's data on the map in one call."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from xgis_py.api.base import guarded
from xgis_py.api.output import Output
from xgis_py.api.overlaying import WHOLE, Overlaying
from xgis_py.data.coloring import Choices, Key
from xgis_py.data.colormaps import css, read_color
from xgis_py.data.features import color_by, extent_of, without_poles
from xgis_py.data.layers import Json, Look, count_kinds, data_layers, first_label, layer_above, place_for
from xgis_py.data.raster import raster_source, read_bounds
from xgis_py.errors import Reporter, StyleError, XgisError
from xgis_py.furniture.legend import draw_legend, legend_stamp
from xgis_py.furniture.stamp import Stamp
from xgis_py.geo.camera import Camera, Padding
from xgis_py.geo.framing import PaddingLike
from xgis_py.geo.mercator import to_world
from xgis_py.overlays.view import Footprint, bounds_of
from xgis_py.sources.datasets.dataset import Dataset
from xgis_py.sources.open import load_features
from xgis_py.style.checks.problems import suggestion
from xgis_py.style.document import Style
from xgis_py.table.arrays import Doubles

_COLORS = ("#2b6fdb", "#e5484d", "#1f9d6b", "#f08c00", "#8e4ec6", "#0b9bb3")


class _Addition(NamedTuple):
    source: Json
    layers: list[Json]
    extent: Doubles
    key: Key
    spare: Mapping[int, list[Json]] = {}
    """The layers for each kind of shape that the data lacks, in case it comes."""


class _Added(NamedTuple):
    style: Style
    footprint: Footprint
    legend: Key | None
    spare: dict[int, list[Json]]


class Adding(Output, Overlaying):
    def __init__(self) -> None:
        super().__init__()
        self._added: dict[str, _Added] = {}
        self._numbers = itertools.count(1)
        self._legend = functools.lru_cache(1)(draw_legend)

    def add(
        self,
        data: Any,
        column: str | None = None,
        cmap: Any = None,
        before: str | None = None,
        *,
        legend: bool | str = False,
        id: str | None = None,
        bounds: Any = None,
        color: Any = None,
        opacity: float | None = None,
        size: Any = None,
        vmin: Any = None,
        vmax: Any = None,
        scale: str = "linear",
        categorical: bool = False,
        missing_color: Any = None,
        fit: bool | None = None,
    ) -> str:
        """Draw data with a style that suits it. Returns its source's id, which starts its layers' ids.

        Args:
            data: Anything that `set_data` takes or, with `bounds`, a grid whose first row is the northmost.
            column: The property to colour by: numbers, dates, categories or booleans.
            cmap: A colour map's name, a matplotlib Colormap, a list of colours, or colours by category.
            before: The layer to go beneath, or "labels". By default it goes above all but overlays.
            legend: Whether to draw a legend, or its title.
            id: Names the source. What was added under this id before is replaced, in its place.
            bounds: A grid's outer edges, as (west, south, east, north).
            color: The one colour for all features, without a `column`.
            opacity: From 0 to 1.
            size: A point's radius and a line's width in pixels, or an expression for them.
            vmin, vmax: The values at the ends of the colour map.
            scale: How values spread over the colour map: "linear", "log" or "quantile".
            categorical: Take numbers or dates as categories.
            missing_color: For missing values. By default grey, and transparent in a grid.
            fit: Whether to show all that has been added. By default, until you set a centre or zoom.
        """
        choices = Choices(cmap, vmin, vmax, scale, categorical, missing_color)
        if column is not None and color is not None:
            raise XgisError("give a column to colour by or one color for all, but not both")
        if column is not None and np.ndim(column):
            raise XgisError("column is a property's name. Longitudes and latitudes go in one tuple")
        names = (f"data-{number}" for number in self._numbers)  # They are not reused, even by another thread.
        id = id or next(it for it in names if it not in self._content.style.sources)
        if bounds is not None:
            addition = _raster(id, data, bounds, choices, opacity)
        else:
            if column is None and cmap is not None:
                raise XgisError("cmap needs a column to colour by, or for a grid its bounds")
            dataset = self._dataset(data)
            plain = _COLORS[len(self._additions().keys() - {id}) % len(_COLORS)] if color is None else color
            paint, key = (
                (css(read_color(plain)), Key()) if column is None else color_by(dataset, str(column), choices)
            )
            extent = extent_of(dataset.geometry)
            span = np.ptp(extent.reshape(-1, 2), axis=0).max() if len(extent) else 1
            spare = data_layers(id, dataset.geometry, span, Look(paint, column is None, opacity, size))
            counts = count_kinds(dataset.geometry)
            layers = [it for kind in list(spare) if counts[kind] or not any(counts) for it in spare.pop(kind)]
            addition = _Addition({"type": "geojson", "data": dataset, **WHOLE}, layers, extent, key, spare)
        title = legend if isinstance(legend, str) else "" if column is None else str(column)
        key = addition.key._replace(title=title)
        if bounds is None and column is None:
            key = Key(swatches=((title or id, str(paint)),))
        self._put(id, addition, before, key if legend else None, fit)
        return id

    @guarded
    def remove(self, id: str) -> None:
        """Take away what `add` added: the source, all layers that draw it, and the legend."""
        if id not in self._additions():
            raise StyleError(f"nothing was added as {id!r}")
        self._remove_with_layers(id)
        del self._added[id]

    def fit_bounds(self, bounds: Any, padding: PaddingLike = 0) -> None:
        """Show (west, south, east, north), or anything that `set_data` takes, from straight above."""
        flat = isinstance(bounds, list | tuple) or getattr(bounds, "ndim", 0) == 1
        if not (flat and isinstance(next(iter(bounds), None), int | float | str | np.number)):
            extent = extent_of(self._dataset(bounds).geometry)
            if not len(extent):
                raise XgisError("the data has no coordinates to fit the view to")
            bounds = bounds_of(extent)
        super().fit_bounds(bounds, padding)

    def _repr_png_(self) -> bytes:
        """How a notebook shows the map."""
        return self.to_png()

    def _stamps(self, camera: Camera) -> list[Stamp]:
        """A legend shows while any layer of its data does."""
        stamps = super()._stamps(camera)
        legends = {id: it.legend for id, it in self._additions().items() if it.legend}
        if legends and self._debug != "overdraw":
            shown = {layer.source for layer in self._content.style.shown_at(camera.zoom)}
            if keys := tuple(key for id, key in reversed(legends.items()) if id in shown):
                stamps.append(
                    legend_stamp(self._legend(keys, self._content.typography, camera.pixel_ratio), camera)
                )
        return stamps

    def _dataset(self, data: Any) -> Dataset:
        """A file's path starts from the working folder. Features that have no ids are numbered."""
        return Dataset.with_ids(*load_features(data, self._content.fetcher, None, self._content.reporter))

    def _additions(self) -> dict[str, _Added]:
        """They are part of the style, and go when it is replaced."""
        style = self._content.style
        return {id: it for id, it in list(self._added.items()) if it.style is style and id in style.sources}

    @guarded
    def _put_data(self, source: str, data: object) -> None:
        """Added data gains layers for new kinds of shape. GeoJSON is not read yet, so it may have any."""
        super()._put_data(source, data)
        if not (added := self._additions().get(source)) or not added.spare:
            return
        style, counts = self._content.style, count_kinds(data.geometry) if isinstance(data, Dataset) else None
        for kind in [kind for kind in added.spare if not counts or counts[kind]]:
            before, ids = place_for(kind, source, style.layers), {it.id for it in style.layers}
            for layer in added.spare.pop(kind):
                if layer["id"] not in ids:
                    style.add_layer(layer, before)

    @guarded
    def _put(
        self, id: str, addition: _Addition, before: str | None, legend: Key | None, fit: bool | None
    ) -> None:
        """Everything is checked first, so that what is refused changes nothing."""
        style, self._added = self._content.style, self._additions()
        kept = [it for it in style.layers if not (id in self._added and it.source == id)]
        ids = [it.id for it in kept]
        if id in style.sources.keys() - self._added.keys() or any(it["id"] in ids for it in addition.layers):
            raise StyleError(f"the style already has a source or layer that the data {id!r} would need")
        if before == "labels" and before not in ids:
            before = first_label(kept)
        elif before is not None and before not in ids:
            hint = suggestion(before, ids) or '; "labels" needs no id'
            raise StyleError(f"there is no layer {before!r} to go beneath{hint}")
        elif before is None and id in self._added:
            before = layer_above(id, style.layers)
        elif before is None:
            overlays = set(self.overlays)
            before = next((it.id for it in kept if it.source in overlays), None)
        Style({"version": 8, "sources": {id: addition.source}, "layers": addition.layers}, Reporter())

        if id in self._added:
            self._remove_with_layers(id)
        style.add_source(id, addition.source)
        for layer in addition.layers:
            style.add_layer(layer, before)
        footprint = Footprint(without_poles(addition.extent), Padding())
        self._added[id] = _Added(style, footprint, legend, dict(addition.spare))
        if len(addition.extent):
            self._bring_into_view(fit)

    def _all_footprints(self) -> dict[str, Footprint]:
        return {id: it.footprint for id, it in self._additions().items()} | super()._all_footprints()


def _raster(id: str, grid: Any, bounds: Any, choices: Choices, opacity: float | None) -> _Addition:
    west, south, east, north = bounds = read_bounds(bounds)
    source, key = raster_source(grid, bounds, choices)
    paint = {"raster-opacity": 0.8 if opacity is None else opacity, "raster-resampling": "nearest"}
    layer = {"id": f"{id}-raster", "type": "raster", "source": id, "paint": paint}
    return _Addition(source, [layer], to_world([(west, north), (east, south)]).reshape(1, 4), key)
