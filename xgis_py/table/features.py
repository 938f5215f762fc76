"""A source layer of one tile."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

from xgis_py.geo.tile import TileID
from xgis_py.table.arrays import Ints
from xgis_py.table.column import Column
from xgis_py.table.geometry import Geometry
from xgis_py.table.survey import Survey, survey


class Attributes(Protocol):
    """The ids and properties of a table's features, decoded when first asked for."""

    def ids(self) -> Column:
        """ABSENT where a feature has none."""

    def column(self, name: str) -> Column:
        """The same object on every call. ABSENT where a feature lacks the property."""

    def row(self, feature: int) -> Mapping[str, Any]:
        """All properties of one feature."""


@runtime_checkable
class Selective(Protocol):
    """Attributes that can decode a property for some features alone."""

    def column_at(self, name: str, rows: Ints) -> Column: ...


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Features with their geometry in the tile units of `tile`."""

    tile: TileID
    geometry: Geometry
    attributes: Attributes

    def __len__(self) -> int:
        return len(self.geometry.kinds)

    @cached_property
    def survey(self) -> Survey:
        """The bounds of every part, among other things."""
        return survey(self.geometry)


class TileLayers(Mapping[str, FeatureTable]):
    """One tile's tables, by source layer."""

    nbytes: int
    """About what the tile takes once it is all decoded. It does not change, so a cache can rely on it."""
