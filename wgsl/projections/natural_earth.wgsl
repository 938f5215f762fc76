// import projections/flat
// import projections/polynomial

fn to_plane(place: vec2f) -> Mapped {
    let latitude = curve.latitude + place.y;
    return uncut(place * vec2f(width_at(latitude), slope_between(curve.latitude, latitude)));
}

fn from_plane(point: vec2f) -> vec3f {
    let reach = vec2f(-PI, PI) / 2.0 - curve.latitude;
    // The height is convex south of the equator and concave north of it, so Newton's method starts there.
    var step = clamp(point.y + curve.latitude * slope_between(0.0, curve.latitude), -1.5, 1.5) - curve.latitude;
    for (var turn = 0; turn < 5; turn++) {
        let latitude = curve.latitude + step;
        let miss = step * slope_between(curve.latitude, latitude) - point.y;
        step = clamp(step - miss / slope_between(latitude, latitude), reach.x - 0.01, reach.y + 0.01);
    }
    // Rounding has left an error that is small beside the latitude, but not beside a tiny step.
    step = point.y / slope_between(curve.latitude, curve.latitude + step);
    return within_a_turn(vec2f(point.x / width_at(curve.latitude + step), step));
}

fn width_at(latitude: f32) -> f32 {
    let s = latitude * latitude;
    return 0.8707 + s * (-0.131979 + s * (-0.013791 + s * s * s * (0.003971 - s * 0.001529)));
}

fn slope_between(a: f32, b: f32) -> f32 {
    return odd_slope(a, b, vec3f(1.007226, 0.015085, 0.0), vec3f(-0.044475, 0.028874, -0.005916));
}
