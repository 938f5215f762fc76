// One raster tile or image. Its first slots are written by painters/picture.py.

// import shared/clip
// import shared/paint
// import shared/quad

@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

struct PictureVaryings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    // Homogeneous, so that an image on any four corners is drawn in true perspective.
    @location(1) uvw: vec3f,
}

fn is_image(in: PictureVaryings) -> bool {
    return in.bounds.x < -1e29;
}

// The place in a tile's picture. It starts from the pixel, as clipping does: an interpolated coordinate
// strays on the slivers that the edges of the view cut from a quad.
fn tile_uv(in: PictureVaryings) -> vec2f {
    let share = (unproject(in.position.xy) - slots[NORTH_CORNERS].xy) / (slots[SOUTH_CORNERS].zw - slots[NORTH_CORNERS].xy);
    return slots[WINDOW].xy + share * slots[WINDOW].zw;
}
