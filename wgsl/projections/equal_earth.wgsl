// Theta is the parametric latitude, whose sine is SQUEEZE times the latitude's.

// import projections/flat
// import projections/polynomial

const SQUEEZE = 0.8660254;

fn to_plane(place: vec2f) -> Mapped {
    let center = center_theta();
    let rise = 2.0 * SQUEEZE * cosine(curve.latitude + place.y / 2.0) * sine(place.y / 2.0);
    let step = step_of_arcsine(SQUEEZE * curve.sin_latitude, cosine(center), rise);
    return uncut(vec2f(place.x * width_at(center + step), step * slope_between(center, center + step)));
}

fn from_plane(point: vec2f) -> vec3f {
    let center = center_theta();
    var step = point.y / 1.25;
    for (var turn = 0; turn < 3; turn++) {
        let theta = center + step;
        step -= (step * slope_between(center, theta) - point.y) / slope_between(theta, theta);
    }
    let rise = 2.0 / SQUEEZE * cosine(center + step / 2.0) * sine(step / 2.0);
    let place = vec2f(point.x / width_at(center + step), step_of_arcsine(curve.sin_latitude, curve.cos_latitude, rise));
    return vec3f(place, f32(abs(place.x) <= PI && abs(center + step) <= PI / 3.0 && abs(point.y) < 2.7));
}

fn center_theta() -> f32 {
    let sin_theta = SQUEEZE * curve.sin_latitude;
    let cos_theta = sqrt(1.0 - sin_theta * sin_theta);
    // One step of Newton's method mends a GPU's rough arctangent.
    let rough = atan2(sin_theta, cos_theta);
    return rough - (sine(rough) - sin_theta) / cos_theta;
}

// How far an angle grows when its sine grows by `rise`.
fn step_of_arcsine(sin_start: f32, cos_start: f32, rise: f32) -> f32 {
    return 2.0 * angle_of(rise, cos_start + sqrt(max(cos_start * cos_start - rise * (2.0 * sin_start + rise), 0.0)));
}

fn width_at(theta: f32) -> f32 {
    return cosine(theta) / (SQUEEZE * slope_between(theta, theta));
}

fn slope_between(a: f32, b: f32) -> f32 {
    return odd_slope(a, b, vec3f(1.340264, -0.081106, 0.0), vec3f(0.000893, 0.003796, 0.0));
}
