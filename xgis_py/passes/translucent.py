"""Lines and fills with a layer opacity under 1: drawn off screen, and composited once."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost, draw_groups
from xgis_py.frame.render_pass import COLOR
from xgis_py.frame.scene import SceneView


class TranslucentPass:
    __slots__ = ()
    label = "translucent"
    reads = ()
    writes = (COLOR,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return scene.has_translucent

    def execute(self, ctx: FrameContext, scene: SceneView, host: ScratchHost) -> None:
        draw_groups(ctx, scene.translucent, host)


TRANSLUCENT = TranslucentPass()
