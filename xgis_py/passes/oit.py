"""Extrusions with opacity under 1, tested against opaque depth and blended whatever their order."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost, draw_groups
from xgis_py.frame.render_pass import COLOR, DEPTH
from xgis_py.frame.scene import SceneView


class OitPass:
    __slots__ = ()
    label = "oit"
    reads = (DEPTH,)
    writes = (COLOR,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return scene.has_oit

    def execute(self, ctx: FrameContext, scene: SceneView, host: ScratchHost) -> None:
        draw_groups(ctx, scene.oit, host)


OIT = OitPass()
