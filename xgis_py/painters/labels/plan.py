"""A style's symbol layers, as far as layout goes. A change of paint keeps the plan and all it has made."""

import functools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from xgis_py.errors import XgisError
from xgis_py.geo.tile import TileID
from xgis_py.sources.source import FeatureSource, VectorSource
from xgis_py.style.context import Context
from xgis_py.style.layer import Layer
from xgis_py.symbols.layout.labels import Labeller
from xgis_py.symbols.layout.names import Names
from xgis_py.symbols.layout.rules import RuleBook, layout_key, sort_key
from xgis_py.symbols.layout.sheet import LayerLabels, Sheet
from xgis_py.symbols.layout.wording import read_texts
from xgis_py.symbols.records import Symbols, join_symbols
from xgis_py.symbols.stock import Stock
from xgis_py.table.column import Column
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

_Selections = dict[str, dict[str, dict[int, Selection]]]
"""By source, source layer and layer number."""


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
        self._selections: dict[int, _Selections] = {}

    def source_names(self, zoom: int) -> list[str]:
        return list(self._at(zoom))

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

    def _at(self, zoom: int) -> _Selections:
        """The layers that tiles of `zoom` may have to show."""
        if zoom not in self._selections:
            found: _Selections = {}
            for number, layer in enumerate(self.layers):
                if layer.source and layer.minzoom < zoom + 1 and zoom < layer.maxzoom:
                    selection = Selection(layer.source_layer, layer.filter, sort_key(layer, zoom))
                    found.setdefault(layer.source, {}).setdefault(layer.source_layer, {})[number] = selection
            self._selections[zoom] = found
        return self._selections[zoom]

    def _sheet(self, source: FeatureSource, tile: TileID, zoom: int) -> Sheet:
        layers = list(self._layer_labels(source, tile, zoom))
        return Sheet(tile, layers, self.stock.supplies())

    def _layer_labels(self, source: FeatureSource, tile: TileID, zoom: int) -> Iterator[LayerLabels]:
        loaded = self._content.tile(source, tile)
        for name, selections in self._at(zoom).get(source.name, {}).items():
            if not loaded.tables or name not in loaded.tables:
                continue
            table = loaded.tables[name]
            context = self.context(zoom, table)
            chosen = {number: loaded.choose(selection, context) for number, selection in selections.items()}
            chosen = {number: it for number, it in chosen.items() if len(it.features)}
            # A source layer's style layers mostly have the same text-field: it is evaluated once for all.
            rows = np.zeros(len(table), np.bool_)
            for features, _ in chosen.values():
                rows[features] = True
            labelled, positions = rows.nonzero()[0].astype(np.int32), rows.cumsum(dtype=np.int32) - 1
            names = Names(table, labelled, self._content.typography.language)
            words = self.context(zoom, FeatureTable(table.tile, table.geometry, names)).select(labelled)
            texts: dict[Hashable, Column] = {}
            for number, (features, keys) in chosen.items():
                field, labeller = self.layers[number].layout["text-field"], self._labeller(number, zoom)
                if field.key not in texts:
                    texts[field.key] = read_texts(field, words)
                labels = labeller.labels(context.select(features), texts[field.key].take(positions[features]))
                labels["feature"], labels["sort_key"] = features, 0 if keys is None else keys
                yield LayerLabels(labeller, table, labels)

    def _labeller(self, number: int, zoom: int) -> Labeller:
        if (number, zoom) not in self._labellers:
            layer, images = self.layers[number], self._content.images
            self._labellers[number, zoom] = Labeller(layer, number, zoom, self.stock, images)
        return self._labellers[number, zoom]
