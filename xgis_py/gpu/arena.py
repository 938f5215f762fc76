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
        self.buffer = gpu.device.create_buffer(label=label, size=_FIRST_SIZE, usage=self._usage)
        self._free = [Span(0, _FIRST_SIZE)]
        self.used = 0

    def put(self, data: NDArray[Any], alignment: int = 4) -> Span:
        """Upload `data`, which is not empty, to an offset that is a multiple of `alignment`."""
        span = self._allocate(data.nbytes, alignment)
        self._gpu.queue.write_buffer(self.buffer, span.start, data.reshape(-1).view("u1"))
        self.used += data.nbytes
        return span

    def put_all(self, arrays: Sequence[NDArray[Any]]) -> tuple[Span, list[int]]:
        """Upload 1-D `arrays` at once. Returns where each starts, counted in its own items."""
        offsets, end = [], 0
        for array in arrays:
            offsets.append(-(-end // array.itemsize) * array.itemsize)
            end = offsets[-1] + array.nbytes
        block = np.empty(end, np.uint8)
        for array, offset in zip(arrays, offsets, strict=True):
            block[offset : offset + array.nbytes] = array.view(np.uint8)
        span = self.put(block, math.lcm(*{array.itemsize for array in arrays}))
        return span, [
            (span.start + offset) // it.itemsize for it, offset in zip(arrays, offsets, strict=True)
        ]

    def release(self, span: Span) -> None:
        """Frames already submitted are safe: the queue runs them before any later upload."""
        self.used -= span.end - span.start
        self._add_free(span)

    def _allocate(self, size: int, alignment: int) -> Span:
        while True:
            for index, gap in enumerate(self._free):
                start = -(-gap.start // alignment) * alignment
                if start + size <= gap.end:
                    rest = (Span(gap.start, start), Span(start + size, gap.end))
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
        encoder.copy_buffer_to_buffer(old, 0, self.buffer, 0, old.size)
        self._gpu.queue.submit([encoder.finish()])
        self._add_free(Span(old.size, size))
