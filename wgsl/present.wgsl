// Copies pictures onto a view's texture, texel for pixel: first the map, then what lies over it.

// An sRGB texture encodes what it is given, and our colours are encoded already.
override SRGB: bool = false;

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) corner: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    let clip = select(quad.clip.xy, quad.clip.zw, (vec2u(index, index >> 1u) & vec2u(1u)) != vec2u(0u));
    return Varyings(vec4f(clip, 0.0, 1.0), quad.corner);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2i(in.position.xy - in.corner), 0);
    if SRGB {
        let straight = color.rgb / max(color.a, 1e-6);
        let linear = select(pow((straight + 0.055) / 1.055, vec3f(2.4)), straight / 12.92, straight <= vec3f(0.04045));
        return vec4f(linear * color.a, color.a);
    }
    return color;
}
