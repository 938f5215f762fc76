// The western and eastern halves are drawn one after the other, as SIDE -1 and 1. Each runs on a little past
// the cut, so no triangle spans the map, and the place where x jumps is in the other half, which is cut off.

// import projections/flat

fn to_plane(place: vec2f) -> Mapped {
    let local = to_local(place);
    let up = local.z + 1.0;
    let angle = angle_of(local.x * SIDE, up);
    let point = vec2f(select(angle, angle + 2.0 * PI, angle < -PI / 2.0) * SIDE, area_tangent(local.y));
    let margin = local.x * SIDE + 0.02 + 0.5 * abs(up);
    return Mapped(point, is_this_side(local.x) && abs(point.y) <= PI, margin, 1.0);
}

fn from_plane(point: vec2f) -> vec3f {
    let place = from_local(vec3f(sine(point.x), hyperbolic_sine(point.y), cosine(point.x)));
    return vec3f(place, f32(is_this_side(point.x) && all(abs(point) <= vec2f(PI))));
}

fn is_this_side(x: f32) -> bool {
    return (x >= 0.0) == (SIDE > 0.0);
}
