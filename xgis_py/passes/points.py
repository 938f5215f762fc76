"""Circles. They test against opaque depth and write none, so solid buildings hide them."""

from xgis_py.frame.context import FrameContext
from xgis_py.frame.groups import ScratchHost, draw_groups
from xgis_py.frame.render_pass import COLOR, DEPTH
from xgis_py.frame.scene import SceneView


class PointsPass:
    __slots__ = ()
    label = "points"
    reads = (DEPTH,)
    writes = (COLOR,)
    depends_on = ()

    def should_run(self, scene: SceneView) -> bool:
        return scene.has_points

    def execute(self, ctx: FrameContext, scene: SceneView, host: ScratchHost) -> None:
        draw_groups(ctx, scene.points, host)


POINTS = PointsPass()
