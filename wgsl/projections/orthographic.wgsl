// import projections/flat

fn to_plane(place: vec2f) -> Mapped {
    let local = to_local(place);
    return Mapped(local.xy, local.z >= -1.0, local.z + 1.0, 1.0 + 2.0 * past_outline(local.z + 1.0) / curve.radius);
}

fn from_plane(point: vec2f) -> vec3f {
    let square = 1.0 - dot(point, point);
    return vec3f(from_local(vec3f(point, sqrt(max(square, 0.0)))), f32(square >= 0.0));
}
