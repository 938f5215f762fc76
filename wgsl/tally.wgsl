// The sum of one column of fragment counts, as the four bytes of an integer, lowest first.

// import shared/screen

@group(0) @binding(0) var fragments: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var sum = 0u;
    let rows = textureDimensions(fragments).y;
    for (var row = 0u; row < rows; row++) {
        sum += u32(textureLoad(fragments, vec2u(u32(position.x), row), 0).r);
    }
    return unpack4x8unorm(sum);
}
