"""The named pictures that a style can use: its sprites, and those that the program adds."""

import functools
import threading
from collections.abc import Callable, Mapping

from xgis_py.errors import Reporter, XgisError
from xgis_py.live import is_live
from xgis_py.sources.sprites import Image
from xgis_py.tiles.jobs import Job, Jobs


class Images:
    """Sprites are fetched when a layer first asks for any image. Safe among threads.

    A view asks for them with `request`, and has the last style's until they come.
    """

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._added: dict[str, Image | None] = {}
        self._load: Callable[[], Mapping[str, Image]] = dict
        self._sprites: Mapping[str, Image] | None = None
        self._earlier: Mapping[str, Image] = {}
        self._went_without = False
        self._draw: Callable[[str], Image | None] = lambda name: None
        self._missing: set[str] = set()
        self._asked_for: set[str] = set()
        self._lock = threading.Lock()
        self.version = 0
        """Changes whenever a name that was asked for may have come to mean another picture."""

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def get(self, name: str) -> Image | None:
        self._asked_for.add(name)
        return self._added[name] if name in self._added else self._draw(name) or self._loaded().get(name)

    def require(self, name: str) -> Image | None:
        """Like `get`, but notes a missing image for `report_missing`."""
        image = self.get(name)
        if image is None and (self._sprites is not None or not is_live()):
            self._missing.add(name)
        return image

    def report_missing(self) -> None:
        """Name in one warning all that a frame has asked for in vain."""
        # Other threads may be adding to them.
        names = [self._missing.pop() for _ in range(len(self._missing))]
        self._reporter.warn_of("these images are not in the style's sprite, and have not been added", names)

    def put(self, name: str, image: Image | None) -> None:
        """Add or replace an image. None removes it, even if it is in the sprite."""
        self._added[name] = image
        self.version += name in self._asked_for

    def use_sprites(
        self, load: Callable[[], Mapping[str, Image]], draw: Callable[[str], Image | None]
    ) -> None:
        """`draw` gives the images that are xgis's own, the same object each time, and None for others."""
        with self._lock:
            self._draw = draw
            self._load, self._sprites, self._earlier = load, None, self._sprites or {}
            self._added = {name: image for name, image in self._added.items() if image}
            self.version += 1

    def request(self) -> Jobs:
        load = self._load
        return (
            {load: Job(load, functools.partial(self._receive, load), True)} if self._sprites is None else {}
        )

    def _receive(self, load: object, sprites: Mapping[str, Image]) -> None:
        if load is self._load:
            self._sprites, self._earlier = sprites, {}
            if self._went_without:
                self._went_without = False
                self.version += 1

    def _loaded(self) -> Mapping[str, Image]:
        if is_live():
            sprites = self._sprites
            self._went_without |= sprites is None
            return self._earlier if sprites is None else sprites
        with self._lock:
            if self._sprites is None:
                try:
                    self._receive(self._load, self._load())
                except XgisError as error:
                    self._reporter.error(error)
                    self._sprites = {}
            return self._sprites or {}
