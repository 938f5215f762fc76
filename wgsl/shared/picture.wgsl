// The quad of one raster tile or image. Its first slots are written by painters/picture.py.

// import shared/clip
// import shared/paint

@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

struct PictureVaryings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    // Homogeneous, so that an image on any four corners is drawn in true perspective.
    @location(1) uvw: vec3f,
}

@vertex
fn vertex(in: FillVertex, draw: Draw) -> PictureVaryings {
    let share = in.position / EXTENT;
    let across = mix(slots[NORTH_CORNERS], slots[SOUTH_CORNERS], share.y);
    let weights = mix(slots[CORNER_WEIGHTS].xy, slots[CORNER_WEIGHTS].zw, share.y);
    let uv = slots[WINDOW].xy + share * slots[WINDOW].zw;
    let position = project(mix(across.xy, across.zw, share.x), 0.0);
    return PictureVaryings(position, draw.bounds, vec3f(uv, 1.0) * mix(weights.x, weights.y, share.x));
}

// The place in a tile's picture. It starts from the pixel, as clipping does: an interpolated coordinate
// strays on the slivers that the edges of the view cut from a quad.
fn tile_uv(in: PictureVaryings) -> vec2f {
    let share = (unproject(in.position.xy) - in.bounds.xy) / (in.bounds.zw - in.bounds.xy);
    return slots[WINDOW].xy + share * slots[WINDOW].zw;
}
