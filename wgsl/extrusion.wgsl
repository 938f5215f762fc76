// Extrusions in plain colours.

// import shared/extrusion

// Added to every colour, so that black still shows its shape.
const AMBIENT = 0.03;

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(in: ExtrusionVertex, draw: Draw) -> Varyings {
    let corner = lift(in, draw);
    let surface = color(COLOR, corner.feature).rgb;
    let lightness = dot(surface, vec3f(0.2126, 0.7152, 0.0722));
    return Varyings(corner.position, lit(corner, surface + AMBIENT, lightness));
}

fn surface_color(in: Varyings) -> vec4f {
    return in.color;
}
