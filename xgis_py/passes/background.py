"""Clears the colour target. It draws nothing, never resolves, and leaves depth alone."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.render_pass import COLOR
from xgis_py.frame.scene import SceneView


class BackgroundPass:
    __slots__ = ()
    label = "background"
    reads = ()
    writes = (COLOR,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return True

    def execute(self, ctx: FrameContext, scene: SceneView, host: object) -> None:
        with ctx.pass_scope(clear=scene.clear_color):
            pass


BACKGROUND = BackgroundPass()
