"""The value of an expression for every row, and the two ways to compute one from others."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgis_py.style.color import Color
from xgis_py.style.expression.types import Type
from xgis_py.style.expression.values import NoValueError
from xgis_py.table.arrays import Bools

Array = NDArray[Any]

_DTYPES = {"number": np.float64, "boolean": np.bool_, "color": np.float64}
_PLACEHOLDERS = {"number": 0.0, "boolean": False, "color": (0.0, 0.0, 0.0, 0.0)}
_WORTH_SORTING = 64
"""With fewer rows than this, finding the distinct ones costs more than it saves."""


class Batch:
    """A `Column` whose entries may have failed. It is never changed, because layers share it.

    Numbers are float64, booleans bool, colours (k, 4) float64 with straight alpha, and the rest are
    objects. An expression whose type is `value` may give any of these. `failed` runs along `values`.
    """

    __slots__ = ("_dense", "codes", "failed", "lone", "values")

    def __init__(self, values: Array, codes: Array | None = None, failed: Bools | None = None) -> None:
        self.values = values
        self.lone = len(values) == 1
        self.codes = None if self.lone else codes
        self.failed = failed
        self._dense: Batch | None = None

    @property
    def entries(self) -> Array:
        """`values`, in whichever form is at hand."""
        return self.values

    def dense(self) -> "Batch":
        """An entry for each row, or still a lone one."""
        if self.codes is None:
            return self
        if self._dense is None:
            self._dense = self._entries(self.codes)
        return self._dense

    def take(self, rows: Array) -> "Batch":
        if self.codes is not None:
            return self._recoded(self.codes.take(rows)).trimmed()
        return self if self.lone else self._entries(rows)

    def trimmed(self) -> "Batch":
        """The same rows, with no more entries than rows."""
        return self.dense() if self.codes is not None and len(self.entries) > len(self.codes) else self

    def objects(self) -> list[Any]:
        """The entries as Python values."""
        items: list[Any] = self.values.tolist()
        return items if self.values.ndim == 1 else list(map(Color._make, items))

    def _recoded(self, codes: Array) -> "Batch":
        return Batch(self.values, codes, self.failed)

    def _entries(self, indices: Array) -> "Batch":
        failed = None if self.failed is None else self.failed.take(indices)
        return Batch(self.values.take(indices, 0), None, failed)


class Gapped(Batch):
    """Numbers and nulls. Operators that know it use `numbers`; for the rest it turns into objects."""

    __slots__ = ("_objects", "numbers")

    def __init__(self, numbers: Array, codes: Array | None = None) -> None:
        """NaN in `numbers` is null."""
        self.numbers, self.lone = numbers, len(numbers) == 1
        self.codes = None if self.lone else codes
        self.failed = self._dense = None
        self._objects: Array | None = None

    @property
    def values(self) -> Array:  # type: ignore[override]
        if self._objects is None:
            self._objects = np.where(np.isnan(self.numbers), np.array(None), self.numbers)
        return self._objects

    @property
    def entries(self) -> Array:
        return self.numbers

    def _recoded(self, codes: Array) -> Batch:
        return Gapped(self.numbers, codes)

    def _entries(self, indices: Array) -> Batch:
        return Gapped(self.numbers.take(indices))


def pack(items: Sequence[Any], of: Type) -> Array:
    """Python values in the array that their type calls for."""
    dtype = _DTYPES.get(of.kind)
    return np.fromiter(items, object, len(items)) if dtype is None else np.array(items, dtype)


def failure(of: Type) -> Batch:
    """Every row has failed."""
    return Batch(pack([_PLACEHOLDERS.get(of.kind)], of), None, np.ones(1, np.bool_))


def align(batches: Sequence[Batch]) -> tuple[Sequence[Batch], Array | None]:
    """Batches whose entries pair up, lone ones aside, and the codes that they then share."""
    first = None
    for batch in batches:
        if batch.lone:
            continue
        if first is None:
            first = batch
        elif batch.codes is not first.codes:
            return [batch.dense() for batch in batches], None
    return batches, None if first is None else first.codes


def any_failed(batches: Sequence[Batch], size: int) -> Bools | None:
    """Which of `size` aligned entries failed in any batch."""
    failed = None
    for batch in batches:
        if batch.failed is not None:
            failed = (np.zeros(size, np.bool_) if failed is None else failed) | batch.failed
    return failed


def refuse(batch: Batch, bad: Bools) -> Batch:
    """`batch`, with the `bad` entries failed too."""
    if not bad.any():
        return batch
    return Batch(batch.values, batch.codes, bad if batch.failed is None else bad | batch.failed)


def over_arrays(function: Callable[..., Array], batches: Sequence[Batch]) -> Batch:
    """Call a numpy function once, on all entries."""
    batches, codes = align(batches)
    values = function(*[batch.values for batch in batches])
    return Batch(values, codes, any_failed(batches, len(values)))


def over_values(function: Callable[..., Any], gives: Type, batches: Sequence[Batch]) -> Batch:
    """Call a Python function for each distinct row. It fails a row by raising NoValueError."""
    batches, codes = _distinct(batches)
    size = max([len(batch.values) for batch in batches])
    columns = [batch.objects() * size if batch.lone else batch.objects() for batch in batches]
    failed = any_failed(batches, size)
    if failed is None:
        try:
            return Batch(pack(list(map(function, *columns)), gives), codes)
        except NoValueError:
            failed = np.zeros(size, np.bool_)
    results = [_PLACEHOLDERS.get(gives.kind)] * size
    for entry, (skip, row) in enumerate(zip(failed.tolist(), zip(*columns, strict=True), strict=True)):
        if not skip:
            try:
                results[entry] = function(*row)
            except NoValueError:
                failed[entry] = True
    return Batch(pack(results, gives), codes, failed)


def _distinct(batches: Sequence[Batch]) -> tuple[Sequence[Batch], Array | None]:
    """As `align`, but with one entry for each combination that occurs, where that is cheap to find."""
    batches = [_coded(batch) for batch in batches]
    varying = [batch for batch in batches if not batch.lone]
    if len(varying) > 1:
        codes = [batch.codes for batch in varying if batch.codes is not None]
        sizes = [len(batch.values) for batch in varying]
        differ = len(codes) == len(varying) and any(each is not codes[0] for each in codes)
        if differ and len(codes[0]) > _WORTH_SORTING and math.prod(sizes) < 2**31:
            _, rows, joint = np.unique(np.ravel_multi_index(codes, sizes), True, True)
            return [batch.take(rows).dense() for batch in batches], joint
    return align(batches)


def _coded(batch: Batch) -> Batch:
    values = batch.values
    if batch.codes is not None or batch.failed is not None or len(values) <= _WORTH_SORTING:
        return batch
    if values.ndim > 1 or values.dtype.hasobject:
        return batch
    return Batch(*np.unique(values, return_inverse=True))
