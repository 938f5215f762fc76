// Raster tiles and images, with the layer's colour adjustments.

// import shared/picture

// False where the style sets none of them.
override ADJUSTED: bool = true;

@fragment
fn fragment(in: PictureVaryings) -> Fragment {
    var color = picture_color(in);
    if ADJUSTED {
        color = adjusted(color);
    }
    return clipped_picture(color * slots[OPACITY].x, in);
}

fn adjusted(texel: vec4f) -> vec4f {
    var rgb = texel.rgb / max(texel.a, 1e-6);

    // Turning the hue is a rotation about the grey axis, which leaves the grey level alone.
    let grey = (rgb.r + rgb.g + rgb.b) / 3.0;
    let turn = slots[HUE_TURN].xy;
    rgb = grey + (rgb - grey) * turn.x + cross(vec3f(0.57735027), rgb) * turn.y;
    rgb = grey + (rgb - grey) * slots[SATURATION].x;
    rgb = 0.5 + (rgb - 0.5) * slots[CONTRAST].x;
    rgb = mix(vec3f(slots[DARKEST].x), vec3f(slots[BRIGHTEST].x), rgb);
    return vec4f(saturate(rgb), 1.0) * texel.a;
}
