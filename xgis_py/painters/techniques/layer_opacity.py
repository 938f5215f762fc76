"""`fill-layer-opacity` and `line-layer-opacity`: a layer fades as a whole, so its overlaps do not darken."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xgis_py.frame.context import FrameContext
from xgis_py.frame.scene import TRANSPARENT, Ending
from xgis_py.gpu.target import TargetSpec
from xgis_py.painters.stage import BLOCK_BYTES, Batch, Drawable, Stage
from xgis_py.painters.techniques.screen import Host, lay_over, main_scope, scratch_like_main


@dataclass(slots=True, kw_only=True)
class _Faded(Drawable):
    opacity_block: int


def faded(id: str, stage: Stage, batches: Sequence[Batch], opacity: float) -> Drawable:
    block = stage.add_block(np.float32(opacity).tobytes().ljust(BLOCK_BYTES, b"\0"))
    return _Faded(id, stage, batches, "translucent", technique=_draw_faded, opacity_block=block)


def _draw_faded(ctx: FrameContext, layers: Sequence[_Faded], host: Host, ending: Ending) -> None:
    scratch = scratch_like_main(ctx, host, "layer", TargetSpec())
    for layer in layers:
        with ctx.pass_scope(layer.id, target=scratch, clear=TRANSPARENT) as scope:
            layer.draw(scope)
        with main_scope(ctx, layer is layers[-1], ending) as scope:
            lay_over(scope, layer.stage, host, scratch, layer.opacity_block)
