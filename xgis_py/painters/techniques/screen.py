"""What the techniques share: their host, and full-screen steps that read a scratch target."""

import functools
from contextlib import AbstractContextManager
from typing import Protocol

import wgpu

from xgis_py.frame.context import FrameContext, Scope
from xgis_py.frame.groups import ScratchHost
from xgis_py.frame.scene import Ending
from xgis_py.gpu.pipeline import OVER, Binding, Blend, PipelineSpec
from xgis_py.gpu.shaders import module
from xgis_py.gpu.structs import uniform_declaration
from xgis_py.gpu.target import RenderTarget, TargetSpec
from xgis_py.painters.stage import DRAW, FRAME, SHARED_BINDINGS, Stage
from xgis_py.table.geometry import EXTENT

_MULTISAMPLED = {
    Binding.TEXTURE: Binding.MULTISAMPLED_TEXTURE,
    Binding.DEPTH_TEXTURE: Binding.MULTISAMPLED_DEPTH_TEXTURE,
}


class Host(ScratchHost, Protocol):
    def sampling(self, bindings: tuple[Binding, ...], *resources: object) -> wgpu.GPUBindGroup:
        """A bind group that is kept from frame to frame, for as long as it is asked for."""


def scratch_like_main(ctx: FrameContext, host: Host, name: str, spec: TargetSpec) -> RenderTarget:
    """A scratch target with the main target's size and sample count."""
    return host.scratch(name, ctx.targets.color.size, spec._replace(samples=ctx.samples))


def main_scope(ctx: FrameContext, last: bool, ending: Ending) -> AbstractContextManager[Scope]:
    """A scope to composite in, which leaves depth alone. The group's `last` one may have to resolve."""
    return ctx.pass_scope("composite", resolve=ending.resolve and last)


def lay_over(scope: Scope, stage: Stage, host: Host, scratch: RenderTarget, block: int) -> None:
    """Blend `scratch` onto the scope's target, at the opacity in the first slot of `block`."""
    spec = sample_step("layer_over", scope.layout.samples, (Binding.TEXTURE,))
    stage.cover(scope, spec, block, host.sampling(spec.bindings[2], scratch.attachments[0]))


@functools.cache
def sample_step(
    shader: str, samples: int, textures: tuple[Binding, ...], blend: tuple[Blend, ...] = (OVER,)
) -> PipelineSpec:
    """The spec for wgsl/`shader`.wgsl, reading `textures` that have `samples`: see shared/samples."""
    kind = "multisampled_2d" if samples > 1 else "2d"
    declarations = (
        f"alias Colors = texture_{kind}<f32>; alias Depths = texture_depth_{kind};",
        uniform_declaration("Frame", FRAME),
        DRAW.declaration(0),
        f"const EXTENT = {EXTENT}.0;",
    )
    bindings = tuple(_MULTISAMPLED[it] for it in textures) if samples > 1 else textures
    source = "\n".join([module(shader), *declarations])
    return PipelineSpec(shader, source, bindings=(*SHARED_BINDINGS, bindings), blend=blend)
