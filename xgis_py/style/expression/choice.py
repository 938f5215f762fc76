"""Picking one of several expressions for each row: what branches and curves are made of."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from xgis_py.style.context import Context
from xgis_py.style.expression.batch import Array, Batch, Gapped, align, pack
from xgis_py.style.expression.node import Node
from xgis_py.style.expression.types import VALUE
from xgis_py.style.expression.values import NUMBERS

_LABELS = (str, *NUMBERS)
_WORTH_SELECTING = 100
"""Above this many rows, a branch that few of them take is evaluated for those alone."""


def choose(branch: Batch, outputs: tuple[Node, ...], context: Context) -> Batch:
    """Each row gets the output that `branch` numbers. What the others do for that row does not matter."""
    if branch.lone:
        chosen = context.evaluate(outputs[branch.values[0]])
        fine = branch.failed is None or not branch.failed[0]
        return chosen if fine else Batch(chosen.values[:1], None, branch.failed)
    table = _constants(outputs)
    if table is not None:
        if branch.codes is None and branch.failed is None:
            return Batch(table, branch.values)
        if (
            branch.failed is not None and branch.codes is None and len(branch.values) > len(table)
        ):  # The rows that failed share an entry.
            entries, spare = np.concatenate([table, table[:1]]), len(table)
            return Batch(
                entries, np.where(branch.failed, spare, branch.values), np.arange(spare + 1) == spare
            )
        return Batch(table.take(branch.values, 0), branch.codes, branch.failed)
    rows = branch.dense()
    used = np.flatnonzero(np.bincount(rows.values)).tolist()
    if len(used) == 1 and rows.failed is None:
        return context.evaluate(outputs[used[0]])

    # The parts' entries go end to end, and each row's code points into its own part.
    codes = np.empty(len(rows.values), np.int32)
    parts, start = [], 0
    for index in used:
        mine = np.flatnonzero(rows.values == index).astype(np.int32)
        if outputs[index].args and len(codes) > max(2 * len(mine), _WORTH_SELECTING):
            part, own = context.select(mine).evaluate(outputs[index]), np.arange(len(mine), dtype=np.int32)
        else:
            part, own = context.evaluate(outputs[index]), mine
        codes[mine] = start + (0 if part.lone else own if part.codes is None else part.codes[own])
        parts.append(part)
        start += len(part.entries)
    if rows.failed is None and any(isinstance(it, Gapped) for it in parts) and all(map(_is_numeric, parts)):
        return Gapped(np.concatenate([part.entries for part in parts]), codes).trimmed()
    if rows.failed is not None:
        codes[rows.failed] = start
        parts.append(Batch(parts[0].values[:1], None, np.ones(1, np.bool_)))
    failed = None
    if any(part.failed is not None for part in parts):
        failed = np.concatenate([_failed(part) for part in parts])
    return Batch(_concatenate(parts), codes, failed).trimmed()


def first_true(tests: Iterable[Batch]) -> Batch:
    """The number of the first test that holds for each row, or of tests if none does.

    A row fails if a test fails before that. Tests after one that settles every row are not drawn.
    """
    drawn = []
    for test in tests:
        drawn.append(test)
        if test.lone and test.values[0]:
            break
    aligned, codes = align(drawn)
    branch = np.array([len(aligned)])
    failed = None
    for index in reversed(range(len(aligned))):
        test = aligned[index]
        branch = np.where(test.values, index, branch)
        if failed is not None or test.failed is not None:
            failed = _failed(test) if failed is None else _failed(test) | (failed & ~test.values)
    return Batch(branch, codes, None if failed is None else np.broadcast_to(failed, branch.shape))


class Labels:
    """Groups of strings and numbers, to find which group each of many values is in."""

    def __init__(self, groups: Sequence[Sequence[str | float]]) -> None:
        self._groups = {label: index for index, group in enumerate(groups) for label in group}
        self._none = len(groups)

    def __hash__(self) -> int:
        return hash(tuple(self._groups))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels) and (self._groups, self._none) == (other._groups, other._none)

    def find(self, batch: Batch) -> Batch:
        """The number of each row's group, or the number of groups if it is in none."""
        values, none = batch.entries, self._none
        if values.dtype.hasobject:
            group = self._groups.get
            found = np.array([group(v, none) if type(v) in _LABELS else none for v in values.tolist()])
        elif values.dtype == np.float64 and values.ndim == 1:
            pairs = sorted(pair for pair in self._groups.items() if not isinstance(pair[0], str))
            numbers, groups = map(np.array, zip(*pairs, (np.nan, none), strict=True))
            place = numbers.searchsorted(values)
            found = np.where(numbers[place] == values, groups[place], none)
        else:
            found = np.full(len(values), none)
        return Batch(found, batch.codes, batch.failed)


@lru_cache(1024)
def _constants(outputs: tuple[Node, ...]) -> Array | None:
    batches = [output.constant for output in outputs if output.constant is not None]
    return _concatenate(batches) if len(batches) == len(outputs) else None


def _concatenate(batches: Sequence[Batch]) -> Array:
    if len({(batch.values.dtype, batch.values.ndim) for batch in batches}) == 1:
        return np.concatenate([batch.values for batch in batches])
    items: list[Any] = [item for batch in batches for item in batch.objects()]
    return pack(items, VALUE)


def _is_numeric(batch: Batch) -> bool:
    """Whether its entries can join those of a `Gapped` batch, in which NaN is null."""
    if isinstance(batch, Gapped):
        return True
    values = batch.values
    return (
        batch.failed is None
        and values.dtype == np.float64
        and values.ndim == 1
        and not np.isnan(values).any()
    )


def _failed(batch: Batch) -> Array:
    return np.zeros(len(batch.values), np.bool_) if batch.failed is None else batch.failed
