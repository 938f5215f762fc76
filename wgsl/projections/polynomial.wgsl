// (p(a) - p(b)) / (a - b) without the subtraction, or p's derivative where a is b. The polynomial has the
// coefficients `low` for the powers 1, 3 and 5, and `high` for 7, 9 and 11.
fn odd_slope(a: f32, b: f32, low: vec3f, high: vec3f) -> f32 {
    let s = a * a;
    let t = b * b;
    // Horner's rule at s, whose partial sums are the coefficients of the quotient.
    let p4 = high.z * s + high.y;
    let p3 = p4 * s + high.x;
    let p2 = p3 * s + low.z;
    let p1 = p2 * s + low.y;
    let quotient = p1 + t * (p2 + t * (p3 + t * (p4 + t * high.z)));
    return p1 * s + low.x + b * (a + b) * quotient;
}
