// import projections/flat

// The antipode is the whole rim, so a triangle that holds it would cover the map. Triangles stop this many
// radians short of it, and those near it are spread past the rim, so that their straight edges leave no gap.
const HOLE = 0.036;

fn to_plane(place: vec2f) -> Mapped {
    let local = to_local(place);
    let aside = max(length(local.xy), 1e-18);
    let angle = angle_of(aside, local.z + 1.0);
    let nearness = saturate((3.0 * HOLE - PI + angle) / (2.0 * HOLE));
    return Mapped(local.xy * (angle / aside), true, (PI - HOLE - angle) / PI, 1.0 + 0.3 * nearness * nearness * nearness);
}

fn from_plane(point: vec2f) -> vec3f {
    let angle = max(length(point), 1e-18);
    return vec3f(from_local(vec3f(point * (sine(angle) / angle), cosine(angle))), f32(angle <= PI));
}
