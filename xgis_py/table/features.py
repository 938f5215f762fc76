"""A source layer of one tile."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from xgis_py.geo.tile import TileID
from xgis_py.table.column import Column
from xgis_py.table.geometry import Geometry


class Attributes(Protocol):
    """The ids and properties of a table's features, decoded when first asked for."""

    def ids(self) -> Column:
        """ABSENT where a feature has none."""

    def column(self, name: str) -> Column:
        """The same object on every call. ABSENT where a feature lacks the property."""

    def row(self, feature: int) -> Mapping[str, Any]:
        """All properties of one feature."""


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Features with their geometry in the tile units of `tile`."""

    tile: TileID
    geometry: Geometry
    attributes: Attributes

    def __len__(self) -> int:
        return len(self.geometry.kinds)
