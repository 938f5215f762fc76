"""The labels of one source tile at one zoom, and the symbols of each tile that it serves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgis_py.geo.tile import TILE_SIZE, TileID
from xgis_py.live import make_way
from xgis_py.symbols.layout.along import ANCHOR, PITCH, anchors_along
from xgis_py.symbols.layout.labels import Labeller
from xgis_py.symbols.layout.lines import Cuttable, Lines, join_lines, lines_of, merged
from xgis_py.symbols.layout.spots import spots_of
from xgis_py.symbols.records import MIXER, NONE, SYMBOL, Records, Symbols, join, starts_of
from xgis_py.symbols.stock import Supplies
from xgis_py.symbols.text import ONE_EM
from xgis_py.table.arrays import Doubles, Longs
from xgis_py.table.features import FeatureTable
from xgis_py.table.geometry import EXTENT

_BUFFER = EXTENT / 32
"""Tile units round a deeper tile in which its lines are still joined and measured."""
_FRAMES_KEPT = 32


class LayerLabels(NamedTuple):
    """One layer's labels in a source tile. Each has its `feature` in `table`."""

    labeller: Labeller
    table: FeatureTable
    labels: Records


class Sheet:
    """It serves the tiles of one zoom. Its lines are in the tile units of `tile`."""

    def __init__(self, tile: TileID, layers: Sequence[LayerLabels], supplies: Supplies) -> None:
        self._tile = tile
        self._labels = join([layer.labels for layer in layers], SYMBOL)
        owners, spots = [np.empty(0, np.int64)], [np.empty((0, 2))]
        lines: dict[str, list[Lines]] = {}
        for (labeller, table, labels), first in zip(
            layers, starts_of([len(layer.labels) for layer in layers]).tolist(), strict=False
        ):
            make_way()
            rows = (np.maximum(labels["block"], labels["image"]) != NONE).nonzero()[0]
            if labeller.placement == "point":
                own, places = spots_of(table, labels["feature"][rows])
                owners.append(rows[own] + first)
                spots.append(places)
            else:
                own_lines = lines_of(table.geometry, labels["feature"][rows], rows + first)
                lines.setdefault(labeller.placement, []).append(own_lines)
        self._owners = np.concatenate(owners)
        self._spots: Doubles = (np.concatenate(spots) / EXTENT + np.array(tile[1:])) / 2**tile.z
        """In world units."""
        self._magnified: dict[tuple[str, TileID], tuple[Records, Doubles]] = {}

        self._lines = {placement: Cuttable(join_lines(groups)) for placement, groups in lines.items()}
        if lines:
            self._pitches = _pitches(self._labels, layers, supplies)

    @property
    def nbytes(self) -> int:
        return self._labels.nbytes + 2 * self._spots.nbytes + sum(it.nbytes for it in self._lines.values())

    def symbols(self, tile: TileID, frame: TileID) -> Symbols:
        """Those anchored in `tile`. Lines are cut to `frame`, which is that tile or an ancestor of it."""
        if not len(self._labels):
            return Symbols(self._labels, self._spots)
        inside = _inside(self._spots[:, 0], self._spots[:, 1], tile)
        anchors = np.zeros(len(inside), ANCHOR)
        anchors["label"], (anchors["x"], anchors["y"]) = self._owners[inside], self._spots[inside].T
        found, turns, points = [anchors], [inside], np.empty((0, 2))
        for placement in self._lines:
            make_way()
            anchors, own_points = self._shared_along(placement, frame, tile.z, len(points))
            turns.append(_inside(anchors["x"], anchors["y"], tile))
            found.append(anchors.take(turns[-1]))
            points = np.concatenate([points, own_points])
        anchors = join(found, ANCHOR)
        turn = anchors["label"].astype(np.int64) << 32 | np.concatenate(turns)
        anchors = anchors.take(order := turn.argsort(kind="stable"))
        records = self._labels.take(anchors["label"])
        records["turn"], records["magnified"] = turn[order], tile.z - frame.z
        for field in ("x", "y", "first_point", "next_point", "end_point"):
            records[field] = anchors[field]
        x, y = ((anchors[axis] * 2.0**48).astype(np.int64) for axis in "xy")
        records["identity"] = (x * MIXER + y) * MIXER + records["feature"]
        return Symbols(records, points)

    def _shared_along(self, placement: str, frame: TileID, zoom: int, first: int) -> tuple[Records, Doubles]:
        """The tiles that magnify one frame have the same lines."""
        if zoom == frame.z:
            return self._along(placement, frame, zoom, first)
        if (found := self._magnified.get((placement, frame))) is None:
            if len(self._magnified) >= _FRAMES_KEPT:
                self._magnified.clear()
            found = self._magnified[placement, frame] = self._along(placement, frame, zoom, first)
        return found

    def _along(self, placement: str, frame: TileID, zoom: int, first_point: int) -> tuple[Records, Doubles]:
        """Anchors on lines, and those lines, in world units."""
        whole, depth = self._lines[placement], frame.z - self._tile.z
        left, top = frame.x - (self._tile.x << depth), frame.y - (self._tile.y << depth)
        lines = whole.cut(2.0**depth, (left * EXTENT, top * EXTENT), _BUFFER) if depth else whole.lines
        if placement == "line":
            lines = Cuttable(merged(lines, self._pitches["text"])).cut(1, (0, 0), 0)
        anchors = anchors_along(lines, self._pitches, EXTENT / TILE_SIZE / 2 ** (zoom - frame.z))
        scale = 1 / EXTENT / 2**frame.z
        anchors["x"] = (anchors["x"] + frame.x * EXTENT) * scale
        anchors["y"] = (anchors["y"] + frame.y * EXTENT) * scale
        for field in ("first_point", "next_point", "end_point"):
            anchors[field] += first_point
        return anchors, (lines.xy + np.array(frame[1:]) * EXTENT) * scale


def _inside(x: Doubles, y: Doubles, tile: TileID) -> Longs:
    side = 0.5**tile.z
    rows = ((x >= tile.x * side) & (x < (tile.x + 1) * side)).nonzero()[0]
    y = y[rows]
    return rows[(y >= tile.y * side) & (y < (tile.y + 1) * side)]


def _pitches(labels: Records, layers: Sequence[LayerLabels], supplies: Supplies) -> Records:
    """A PITCH for each label."""
    pitches, counts = np.empty(len(labels), PITCH), [len(layer.labels) for layer in layers]
    for field in ("spacing", "max_angle"):
        pitches[field] = np.repeat([layer.labeller.rule[field] for layer in layers], counts)
    pitches["centred"] = np.repeat([layer.labeller.placement == "line-center" for layer in layers], counts)
    fitted = np.repeat([layer.labeller.rule["fits_width"] for layer in layers], counts)
    block = np.where(labels["column"] == NONE, labels["block"], labels["column"])
    image = np.where(fitted & (block != NONE), NONE, labels["image"])
    widths = supplies.blocks["width"][block.clip(0)], supplies.images["width"][image.clip(0)]
    pitches["em"] = labels["spacing_size"]
    pitches["length"] = np.maximum(*widths) * pitches["em"] / ONE_EM
    _, texts = np.unique(labels["rule"].astype(np.int64) << 32 | labels["block"], return_inverse=True)
    pitches["text"] = np.where(block == NONE, NONE, texts)
    return pitches
