"""How long the GPU spent on each pass. A frame only writes timestamps: they are fetched if someone asks."""

import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import Any

import wgpu

from xgis_py.gpu.device import Gpu

_STAMPS = 2048
"""Room for one frame, at two a scope."""


class GpuTimings(Mapping[str, float]):
    """Milliseconds by pass. Empty where the adapter has no timestamps. The first look waits for the frame."""

    def __init__(self, gpu: Gpu, queries: wgpu.GPUQuerySet | None, first: int) -> None:
        self._gpu, self._queries, self._first = gpu, queries, first
        self._labels: list[str] = []
        self._times: dict[str, float] = {}
        self._lock = threading.Lock()

    def stamps(self, label: str) -> dict[str, Any] | None:
        """The `timestamp_writes` for the next scope, which belongs to the pass called `label`."""
        used = 2 * len(self._labels)
        if used == _STAMPS:
            self._queries = None  # no times are better than some that leave work out
        if self._queries is None:
            return None
        self._labels.append(label)
        return {
            "query_set": self._queries,
            "beginning_of_pass_write_index": self._first + used,
            "end_of_pass_write_index": self._first + used + 1,
        }

    def fetch(self) -> dict[str, float]:
        with self._lock:
            if self._queries is not None and self._labels:
                count, usage = 2 * len(self._labels), wgpu.BufferUsage
                buffer = self._gpu.device.create_buffer(
                    size=8 * count, usage=usage.QUERY_RESOLVE | usage.COPY_SRC
                )
                encoder = self._gpu.device.create_command_encoder()
                encoder.resolve_query_set(self._queries, self._first, count, buffer, 0)
                self._gpu.queue.submit([encoder.finish()])
                stamps = self._gpu.queue.read_buffer(buffer).cast("Q")
                for label, start, end in zip(self._labels, stamps[::2], stamps[1::2], strict=True):
                    self._times[label] = self._times.get(label, 0) + max(end - start, 0) / 1e6
                self._queries = None
            return self._times

    def __getitem__(self, label: str) -> float:
        return self.fetch()[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fetch())

    def __len__(self) -> int:
        return len(self.fetch())

    def __repr__(self) -> str:
        return repr(self.fetch())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.fetch(),)


class GpuClock:
    """Frames take turns at the two halves of one query set, so a frame spares its predecessor's stamps."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._half = gpu, 0
        self._queries: wgpu.GPUQuerySet | None = None
        if "timestamp-query" in gpu.device.features:
            self._queries = gpu.device.create_query_set(type="timestamp", count=2 * _STAMPS)
        self._holders: weakref.WeakValueDictionary[int, GpuTimings] = weakref.WeakValueDictionary()

    def start_frame(self) -> GpuTimings:
        if (kept := self._holders.pop(self._half, None)) is not None:
            kept.fetch()  # someone still holds that frame's report
        return GpuTimings(self._gpu, self._queries, self._half * _STAMPS)

    def submitted(self, timings: GpuTimings) -> None:
        self._holders[self._half] = timings
        self._half = 1 - self._half
