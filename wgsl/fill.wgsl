// Fills and backgrounds in plain colours.

// import shared/fill

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) fence0: vec4f,
    @location(1) @interpolate(flat) fence1: vec4f,
    @location(2) @interpolate(flat) fence2: vec4f,
    @location(3) @interpolate(linear) course: vec2f,
    @location(4) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(in: FillVertex, draw: Draw) -> Varyings {
    let it = corner_of(in, draw);
    let ink = color(select(COLOR, OUTLINE_COLOR, HAIRLINE), it.feature) * number(OPACITY, it.feature);
    return Varyings(it.position, it.fence[0], it.fence[1], it.fence[2], it.course, ink);
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    let color = in.color * coverage(in.course, in.position.xy);
    return clipped(color, in.position.xy, Fence(in.fence0, in.fence1, in.fence2));
}
