"""Bringing a texture's pixels back to the CPU."""

import contextlib
from collections.abc import Iterator

import numpy as np
import wgpu

from xgis_py.gpu.device import Gpu
from xgis_py.table.arrays import Bytes

_ROW_ALIGNMENT = 256
_PIXEL_BYTES = {"rgba8unorm": 4, "r16float": 2, "rgba16float": 8}


class Readback:
    """A staging buffer that is reused from picture to picture."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._buffer: wgpu.GPUBuffer | None = None

    @contextlib.contextmanager
    def rows(self, texture: wgpu.GPUTexture) -> Iterator[Bytes]:
        """Wait for the GPU, then lend the pixels as (height, bytes), each row padded at its end."""
        width, height, _ = texture.size
        stride = -(-width * _PIXEL_BYTES[texture.format] // _ROW_ALIGNMENT) * _ROW_ALIGNMENT
        size = stride * height
        if self._buffer is None or self._buffer.size < size:
            usage = wgpu.BufferUsage.COPY_DST | wgpu.BufferUsage.MAP_READ
            self._buffer = self._gpu.device.create_buffer(size=size, usage=usage)
        # Out of our hands until it is unmapped again, so that an interrupt cannot leave a mapped one behind.
        buffer, self._buffer = self._buffer, None
        encoder = self._gpu.device.create_command_encoder()
        encoder.copy_texture_to_buffer(
            {"texture": texture}, {"buffer": buffer, "bytes_per_row": stride}, texture.size
        )
        self._gpu.queue.submit([encoder.finish()])
        buffer.map_sync("READ_NOSYNC", 0, size)
        yield np.frombuffer(buffer.read_mapped(0, size, copy=False), np.uint8).reshape(height, stride)
        buffer.unmap()
        self._buffer = buffer
