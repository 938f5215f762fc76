"""Pictures too large for the atlas: each gets a texture of its own."""

from collections.abc import Sequence
from typing import Any

import wgpu
from numpy.typing import NDArray

from xgis_py.errors import LimitError
from xgis_py.gpu.device import Gpu

_FORMATS = {("uint8", 4): "rgba8unorm", ("float16", 2): "rg16float"}


def upload_texture(gpu: Gpu, levels: Sequence[NDArray[Any]]) -> wgpu.GPUTextureView:
    """A texture from its mip levels, each (height, width, channels) and half the size of the one before."""
    height, width, channels = levels[0].shape
    format = _FORMATS[levels[0].dtype.name, channels]
    if max(width, height) > (limit := gpu.limits["max-texture-dimension-2d"]):
        raise LimitError(
            f"an image of {width}x{height} pixels is past this adapter's limit of {limit} a side"
        )
    usage = wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST
    texture = gpu.device.create_texture(
        size=(width, height, 1), format=format, mip_level_count=len(levels), usage=usage
    )
    for level, pixels in enumerate(levels):
        height, width, _ = pixels.shape
        place = {"texture": texture, "mip_level": level}
        gpu.queue.write_texture(place, pixels, {"bytes_per_row": pixels[0].nbytes}, (width, height, 1))
    return texture.create_view()
