// Weighted blended order-independent transparency (McGuire and Bavoil, 2013). Surfaces are summed, the
// nearer with more weight, while the share of the background that still shows is multiplied down.

// import shared/projection

struct Weighted {
    @location(0) sum: vec4f,
    @location(1) cover: vec4f,
}

// `color` is premultiplied, and `depth` is as in the depth buffer.
fn weighted(color: vec4f, depth: f32) -> Weighted {
    // From 1/16 to 128: half floats keep their digits for faint surfaces, and hold hundreds of near ones.
    let weight = exp2(7.0 - 11.0 * share_of_depth_range(depth));
    return Weighted(color * weight, vec4f(color.a));
}
