"""The ground, solid buildings, and every layer that style order keeps from its own pass."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost, draw_groups
from xgis_py.frame.render_pass import COLOR, DEPTH
from xgis_py.frame.scene import Group, SceneView


class OpaquePass:
    __slots__ = ()
    label = "opaque"
    reads = ()
    writes = (COLOR, DEPTH)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return True

    def execute(self, ctx: FrameContext, scene: SceneView, host: ScratchHost) -> None:
        groups = scene.opaque
        if ctx.depth_is_read_later and not any(group.uses_depth for group in groups):
            # Clear it in a sub-pass of its own: flat layers would need a second set of pipelines.
            groups = (*groups, Group(uses_depth=True))
        draw_groups(ctx, groups or (Group(),), host)


OPAQUE = OpaquePass()
