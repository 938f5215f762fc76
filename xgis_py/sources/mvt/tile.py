"""A vector tile whose layers, and whose layers' columns, are decoded when first asked for."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from xgis_py.errors import LimitError, SourceError
from xgis_py.geo.tile import TileID
from xgis_py.limits import TILE_LAYERS
from xgis_py.sources.attributes import PromoteId, column_of, promote
from xgis_py.sources.mvt import decode
from xgis_py.sources.mvt.protobuf import read_varints
from xgis_py.table.arrays import Doubles, Ints, Longs
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.features import FeatureTable, TileLayers
from xgis_py.table.geometry import EXTENT, Geometry, shrink

_NOTHING = Column(np.array([ABSENT]))


class _Outline(NamedTuple):
    """A row from `decode.find_layers`."""

    start: int
    end: int
    name_start: int
    name_end: int
    extent: int
    features: int
    keys: int
    values: int


class VectorTile(TileLayers):
    """Feature tables by source layer. Reading a corrupt layer or column raises SourceError on `what`."""

    def __init__(self, data: bytes, tile: TileID, what: str, promote_id: PromoteId = None) -> None:
        self._data, self._tile, self._what, self._promote_id = data, tile, what, promote_id
        rows = np.empty((min(len(data) // 2, TILE_LAYERS), len(_Outline._fields)), np.int64)
        count = decode.find_layers(np.frombuffer(data, np.uint8), 0, rows)
        if count == decode.TOO_MANY:
            raise LimitError(f"{what} has more than the limit of {TILE_LAYERS} layers")
        if count < 0:
            raise SourceError(f"{what} is corrupt, or is not a vector tile")
        outlines = [_Outline(*row) for row in rows[:count].tolist() if row[5]]
        self._outlines = {data[it.name_start : it.name_end].decode("utf-8", "replace"): it for it in outlines}
        self._tables: dict[str, FeatureTable] = {}
        self.nbytes = 6 * len(data)  # Geometry takes about three times the bytes, and indexes two.

    def __getitem__(self, name: str) -> FeatureTable:
        if name not in self._tables:
            layer = _Layer(self._data, self._outlines[name], f"{self._what}: layer {name!r}")
            table = FeatureTable(self._tile, layer.geometry(), promote(layer, self._promote_id, name))
            self._tables.setdefault(name, table)
        return self._tables[name]

    def __contains__(self, name: object) -> bool:
        return name in self._outlines

    def __iter__(self) -> Iterator[str]:
        return iter(self._outlines)

    def __len__(self) -> int:
        return len(self._outlines)


class _Layer:
    """One layer's features, located in the tile's bytes. It serves as their `Attributes`."""

    def __init__(self, data: bytes, outline: _Outline, what: str) -> None:
        self._data, self._bytes, self._what = data, np.frombuffer(data, np.uint8), what
        self._scale = EXTENT / outline.extent
        kinds, ids = np.empty(outline.features, np.uint8), np.empty(outline.features, np.int64)
        index = np.empty((outline.features, decode.INDEX_COLUMNS), np.int32)
        self._key_spans = np.empty((outline.keys, 2), np.int32)
        self._value_spans = np.empty((outline.values, 2), np.int32)
        count, self._shape_bytes = decode.index_layer(
            self._bytes, (outline.start, outline.end), kinds, ids, index, self._key_spans, self._value_spans
        )
        self._check(count >= 0)
        self._kinds, self._ids, self._index = kinds[:count], ids[:count].view(np.uint64), index[:count]
        self._columns: dict[str, Column] = {}

    def geometry(self) -> Geometry:
        parts = np.empty(len(self._kinds) + 1, np.int32)
        points, xy = np.empty(self._shape_bytes // 2 + 1, np.int32), np.empty((self._shape_bytes, 2))
        out = Geometry(self._kinds, parts, points, xy, np.empty((0, 2)))
        count = decode.decode_shapes(self._bytes, self._index, self._scale, out)
        self._check(count >= 0)
        shrink(points, count + 1)
        shrink(xy, points[-1])
        return out._replace(along=np.zeros((count, 2)))

    def ids(self) -> Column:
        return self._id_column

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns.setdefault(name, self._read_column(name, self._index))
        return self._columns[name]

    def column_at(self, name: str, rows: Ints) -> Column:
        known = self._columns.get(name)
        return known.take(rows) if known else self._read_column(name, self._index.take(rows, 0))

    def row(self, feature: int) -> Mapping[str, Any]:
        start, end = self._index[feature, decode.TAGS : decode.TAGS + 2]
        tags = read_varints(self._data[start:end])
        if tags is None or len(tags) % 2:
            raise self._corrupt()
        pairs = tags.reshape(-1, 2)
        self._check(bool(((pairs >= 0) & (pairs < (len(self._keys), len(self._value_spans)))).all()))
        values = self._objects(*self._read_values(pairs[:, 1].copy())[1:])
        return {self._keys[key]: v for key, v in zip(pairs[:, 0], values, strict=True) if v is not ABSENT}

    @cached_property
    def _keys(self) -> list[str]:
        data = self._data
        return [data[start:end].decode("utf-8", "replace") for start, end in self._key_spans.tolist()]

    @cached_property
    def _id_column(self) -> Column:
        missing = self._index[:, decode.HAS_ID] == 0
        if missing.all():
            return _NOTHING
        if self._ids[~missing].max() <= 2**53:
            return Column(np.where(missing, np.nan, self._ids), None, ABSENT if missing.any() else np.nan)
        ids = self._ids.astype(object)
        ids[missing] = ABSENT
        return Column(ids)

    def _read_column(self, name: str, index: Ints) -> Column:
        if name not in self._keys or not len(index):
            return _NOTHING
        wanted, key = np.zeros(len(self._keys), np.uint8), -1
        for _ in range(self._keys.count(name)):  # a careless writer lists it more than once
            wanted[key := self._keys.index(name, key + 1)] = 1
        slots = np.zeros(len(self._value_spans) + 1, np.int32)
        codes, used = np.empty(len(index), np.int32), np.empty(len(slots), np.int64)
        count = decode.find_property(self._bytes, index, wanted, slots, codes, used)
        self._check(count >= 0)
        numeric, numbers, raw = self._read_values(used[:count])
        if numeric == count:
            return Column(numbers, codes)
        return column_of(self._objects(numbers, raw), codes)

    def _read_values(self, used: Longs) -> tuple[int, Doubles, Longs]:
        numbers, raw = np.empty(len(used)), np.empty((len(used), 3), np.int64)
        numeric = decode.read_values(self._bytes, self._value_spans, used, numbers, raw)
        self._check(numeric >= 0)
        return numeric, numbers, raw

    def _objects(self, numbers: Doubles, raw: Longs) -> list[Any]:
        data, string = self._data, decode.STRING
        return [
            data[value:end].decode("utf-8", "replace") if kind == string else _scalar(kind, value, number)
            for kind, value, end, number in zip(*raw.T.tolist(), numbers.tolist(), strict=True)
        ]

    def _check(self, sound: bool) -> None:
        if not sound:
            raise self._corrupt()

    def _corrupt(self) -> SourceError:
        return SourceError(f"{self._what} is corrupt")


def _scalar(kind: int, integer: int, number: float) -> Any:
    if kind in (decode.INT, decode.SINT, decode.UINT):
        return integer % 2**64 if kind == decode.UINT else integer
    return bool(integer) if kind == decode.BOOL else number if kind else ABSENT
