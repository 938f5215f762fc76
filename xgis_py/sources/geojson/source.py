"""A source whose features are all in memory."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from xgis_py.errors import Reporter
from xgis_py.geo.tile import TileID
from xgis_py.sources.attributes import promote
from xgis_py.sources.geojson.cluster import Clustering, Level, Total, cluster
from xgis_py.sources.geojson.cluster_properties import ClusterAttributes, Evaluate, read_total
from xgis_py.sources.geojson.tiler import Tiler, Tiling
from xgis_py.sources.source import FeatureSource
from xgis_py.table.arrays import Bools
from xgis_py.table.features import Attributes, FeatureTable, TileLayers
from xgis_py.table.geometry import EXTENT, Geometry

Keep = Callable[[FeatureTable], Bools]
"""Says which features stay."""


class Styling(NamedTuple):
    """The help that a source needs with its expressions. Both are given all features as tile 0/0/0."""

    reporter: Reporter
    keep: Keep | None = None  # for "filter"
    evaluate: Evaluate | None = None  # for "clusterProperties"


class GeoJSONSource(FeatureSource):
    """`geometry` is in world units, with its rings wound. Tiles have the one source layer ""."""

    def __init__(
        self, name: str, spec: Mapping[str, Any], geometry: Geometry, attributes: Attributes, styling: Styling
    ) -> None:
        default = Tiling()
        super().__init__(name, {"maxzoom": default.maxzoom, **spec})
        self._tiling = Tiling(
            self.maxzoom,
            spec.get("buffer", default.buffer),
            spec.get("tolerance", default.tolerance),
            bool(spec.get("lineMetrics")),
        )
        self._attributes = promote(attributes, spec.get("promoteId"), "")
        kept, totals = None, {}
        if len(geometry.kinds) and (styling.keep or spec.get("cluster")):
            table = FeatureTable(
                TileID(0, 0, 0), geometry._replace(xy=geometry.xy * EXTENT), self._attributes
            )
            kept = styling.keep(table) if styling.keep else None
            totals = self._totals(table, styling) if spec.get("cluster") else {}
        self._tilers: dict[int, Tiler] = {}
        self._levels: list[Level] = []
        if spec.get("cluster"):
            options = Clustering(
                float(spec.get("clusterRadius") or 50),
                min(round(spec.get("clusterMaxZoom") or self.maxzoom - 1), self.maxzoom),
                int(spec.get("clusterMinPoints", 2)),
            )
            self._tiling = self._tiling._replace(buffer=options.radius)
            self._levels = cluster(geometry, kept, options, totals)
        else:
            self._tilers[0] = Tiler(geometry, self._attributes, self._tiling, kept)

    def covers(self, tile: TileID) -> bool:
        return bool(self._levels or self._tilers[0].places(tile.wrapped()))

    def has_polar_points(self, zoom: int) -> bool:
        return self._tiler(zoom).has_polar_points

    def load(self, tile: TileID) -> TileLayers | None:
        table = self._tiler(tile.z).cut(tile)
        return None if table is None else _OneLayer(table)

    def _tiler(self, zoom: int) -> Tiler:
        """Plain features have one tiler. Clusters have one for each level that is looked at."""
        index = min(zoom, max(len(self._levels) - 1, 0))
        if index not in self._tilers:
            level = self._levels[index]
            attributes = ClusterAttributes(level, self._attributes)
            self._tilers.setdefault(index, Tiler(level.geometry(), attributes, self._tiling))
        return self._tilers[index]

    def _totals(self, table: FeatureTable, styling: Styling) -> dict[str, Total]:
        totals = {}
        for name, definition in self.spec.get("clusterProperties", {}).items():
            if total := styling.evaluate and read_total(name, definition, table, styling.evaluate):
                totals[name] = total
            else:
                styling.reporter.warn(f"source {self.name!r}: the cluster property {name!r} is not supported")
        return totals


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
