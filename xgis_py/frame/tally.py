"""How many of an overdraw frame's fragments each layer drew.

The frame is drawn with each layer in a group of its own. After each, a shader adds up every column of the
counts so far into one row of a small target. Differences between rows are then the layers' own fragments,
hidden ones left out just as in the counts themselves.
"""

import dataclasses
import functools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from xgis_py.frame.context import FrameContext
from xgis_py.frame.pass_host import KeepingHost
from xgis_py.frame.scene import Ending, Group, SceneView
from xgis_py.gpu.pipeline import REPLACE, Binding, PipelineSpec
from xgis_py.gpu.readback import Readback
from xgis_py.gpu.shaders import module
from xgis_py.gpu.target import RenderTarget, TargetSpec

_SUM_COLUMNS = PipelineSpec("tally", module("tally"), bindings=((Binding.TEXTURE,),), blend=(REPLACE,))


class LayerCost(NamedTuple):
    id: str
    fragments: int
    share: float
    """Of all the frame's fragments, from 0 to 1."""
    triangles: int
    """Sent to the GPU, whether or not they fall in the view."""


def summed(costs: Sequence[LayerCost]) -> list[LayerCost]:
    """One for each layer, with its share of them all, costliest first."""
    fragments, triangles = Counter[str](), Counter[str]()
    for cost in costs:
        fragments[cost.id] += cost.fragments
        triangles[cost.id] += cost.triangles
    total = max(fragments.total(), 1)
    layers = [LayerCost(id, count, count / total, triangles[id]) for id, count in fragments.items()]
    return sorted(layers, key=lambda cost: (-cost.fragments, -cost.triangles))


class Tally:
    """Measures one frame."""

    _sums: RenderTarget

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._triangles = [0]

    def instrument(self, scene: SceneView, triangles: Callable[[], int]) -> SceneView:
        """The scene to draw instead. `triangles` tells how many the frame has recorded so far."""
        self._triangles_so_far = triangles
        alone = [group._replace(layers=(layer,)) for group in scene.opaque for layer in group.layers]
        self._ids = [group.layers[0].id for group in alone]
        sums = [Group(technique=functools.partial(self._sum, row)) for row in range(len(alone))]
        return dataclasses.replace(scene, opaque=sum(zip(alone, sums, strict=True), ()))

    def costs(self, readback: Readback) -> list[LayerCost]:
        """The layers that drew anything, costliest first. Call it once the frame is submitted."""
        if not self._ids:
            return []
        with readback.rows(self._sums.texture) as rows:
            totals = rows.view("<u4")[:, : self._sums.size[0]].sum(axis=1, dtype=np.int64)
        fragments = np.diff(totals, prepend=0).tolist()
        layers = zip(self._ids, fragments, np.diff(self._triangles).tolist(), strict=True)
        return summed([LayerCost(id, count, 0, triangles) for id, count, triangles in layers])

    def _sum(
        self, row: int, ctx: FrameContext, layers: Sequence[Any], host: KeepingHost, ending: Ending
    ) -> None:
        counts = ctx.targets.color
        self._triangles.append(self._triangles_so_far())
        self._sums = host.scratch("tally", (counts.size[0], len(self._ids)), TargetSpec())
        with ctx.pass_scope("tally", target=self._sums) as scope:
            scope.use(_SUM_COLUMNS)
            scope.encoder.set_bind_group(0, host.sampling(_SUM_COLUMNS.bindings[0], counts.views[0]))
            scope.encoder.set_scissor_rect(0, row, counts.size[0], 1)
            scope.encoder.draw(3)
