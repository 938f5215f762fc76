"""Heatmaps: sum the points' density in a coarse grid, then colour it through the ramp."""

from collections.abc import Sequence
from dataclasses import dataclass

from xgis_py.frame.context import FrameContext
from xgis_py.frame.scene import TRANSPARENT, Ending
from xgis_py.gpu.pipeline import PipelineSpec
from xgis_py.gpu.target import TargetSpec
from xgis_py.painters.stage import Drawable
from xgis_py.painters.techniques.screen import Host, main_scope

CELL_PIXELS = 4
"""Device pixels across a cell of the grid. Density is smooth, and this saves 15 fragments in 16."""


@dataclass(slots=True, kw_only=True)
class Density(Drawable):
    """Its batches add density, and `coloring` shows it with the paint values in `block`."""

    coloring: PipelineSpec
    block: int


def draw_density(ctx: FrameContext, layers: Sequence[Density], host: Host, ending: Ending) -> None:
    width, height = (max(side // CELL_PIXELS, 1) + 2 for side in ctx.targets.color.size)  # see shared/density
    grid = host.scratch("density", (width, height), TargetSpec(("r16float",)))
    for layer in layers:
        with ctx.pass_scope(layer.id, target=grid, clear=TRANSPARENT) as scope:
            layer.draw(scope)
        densities = host.sampling(layer.coloring.bindings[2], grid.views[0])
        with main_scope(ctx, layer is layers[-1], ending) as scope:
            layer.stage.cover(scope, layer.coloring, layer.block, densities)
