// Lays a scratch target over the picture, at the opacity in the first slot.

// import shared/paint
// import shared/samples

@group(2) @binding(0) var colors: Colors;

@fragment
fn fragment(in: Sample) -> @location(0) vec4f {
    return textureLoad(colors, vec2i(in.position.xy), i32(in.index)) * slots[0].x;
}
