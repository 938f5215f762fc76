// A picture on Mercator is a quad on the ground. In the other projections, projections/box stands in for this.

@vertex
fn vertex(in: FillVertex, draw: Draw) -> PictureVaryings {
    let share = in.position / EXTENT;
    let across = mix(slots[NORTH_CORNERS], slots[SOUTH_CORNERS], share.y);
    let weights = mix(slots[CORNER_WEIGHTS].xy, slots[CORNER_WEIGHTS].zw, share.y);
    let uv = slots[WINDOW].xy + share * slots[WINDOW].zw;
    let position = project(mix(across.xy, across.zw, share.x), 0.0);
    return picture_varyings(position, draw.bounds, vec3f(uv, 1.0) * mix(weights.x, weights.y, share.x));
}

// The place in a tile's picture. It starts from the pixel, as clipping does: an interpolated coordinate
// strays on the slivers that the edges of the view cut from a quad.
fn tile_uv(in: PictureVaryings) -> vec2f {
    let uvw = in.to_uvw0 * in.position.x + in.to_uvw1 * in.position.y + in.to_uvw2;
    return uvw.xy / uvw.z;
}

fn picture_color(in: PictureVaryings) -> vec4f {
    return textureSample(picture, picture_sampler, select(tile_uv(in), in.uvw.xy / in.uvw.z, is_image(in)));
}
