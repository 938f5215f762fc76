// Functions that keep their relative precision near zero. A GPU's own only promise an absolute error,
// which the earth's radius at zoom 16 would turn into dozens of pixels.

const PI = 3.14159265;

fn sine(angle: f32) -> f32 {
    let halves = round(angle / PI);
    let x = (angle - halves * PI) * (1.0 - 4.0 * fract(halves * 0.5));
    let s = x * x;
    let tail = 1.0 - s / 72.0 * (1.0 - s / 110.0);
    return x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * tail)));
}

fn cosine(angle: f32) -> f32 {
    return sine(PI / 2.0 - abs(angle));
}

// The series that atan and atanh share, with `s` as minus and plus the square of x.
fn odd_series(x: f32, s: f32) -> f32 {
    return x * (1.0 + s * (1.0 / 3.0 + s * (0.2 + s * (1.0 / 7.0 + s * (1.0 / 9.0 + s / 11.0)))));
}

fn angle_of(y: f32, x: f32) -> f32 {
    let ratio = y / max(x, 1e-30);
    return select(atan2(y, x), odd_series(ratio, -ratio * ratio), abs(y) <= 0.3 * x);
}

fn area_tangent(x: f32) -> f32 {
    let within = clamp(x, -0.9999999, 0.9999999);
    return select(0.5 * log((1.0 + within) / (1.0 - within)), odd_series(x, x * x), abs(x) < 0.3);
}

fn hyperbolic_sine(x: f32) -> f32 {
    let s = x * x;
    return select(sinh(x), x * (1.0 + s / 6.0 * (1.0 + s / 20.0 * (1.0 + s / 42.0))), abs(x) < 0.5);
}

// How far the latitude changes over `step` radians of Mercator's y, from `northing` on.
fn latitude_step(northing: f32, step: f32) -> f32 {
    let half = clamp(step / 2.0, -16.0, 16.0);
    return 2.0 * angle_of(hyperbolic_sine(half), cosh(northing + half));
}

// The inverse, from `latitude` on.
fn northing_step(latitude: f32, step: f32) -> f32 {
    return 2.0 * area_tangent(sine(step / 2.0) / cosine(latitude + step / 2.0));
}
