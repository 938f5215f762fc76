// Colours by height. A texel holds the four bytes of a height in metres, which no sampler could blend.

// import shared/relief

override NEAREST: bool = false;

@fragment
fn fragment(in: PictureVaryings) -> Fragment {
    let texel = clamp(relief_texel(in), vec2f(0.5), vec2f(textureDimensions(picture)) - 0.501);
    var metres: f32;
    if NEAREST {
        metres = height(vec2i(texel));
    } else {
        let corner = vec2i(texel - 0.5);
        let share = fract(texel - 0.5);
        let west = vec2f(height(corner), height(corner + vec2i(0, 1)));
        let east = vec2f(height(corner + vec2i(1, 0)), height(corner + vec2i(1, 1)));
        let between = west + (east - west) * share.x;
        metres = between.x + (between.y - between.x) * share.y;
    }
    let color = read_ramp(slots[RAMP], metres * slots[SCALE].x + slots[SCALE].y);
    return clipped_picture(color * slots[OPACITY].x, in);
}

fn height(texel: vec2i) -> f32 {
    return bitcast<f32>(pack4x8unorm(textureLoad(picture, texel, 0)));
}
