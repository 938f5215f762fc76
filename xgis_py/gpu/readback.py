"""Bringing a texture's pixels back to the CPU."""

import contextlib
from collections.abc import Iterator

import numpy as np
import wgpu

from xgis_py.gpu.device import GPU_ERRORS, Gpu, gpu_failure
from xgis_py.table.arrays import Bytes

_ROW_ALIGNMENT = 256
_PIXEL_BYTES = {"rgba8unorm": 4, "r16float": 2, "rgba16float": 8}


class Readback:
    """A ring of staging buffers, as many as are in use at once, reused from picture to picture."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._free: list[wgpu.GPUBuffer] = []

    def rows(
        self, texture: wgpu.GPUTexture, encoder: wgpu.GPUCommandEncoder | None = None
    ) -> contextlib.AbstractContextManager[Bytes]:
        """Queue a copy, or add one to `encoder`. After it the texture may be drawn to again.

        Entering the result, on any thread, waits for the GPU and lends the pixels as (height, bytes), each
        row padded at its end.
        """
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
        return self._mapped(buffer, height, stride)

    @contextlib.contextmanager
    def _mapped(self, buffer: wgpu.GPUBuffer, height: int, stride: int) -> Iterator[Bytes]:
        size = stride * height
        try:
            buffer.map_sync("READ_NOSYNC", 0, size)
        except (RuntimeError, AttributeError, *GPU_ERRORS) as error:  # a destroyed device lacks its poller
            raise gpu_failure(error, self._gpu) from error
        yield np.frombuffer(buffer.read_mapped(0, size, copy=False), np.uint8).reshape(height, stride)
        buffer.unmap()
        self._free.append(buffer)
