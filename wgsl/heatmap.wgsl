// Adds a Gaussian bell for each point to the density grid. The radius is three standard deviations.

// import shared/density
// import shared/paint
// import shared/projection

// The density at which a bell's quad ends: a sixteenth of a step of the ramp.
const FAINTEST = 1.0 / (16.0 * 255.0);
// The ramp ends at 1. Steps this small stop counting before a half float overflows.
const DENSEST = 15.0;
const SQRT_TAU = 2.5066283;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) deviations: vec2f,
    @location(1) @interpolate(flat) peak: f32,
}

@vertex
fn vertex(in: PointVertex, draw: Draw) -> Varyings {
    let feature = feature_of(draw, quad_feature(in.feature));
    let peak = number(WEIGHT, feature) * slots[INTENSITY].x / SQRT_TAU * f32(owns(draw, in.position));
    let corner = quad_corner(in.feature);
    let deviations = corner * min(sqrt(2.0 * log(max(peak / FAINTEST, 1.0))), 3.0 * MOST_RADII);
    let position = project_beside(locate(to_ground(draw, in.position)), deviations * number(RADIUS, feature) / 3.0);
    let low = to_grid(to_cell(vec2f(0.0)));
    let high = to_grid(to_cell(frame.pixels));
    let in_grid = position.xy * (high - low) + position.w * (low + high - 1.0) * vec2f(1.0, -1.0);
    return Varyings(vec4f(in_grid, position.zw), deviations, peak);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(min(in.peak * exp(-0.5 * dot(in.deviations, in.deviations)), DENSEST));
}
