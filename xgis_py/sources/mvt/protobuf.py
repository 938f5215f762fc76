"""The protocol buffer wire format, read within bounds.

Each reader returns the position after what it read. On bad data that position is past `end`.
"""

import numpy as np

from xgis_py.kernel import kernel, subkernel
from xgis_py.table.arrays import Bytes, Longs
from xgis_py.table.geometry import shrink

VARINT, FIXED64, SIZED, FIXED32 = 0, 1, 2, 5


def read_varints(data: bytes) -> Longs | None:
    """All the numbers in `data`, or None if it is not wholly varints."""
    numbers = np.empty(len(data), np.int64)
    count = _read_varints(np.frombuffer(data, np.uint8), 0, numbers)
    shrink(numbers, max(count, 0))
    return numbers if count >= 0 else None


@subkernel
def varint(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """The number at `data[at]`, and the position after it."""
    value, shift = 0, 0
    while at < end and shift < 70:
        byte = data[np.uint64(at)]
        at += 1
        value |= (byte & 127) << shift
        if byte < 128:
            return value, at
        shift += 7
    return 0, end + 1


@subkernel
def field(data: Bytes, at: int, end: int) -> tuple[int, int, int]:
    """The field at `data[at]`: its key (number << 3 | wire type), its value, and the position after it.

    The value of a sized field is where its content starts, and that of a fixed one is its bits.
    """
    key, at = varint(data, at, end)
    wire = key & 7
    if wire == VARINT or wire == SIZED:  # noqa: SIM109
        value, at = varint(data, at, end)
        if wire == VARINT:
            return key, value, at
        if 0 <= value <= end - at:
            return key, at, at + value
    size = 8 if wire == FIXED64 else 4
    if (wire != FIXED64 and wire != FIXED32) or at + size > end:
        return 0, 0, end + 1
    value = 0
    for i in range(size):
        value |= (data[at + i] & 255) << (8 * i)
    return key, value, at + size


@kernel
def _read_varints(data: Bytes, at: int, numbers: Longs) -> int:
    count = 0
    while at < len(data):
        numbers[count], at = varint(data, at, len(data))
        count += 1
    return count if at == len(data) else -1
