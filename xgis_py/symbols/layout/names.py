"""The properties that `text-field` reads: for the labelled features alone, and in the map's language."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from xgis_py.table.arrays import Ints
from xgis_py.table.column import ABSENT, Column
from xgis_py.table.features import FeatureTable, Selective

_NAME = re.compile(r"name([:_](latin|nonlatin|int|[a-z]{2,3}([-_][A-Z]\w+)?))?|NAME(_[A-Z]{2,3})?")


class Names:
    """A table's attributes, right only for `rows`: a style labels few of the thousands of names in a tile.

    With a `language`, every name is the one in that language, for the features that have one.
    """

    def __init__(self, table: FeatureTable, rows: Ints, language: str | None) -> None:
        self._attributes, self._count, self._rows = table.attributes, len(table), rows
        self._language = language
        self._selective = table.attributes if isinstance(table.attributes, Selective) else None
        self._columns: dict[str, Column] = {}

    def ids(self) -> Column:
        return self._attributes.ids()

    def row(self, feature: int) -> Mapping[str, Any]:
        return self._attributes.row(feature)

    def column(self, name: str) -> Column:
        if name not in self._columns:
            own = self._read(name)
            own = self._translated(name, own, self._language) if self._language else own
            if len(own.values) > 1:
                codes = np.zeros(self._count, np.int32)
                codes[self._rows] = np.arange(len(self._rows)) if own.codes is None else own.codes
                self._columns[name] = Column(own.values, codes, own.nan_is)
            else:
                self._columns[name] = Column(own.values, None, own.nan_is)
        return self._columns[name]

    def _read(self, name: str) -> Column:
        if self._selective:
            return self._selective.column_at(name, self._rows)
        return self._attributes.column(name).take(self._rows)

    def _translated(self, name: str, column: Column, language: str) -> Column:
        if not _NAME.fullmatch(name):
            return column
        count = len(self._rows)
        values = np.fromiter(column.objects(count), object, count)
        # The best comes last: "pt-BR" falls back on "pt".
        for tag in dict.fromkeys((language.partition("-")[0], language)):
            for key in (f"NAME_{tag.upper()}", f"name_{tag}", f"name:{tag}"):
                own = self._read(key)
                named = np.array([type(value) is str and value != "" for value in own.objects()])
                rows = Column(named, own.codes).dense(count)
                # Styles put the name in its own script under the Latin one: it would come twice.
                values[rows] = ABSENT if name.endswith("nonlatin") else own.dense(count)[rows]
        return Column(values)
