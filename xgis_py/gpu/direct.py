"""The commands that a frame records most often, called straight into wgpu's library.

wgpu's Python wrappers set up error capture round each call, which takes five times as long as the call.
A render pass reports its errors when its encoder is finished anyway, and that call is wrapped.
"""

import wgpu

from xgis_py.gpu.bindings import lib

_set_pipeline = lib.wgpuRenderPassEncoderSetPipeline
_set_bind_group = lib.wgpuRenderPassEncoderSetBindGroup
_set_vertex_buffer = lib.wgpuRenderPassEncoderSetVertexBuffer
_set_index_buffer = lib.wgpuRenderPassEncoderSetIndexBuffer
_multi_draw = lib.wgpuRenderPassEncoderMultiDrawIndexedIndirect


def set_pipeline(encoder: wgpu.GPURenderPassEncoder, pipeline: wgpu.GPURenderPipeline) -> None:
    _set_pipeline(encoder._internal, pipeline._internal)


def bind(encoder: wgpu.GPURenderPassEncoder, index: int, group: wgpu.GPUBindGroup, *offsets: int) -> None:
    _set_bind_group(encoder._internal, index, group._internal, len(offsets), offsets)


def set_vertices(encoder: wgpu.GPURenderPassEncoder, slot: int, buffer: wgpu.GPUBuffer, span: range) -> None:
    _set_vertex_buffer(encoder._internal, slot, buffer._internal, span.start, len(span))


def set_indices(encoder: wgpu.GPURenderPassEncoder, buffer: wgpu.GPUBuffer, size: int) -> None:
    _set_index_buffer(encoder._internal, buffer._internal, lib.WGPUIndexFormat_Uint32, 0, size)


def multi_draw(encoder: wgpu.GPURenderPassEncoder, commands: wgpu.GPUBuffer, offset: int, count: int) -> None:
    """Run `count` indexed draws, described from byte `offset` of `commands`."""
    _multi_draw(encoder._internal, commands._internal, offset, count)
