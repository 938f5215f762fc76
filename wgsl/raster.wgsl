// Raster tiles and images, with the layer's colour adjustments.

// import shared/picture

@fragment
fn fragment(in: PictureVaryings) -> Fragment {
    let texel = picture_color(in);
    var rgb = texel.rgb / max(texel.a, 1e-6);

    // Turning the hue is a rotation about the grey axis, which leaves the grey level alone.
    let grey = (rgb.r + rgb.g + rgb.b) / 3.0;
    let turn = slots[HUE_TURN].xy;
    rgb = grey + (rgb - grey) * turn.x + cross(vec3f(0.57735027), rgb) * turn.y;
    rgb = grey + (rgb - grey) * slots[SATURATION].x;
    rgb = 0.5 + (rgb - 0.5) * slots[CONTRAST].x;
    rgb = mix(vec3f(slots[DARKEST].x), vec3f(slots[BRIGHTEST].x), rgb);
    return clipped(vec4f(saturate(rgb), 1.0) * texel.a * slots[OPACITY].x, in.position.xy, fence_round(in.bounds));
}
