"""One value per feature, stored once per distinct value where that is known."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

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
    objects: str, int, float, bool, None, list, dict and ABSENT.
    """

    values: NDArray[Any]
    codes: Ints | None = None

    def take(self, rows: Ints) -> "Column":
        if self.codes is not None:
            return Column(self.values, self.codes[rows])
        return self if len(self.values) == 1 else Column(self.values[rows])

    def dense(self, count: int) -> NDArray[Any]:
        """One entry for each of `count` rows."""
        if self.codes is not None:
            return self.values[self.codes]
        return self.values if len(self.values) == count else self.values.repeat(count, axis=0)
