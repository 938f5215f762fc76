"""Everything that a map shows: the style, and the sources, images and states that go with it."""

import functools
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from xgis_py.errors import Reporter, StyleError, XgisError
from xgis_py.geo.tile import TileID
from xgis_py.live import is_foreground, is_live
from xgis_py.paths import WORLD_FOLDER
from xgis_py.recent import Recent
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.open import Source, open_source
from xgis_py.sources.source import FeatureSource, TiledSource
from xgis_py.sources.sprites import Image, load_sprites
from xgis_py.sources.urls import is_remote, redact, resolve, split_archive
from xgis_py.style.checks.unsupported import unsupported
from xgis_py.style.compile import compile_filter, compile_property
from xgis_py.style.context import Context
from xgis_py.style.document import Style
from xgis_py.style.spec import Field
from xgis_py.symbols.typography import Fonts, Typography
from xgis_py.table.arrays import Bools
from xgis_py.table.column import Column
from xgis_py.table.features import FeatureTable
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.images import Images
from xgis_py.tiles.jobs import Job, Jobs, Loads
from xgis_py.tiles.layout import SourceTile
from xgis_py.tiles.states import FeatureStates

StyleLike = str | Path | Mapping[str, Any] | None

_DECODED_BYTES = 96 << 20
_ANY_VALUE = Field("*", parameters=("feature",))


class StyleCopy(dict[str, Any]):
    """A style's JSON that remembers where its relative URLs start from."""

    base: str | None = None


class _Opened(NamedTuple):
    spec: Mapping[str, Any]
    source: Source
    loaded: Recent[TileID]
    """The tiles that a server has sent."""


class Content:
    """Sources are opened when a layer first needs them, and again when their part of the style changes.

    A view opens them with `request`, and goes on showing each as it was until that is done.
    """

    style: Style
    base: str | None
    """Where the style's relative URLs start from."""

    def __init__(
        self,
        reporter: Reporter,
        fetcher: Fetcher,
        pixel_ratio: float,
        fonts: Fonts,
        language: str | None,
        draw_image: Callable[[float, str], Image | None],
    ) -> None:
        """`draw_image` is given the pixel ratio and a name. It knows those of xgis's own images."""
        self.reporter, self.pixel_ratio = reporter, pixel_ratio
        self.fetcher, self._draw_image = fetcher, draw_image
        self.typography = Typography(fonts, language, self.fetcher, reporter)
        self.images = Images(reporter)
        self.states = FeatureStates()
        self._opened: dict[str, _Opened] = {}
        self._opening: dict[str, Mapping[str, Any]] = {}
        self._failed: dict[str, Mapping[str, Any]] = {}
        self._tiles: Cache[tuple[FeatureSource, TileID], SourceTile] = Cache(_DECODED_BYTES)

    def set_style(self, style: StyleLike, base_url: str | Path | None = None) -> None:
        """Change to a style given by path, URL or as a dict. If it is refused, the old one stays."""
        if style is None or style == "":
            style = self.fetcher.json(str(WORLD_FOLDER / "style.json"))
        if isinstance(style, Mapping):
            # A base that names no style file is a folder, with or without its last slash.
            folder = base_url is not None and not str(base_url).endswith((".json", "/"))
            document, base = style, base_url and resolve(f"{base_url}{'/' * folder}", None)
            if base_url is None and isinstance(style, StyleCopy):
                base = style.base
        elif isinstance(style, str | Path):
            base = resolve(str(style), None)
            if split_archive(base)[0]:
                raise StyleError(f"{redact(base)} holds tiles, not a style: name it as a source's url in one")
            document = self.fetcher.json(base)
        else:
            raise StyleError(f"a style is a path, a URL or a dict, not {type(style).__name__}")
        self.style, self.base = Style(document, self.reporter), base or None
        self.states, self._opening = FeatureStates(), {}
        self._use_sprites()
        for problem in unsupported(document):
            self.reporter.warn(str(problem))

    def set_pixel_ratio(self, pixel_ratio: float) -> None:
        if pixel_ratio != self.pixel_ratio:
            self.pixel_ratio = pixel_ratio
            self._use_sprites()

    def _use_sprites(self) -> None:
        sprite = self.style.root("sprite")
        load = functools.partial(load_sprites, sprite, self.pixel_ratio, self.fetcher, self.base)
        draw = functools.cache(functools.partial(self._draw_image, self.pixel_ratio))
        self.images.use_sprites(load if sprite else dict, draw)

    def source(self, name: str) -> Source | None:
        """None if it could not be opened and the map carries on past errors, or a view has yet to open it."""
        spec, opened = self.style.sources[name], self._opened.get(name)
        if is_live():
            return opened.source if opened else None
        if opened is None or opened.spec is not spec:
            self._close(name)
            try:
                source = self._open(name, spec)
            except XgisError as error:
                self.reporter.error(error)
                return None
            self._adopt(name, spec, source)
        return self._opened[name].source

    def request(self, names: Iterable[str]) -> Jobs:
        """The jobs that open these sources, and load the sprites."""
        jobs: dict[Hashable, Job] = dict(self.images.request())
        opening, self._opening = self._opening, {}
        for name in names:
            spec: Mapping[str, Any] = self.style.sources[name]
            if name not in self._opened or self._opened[name].spec is not spec:
                # Data that is being read is finished first, or a quick run of changes would never show.
                earlier = opening.get(name, spec)
                if earlier is not self._failed.get(name) and not self._names_a_server(earlier, "data"):
                    spec = self._opening[name] = earlier
                work = functools.partial(self._open_in_background, name, spec)
                adopt = functools.partial(self._adopt, name, spec)
                jobs[name, id(spec)] = Job(work, adopt, self._names_a_server(spec, "data"), replaces=True)
        return jobs

    def opened(self, name: str) -> Source | None:
        """The source as it was last opened, if it has been."""
        return opened.source if (opened := self._opened.get(name)) else None

    def is_remote(self, source: Source) -> bool:
        return self._names_a_server(source.spec)

    def is_current(self, source: Source) -> bool:
        opened = self._opened.get(source.name)
        return opened is not None and opened.source is source and self._is_in_style(source.name)

    def tile(self, source: FeatureSource, tile: TileID) -> SourceTile:
        """The loaded data under `tile`, which may be deeper than the source goes. For any thread."""
        own = tile.ancestor(source.maxzoom).wrapped()
        sent = opened.loaded if (opened := self._opened.get(source.name)) else Recent[TileID]()
        if is_foreground() and own not in sent and self.is_remote(source):
            return SourceTile(None)  # it is not on screen yet, so the pointer cannot be over anything in it
        loaded = self._tiles.obtain((source, own), lambda: SourceTile(source.load(own)))
        if self.is_remote(source):
            sent.add(own)
        return loaded

    def loads(self, sources: Iterable[FeatureSource], tile: TileID) -> Loads:
        """A call of `tile` for each of `sources` whose data under it is not loaded yet."""
        keys = ((it, tile.ancestor(it.maxzoom).wrapped()) for it in sources if serves(it, tile))
        return {key: functools.partial(self.tile, *key) for key in keys if key not in self._tiles}

    def end_frame(self) -> None:
        """Let go of what the style no longer has, and of old tiles past the budget."""
        for name in [name for name in self._opened if not self._is_in_style(name)]:
            self._close(name)
        self._tiles.trim()

    def close(self) -> None:
        for name in list(self._opened):
            self._close(name)
        self.fetcher.close()

    def _is_in_style(self, name: str) -> bool:
        return (
            name in self.style.sources
            if is_live()
            else self._opened[name].spec is self.style.sources.get(name)
        )

    def _names_a_server(self, spec: Mapping[str, Any], *more_keys: str) -> bool:
        urls = (*map(spec.get, ("url", *more_keys)), *spec.get("tiles", ()))
        return any(_is_remote(url, self.base) for url in urls if isinstance(url, str))

    def _open_in_background(self, name: str, spec: Mapping[str, Any]) -> Source:
        try:
            return self._open(name, spec)
        except Exception:
            self._failed[name] = spec
            raise

    def _adopt(self, name: str, spec: Mapping[str, Any], source: Source) -> None:
        self._close(name)
        self._opening.pop(name, None)
        self._failed.pop(name, None)
        self._opened[name] = _Opened(spec, source, Recent())

    def _close(self, name: str) -> None:
        if opened := self._opened.pop(name, None):
            self._tiles.discard(lambda key: key[0].name == name)
            opened.source.close()

    def _open(self, name: str, spec: Mapping[str, Any]) -> Source:
        state = self.style.get_global_state()

        def keep(table: FeatureTable) -> Bools:
            return compile_filter(spec["filter"], state).evaluate(Context(0, table))

        def evaluate(expression: Any, table: FeatureTable) -> Column:
            return compile_property(_ANY_VALUE, expression, state).evaluate(Context(0, table))

        options: dict[str, Any] = {"keep": keep if "filter" in spec else None, "evaluate": evaluate}
        return open_source(
            name, spec, self.fetcher, self.base, self.reporter, pixel_ratio=self.pixel_ratio, **options
        )


@functools.lru_cache(256)
def _is_remote(url: str, base: str | None) -> bool:
    return is_remote(split_archive(resolve(url, base))[1])


def serves(source: TiledSource, tile: TileID) -> bool:
    """Whether the source may have data for `tile`, which may be deeper than the source goes."""
    return tile.z >= source.minzoom and source.covers(tile.ancestor(source.maxzoom))
