"""One value per feature, stored once per distinct value where that is known."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.table.arrays import Ints


class Absent(Enum):
    ABSENT = "absent"


ABSENT = Absent.ABSENT
"""The value of a property that a feature does not have. JSON's null is None."""


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """Row `i` is `values[codes[i]]`. Without codes it is `values[i]`, and a lone value fills every row.

    `values` is float64 when all are numbers, bool when all are booleans, and otherwise holds Python
    objects: str, int, float, bool, None, list, dict and ABSENT. Numbers with gaps are float64 too.
    """

    values: NDArray[Any]
    codes: Ints | None = None
    nan_is: Absent | float | None = math.nan
    """What NaN stands for among numbers: ABSENT or None if they have gaps."""

    @property
    def has_gaps(self) -> bool:
        return not isinstance(self.nan_is, float)

    def take(self, rows: Ints) -> "Column":
        if self.codes is not None:
            return Column(self.values, self.codes[rows], self.nan_is)
        return self if len(self.values) == 1 else Column(self.values[rows], None, self.nan_is)

    def dense(self, count: int) -> NDArray[Any]:
        """One entry for each of `count` rows."""
        if self.codes is not None:
            return self.values[self.codes]
        return self.values if len(self.values) == count else self.values.repeat(count, axis=0)

    def objects(self, count: int | None = None) -> list[Any]:
        """Python values: one for each of `count` rows, or without it one for each entry of `values`."""
        values = self.values if count is None else self.dense(count)
        items: list[Any] = (
            np.where(np.isnan(values), np.array(self.nan_is), values) if self.has_gaps else values
        ).tolist()
        return items
