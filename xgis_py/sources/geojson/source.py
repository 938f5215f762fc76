"""A source whose features are all in memory."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from xgis_py.geo.tile import TileID
from xgis_py.sources.attributes import promote
from xgis_py.sources.geojson.tiler import Tiler, Tiling
from xgis_py.sources.source import FeatureSource
from xgis_py.table.arrays import Bools
from xgis_py.table.features import Attributes, FeatureTable, TileLayers
from xgis_py.table.geometry import EXTENT, Geometry

Keep = Callable[[FeatureTable], Bools]
"""Says which features stay, given them all as tile 0/0/0."""


class GeoJSONSource(FeatureSource):
    """`geometry` is in world units, with its rings wound. Tiles have the one source layer ""."""

    def __init__(
        self,
        name: str,
        spec: Mapping[str, Any],
        geometry: Geometry,
        attributes: Attributes,
        keep: Keep | None,
    ) -> None:
        default = Tiling()
        super().__init__(name, {"maxzoom": default.maxzoom, **spec})
        tiling = Tiling(
            self.maxzoom,
            spec.get("buffer", default.buffer),
            spec.get("tolerance", default.tolerance),
            bool(spec.get("lineMetrics")),
        )
        attributes = promote(attributes, spec.get("promoteId"), "")
        kept = None
        if keep and len(geometry.kinds):
            kept = keep(FeatureTable(TileID(0, 0, 0), geometry._replace(xy=geometry.xy * EXTENT), attributes))
        self._tiler = Tiler(geometry, attributes, tiling, kept)

    def load(self, tile: TileID) -> TileLayers | None:
        table = self._tiler.cut(tile)
        return None if table is None else _OneLayer(table)


class _OneLayer(TileLayers):
    def __init__(self, table: FeatureTable) -> None:
        self._tables = {"": table}
        self.nbytes = table.geometry.nbytes + 12 * len(table)  # with its rows and a column or two

    def __getitem__(self, name: str) -> FeatureTable:
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return 1
