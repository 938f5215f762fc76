"""Putting a finished frame, and the stamps over it, on a texture that someone else owns."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np
import wgpu

from xgis_py.errors import XgisError
from xgis_py.frame.context import FrameContext
from xgis_py.furniture.stamp import Stamp
from xgis_py.gpu.pipeline import Binding, PipelineSpec, TargetLayout
from xgis_py.gpu.shaders import module
from xgis_py.gpu.structs import VertexLayout
from xgis_py.gpu.textures import upload_texture
from xgis_py.renderer import Renderer
from xgis_py.table.arrays import Bytes

_QUAD = VertexLayout("Quad", np.dtype([("clip", "f4", 4), ("corner", "f4", 2)]), per_instance=True)
_COPY = PipelineSpec("present", module("present"), (_QUAD,), ((Binding.TEXTURE,),), "triangle-strip")
_SRGB_COPY = _COPY.variant(SRGB=True)
_FORMATS = ("rgba8unorm", "bgra8unorm", "rgba8unorm-srgb", "bgra8unorm-srgb", "rgb10a2unorm", "rgba16float")


def check_texture(texture: wgpu.GPUTexture) -> None:
    if texture.format not in _FORMATS:
        raise XgisError(f"a view draws to {', '.join(_FORMATS)}, not to {texture.format}")
    if not texture.usage & wgpu.TextureUsage.RENDER_ATTACHMENT or texture.sample_count != 1:
        raise XgisError("a view's texture needs the usage RENDER_ATTACHMENT, and one sample")


def present(
    renderer: Renderer, frame: FrameContext, stamps: Sequence[Stamp], texture: wgpu.GPUTexture, alpha: float
) -> None:
    """Adds to the frame's own commands. `alpha` is that of the black behind the map."""
    gpu, (width, height) = renderer.gpu, frame.targets.output.size
    boxes = ((0, 0, width, height), *((it.left, it.top, it.right, it.bottom) for it in stamps))
    buffer = renderer.keep((present, boxes), functools.partial(_quads, renderer, boxes))
    views = [
        frame.targets.output.views[0],
        *(renderer.keep((present, id(it)), functools.partial(_upload, renderer, it))[0] for it, *_ in stamps),
    ]

    view = texture.create_view(mip_level_count=1)
    clearing = {"view": view, "load_op": "clear", "clear_value": (0, 0, 0, alpha), "store_op": "store"}
    encoder = frame.encoder.begin_render_pass(label="present", color_attachments=[clearing])
    spec = _SRGB_COPY if texture.format.endswith("srgb") else _COPY
    encoder.set_pipeline(gpu.pipeline(spec, TargetLayout((texture.format,))))
    encoder.set_vertex_buffer(0, buffer)
    first = 0
    for source, run in itertools.groupby(views):
        count = len(list(run))
        encoder.set_bind_group(0, renderer.sampling(spec.bindings[0], source))
        encoder.draw(4, count, 0, first)
        first += count
    encoder.end()


def _quads(renderer: Renderer, boxes: Sequence[tuple[int, int, int, int]]) -> wgpu.GPUBuffer:
    """Each box is left, top, right and bottom in device pixels. The first is the whole texture."""
    quads = np.array(boxes, np.float32).take([0, 1, 2, 3, 0, 1], 1)
    quads[:, :4] = quads[:, :4] / np.tile(quads[0, 2:4], 2) * (2, -2, 2, -2) + (-1, 1, -1, 1)
    usage = wgpu.BufferUsage.VERTEX | wgpu.BufferUsage.COPY_DST
    buffer = renderer.gpu.device.create_buffer(size=quads.nbytes, usage=usage)
    renderer.gpu.queue.write_buffer(buffer, 0, quads)
    return buffer


def _upload(renderer: Renderer, picture: Bytes) -> tuple[wgpu.GPUTextureView, Bytes]:
    """The picture is kept with its texture, so that no other can take its id."""
    return upload_texture(renderer.gpu, [picture]), picture
