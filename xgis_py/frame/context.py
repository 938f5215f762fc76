"""What a pass draws with."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import wgpu

from xgis_py.errors import XgisError
from xgis_py.frame.ownership import Ownership
from xgis_py.frame.render_pass import COLOR, DEPTH, OUTPUT
from xgis_py.frame.scene import Color, SceneLayer
from xgis_py.frame.timing import GpuTimings
from xgis_py.gpu.device import Gpu
from xgis_py.gpu.direct import set_pipeline
from xgis_py.gpu.pipeline import PipelineSpec, TargetLayout
from xgis_py.gpu.target import RenderTarget

Load = Literal["clear", "load"]
_BAND = 2


class FrameTargets(NamedTuple):
    """`color` has the main colour and depth. It resolves into `output`, except in overdraw mode."""

    color: RenderTarget
    output: RenderTarget


class Scope:
    """An open GPU render pass."""

    def __init__(
        self,
        gpu: Gpu,
        encoder: wgpu.GPURenderPassEncoder,
        layout: TargetLayout,
        size: tuple[int, int],
        depth_guard: Ownership | None,
    ) -> None:
        """`depth_guard` is given when the main depth is attached."""
        self.encoder, self.layout = encoder, layout
        self.bound: object = None
        """Whatever last set the shared buffers here, so that the next layer need not."""
        self._gpu, self._depth_guard = gpu, depth_guard
        self._spec: PipelineSpec | None = None
        self._size, self._band = size, 1

    def use(self, spec: PipelineSpec) -> None:
        """Draw with `spec` from here on, built for this scope's attachments."""
        if spec is not self._spec:
            if spec.depth.write and self._depth_guard:
                self._depth_guard.write(DEPTH)
            self._spec = spec
            if self._band != (band := self.layout.band if spec.banded else 1):
                self._band, (width, height), before = band, self._size, (1 - band) / 2
                self.encoder.set_viewport(width * before, height * before, width * band, height * band, 0, 1)
            set_pipeline(self.encoder, self._gpu.pipeline(spec, self.layout))


@dataclass
class FrameContext:
    """One frame's encoder and targets. The loop keeps `label` and `depth_is_read_later` up to date."""

    gpu: Gpu
    encoder: wgpu.GPUCommandEncoder
    targets: FrameTargets
    overdraw: bool
    projection: object
    """A token for painters. Passes do not look inside."""
    resolve_owner: str | None
    ownership: Ownership
    timings: GpuTimings
    label: str = ""
    depth_is_read_later: bool = False
    drawn: list[SceneLayer] = field(default_factory=list)
    """The layers of the groups drawn so far."""
    scopes: list[str] = field(default_factory=list)
    """The label of each scope so far."""
    _in_scope: bool = False

    @property
    def samples(self) -> int:
        return self.targets.color.spec.samples

    @property
    def must_resolve(self) -> bool:
        """Whether the running pass must resolve, in its last scope on the main target."""
        return self.label == self.resolve_owner

    @property
    def next_depth(self) -> Load:
        """How to open the main depth now: cleared at its first use, and loaded after that."""
        return "load" if self.ownership.depth_is_stored else "clear"

    @contextlib.contextmanager
    def pass_scope(
        self,
        name: str = "",
        *,
        target: RenderTarget | None = None,
        clear: tuple[Color, ...] | Color | None = None,
        resolve: bool = False,
        depth: Load | None = None,
        keep_depth: bool = False,
        own_depth: Load | None = None,
        depth_from: RenderTarget | None = None,
    ) -> Iterator[Scope]:
        """Open a GPU render pass on `target`, by default the main colour, or raise OwnershipError.

        Colour is loaded unless `clear` is given, as one colour or one for each attachment. `depth` attaches
        the main depth, which is discarded afterwards unless `keep_depth`. `own_depth` attaches a scratch
        target's instead, and keeps it: that of `depth_from`, or else of `target`.
        """
        main = self.targets.color
        # Until a post-effect has run, `output` is the main target under another name.
        to_output = target is self.targets.output and not (target is main and self.ownership.declares(COLOR))
        target = target or main
        depth_from = depth_from or target
        if own_depth and (depth or depth_from is main or not depth_from.spec.depth):
            raise XgisError(f"pass {self.label!r}: own_depth is for a scratch target that has depth")
        if self._in_scope:
            raise XgisError(f"pass {self.label!r} opens a scope inside {self.scopes[-1]!r}: close that first")
        if depth and (target.size, target.spec.samples) != (main.size, main.spec.samples):
            raise XgisError(f"pass {self.label!r}: the main depth needs a target of its own size and samples")
        if to_output:
            self.ownership.write(OUTPUT)
        elif target is main:
            self.ownership.write_color(clear is not None, resolve)
        if depth:
            self.ownership.use_depth(depth == "load", keep_depth)

        label = f"{self.label}/{name}" if name else self.label
        depth_attachment = {
            "view": depth_from.depth if own_depth else main.depth,
            "depth_load_op": depth or own_depth,
            "depth_clear_value": 1.0,
            "depth_store_op": "store" if keep_depth or own_depth else "discard",
        }
        has_depth = bool(depth or own_depth)
        encoder = self.encoder.begin_render_pass(
            label=label,
            color_attachments=_color_attachments(target, clear, resolve),
            depth_stencil_attachment=depth_attachment if has_depth else None,
            timestamp_writes=self.timings.stamps(self.label),
        )
        has_room = max(target.size) * _BAND <= self.gpu.limits["max-texture-dimension-2d"]
        band = _BAND if self.gpu.is_software and has_room else 1
        layout = TargetLayout(
            target.spec.formats, target.spec.samples, has_depth, self.overdraw and target is main, band
        )
        self.scopes.append(label)
        self._in_scope = True
        try:
            yield Scope(self.gpu, encoder, layout, target.size, self.ownership if depth else None)
        finally:
            self._in_scope = False
            encoder.end()


def _color_attachments(target: RenderTarget, clear: Any, resolve: bool) -> list[dict[str, Any]]:
    clears = clear if clear and isinstance(clear[0], tuple) else [clear] * len(target.views)
    return [
        {
            "view": attachment,
            "resolve_target": view if resolve and view is not attachment else None,
            "load_op": "load" if color is None else "clear",
            "clear_value": color or (0, 0, 0, 0),
            "store_op": "store",
        }
        for attachment, view, color in zip(target.attachments, target.views, clears, strict=True)
    ]
