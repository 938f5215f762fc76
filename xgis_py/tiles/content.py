"""Everything that a map shows: the style, and the sources, images and states that go with it."""

import difflib
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from xgis_py.errors import Reporter, StyleError, XgisError
from xgis_py.geo.tile import TileID
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.open import Source, open_source
from xgis_py.sources.source import FeatureSource, TiledSource
from xgis_py.sources.sprites import load_sprites
from xgis_py.sources.urls import is_remote, resolve, split_archive
from xgis_py.style.compile import compile_filter, compile_property
from xgis_py.style.context import Context
from xgis_py.style.document import Style
from xgis_py.style.layer import Layer
from xgis_py.style.spec import Field
from xgis_py.symbols.typography import Fonts, Typography
from xgis_py.table.arrays import Bools
from xgis_py.table.column import Column
from xgis_py.table.features import FeatureTable
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.images import Images
from xgis_py.tiles.layout import SourceTile
from xgis_py.tiles.states import FeatureStates

StyleLike = str | Path | Mapping[str, Any] | None

WORLD_STYLE = Path(__file__).parents[1] / "assets/world/style.json"
_DECODED_BYTES = 96 << 20
_ANY_VALUE = Field("*", parameters=("feature",))


class _Opened(NamedTuple):
    spec: Mapping[str, Any]
    source: Source


class Content:
    """Sources are opened when a layer first needs them, and again when their part of the style changes."""

    style: Style
    base: str | None
    """Where the style's relative URLs start from."""

    def __init__(
        self, reporter: Reporter, pixel_ratio: float, fonts: Fonts = (), language: str | None = None
    ) -> None:
        self.reporter, self.pixel_ratio = reporter, pixel_ratio
        self.fetcher = Fetcher()
        self.typography = Typography(fonts, language, self.fetcher, reporter)
        self.images = Images(reporter)
        self.states = FeatureStates()
        self._opened: dict[str, _Opened] = {}
        self._tiles: Cache[tuple[FeatureSource, TileID], SourceTile] = Cache(_DECODED_BYTES)

    def set_style(self, style: StyleLike, base_url: str | Path | None = None) -> None:
        """Change to a style given by path, URL or as a dict. If it is refused, the old one stays."""
        if isinstance(style, Mapping):
            # A base that names no style file is a folder, with or without its last slash.
            folder = base_url is not None and not str(base_url).endswith((".json", "/"))
            document, base = style, base_url and resolve(f"{base_url}{'/' * folder}", None)
        elif isinstance(style, str | Path | None):
            base = resolve(str(style or WORLD_STYLE), None)
            document = self.fetcher.json(base)
        else:
            raise StyleError(f"a style is a path, a URL or a dict, not {type(style).__name__}")
        self.style, self.base = Style(document, self.reporter), base or None
        for name in list(self._opened):
            self._close(name)
        self.states = FeatureStates()
        sprite = self.style.root("sprite")
        load = functools.partial(load_sprites, sprite, self.pixel_ratio, self.fetcher, self.base)
        self.images.use_sprites(load if sprite else dict)

    def source(self, name: str) -> Source | None:
        """None if it could not be opened and the map carries on past errors."""
        spec, opened = self.style.sources[name], self._opened.get(name)
        if opened is None or opened.spec is not spec:
            self._close(name)
            try:
                source = self._open(name, spec)
            except XgisError as error:
                self.reporter.error(error)
                return None
            opened = self._opened[name] = _Opened(spec, source)
        return opened.source

    def check_source_layer(self, layer: Layer) -> None:
        """Warn if the layer's source lists its source layers, and the one that it names is a near miss."""
        source = self.source(layer.source) if layer.source else None
        names = source.layer_names if isinstance(source, FeatureSource) else None
        # An extract lacks the source layers that its area has no use for, so only a likely slip is news.
        if names and layer.source_layer not in names:
            for meant in difflib.get_close_matches(layer.source_layer.lower(), names, 1, cutoff=0.8):
                self.reporter.warn(
                    f"source {layer.source!r} has no layer {layer.source_layer!r}; did you mean {meant!r}?"
                )

    def is_remote(self, source: Source) -> bool:
        urls = [url for url in (source.spec.get("url"), *source.spec.get("tiles", ())) if url]
        return any(is_remote(split_archive(resolve(url, self.base))[1]) for url in urls)

    def is_current(self, source: Source) -> bool:
        opened = self._opened.get(source.name)
        return (
            opened is not None
            and opened.source is source
            and opened.spec is self.style.sources.get(source.name)
        )

    def tile(self, source: FeatureSource, tile: TileID) -> SourceTile:
        """The loaded data under `tile`, which may be deeper than the source goes. For any thread."""
        own = tile.ancestor(source.maxzoom).wrapped()
        return self._tiles.obtain((source, own), lambda: SourceTile(source.load(own)))

    def end_frame(self) -> None:
        """Let go of what the style no longer has, and of old tiles past the budget."""
        for name in [
            name for name, it in self._opened.items() if it.spec is not self.style.sources.get(name)
        ]:
            self._close(name)
        self._tiles.trim()

    def close(self) -> None:
        for name in list(self._opened):
            self._close(name)
        self.fetcher.close()

    def _close(self, name: str) -> None:
        if opened := self._opened.pop(name, None):
            self._tiles.discard(lambda key: key[0] is opened.source)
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


def serves(source: TiledSource, tile: TileID) -> bool:
    """Whether the source may have data for `tile`, which may be deeper than the source goes."""
    return tile.z >= source.minzoom and source.covers(tile.ancestor(source.maxzoom))
