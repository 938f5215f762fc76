"""The public facade. Its methods are in api/, one file for each area."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from xgis_py.api.adding import Adding
from xgis_py.api.events import Events
from xgis_py.api.features import Features
from xgis_py.api.filming import Filming
from xgis_py.api.passes import Passes
from xgis_py.api.picking import Picking
from xgis_py.api.projecting import ProjectionLike
from xgis_py.api.showing import Showing
from xgis_py.api.tiling import Tiling
from xgis_py.errors import Reporter
from xgis_py.geo import framing
from xgis_py.geo.camera import Camera
from xgis_py.overlays.markers import draw_pin
from xgis_py.sources.fetch import CACHE_BYTES, TIMEOUT, Fetcher
from xgis_py.sources.headers import Headers
from xgis_py.symbols.typography import Fonts
from xgis_py.tiles.content import Content, StyleLike


class _Fixed:
    """An argument of Map's. Assigning to an attribute of its name would otherwise seem to work."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, map_: object, _: type) -> Self:
        if map_ is not None:
            raise AttributeError(f"{self._name} is an argument of Map(), not an attribute")
        return self

    def __set__(self, *_: object) -> None:
        raise AttributeError(f"{self._name} cannot change: open another Map with {self._name}=")


class Map(Adding, Features, Picking, Passes, Filming, Events, Showing, Tiling):
    """A MapLibre style and a camera on it. Any thread may call it. Close it, or use it in a `with` block.

    Args:
        style: A path, a URL or a dict. None is the built-in world map.
        size: Width and height in logical pixels.
        pixel_ratio: Device pixels for each logical pixel.
        center, zoom, bearing, pitch, roll, padding, fov: The camera. What is left out comes from the style.
        projection: A name such as "globe" or "equal-earth". The default is the style's.
        graticule: Degrees between meridians and parallels drawn on the map, or True to suit the zoom.
        samples: 1, or 4 for multisampling. The default is 1, or 4 in a view on a hardware adapter.
        debug: "overdraw" colours each pixel by how often it is drawn, "collisions" outlines the room that
            labels take, and "tiles" shows the borders and numbers of tiles.
        attribution: Whether pictures carry the sources' credit.
        fonts: Font files, for what the style's glyphs lack or cannot shape.
        language: A code such as "de". Labels give names in that language where the data has them.
        on_error: "warn" carries on past a bad layer or resource, as a browser does.
        base_url: The folder or URL that a dict style's relative URLs start from.
        headers: HTTP headers, under the name of the source or the URL of the server that gets them.
        timeout: The seconds that one picture may spend waiting for servers.
        http_cache_bytes: The size of the disk cache of HTTP responses. 0 turns it off.
    """

    pixel_ratio, fonts, language, on_error, base_url = (_Fixed() for _ in range(5))
    headers, timeout, http_cache_bytes = (_Fixed() for _ in range(3))

    def __init__(
        self,
        style: StyleLike = None,
        size: Sequence[float] = (1024, 768),
        *,
        pixel_ratio: float = 1,
        center: Sequence[float] | None = None,
        zoom: float | None = None,
        bearing: float | None = None,
        pitch: float | None = None,
        roll: float | None = None,
        padding: framing.PaddingLike | None = None,
        fov: float | None = None,
        projection: ProjectionLike = None,
        graticule: bool | float = False,
        samples: int | None = None,
        debug: str | None = None,
        attribution: bool = True,
        fonts: Fonts = (),
        language: str | None = None,
        on_error: Literal["raise", "warn"] = "raise",
        base_url: str | Path | None = None,
        headers: Headers | None = None,
        timeout: float = TIMEOUT,
        http_cache_bytes: int = CACHE_BYTES,
    ) -> None:
        super().__init__()
        if samples is not None:
            self.samples = samples
        self.debug = debug
        self._shows_attribution = attribution
        self._camera = framing.moved(Camera((1, 1)), size=size, pixel_ratio=pixel_ratio)
        fetcher = Fetcher(timeout, http_cache_bytes, headers)
        self._content = Content(Reporter(on_error), fetcher, pixel_ratio, fonts, language, draw_pin)
        try:
            self.set_style(style, base_url)
            self.graticule = graticule
            if projection is not None:
                self.set_projection(projection)
            view = {"center": center, "zoom": zoom, "bearing": bearing, "pitch": pitch, "roll": roll}
            self._start_at(view | {"padding": padding, "fov": fov})
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Stop the map's threads, and free its files and GPU memory. Closing twice is harmless."""
        if self._process != os.getpid():
            return  # They are the parent's.
        self._content.fetcher.close()  # Whoever is waiting for a server gives up, and lets go of the lock.
        with self._lock:
            self._closed = True
            if self._open_renderer:
                self._open_renderer.close()
            self._content.close()
        if view := self._view:
            view.close()
        self._final_frame, self._open_renderer = self.last_frame, None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
