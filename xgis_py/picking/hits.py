"""Features that a query has found, and the order in which they are reported."""

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.picking.index import LayerStates
from xgis_py.sources.attributes import Rows
from xgis_py.sources.geojson.tiler import CutTable
from xgis_py.style.context import Context
from xgis_py.style.layer import Layer
from xgis_py.table.arrays import Doubles, Ints
from xgis_py.table.column import ABSENT
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT
from xgis_py.table.subset import subset


class Hits(NamedTuple):
    """What one layer shows of one table under the query."""

    layer: Layer
    table: FeatureTable
    features: Ints
    depths: Doubles | None = None
    """For extrusions: less is nearer."""

    def take(self, chosen: Ints | slice) -> "Hits":
        depths = None if self.depths is None else self.depths[chosen]
        return Hits(self.layer, self.table, np.ascontiguousarray(self.features[chosen]), depths)

    def topmost_first(self, zoom: int) -> "Hits":
        """From features in rising order."""
        key = self.layer.layout.get(f"{self.layer.type}-sort-key")
        if key is None or not key.per_feature:
            return self.take(slice(None, None, -1))
        keys = key.evaluate(context_of(self.table, self.features, zoom)).dense(len(self.features))
        return self.take(keys.argsort(kind="stable")[::-1].astype(np.int32))


def context_of(
    table: FeatureTable, features: Ints, zoom: float, states: LayerStates = None, images: Container[str] = ()
) -> Context:
    """For evaluating a few features at a cost that does not grow with their table."""
    few = FeatureTable(table.tile, subset(table.geometry, features), Rows(table.attributes, features))
    return Context(zoom, few, states=states, images=images)


def in_order(found: Iterable[Hits], layers: Sequence[Layer]) -> Iterator[tuple[Hits, int]]:
    """Each feature once for each layer, as its hits and its place in them, from the top down.

    Extrusions go by depth. One is due when it and all nearer ones are in layers that have been reached.
    """
    ranks = {layer: rank for rank, layer in enumerate(layers)}
    by_rank: dict[int, list[Hits]] = {}
    for hits in found:
        by_rank.setdefault(ranks[hits.layer], []).append(hits)
    solid = [
        (depth, -rank, hits, row)
        for rank, own in by_rank.items()
        for hits in own
        if hits.depths is not None
        for row, depth in enumerate(hits.depths.tolist())
    ]
    solid.sort(key=lambda it: it[:2])
    solid.reverse()
    seen: dict[Hashable, FeatureTable] = {}
    for rank in sorted(by_rank, reverse=True):
        due: Iterable[tuple[Hits, int]]
        if by_rank[rank][0].depths is None:
            due = ((hits, row) for hits in by_rank[rank] for row in range(len(hits.features)))
        else:
            due = []
            while solid and -solid[-1][1] >= rank:
                due.append(solid.pop()[2:])
        for hits, row in due:
            if len(by_rank[ranks[hits.layer]]) == 1 or _is_new(hits, int(hits.features[row]), seen):
                yield hits, row


def _is_new(hits: Hits, feature: int, seen: dict[Hashable, FeatureTable]) -> bool:
    """A vector tile does not say what it shares with the next. Its id, and reaching the edge, must do."""
    layer, table = hits.layer, hits.table
    own = (
        (layer, table.whole, int(table.rows[feature]))
        if isinstance(table, CutTable)
        else (layer, table, feature)
    )
    if own in seen:
        return False
    seen[own] = table
    if isinstance(table, CutTable):
        return True
    id = table.attributes.ids().take(np.array([feature], np.int32)).objects(1)[0]
    boxes = table.survey.boxes[table.geometry.parts[feature] : table.geometry.parts[feature + 1]]
    if id is ABSENT or (boxes.min() > 0 and boxes.max() < EXTENT):
        return True
    return seen.setdefault((layer, id, repr(sorted(table.attributes.row(feature).items()))), table) is table
