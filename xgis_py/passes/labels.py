"""Icons and text. They never test depth, so nothing on the map hides them."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost, draw_groups
from xgis_py.frame.render_pass import COLOR
from xgis_py.frame.scene import SceneView


class LabelsPass:
    __slots__ = ()
    label = "labels"
    reads = ()
    writes = (COLOR,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return scene.has_labels

    def execute(self, ctx: FrameContext, scene: SceneView, host: ScratchHost) -> None:
        draw_groups(ctx, scene.labels, host)


LABELS = LabelsPass()
