"""The host as a user's pass sees it."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

import numpy as np
import wgpu
from numpy.typing import ArrayLike, NDArray

from xgis_py.errors import XgisError
from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost
from xgis_py.frame.render_pass import COLOR, DEPTH, OUTPUT
from xgis_py.frame.scene import TRANSPARENT
from xgis_py.geo.camera import Camera
from xgis_py.geo.mercator import to_world
from xgis_py.gpu.pipeline import REPLACE, Binding, Depth, PipelineSpec
from xgis_py.gpu.shaders import module
from xgis_py.gpu.target import RenderTarget, TargetSpec
from xgis_py.table.arrays import Floats

Thing = TypeVar("Thing")

_SOURCES = {
    (COLOR, False): (Binding.TEXTURE, "texture_2d<f32>"),
    (COLOR, True): (Binding.MULTISAMPLED_TEXTURE, "texture_multisampled_2d<f32>"),
    (DEPTH, False): (Binding.DEPTH_TEXTURE, "texture_depth_2d"),
    (DEPTH, True): (Binding.MULTISAMPLED_DEPTH_TEXTURE, "texture_depth_multisampled_2d"),
}


class KeepingHost(ScratchHost, Protocol):
    def keep(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """What `make` made for this key, kept from frame to frame for as long as it is asked for."""

    def sampling(self, bindings: tuple[Binding, ...], *resources: object) -> wgpu.GPUBindGroup: ...


class PassHost:
    """It keeps a pass's GPU objects for as long as the pass goes on asking for them.

    Names are the pass's own, except those that it lists in `reads` or `writes`, which it shares.
    """

    def __init__(self, ctx: FrameContext, host: KeepingHost, camera: Camera, edition: Hashable) -> None:
        self.camera = camera
        """The camera of this frame. For a tile, it is not the map's."""
        self._ctx, self._host, self._edition = ctx, host, edition
        self._picture = ctx.targets.output  # as the pass finds it

    @property
    def size(self) -> tuple[int, int]:
        """The frame's width and height in device pixels."""
        return self._ctx.targets.color.size

    def metres_to_clip(self, origin: ArrayLike) -> Floats:
        """The matrix from metres east, north and up of `origin`, a (longitude, latitude), to clip space.

        It is stored column by column, as WGSL's `mat4x4f` is.
        """
        camera, (longitude, latitude) = self.camera, np.asarray(origin, float).tolist()
        scale = Camera(camera.size, center=(longitude, latitude), zoom=camera.zoom).pixels_per_metre
        to_ground = np.diag([scale, -scale, scale, 1])
        offset = to_world(origin) - camera.world_center
        to_ground[:2, 3] = (offset - (round(offset[0]), 0)) * camera.world_size  # the nearest world copy
        if surface := camera.surface:
            to_ground = surface.from_metres(surface.to_angles(origin)) * (1, -1, 1, 1)
        return np.ascontiguousarray((camera.ground_to_clip @ to_ground).T, np.float32)

    def sample(self, resource: str) -> wgpu.GPUTextureView:
        """`color`, `depth` or `output` as it stands, with one sample. Call it before opening a scope.

        The pass may go on to draw to the resource while it reads this.
        """
        ctx, main = self._ctx, self._ctx.targets.color
        if resource not in (COLOR, DEPTH, OUTPUT):
            raise XgisError(f"pass {ctx.label!r} can sample color, depth or output, not {resource!r}")
        ctx.ownership.sample(resource)
        if resource == OUTPUT:
            return self._picture.views[0]
        spec = _snapshot(resource, ctx.samples)
        if resource == COLOR:
            copy = self._host.scratch("sampled color", self.size, TargetSpec(main.spec.formats))
            source, view = main.attachments[0], copy.views[0]
            opening = ctx.pass_scope("sample color", target=copy, clear=TRANSPARENT)
        else:
            copy = self._host.scratch("sampled depth", self.size, TargetSpec((), 1, True, True))
            source, view = main.depth, copy.depth
            opening = ctx.pass_scope("sample depth", target=copy, own_depth="clear")
        with opening as scope:
            scope.use(spec)
            scope.encoder.set_bind_group(0, self.sampling(spec.bindings[0], source))
            scope.encoder.draw(3)
        return view

    def scratch(
        self,
        name: str,
        size: tuple[int, int] | None = None,
        spec: TargetSpec = TargetSpec(),  # noqa: B008 (it is immutable)
    ) -> RenderTarget:
        """A target, by default of the frame's size. It holds what was last drawn to it, or zeros."""
        width, height = size or self.size
        return self.keep(
            name, lambda: RenderTarget(self._ctx.gpu, (width, height), spec), width, height, spec
        )

    def buffer(self, name: str, data: NDArray[Any]) -> wgpu.GPUBuffer:
        """A buffer for uniforms, storage, vertices or indices, which holds `data` throughout this frame."""
        gpu, usage = self._ctx.gpu, wgpu.BufferUsage
        usage = usage.UNIFORM | usage.STORAGE | usage.VERTEX | usage.INDEX | usage.COPY_DST
        size = max(-(-data.nbytes // 16) * 16, 16)
        buffer = self.keep(name, lambda: gpu.device.create_buffer(label=name, size=size, usage=usage), size)
        gpu.queue.write_buffer(buffer, 0, data.tobytes().ljust(size, b"\0"))
        return buffer

    def sampling(self, bindings: tuple[Binding, ...], *resources: object) -> wgpu.GPUBindGroup:
        """A bind group of texture views, samplers and buffers, one for each of `bindings`."""
        return self._host.sampling(bindings, *resources)

    def keep(self, name: str, make: Callable[[], Thing], *version: Hashable) -> Thing:
        """What `make` returned when it was first asked for with this name and version."""
        owner = None if self._ctx.ownership.declares(name) else self._ctx.label
        thing: Thing = self._host.keep((self._edition, owner, name, version), make)
        return thing


@functools.cache
def _snapshot(resource: str, samples: int) -> PipelineSpec:
    binding, kind = _SOURCES[resource, samples > 1]
    return PipelineSpec(
        f"sample {resource}",
        f"""{module("snapshot")}
        const SOURCE_SAMPLES = {samples};
        @group(0) @binding(0) var source: {kind};""",
        bindings=((binding,),),
        blend=(REPLACE,),
        depth=Depth(write=True),
        entry_points=("vertex", resource),
    )
