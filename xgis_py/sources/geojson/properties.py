"""The ids and properties of GeoJSON features, left as text until a column is asked for."""

import threading
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from xgis_py.sources.attributes import column_of
from xgis_py.sources.fetch import parse_json
from xgis_py.sources.geojson.scan import find_members, gather_distinct
from xgis_py.table.arrays import Bytes, Ints
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.geometry import shrink


class TextAttributes:
    """`ids` and `properties` say where each feature's values start in `text`, or are -1.

    Without `ids`, features are numbered from 0.
    """

    def __init__(self, text: Bytes, ids: Ints | None, properties: Ints, what: str) -> None:
        self._text, self._ids, self._properties, self._what = text, ids, properties, what
        self._columns: dict[str | None, Column] = {}
        self._lock = threading.Lock()  # Tiles on several threads want the same column at the same time.

    def ids(self) -> Column:
        with self._lock:
            if None not in self._columns:
                self._columns[None] = self._read_ids()
            return self._columns[None]

    def column(self, name: str) -> Column:
        with self._lock:
            if name not in self._columns:
                self._columns[name] = self._read_column(name)
            return self._columns[name]

    def row(self, feature: int) -> Mapping[str, Any]:
        values, _ = self._distinct(self._properties[feature : feature + 1])
        return values[0] if isinstance(values[0], dict) else {}

    def _read_ids(self) -> Column:
        if self._ids is None:
            return Column(np.arange(len(self._properties), dtype=np.float64))
        values, codes = self._distinct(self._ids)
        return column_of([ABSENT if value is None else value for value in values], codes)

    def _read_column(self, name: str) -> Column:
        owners, names, keys, values = self._members
        if name not in names:
            return Column(np.array([ABSENT]))
        chosen = np.array([other == name for other in names])[keys]  # A name has many spellings in JSON.
        starts = np.full(len(self._properties), -1, np.int32)
        starts[owners[chosen]] = values[chosen]
        return column_of(*self._distinct(starts))

    @cached_property
    def _members(self) -> tuple[Ints, list[str], Ints, Ints]:
        """For every property of every feature: the feature, its key's place in a list, and its start."""
        owners, keys, values = (np.empty(len(self._text) // len('"":0,'), np.int32) for _ in range(3))
        count = find_members(self._text, self._properties, owners, keys, values)
        for array in (owners, keys, values):
            shrink(array, count)
        return owners, *self._distinct(keys), values

    def _distinct(self, starts: Ints) -> tuple[list[Any], Ints]:
        """The different values at `starts`, and which of them each start has."""
        table = np.zeros(2 << len(starts).bit_length(), np.int32)
        codes, offsets = np.empty(len(starts), np.int32), np.empty(len(starts) + 1, np.int32)
        out = np.empty(len(self._text) + 1, np.uint8)
        size = gather_distinct(self._text, starts, table, codes, offsets, out)
        values = parse_json(b"[%b]" % out[1:size].tobytes(), f"a property in {self._what}")
        missing = codes < 0
        if missing.any():
            codes[missing] = len(values)
            values.append(ABSENT)
        return values, codes
