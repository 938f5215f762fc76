// The antipode is the whole rim, so a triangle that holds it would cover the map, and those near it would fold
// over as their straight edges cut the curve. So they stop a cell short of it, and the last few degrees are
// spread out past the rim, just fast enough to stay flat.

// import projections/flat

fn to_plane(place: vec2f) -> Mapped {
    let local = to_local(place);
    let aside = max(length(local.xy), 1e-18);
    let angle = max(angle_of(aside, local.z + 1.0), 1e-18);
    let left = max(PI - angle, curve.cell);
    let crowding = max(sqrt(PI / 2.0 * curve.cell) - left, 0.0);
    let margin = (PI - angle - 1.5 * curve.cell) / PI;
    return Mapped(local.xy * (angle / aside), true, margin, 1.0 + crowding * crowding / (left * PI));
}

fn from_plane(point: vec2f) -> vec3f {
    let angle = max(length(point), 1e-18);
    return vec3f(from_local(vec3f(point * (sine(angle) / angle), cosine(angle))), f32(angle <= PI));
}
