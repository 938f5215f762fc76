"""Finding the features that are drawn at a place."""

import contextlib
import itertools
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xgis_py.api.base import MapBase, guarded
from xgis_py.errors import StyleError, XgisError
from xgis_py.live import foreground
from xgis_py.picking.curved import sight_of
from xgis_py.picking.hits import Hits, context_of, in_order
from xgis_py.picking.picker import Picker
from xgis_py.picking.report import Feature, report
from xgis_py.picking.symbols import search_symbols
from xgis_py.style.checks.problems import suggestion
from xgis_py.style.layer import Layer
from xgis_py.style.property import Filter
from xgis_py.symbols.placement.placed import Placed
from xgis_py.table.grid import Box


class Picking(MapBase):
    @guarded
    def query_rendered_features(
        self,
        geometry: ArrayLike | None = None,
        layers: Iterable[str] | str | None = None,
        filter: Any = None,
        *,
        limit: int | None = None,
    ) -> list[Feature]:
        """GeoJSON features, topmost first, each with `layer`, `source`, `state` and perhaps `sourceLayer`.

        Args:
            geometry: [x, y] or [[x0, y0], [x1, y1]] in logical pixels. None is the whole view.
            layers: The ids of the layers to look in. None is all of them.
            filter: A filter that the features must pass.
            limit: The most to give.
        """
        if limit is not None and not (isinstance(limit, int | np.integer) and limit >= 0):
            raise XgisError(f"limit must be a whole number, 0 or more, not {limit!r}")
        camera = self._camera
        box, shown = _box([(0, 0), camera.size] if geometry is None else geometry), self._shown_layers(layers)
        keep = None if filter is None else self._content.style.read_filter(filter, "filter")
        if filter is not None and keep is None:
            return []
        with foreground() if self._view else contextlib.nullcontext():
            sight = sight_of(camera, box)
            found = list(self._picker.search(sight, shown))
            if any(layer.type == "symbol" for layer in shown) and (placed := self._placed_labels()):
                found += search_symbols(placed, sight, shown, self._content)
            if keep:
                found = [_passing(hits, keep, camera.zoom // 1) for hits in found]
            return report(itertools.islice(in_order(found, shown), limit), self._content, camera.zoom)

    @cached_property
    def _picker(self) -> Picker:
        return Picker(self._content)

    def _placed_labels(self) -> Placed | None:
        """A view's are those on screen. Otherwise a frame is drawn, unless the last one was of this scene."""
        if not self._view and not self._renderer.labels.has_placed_for(self._camera):
            self._renderer.place_labels(self._camera)
        return self._renderer.labels.placed

    def _shown_layers(self, ids: Iterable[str] | str | None) -> list[Layer]:
        style = self._content.style
        if ids is None:
            return list(style.shown_at(self._camera.zoom))
        wanted, known = {ids} if isinstance(ids, str) else set(ids), [layer.id for layer in style.layers]
        for id in wanted.difference(known):
            self._content.reporter.error(StyleError(f"there is no layer {id!r}{suggestion(id, known)}"))
        return [layer for layer in style.shown_at(self._camera.zoom) if layer.id in wanted]


def _passing(hits: Hits, keep: Filter, zoom: float) -> Hits:
    passed = keep.evaluate(context_of(hits.table, hits.features, zoom))
    return hits.take(passed.nonzero()[0].astype(np.int32))


def _box(geometry: Any) -> Box:
    try:
        corners = np.array(geometry, np.float64)
    except (TypeError, ValueError):
        corners = np.empty(0)
    if corners.shape not in ((2,), (2, 2)) or not np.isfinite(corners).all():
        raise XgisError(f"a query is [x, y] or [[x0, y0], [x1, y1]] in pixels, not {geometry!r}")
    xs, ys = corners.reshape(-1, 2).T.tolist()
    return min(xs), min(ys), max(xs), max(ys)
