// A picture on Mercator is a quad on the ground. In the other projections, projections/box stands in for this.

@vertex
fn vertex(in: FillVertex, draw: Draw) -> PictureVaryings {
    let share = in.position / EXTENT;
    let across = mix(slots[NORTH_CORNERS], slots[SOUTH_CORNERS], share.y);
    let weights = mix(slots[CORNER_WEIGHTS].xy, slots[CORNER_WEIGHTS].zw, share.y);
    let uv = slots[WINDOW].xy + share * slots[WINDOW].zw;
    let position = project(mix(across.xy, across.zw, share.x), 0.0);
    return PictureVaryings(position, draw.bounds, vec3f(uv, 1.0) * mix(weights.x, weights.y, share.x));
}

fn picture_color(in: PictureVaryings) -> vec4f {
    return textureSample(picture, picture_sampler, select(tile_uv(in), in.uvw.xy / in.uvw.z, is_image(in)));
}
