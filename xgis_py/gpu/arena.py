"""A large GPU buffer that many tiles share, so that one draw call can reach them all."""

import bisect
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from xgis_py.errors import LimitError
from xgis_py.gpu.device import Gpu

_FIRST_SIZE = 1 << 20
_FIRST_SOFTWARE_SIZE = 256 << 20
"""On a software adapter memory costs nothing until it is touched, while growing is a slow copy."""
_WORTH_A_CALL = 1 << 17
"""Bytes from which an array is uploaded on its own, rather than first copied next to its neighbours."""
_WORTH_A_SUBMIT = 2 << 20
"""An upload this large starts at once: it overlaps the next layout, and its staging memory is reused."""


class Span(NamedTuple):
    """Bytes `start:end` of an arena."""

    start: int
    end: int


class Arena:
    """First-fit allocation in one buffer. Growing replaces `buffer` and keeps every span where it is."""

    def __init__(self, gpu: Gpu, label: str, usage: int) -> None:
        self._gpu, self._label = gpu, label
        self._usage = usage | wgpu.BufferUsage.COPY_DST | wgpu.BufferUsage.COPY_SRC
        stored = usage & wgpu.BufferUsage.STORAGE
        self._limit = gpu.limits["max-storage-buffer-binding-size" if stored else "max-buffer-size"] & ~3
        size = min(_FIRST_SOFTWARE_SIZE if gpu.is_software else _FIRST_SIZE, self._limit)
        self.buffer = gpu.device.create_buffer(label=label, size=size, usage=self._usage)
        self._free = [Span(0, size)]
        self.used = 0
        self.reach = _FIRST_SIZE
        """Bytes that have ever held data, rounded up. Bind no more: wgpu zeroes all that is bound."""

    def put(self, data: NDArray[Any], alignment: int = 4) -> Span:
        """Upload `data`, which is not empty, to an offset that is a multiple of `alignment`."""
        return self.put_all([data.reshape(-1).view(f"V{alignment}")])[0]

    def put_all(self, arrays: Sequence[NDArray[Any]]) -> tuple[Span, list[int]]:
        """Upload 1-D `arrays`, not all empty, as one span. Returns where each starts, in its own items."""
        offsets, end, small_end = [0] * len(arrays), 0, 0
        for index in sorted(range(len(arrays)), key=lambda index: arrays[index].nbytes >= _WORTH_A_CALL):
            array = arrays[index]
            offsets[index] = -(-end // array.itemsize) * array.itemsize
            end = offsets[index] + array.nbytes
            small_end = end if array.nbytes < _WORTH_A_CALL else small_end
        span = self._allocate(end, math.lcm(4, *{array.itemsize for array in arrays}))
        small = np.empty(small_end, np.uint8)
        for array, offset in zip(arrays, offsets, strict=True):
            if array.nbytes < _WORTH_A_CALL:
                small[offset : offset + array.nbytes] = array.view(np.uint8)
            else:
                self._gpu.queue.write_buffer(self.buffer, span.start + offset, array.view(np.uint8))
        if small_end:
            self._gpu.queue.write_buffer(self.buffer, span.start, small)
        if end >= _WORTH_A_SUBMIT:
            self._gpu.queue.submit([])
        self.used += end
        self.reach = max(self.reach, min(-(-span.end // _FIRST_SIZE) * _FIRST_SIZE, self.buffer.size))
        return span, [(span.start + at) // it.itemsize for it, at in zip(arrays, offsets, strict=True)]

    def release(self, span: Span) -> None:
        """Frames already submitted are safe: the queue runs them before any later upload."""
        self.used -= span.end - span.start
        self._add_free(span)

    def _allocate(self, size: int, alignment: int) -> Span:
        while True:
            for index, (low, high) in enumerate(self._free):
                if high - low >= size and (start := -(-low // alignment) * alignment) + size <= high:
                    rest = (Span(low, start), Span(start + size, high))
                    self._free[index : index + 1] = [span for span in rest if span.end > span.start]
                    return Span(start, start + size)
            self._grow(size + alignment)

    def _add_free(self, span: Span) -> None:
        first = last = bisect.bisect(self._free, span)
        start, end = span
        if first and self._free[first - 1].end == start:
            first -= 1
            start = self._free[first].start
        if last < len(self._free) and self._free[last].start == end:
            end = self._free[last].end
            last += 1
        self._free[first:last] = [Span(start, end)]

    def _grow(self, extra: int) -> None:
        old = self.buffer
        size = min(max(2 * old.size, old.size + extra + 3 & ~3), self._limit)
        if size == old.size:
            raise LimitError(
                f"this view needs more than the adapter's {self._limit >> 20} MB for {self._label}"
            )
        self.buffer = self._gpu.device.create_buffer(label=self._label, size=size, usage=self._usage)
        encoder = self._gpu.device.create_command_encoder()
        encoder.copy_buffer_to_buffer(old, 0, self.buffer, 0, self.reach)
        self._gpu.queue.submit([encoder.finish()])
        self._add_free(Span(old.size, size))
