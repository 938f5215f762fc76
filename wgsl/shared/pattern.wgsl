// Pictures repeated over the ground. They are pinned to the world, and keep their size at whole zooms.

// import shared/frame

// How many repeats of a picture `size` logical pixels large lie between a repeat's corner and `ground`.
fn repeats(ground: vec2f, size: vec2f) -> vec2f {
    // The centre is up to 2^34 pixels from the world's corner, so its remainder is taken digit by digit.
    var rest = vec2f(0.0);
    for (var digit = 0; digit < 4; digit++) {
        rest = (rest * 256.0 + vec2f(frame.center_digits[0][digit], frame.center_digits[1][digit])) % size;
    }
    return (ground / frame.magnification + rest) / size;
}

// An empty rectangle stands for a missing picture.
fn sample_pattern(rect: vec4f, repeats: vec2f) -> vec4f {
    return select(vec4f(0.0), sample_picture(rect.xy, fract(repeats) * rect.zw), rect.z > 0.0);
}
