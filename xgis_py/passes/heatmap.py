"""Accumulates the density of points, then colours it through the ramp."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost, draw_groups
from xgis_py.frame.render_pass import COLOR
from xgis_py.frame.scene import SceneView


class HeatmapPass:
    __slots__ = ()
    label = "heatmap"
    reads = ()
    writes = (COLOR,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return scene.has_heatmap

    def execute(self, ctx: FrameContext, scene: SceneView, host: ScratchHost) -> None:
        draw_groups(ctx, scene.heatmap, host)


HEATMAP = HeatmapPass()
