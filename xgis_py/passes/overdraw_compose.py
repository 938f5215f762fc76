"""Turns the fragment counts of overdraw mode into colours."""

from typing import Protocol

import wgpu

from xgis_py.frame.context import FrameContext
from xgis_py.frame.overdraw import COUNT_COLORS
from xgis_py.frame.render_pass import COLOR, OUTPUT
from xgis_py.frame.scene import TRANSPARENT, SceneView
from xgis_py.gpu.pipeline import REPLACE, Binding, PipelineSpec
from xgis_py.gpu.shaders import module

_COLORS = ", ".join(f"vec3f{tuple(color)} / 255.0" for _, color in COUNT_COLORS)
_COUNTS = ", ".join(f"{count}.0" for count, _ in COUNT_COLORS)
_COMPOSE = PipelineSpec(
    "overdraw-compose",
    f"""{module("overdraw")}
    const STEPS = {len(COUNT_COLORS)};
    var<private> counts = array({_COUNTS});
    var<private> colors = array({_COLORS});""",
    bindings=((Binding.TEXTURE,),),
    blend=(REPLACE,),
)


class SamplingHost(Protocol):
    def sampling(self, bindings: tuple[Binding, ...], *resources: object) -> wgpu.GPUBindGroup:
        """A bind group that is kept from frame to frame, for as long as it is asked for."""


class OverdrawComposePass:
    __slots__ = ()
    label = "overdraw-compose"
    reads = (COLOR,)
    writes = (OUTPUT,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return scene.overdraw

    def execute(self, ctx: FrameContext, scene: SceneView, host: SamplingHost) -> None:
        with ctx.pass_scope(target=ctx.targets.output, clear=TRANSPARENT) as scope:
            scope.use(_COMPOSE)
            scope.encoder.set_bind_group(0, host.sampling(_COMPOSE.bindings[0], ctx.targets.color.views[0]))
            scope.encoder.draw(3)


OVERDRAW_COMPOSE = OverdrawComposePass()
