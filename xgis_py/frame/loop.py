"""Runs the chain of passes, once a frame."""

import dataclasses
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from xgis_py.frame.context import FrameContext, FrameTargets
from xgis_py.frame.ownership import Ownership
from xgis_py.frame.render_pass import COLOR, DEPTH, RenderPass
from xgis_py.frame.scene import SceneView
from xgis_py.gpu.device import Gpu


class Recording(NamedTuple):
    """What the loop did in one frame."""

    passes: tuple[str, ...]
    resolve_owner: str | None
    scopes: tuple[str, ...]
    pass_ms: dict[str, float]


class RenderLoop:
    """Holds the passes in order. Nothing reaches the GPU from a frame that breaks an ownership rule."""

    def __init__(self, gpu: Gpu, passes: Sequence[RenderPass]) -> None:
        self._gpu = gpu
        self.passes = tuple(passes)

    def run(self, scene: SceneView, targets: FrameTargets, host: Any, projection: object = None) -> Recording:
        running = [it for it in self.passes if it.should_run(scene)]
        owner = None
        if targets.color.spec.samples > 1:
            owner = next(it.label for it in reversed(running) if COLOR in it.writes)
        scene = dataclasses.replace(scene, resolve_owner=owner)
        encoder = self._gpu.device.create_command_encoder()
        ctx = FrameContext(self._gpu, encoder, targets, scene.overdraw, projection, owner, Ownership(owner))
        pass_ms = {}
        for index, render_pass in enumerate(running):
            ctx.label = render_pass.label
            ctx.depth_is_read_later = any(DEPTH in later.reads for later in running[index + 1 :])
            started = time.perf_counter()
            render_pass.execute(ctx, scene, host)
            pass_ms[ctx.label] = (time.perf_counter() - started) * 1e3
            ctx.ownership.end_pass(ctx.label, ctx.depth_is_read_later)
        self._gpu.queue.submit([encoder.finish()])
        return Recording(tuple(pass_ms), owner, tuple(label for label, _ in ctx.scopes), pass_ms)
