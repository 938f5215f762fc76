"""Runs the chain of passes, once a frame."""

import dataclasses
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from xgis_py.frame.chain import Chain
from xgis_py.frame.context import FrameContext, FrameTargets
from xgis_py.frame.ownership import Ownership
from xgis_py.frame.pass_host import KeepingHost, PassHost
from xgis_py.frame.render_pass import COLOR, DEPTH, OUTPUT, RenderPass
from xgis_py.frame.scene import SceneView
from xgis_py.frame.timing import GpuClock
from xgis_py.geo.camera import Camera
from xgis_py.gpu.device import Gpu
from xgis_py.gpu.target import TargetSpec

Then = Callable[[FrameContext], None]
"""Adds commands, such as a copy of the picture, to a finished frame before it is submitted."""


class Recording(NamedTuple):
    """What the loop did in one frame."""

    passes: tuple[str, ...]
    resolve_owner: str | None
    scopes: tuple[str, ...]
    pass_ms: dict[str, float]
    gpu_ms: Mapping[str, float]
    targets: FrameTargets
    """Post-effects leave the picture in another `output` than the frame began with."""


class RenderLoop:
    """Holds the passes in order. Nothing reaches the GPU from a frame that breaks an ownership rule."""

    def __init__(self, gpu: Gpu, passes: Sequence[RenderPass]) -> None:
        self._gpu, self._clock = gpu, GpuClock(gpu)
        self.chain = Chain(passes)

    def run(
        self,
        scene: SceneView,
        targets: FrameTargets,
        host: KeepingHost,
        camera: Camera,
        then: Then | None = None,
    ) -> Recording:
        built_in = self.chain.built_in
        allowed = (it for it in self.chain.order if it.label in built_in or not scene.overdraw)
        running = [it for it in allowed if it.should_run(scene)]
        owner = None
        if targets.color.spec.samples > 1:
            owner = next(it.label for it in reversed(running) if COLOR in it.writes)
        scene = dataclasses.replace(scene, resolve_owner=owner)
        encoder, timings = self._gpu.device.create_command_encoder(), self._clock.start_frame()
        ctx = FrameContext(
            self._gpu, encoder, targets, scene.overdraw, camera, owner, Ownership(owner), timings
        )
        pass_ms = {}
        for index, render_pass in enumerate(running):
            started = time.perf_counter()
            ctx.label = render_pass.label
            ctx.depth_is_read_later = any(DEPTH in later.reads for later in running[index + 1 :])
            ctx.ownership.start_pass(render_pass)
            if render_pass.label in built_in:
                render_pass.execute(ctx, scene, host)
            else:
                own_host = PassHost(ctx, host, camera, self.chain.edition)
                if OUTPUT in render_pass.writes:
                    _swap_output(ctx, host)
                render_pass.execute(ctx, scene, own_host)
            ctx.ownership.end_pass(ctx.depth_is_read_later)
            pass_ms[render_pass.label] = (time.perf_counter() - started) * 1e3
        if then:
            then(ctx)
        self._gpu.queue.submit([encoder.finish()])
        self._clock.submitted(timings)
        return Recording(tuple(pass_ms), owner, tuple(ctx.scopes), pass_ms, timings, ctx.targets)


def _swap_output(ctx: FrameContext, host: KeepingHost) -> None:
    """Copy the picture to the other of two targets, so that a pass can read one and draw on the other."""
    old = ctx.targets.output
    pair = (host.scratch(name, old.size, TargetSpec(old.spec.formats)) for name in ("ping", "pong"))
    new = next(target for target in pair if target is not old)
    ctx.encoder.copy_texture_to_texture({"texture": old.texture}, {"texture": new.texture}, (*old.size, 1))
    ctx.targets = ctx.targets._replace(output=new)
