"""Passes made on the spot."""

from collections.abc import Callable
from dataclasses import dataclass

from xgis_py.extend import COLOR, OUTPUT, Binding, PipelineSpec


@dataclass(frozen=True)
class Step:
    label: str
    reads: tuple = ()
    writes: tuple = ()
    depends_on: tuple = ()
    execute: Callable = lambda ctx, scene, host: None
    should_run: Callable = lambda scene: True


def screen(color, *textures, **options):
    """A pipeline that gives each pixel the WGSL `color`, which may read `source` at `pixel`."""
    kinds = {Binding.TEXTURE: "texture_2d<f32>", Binding.DEPTH_TEXTURE: "texture_depth_2d"}
    source = "".join(f"@group(0) @binding(0) var source: {kinds[it]};" for it in textures)
    shader = f"""// import shared/screen
        {source}
        @fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {{
            let pixel = vec2i(position.xy);
            return {color};
        }}"""
    return PipelineSpec("test", shader, bindings=(textures,) if textures else (), **options)


def cover(scope, spec, host=None, *views):
    scope.use(spec)
    if views:
        scope.encoder.set_bind_group(0, host.sampling(spec.bindings[0], *views))
    scope.encoder.draw(3)


def painting(label, color):
    """A pass that blends the WGSL `color` over the main target."""

    def execute(ctx, scene, host):
        with ctx.pass_scope(resolve=ctx.must_resolve) as scope:
            cover(scope, screen(color))

    return Step(label, writes=(COLOR,), execute=execute)


def effect(label, color, reads=OUTPUT, writes=OUTPUT):
    """A pass that samples `reads`, as `texel`, and blends the WGSL `color` over `writes`."""
    binding = Binding.DEPTH_TEXTURE if reads == "depth" else Binding.TEXTURE
    spec = screen(color.replace("texel", "textureLoad(source, pixel, 0)"), binding)

    def execute(ctx, scene, host):
        view, target = host.sample(reads), ctx.targets.output if writes == OUTPUT else None
        with ctx.pass_scope(target=target, resolve=ctx.must_resolve) as scope:
            cover(scope, spec, host, view)

    return Step(label, (reads,), (writes,), execute=execute)
