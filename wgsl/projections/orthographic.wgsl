// import projections/flat

fn to_plane(place: vec2f) -> Mapped {
    let local = to_local(place);
    let up = local.z + 1.0;
    // Straight edges must still reach the round outline.
    return Mapped(local.xy, up >= 0.0, up, 1.0 + curve.cell * curve.cell / 4.0 * saturate(2.0 - 8.0 * up));
}

fn from_plane(point: vec2f) -> vec3f {
    let square = 1.0 - dot(point, point);
    return vec3f(from_local(vec3f(point, sqrt(max(square, 0.0)))), f32(square >= 0.0));
}
