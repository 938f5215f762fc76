"""`fill-layer-opacity` and `line-layer-opacity`: a layer fades as a whole, so its overlaps do not darken."""

from collections.abc import Sequence

from xgis_py.frame.context import FrameContext
from xgis_py.frame.scene import TRANSPARENT, Ending
from xgis_py.gpu.target import TargetSpec
from xgis_py.painters.stage import Drawable
from xgis_py.painters.techniques.screen import Host, lay_over, main_scope, scratch_like_main


def draw_faded(ctx: FrameContext, layers: Sequence[Drawable], host: Host, ending: Ending) -> None:
    """Each layer's opacity is the first slot of its block."""
    scratch = scratch_like_main(ctx, host, "layer", TargetSpec())
    for layer in layers:
        with ctx.pass_scope(layer.id, target=scratch, clear=TRANSPARENT) as scope:
            layer.draw(scope)
        with main_scope(ctx, layer is layers[-1], ending) as scope:
            lay_over(scope, layer.stage, host, scratch, layer.batches[0].block)
