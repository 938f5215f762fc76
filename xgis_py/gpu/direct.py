"""The three commands that every layer records, called straight into wgpu's library.

wgpu's Python wrappers set up error capture round each call, which takes five times as long as the call.
A render pass reports its errors when its encoder is finished anyway, and that call is wrapped.
"""

import wgpu
from wgpu.backends.wgpu_native._ffi import lib

_set_pipeline = lib.wgpuRenderPassEncoderSetPipeline
_set_bind_group = lib.wgpuRenderPassEncoderSetBindGroup
_multi_draw = lib.wgpuRenderPassEncoderMultiDrawIndexedIndirect


def set_pipeline(encoder: wgpu.GPURenderPassEncoder, pipeline: wgpu.GPURenderPipeline) -> None:
    _set_pipeline(encoder._internal, pipeline._internal)


def bind_at(encoder: wgpu.GPURenderPassEncoder, index: int, group: wgpu.GPUBindGroup, offset: int) -> None:
    """Set a bind group that has one dynamic offset."""
    _set_bind_group(encoder._internal, index, group._internal, 1, (offset,))


def multi_draw(encoder: wgpu.GPURenderPassEncoder, commands: wgpu.GPUBuffer, offset: int, count: int) -> None:
    """Run `count` indexed draws, described from byte `offset` of `commands`."""
    _multi_draw(encoder._internal, commands._internal, offset, count)
