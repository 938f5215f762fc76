// import projections/flat

fn to_plane(place: vec2f) -> Mapped {
    return uncut(place);
}

fn from_plane(point: vec2f) -> vec3f {
    return within_a_turn(point);
}
