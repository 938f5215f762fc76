// Fragment counts to colours. The scale, `counts` and `colors`, is declared from frame/overdraw.py.

// import shared/screen

@group(0) @binding(0) var fragments: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let count = textureLoad(fragments, vec2i(position.xy), 0).r;
    var color = colors[0];
    for (var step = 1; step < STEPS; step++) {
        color = select(color, colors[step], count >= counts[step]);
    }
    return vec4f(color, 1.0);
}
