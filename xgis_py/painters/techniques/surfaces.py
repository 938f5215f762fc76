"""Extrusions: solid, showing their nearest surface, or blended whatever their order.

The main depth holds only solid ones, since only they hide circles. A layer's nearest surface is found in
one draw, on a scratch target with a copy of that depth. That costs less than drawing the geometry twice,
and faces that coincide cannot blend twice.
"""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from xgis_py.frame.context import FrameContext, Scope
from xgis_py.frame.scene import TRANSPARENT, Ending
from xgis_py.gpu.pipeline import ADD, KEEP, OVER, Binding, Blend, Depth, PipelineSpec
from xgis_py.gpu.target import RenderTarget, TargetSpec
from xgis_py.painters.homes import home_of
from xgis_py.painters.stage import Drawable
from xgis_py.painters.techniques.screen import Host, lay_over, sample_step, scratch_like_main
from xgis_py.style.layer import Layer

_SURFACE = TargetSpec(depth=True, samplable_depth=True)
_SUMS = TargetSpec(("rgba16float", "r16float"))
_NO_SURFACES = (TRANSPARENT, (1.0, 1.0, 1.0, 1.0))
_WEIGHTED = (ADD, Blend("zero", "one-minus-src"))


@dataclass(slots=True, kw_only=True)
class Surfaces(Drawable):
    """An extrusion layer. Its batches replace the colour and depth of whatever lies behind them."""

    see_through: bool
    patterned: bool
    one_color: bool
    """Every face that shows has the same colour, so it does not matter which is nearest."""


def in_style_order(layers: Sequence[Layer], drawn: Mapping[str, Drawable], zoom: float) -> list[Drawable]:
    """The `drawn` ones of `layers`. Only neighbours in the style blend together, whatever this view lacks."""
    ordered = [drawn[layer.id] for layer in layers if layer.id in drawn]
    if [it.home for it in ordered].count("oit") < 2:
        return ordered
    ordered, between = [], None
    for layer in layers:
        if it := drawn.get(layer.id):
            if between and ordered and it.home == ordered[-1].home == "oit":
                ordered.append(Drawable(between, it.stage, ()))
            ordered.append(it)
            between = None
        elif ordered and ordered[-1].home == "oit" and home_of(layer, zoom) != "oit":
            between = layer.id
    return ordered


def draw_solid(ctx: FrameContext, layers: Sequence[Surfaces], host: Host, ending: Ending) -> None:
    """Straight to the picture, unless a pattern may have holes or translucent layers may be in front."""
    if ctx.overdraw or not (_translucent_so_far(ctx) or any(layer.patterned for layer in layers)):
        with ctx.pass_scope("solid", depth=ctx.next_depth, **ending._asdict()) as scope:
            for layer in layers:
                layer.draw(scope)
        return
    for layer in layers:
        own = ending if layer is layers[-1] else Ending(resolve=False, keep_depth=True)
        surface = _nearest(ctx, layer, host, _translucent_so_far(ctx))
        with ctx.pass_scope("composite", depth=ctx.next_depth, **own._asdict()) as scope:
            _lay_surface_over(scope, layer, host, surface)
            if own.keep_depth:
                _draw_as(_depth_only, scope, layer)


def draw_translucent(ctx: FrameContext, layers: Sequence[Surfaces], host: Host, ending: Ending) -> None:
    """One surface blends directly. Several are combined by weighted blended OIT."""
    first, beneath = layers[0], _translucent_so_far(ctx)
    if len(layers) == 1 and not first.see_through:
        if first.one_color and not any(isinstance(layer, Surfaces) for layer in ctx.drawn):
            _blend_unhidden(ctx, first, host, ending)
            return
        surface = _nearest(ctx, first, host, beneath)
        with _last_scope(ctx, ending) as scope:
            _lay_surface_over(scope, first, host, surface)
        return

    sums = scratch_like_main(ctx, host, "sums", _SUMS)
    add = sample_step("oit_add", ctx.samples, (Binding.TEXTURE, Binding.DEPTH_TEXTURE), _WEIGHTED)
    for layer in layers:
        onto: dict[str, Any] = {"target": sums, "clear": _NO_SURFACES if layer is first else None}
        if layer.see_through:
            keep = ending.keep_depth or layer is not layers[-1]
            with ctx.pass_scope(layer.id, depth=ctx.next_depth, keep_depth=keep, **onto) as scope:
                _draw_as(_all_faces, scope, layer)
        else:
            surface = _nearest(ctx, layer, host, beneath)
            with ctx.pass_scope("add", **onto) as scope:
                textures = host.sampling(add.bindings[2], surface.attachments[0], surface.depth)
                layer.stage.cover(scope, add, 0, textures)
    over = sample_step("oit_over", ctx.samples, (Binding.TEXTURE, Binding.TEXTURE))
    with _last_scope(ctx, ending) as scope:
        first.stage.cover(scope, over, 0, host.sampling(over.bindings[2], *sums.attachments))


def _blend_unhidden(ctx: FrameContext, layer: Surfaces, host: Host, ending: Ending) -> None:
    """Straight to the picture, with a scratch depth to mark the pixels done: half the work of compositing."""
    marks = scratch_like_main(ctx, host, "marks", TargetSpec((), depth=True))
    with ctx.pass_scope(layer.id, own_depth="clear", depth_from=marks) as scope:
        _draw_as(_once_a_pixel, scope, layer)
    with _last_scope(ctx, ending):
        pass


def _nearest(ctx: FrameContext, layer: Surfaces, host: Host, hiders: Sequence[Surfaces]) -> RenderTarget:
    """A target with the layer's nearest surface, where neither solids nor `hiders` are in front of it."""
    surface = scratch_like_main(ctx, host, "surface", _SURFACE)
    if ctx.next_depth == "load":
        ctx.targets.color.copy_depth(ctx.encoder, surface)
    with ctx.pass_scope(layer.id, target=surface, clear=TRANSPARENT, own_depth=ctx.next_depth) as scope:
        for hider in hiders:
            _draw_as(_depth_only, scope, hider)
        layer.draw(scope)
    return surface


def _translucent_so_far(ctx: FrameContext) -> list[Surfaces]:
    """The layers already drawn that hide later extrusions, as in MapLibre, but are not in the main depth."""
    return [it for it in ctx.drawn if isinstance(it, Surfaces) and it.home == "oit" and not it.see_through]


def _last_scope(ctx: FrameContext, ending: Ending) -> AbstractContextManager[Scope]:
    """The scope to composite in. It touches depth only if that is not yet as `ending` wants it."""
    settled = ending.keep_depth == (ctx.next_depth == "load")
    return ctx.pass_scope("composite", depth=None if settled else ctx.next_depth, **ending._asdict())


def _lay_surface_over(scope: Scope, layer: Surfaces, host: Host, surface: RenderTarget) -> None:
    lay_over(scope, layer.stage, host, surface, layer.batches[0].block)


def _draw_as(change: Callable[[PipelineSpec], PipelineSpec], scope: Scope, layer: Surfaces) -> None:
    layer.stage.draw(scope, [batch._replace(spec=change(batch.spec)) for batch in layer.batches])


@functools.cache
def _depth_only(spec: PipelineSpec) -> PipelineSpec:
    return dataclasses.replace(spec, label="extrusion-depth", blend=(KEEP,))


@functools.cache
def _once_a_pixel(spec: PipelineSpec) -> PipelineSpec:
    return dataclasses.replace(spec.variant(LEVEL=True), blend=(OVER,), depth=Depth("less", write=True))


@functools.cache
def _all_faces(spec: PipelineSpec) -> PipelineSpec:
    entry_points, depth = ("vertex", "see_through"), Depth("less-equal")
    return dataclasses.replace(spec, entry_points=entry_points, blend=_WEIGHTED, depth=depth)
