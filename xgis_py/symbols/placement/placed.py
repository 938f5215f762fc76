"""What a frame placed, in the form that picking reads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from xgis_py.geo.tile import TileID
from xgis_py.sources.source import FeatureSource
from xgis_py.style.layer import Layer
from xgis_py.symbols.placement.seamless import Labels
from xgis_py.symbols.records import Records, Symbols


class TileSymbols(Protocol):
    """A tile's symbols, and the sources of their features."""

    symbols: Symbols
    sources: tuple[FeatureSource, ...]


class Placed(NamedTuple):
    """The labels of one frame. A symbol's `rule`, over ZOOMS, is its place in `layers`."""

    labels: Labels
    layers: Sequence[Layer]
    rules: Records
    tiles: Mapping[TileID, TileSymbols]
    """Whose symbols they are, in order."""
