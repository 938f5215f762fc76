"""Bringing a texture's pixels back to the CPU."""

import math
from dataclasses import dataclass

import numpy as np
import wgpu

from xgis_py.gpu.device import GPU_ERRORS, Gpu, gpu_failure
from xgis_py.table.arrays import Bytes

_ROW_ALIGNMENT = 256
_PIXEL_BYTES = {"rgba8unorm": 4, "r16float": 2, "rgba16float": 8}


class _Mapped:
    """Every array over a buffer's memory holds this, so none outlives it, even on a thread left running."""

    def __init__(self, buffer: wgpu.GPUBuffer, shape: tuple[int, int]) -> None:
        self._buffer, memory = buffer, buffer.read_mapped(0, math.prod(shape), copy=False)
        self.__array_interface__ = np.frombuffer(memory, np.uint8).reshape(shape).__array_interface__


@dataclass(eq=False)
class Reading:
    """A copy on its way. Entering it, on any thread, lends the pixels as (height, bytes), in padded rows."""

    _gpu: Gpu
    _buffer: wgpu.GPUBuffer
    _shape: tuple[int, int]
    _free: list[wgpu.GPUBuffer]
    _rows: Bytes | None = None

    def wait(self) -> Bytes:
        """Unless the copy is already done, this waits for all later submissions too."""
        if self._rows is None:
            try:
                self._buffer.map_sync("READ_NOSYNC", 0, math.prod(self._shape))
            except (RuntimeError, AttributeError, *GPU_ERRORS) as error:  # a destroyed device has no poller
                raise gpu_failure(error, self._gpu) from error
            self._rows = np.asarray(_Mapped(self._buffer, self._shape))
        return self._rows

    def __enter__(self) -> Bytes:
        return self.wait()

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:  # Otherwise a traceback or a thread may still hold the rows.
            self._buffer.unmap()
            self._free.append(self._buffer)


class Readback:
    """A ring of staging buffers, as many as are in use at once, reused from picture to picture."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._free: list[wgpu.GPUBuffer] = []

    def rows(self, texture: wgpu.GPUTexture, encoder: wgpu.GPUCommandEncoder | None = None) -> Reading:
        """Queue a copy, or add one to `encoder`. After it the texture may be drawn to again."""
        width, height, _ = texture.size
        stride = -(-width * _PIXEL_BYTES[texture.format] // _ROW_ALIGNMENT) * _ROW_ALIGNMENT
        # Out of our hands until it is unmapped again, so that an interrupt cannot leave a mapped one behind.
        buffer = self._free.pop() if self._free else None
        if buffer is None or buffer.size < stride * height:
            usage = wgpu.BufferUsage.COPY_DST | wgpu.BufferUsage.MAP_READ
            buffer = self._gpu.device.create_buffer(size=stride * height, usage=usage)
        commands = encoder or self._gpu.device.create_command_encoder()
        commands.copy_texture_to_buffer(
            {"texture": texture}, {"buffer": buffer, "bytes_per_row": stride}, texture.size
        )
        if encoder is None:
            self._gpu.queue.submit([commands.finish()])
        return Reading(self._gpu, buffer, (height, stride), self._free)
