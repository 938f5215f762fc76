// Keeps each tile's fragments inside that tile, with no stencil.
//
// The test starts from the pixel's position, not from an interpolated coordinate. Neighbouring tiles then
// compute the very same ground point and compare it with the very same border, so every sample belongs to
// exactly one of them, and translucent fills show no seam.

// import shared/projection

struct Fragment {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

// `bounds` is the tile's west, north, east and south, in ground pixels.
fn clipped(color: vec4f, pixel: vec2f, bounds: vec4f) -> Fragment {
    var samples = inside(pixel, bounds);
    if SAMPLES == 4u {
        samples = inside(pixel + vec2f(-0.125, -0.375), bounds)
            | (inside(pixel + vec2f(0.375, -0.125), bounds) << 1u)
            | (inside(pixel + vec2f(-0.375, 0.125), bounds) << 2u)
            | (inside(pixel + vec2f(0.125, 0.375), bounds) << 3u);
    }
    if samples == 0u {
        discard;
    }
    return Fragment(select(color, vec4f(1.0), OVERDRAW), samples);
}

fn inside(pixel: vec2f, bounds: vec4f) -> u32 {
    let ground = unproject(pixel);
    return u32(all(ground >= bounds.xy) & all(ground < bounds.zw));
}
