"""A style's symbol layers, as far as layout goes. A change of paint keeps the plan and all it has made."""

import functools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from xgis_py.errors import XgisError
from xgis_py.geo.tile import TileID
from xgis_py.sources.source import FeatureSource, VectorSource
from xgis_py.style.context import Context
from xgis_py.style.layer import Layer
from xgis_py.symbols.layout.labels import Labeller
from xgis_py.symbols.layout.names import Names
from xgis_py.symbols.layout.rules import RuleBook, layout_key, sort_key
from xgis_py.symbols.layout.sheet import LayerLabels, Sheet
from xgis_py.symbols.records import Symbols, join_symbols
from xgis_py.symbols.stock import Stock
from xgis_py.table.features import FeatureTable
from xgis_py.tiles.cache import Cache
from xgis_py.tiles.content import Content, serves
from xgis_py.tiles.layout import Selection

_SHEET_BYTES = 32 << 20
_DEEPEST_CUT = 18
"""As in MapLibre, a vector source's lines are cut to tiles down to this zoom, and only magnified beyond."""
_MOST_MAGNIFIED = 4
"""Zoom levels by which a tile may lie below the one that its lines are cut to."""
_MOVES = tuple(f"{part}-translate{end}" for part in ("text", "icon") for end in ("", "-anchor"))


def plan_key(layer: Layer) -> Hashable:
    """All that bears on where a layer's symbols are."""
    return layout_key(layer), *(layer.paint[name].key for name in _MOVES)


class Plan:
    """Safe among threads. A layer's number is its place in `layers`."""

    def __init__(self, layers: Sequence[Layer], content: Content, stock: Stock) -> None:
        self.layers, self.stock, self.rules = layers, stock, RuleBook(layers)
        self.sheets: Cache[tuple[FeatureSource, TileID, int], Sheet] = Cache(_SHEET_BYTES)
        self._content = content
        self._labellers: dict[tuple[int, int], Labeller] = {}
        self._selections: dict[int, list[tuple[int, Selection]]] = {}

    def source_names(self, zoom: int) -> list[str]:
        names = (self.layers[number].source for number, _ in self._at(zoom))
        return [name for name in dict.fromkeys(names) if name]

    def symbols(self, tile: TileID, sources: Sequence[FeatureSource], errors: list[XgisError]) -> Symbols:
        """Those anchored in `tile`. A source that fails is added to `errors`, and spoils no other."""
        groups = []
        for source in (source for source in sources if serves(source, tile)):
            key = source, tile.ancestor(source.maxzoom), tile.z
            cut = max(source.maxzoom, _DEEPEST_CUT if isinstance(source, VectorSource) else 0)
            try:
                sheet = self.sheets.obtain(key, functools.partial(self._sheet, *key))
            except XgisError as error:
                errors.append(error)
                continue
            groups.append(sheet.symbols(tile, tile.ancestor(max(cut, tile.z - _MOST_MAGNIFIED))))
        return groups[0] if len(groups) == 1 else join_symbols(groups)

    def context(self, zoom: int, table: FeatureTable, states: Any = None) -> Context:
        supports = self.stock.shaper.supports
        return Context(zoom, table, states=states, images=self._content.images, supports_script=supports)

    def _at(self, zoom: int) -> list[tuple[int, Selection]]:
        """The layers that tiles of `zoom` may have to show."""
        if zoom not in self._selections:
            self._selections[zoom] = [
                (number, Selection(layer.source_layer, layer.filter, sort_key(layer, zoom)))
                for number, layer in enumerate(self.layers)
                if layer.minzoom < zoom + 1 and zoom < layer.maxzoom
            ]
        return self._selections[zoom]

    def _sheet(self, source: FeatureSource, tile: TileID, zoom: int) -> Sheet:
        layers = list(self._layer_labels(source, tile, zoom))
        return Sheet(tile, layers, self.stock.supplies())

    def _layer_labels(self, source: FeatureSource, tile: TileID, zoom: int) -> Iterator[LayerLabels]:
        loaded = self._content.tile(source, tile)
        contexts: dict[str, Context] = {}
        for number, selection in self._at(zoom):
            name = selection.source_layer
            if self.layers[number].source != source.name or not loaded.tables or name not in loaded.tables:
                continue
            table = loaded.tables[name]
            if name not in contexts:
                contexts[name] = self.context(zoom, table)
            features, keys = loaded.choose(selection, contexts[name])
            if len(features):
                names = Names(table, features, self._content.typography.language)
                words = self.context(zoom, FeatureTable(table.tile, table.geometry, names))
                labeller = self._labeller(number, zoom)
                labels = labeller.labels(contexts[name].select(features), words.select(features))
                labels["feature"], labels["sort_key"] = features, 0 if keys is None else keys
                yield LayerLabels(labeller, table, labels)

    def _labeller(self, number: int, zoom: int) -> Labeller:
        if (number, zoom) not in self._labellers:
            layer, images = self.layers[number], self._content.images
            self._labellers[number, zoom] = Labeller(layer, number, zoom, self.stock, images)
        return self._labellers[number, zoom]
