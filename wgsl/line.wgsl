// Lines in plain colours.

// import shared/line

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) fence0: vec4f,
    @location(1) @interpolate(flat) fence1: vec4f,
    @location(2) @interpolate(flat) fence2: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) widths: vec3f,
    @location(5) place: vec4f,
}

@vertex
fn vertex(in: LineVertex, draw: Draw) -> Varyings {
    let it = corner_of(in, draw);
    let ink = color(COLOR, it.feature) * number(OPACITY, it.feature);
    return Varyings(it.position, it.fence[0], it.fence[1], it.fence[2], ink, it.widths, it.place);
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    let color = in.color * coverage(in.widths, in.place);
    return clipped(color, in.position.xy, Fence(in.fence0, in.fence1, in.fence2));
}
