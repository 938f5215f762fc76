"""A post-effect: the finished picture, blurred towards its top and bottom, so that a city looks like a model.

python playground/passes/tilt_shift.py [STYLE]
"""

import sys

from xgis_py import Map
from xgis_py.extend import OUTPUT, REPLACE, Binding, PipelineSpec

BLUR = PipelineSpec(
    "tilt-shift",
    """
// import shared/screen

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
override DOWN: f32 = 0.0;

@fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(picture));
    let stride = vec2f(1.0 - DOWN, DOWN) * 1.5 * smoothstep(0.1, 0.5, abs(position.y / size.y - 0.5));
    var sum = vec4f(0.0);
    for (var tap = -4.0; tap <= 4.0; tap += 1.0) {
        let weight = (5.0 - abs(tap)) / 25.0;
        sum += weight * textureSampleLevel(picture, smooth_sampler, (position.xy + tap * stride) / size, 0.0);
    }
    return sum;
}
""",
    bindings=((Binding.TEXTURE, Binding.SAMPLER),),
    blend=(REPLACE,),
)
BLUR_DOWN = BLUR.variant(DOWN=1)


class TiltShift:
    label = "tilt-shift"
    reads = (OUTPUT,)
    writes = (OUTPUT,)
    depends_on = ()

    def should_run(self, scene):
        return True

    def execute(self, ctx, scene, host):
        halfway = host.scratch("blurred across")  # a RenderTarget that the host keeps between frames
        steps = (BLUR, host.sample(OUTPUT), halfway), (BLUR_DOWN, halfway.views[0], ctx.targets.output)
        for spec, source, target in steps:
            with ctx.pass_scope(target=target) as scope:
                scope.use(spec)
                scope.encoder.set_bind_group(0, host.sampling(spec.bindings[0], source, ctx.gpu.sampler()))
                scope.encoder.draw(3)


if __name__ == "__main__":
    with Map(*sys.argv[1:], center=(2.34, 48.878), zoom=15.5 if sys.argv[1:] else 4, pitch=55) as map_:
        map_.add_pass(TiltShift())
        map_.save("tilt_shift.png")
