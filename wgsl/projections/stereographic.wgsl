// import projections/flat

// The cosine of the angle from the centre at which the map ends.
const FARTHEST = -0.9396926;

fn to_plane(place: vec2f) -> Mapped {
    let local = to_local(place);
    let up = local.z + 1.0;
    return Mapped(local.xy * 2.0 / max(1.0 + up, 1e-3), up >= FARTHEST, (up - FARTHEST + 0.02) / 2.0, 1.0);
}

fn from_plane(point: vec2f) -> vec3f {
    let shrink = 4.0 / (4.0 + dot(point, point));
    let up = 2.0 * shrink - 1.0;
    return vec3f(from_local(vec3f(point * shrink, up)), f32(up >= FARTHEST));
}
