// Fills and backgrounds with a pattern.

// import shared/fill
// import shared/pattern

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) fence0: vec4f,
    @location(1) @interpolate(flat) fence1: vec4f,
    @location(2) @interpolate(flat) fence2: vec4f,
    @location(3) @interpolate(linear) course: vec2f,
    @location(4) @interpolate(flat) opacity: f32,
    @location(5) @interpolate(flat) pattern: vec4f,
    @location(6) repeats: vec2f,
}

@vertex
fn vertex(in: FillVertex, draw: Draw) -> Varyings {
    let it = corner_of(in, draw);
    let pattern = rect(PATTERN, it.feature);
    let across = repeats(it.ground, max(pattern.zw, vec2f(1.0)) / number(PATTERN_RATIO, it.feature));
    let opacity = number(OPACITY, it.feature);
    return Varyings(it.position, it.fence[0], it.fence[1], it.fence[2], it.course, opacity, pattern, across);
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    let color = in.opacity * sample_pattern(in.pattern, in.repeats) * coverage(in.course, in.position.xy);
    return clipped(color, in.position.xy, Fence(in.fence0, in.fence1, in.fence2));
}
