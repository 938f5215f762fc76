"""Offscreen textures to draw into."""

from typing import NamedTuple

import wgpu

from xgis_py.errors import LimitError, XgisError
from xgis_py.gpu.device import Gpu
from xgis_py.gpu.pipeline import DEPTH_FORMAT

COLOR_FORMAT = "rgba8unorm"


class TargetSpec(NamedTuple):
    """A target's attachments, whatever its size."""

    formats: tuple[str, ...] = (COLOR_FORMAT,)
    samples: int = 1
    depth: bool = False
    samplable_depth: bool = False


class _Textures(NamedTuple):
    resolved: tuple[wgpu.GPUTexture, ...]
    views: tuple[wgpu.GPUTextureView, ...]
    attachments: tuple[wgpu.GPUTextureView, ...]
    depth: wgpu.GPUTextureView | None


class RenderTarget:
    """One or more colour textures, with optional depth and multisampling.

    It reads as zeros until first drawn to. Work on the queue runs in order, so it may be drawn to again
    while earlier frames and read-backs are still in flight.
    """

    def __init__(self, gpu: Gpu, size: tuple[int, int], spec: TargetSpec = TargetSpec()) -> None:  # noqa: B008
        if min(size) < 1:
            raise XgisError(f"a RenderTarget needs at least one pixel, not {size[0]}x{size[1]}")
        if max(size) > (limit := gpu.limits["max-texture-dimension-2d"]):
            raise LimitError(f"{size[0]}x{size[1]} pixels is past this adapter's limit of {limit} a side")
        self.size, self.spec = size, spec
        usage = wgpu.TextureUsage

        def create(format: str, samples: int, uses: int) -> wgpu.GPUTexture:
            uses |= usage.RENDER_ATTACHMENT
            return gpu.device.create_texture(size=(*size, 1), format=format, sample_count=samples, usage=uses)

        uses = usage.TEXTURE_BINDING | usage.COPY_SRC | usage.COPY_DST
        resolved = tuple(create(it, 1, uses) for it in spec.formats)
        attachments = views = tuple(texture.create_view() for texture in resolved)
        if spec.samples > 1:
            attachments = tuple(
                create(it, spec.samples, usage.TEXTURE_BINDING).create_view() for it in spec.formats
            )
        depth_uses = usage.COPY_SRC | usage.COPY_DST | (usage.TEXTURE_BINDING if spec.samplable_depth else 0)
        depth = create(DEPTH_FORMAT, spec.samples, depth_uses).create_view() if spec.depth else None
        self._textures: _Textures | None = _Textures(resolved, views, attachments, depth)

    @property
    def texture(self) -> wgpu.GPUTexture:
        """The first colour texture, resolved: the one to copy from."""
        return self._live().resolved[0]

    @property
    def views(self) -> tuple[wgpu.GPUTextureView, ...]:
        """The colours to sample, one for each format. With multisampling, these are resolved into."""
        return self._live().views

    @property
    def attachments(self) -> tuple[wgpu.GPUTextureView, ...]:
        """The colours to draw to. Without multisampling they are `views`."""
        return self._live().attachments

    @property
    def depth(self) -> wgpu.GPUTextureView | None:
        return self._live().depth

    def copy_depth(self, encoder: wgpu.GPUCommandEncoder, to: "RenderTarget") -> None:
        """Both targets must have depth, and the same size and sample count."""
        source, copy = ({"texture": view.texture} for view in (self.depth, to.depth) if view)
        encoder.copy_texture_to_texture(source, copy, (*self.size, 1))

    def destroy(self) -> None:
        """Free the textures, once any work that uses them is done."""
        # wgpu's own destroy() would abort the process if recorded commands still named a texture.
        self._textures = None

    def _live(self) -> _Textures:
        if self._textures is None:
            raise XgisError("this RenderTarget has been destroyed")
        return self._textures
