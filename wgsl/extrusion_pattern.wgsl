// Extrusions covered in a pattern. A roof's lies as a fill's does, and a wall's runs round its ring.

// import shared/extrusion
// import shared/pattern

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) light: vec4f,
    @location(1) @interpolate(flat) pattern: vec4f,
    @location(2) repeats: vec2f,
}

@vertex
fn vertex(in: ExtrusionVertex, draw: Draw) -> Varyings {
    let corner = lift(in, draw);
    let pattern = rect(PATTERN, corner.feature);
    let size = max(pattern.zw, vec2f(1.0)) / number(PATTERN_RATIO, corner.feature);
    let up = corner.metres * slots[WALL_SCALE].x * frame.magnification;
    let on_wall = to_ground(draw, vec2f(in.origin) * EXTENT + vec2f(f32(in.travel), 0.0)) - vec2f(0.0, up);
    let place = select(on_wall, to_ground(draw, in.position), is_roof(in));
    return Varyings(corner.position, lit(corner, vec3f(1.0), 0.5), pattern, repeats(place, size));
}

fn surface_color(in: Varyings) -> vec4f {
    return in.light * sample_pattern(in.pattern, in.repeats);
}
