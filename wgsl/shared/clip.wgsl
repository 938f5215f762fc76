// Keeps each tile's fragments inside that tile, with no stencil.
//
// The test starts from the pixel's position, not from an interpolated coordinate. Neighbouring tiles then
// put the very same numbers through the very same sums, so every sample belongs to exactly one of them, and
// translucent fills show no seam.

// import shared/projection

struct Fragment {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

fn clipped(color: vec4f, pixel: vec2f, fence: Fence) -> Fragment {
    var samples = u32(is_within(fence, pixel));
    if SAMPLES == 4u {
        samples = u32(is_within(fence, pixel + vec2f(-0.125, -0.375)))
            | (u32(is_within(fence, pixel + vec2f(0.375, -0.125))) << 1u)
            | (u32(is_within(fence, pixel + vec2f(-0.375, 0.125))) << 2u)
            | (u32(is_within(fence, pixel + vec2f(0.125, 0.375))) << 3u);
    }
    if samples == 0u {
        discard;
    }
    return Fragment(select(color, vec4f(1.0), OVERDRAW), samples);
}
