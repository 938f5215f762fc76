// Copies the main colour or depth, as it stands, into a target with one sample.
// `source` is declared by frame/pass_host.py. The last argument of textureLoad is a sample or level 0.

// import shared/screen

@fragment
fn color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var index = 0; index < SOURCE_SAMPLES; index++) {
        sum += textureLoad(source, vec2i(position.xy), index);
    }
    return sum / f32(SOURCE_SAMPLES);
}

// The nearest sample: an average of depths lies on no surface.
@fragment
fn depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    var nearest = 1.0;
    for (var index = 0; index < SOURCE_SAMPLES; index++) {
        nearest = min(nearest, vec4f(textureLoad(source, vec2i(position.xy), index)).x);
    }
    return nearest;
}
