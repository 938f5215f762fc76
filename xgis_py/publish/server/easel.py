"""Draws orders for one style at one pixel ratio, on a thread of its own."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from xgis_py.errors import LimitError, SourceError, XgisError
from xgis_py.export.images import encode
from xgis_py.geo.blocks import block_of
from xgis_py.publish.server.orders import Area, Fit, Order, StaticOrder, TileOrder
from xgis_py.publish.tile_map import TileMap

_log = logging.getLogger("xgis.server")


class Easel:
    """One order or block at a time, so that none can show another's camera or overlay."""

    def __init__(self, name: str, open_map: Callable[[], TileMap]) -> None:
        self._name, self._open_map = name, open_map
        self._map: TileMap | None = None
        self.thread = ThreadPoolExecutor(1, "xgis-easel")

    @property
    def map(self) -> TileMap:
        self._map = self._map or self._open_map()
        return self._map

    def draw(self, orders: Sequence[Order]) -> list[bytes | None]:
        """One static order, or tiles of one block. None stands for a failure, whose cause is logged."""
        try:
            if isinstance(orders[0], StaticOrder):
                return [self._static(orders[0])]
            return self._tiles([order for order in orders if isinstance(order, TileOrder)])
        except (SourceError, LimitError) as error:
            _log.error("style %s: %s", self._name, error)
        except Exception as error:
            _log.error("style %s: %s", self._name, error, exc_info=not isinstance(error, XgisError))
            self._drop_map()  # It may be in any state, or have lost its device.
        return [None] * len(orders)

    def close(self) -> None:
        if map_ := self._map:
            map_.fetcher.close()  # A drawing that waits for a source gives up.
        self.thread.shutdown(cancel_futures=True)
        self._drop_map()

    def _tiles(self, orders: Sequence[TileOrder]) -> list[bytes | None]:
        block, drawn = block_of(order.tile for order in orders), {}
        for tile, outcome in self.map.draw_blocks([block], orders[0].size, orders[0].format):
            if isinstance(outcome, XgisError):
                _log.error("style %s, tile %s: %s", self._name, tile, outcome)
            else:
                drawn[tile] = outcome
        return [drawn.get(order.tile) for order in orders]

    def _static(self, order: StaticOrder) -> bytes:
        map_, camera = self.map, order.camera
        map_.resize(camera.size)
        map_.jump_to(
            center=camera.center, zoom=camera.zoom, bearing=camera.bearing, pitch=camera.pitch, roll=0
        )
        if isinstance(order.fit, Area):
            fitted = order.fit.seen_by(map_.camera)
            map_.jump_to(center=fitted.center, zoom=fitted.zoom)
        with contextlib.ExitStack() as cleanup:
            if features := [*order.sketch.paths, *map(self._with_icon, order.sketch.markers)]:
                overlay = map_.add_overlay({"type": "FeatureCollection", "features": features}, fit=False)
                cleanup.callback(map_.remove_overlay, overlay)
            if isinstance(order.fit, Fit):
                map_.fit_overlays(*order.fit)
            return encode(map_.render(), order.format)

    def _with_icon(self, marker: dict[str, Any]) -> dict[str, Any]:
        """Clients name icon files. "park.svg" is the sprite's "park", and what it lacks becomes a pin."""
        named = marker["properties"]["marker-icon"]
        known = (it for it in (named, named.rpartition(".")[0]) if it and self.map.get_image(it) is not None)
        return marker | {"properties": marker["properties"] | {"marker-icon": next(known, "")}}

    def _drop_map(self) -> None:
        map_, self._map = self._map, None
        if map_:
            map_.close()
