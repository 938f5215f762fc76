// One raster tile or image. Its first slots are written by painters/picture.py.

// import shared/clip
// import shared/paint
// import shared/quad

@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

// A picture has few triangles and many pixels. A software adapter reads varyings far sooner than uniforms.
struct PictureVaryings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) fence0: vec4f,
    @location(1) @interpolate(flat) fence1: vec4f,
    @location(2) @interpolate(flat) fence2: vec4f,
    // From a device pixel to its homogeneous place in a tile's picture, where a projection has such a matrix.
    @location(3) @interpolate(flat) to_uvw0: vec3f,
    @location(4) @interpolate(flat) to_uvw1: vec3f,
    @location(5) @interpolate(flat) to_uvw2: vec3f,
    @location(6) @interpolate(flat) is_image: u32,
    // Homogeneous, so that an image on any four corners is drawn in true perspective.
    @location(7) uvw: vec3f,
}

fn picture_varyings(position: vec4f, bounds: vec4f, uvw: vec3f) -> PictureVaryings {
    let fence = fence_round(bounds);
    let rows = frame.pixel_to_ground;
    let to_uvw = mat3x3f(in_picture(rows[0].xyz), in_picture(rows[1].xyz), in_picture(rows[2].xyz));
    let is_image = u32(bounds.x < -1e29);
    return PictureVaryings(position, fence[0], fence[1], fence[2], to_uvw[0], to_uvw[1], to_uvw[2], is_image, uvw);
}

// From ground pixels to a tile's picture, both homogeneous.
fn in_picture(ground: vec3f) -> vec3f {
    let corner = slots[NORTH_CORNERS].xy;
    let share = (ground.xy - corner * ground.z) / (slots[SOUTH_CORNERS].zw - corner);
    return vec3f(slots[WINDOW].xy * ground.z + share * slots[WINDOW].zw, ground.z);
}

fn is_image(in: PictureVaryings) -> bool {
    return in.is_image != 0u;
}

fn clipped_picture(color: vec4f, in: PictureVaryings) -> Fragment {
    return clipped(color, in.position.xy, Fence(in.fence0, in.fence1, in.fence2));
}
