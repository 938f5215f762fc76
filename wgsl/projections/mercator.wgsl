// Mercator, where the ground is the map. Every projection's module declares these same functions, and
// painters/curving.py puts one of the others in the place of this.

// A place that things are laid out round.
struct Spot {
    ground: vec2f,
}

// Clip space, with true depth. `height` is in pixels.
fn project(ground: vec2f, height: f32) -> vec4f {
    return frame.ground_to_clip * vec4f(ground, height, 1.0);
}

// The same for a vertex of something that lies on the map, and needs no depth.
fn drape(ground: vec2f) -> vec4f {
    return project(ground, 0.0);
}

// The same for a vertex of something that stands on the map.
fn raise(ground: vec2f, height: f32) -> vec4f {
    return project(ground, height);
}

fn locate(ground: vec2f) -> Spot {
    return Spot(ground);
}

// `project` and `drape` for the point `offset` pixels east and south of a spot, along the map's surface.
fn project_beside(spot: Spot, offset: vec2f) -> vec4f {
    return project(spot.ground + offset, 0.0);
}

fn drape_beside(spot: Spot, offset: vec2f) -> vec4f {
    return project(spot.ground + offset, 0.0);
}

// How squarely the light falls on a face that stands at a place.
fn exposure_at(ground: vec2f, normal: vec3f, to_light: vec3f) -> f32 {
    return dot(normal, to_light);
}

// Whether a place is on the map.
fn shows(ground: vec2f) -> bool {
    return true;
}

// Whether a fragment of something that stands on the map is behind the earth, or off the map.
fn is_hidden(position: vec4f) -> bool {
    return false;
}

// The part of a tile's bounds that a triangle with a vertex at `ground` may paint.
fn bounds_near(bounds: vec4f, ground: vec2f) -> vec4f {
    return bounds;
}

// `bounds` is west, north, east and south in ground pixels. Each becomes a line in device pixels, so that a
// fragment reads no uniform: on a software adapter, that would be a third of its cost.
fn fence_round(bounds: vec4f) -> Fence {
    let rows = frame.pixel_to_ground;
    return Fence(rows[0].xyxy - bounds * rows[0].z, rows[1].xyxy - bounds * rows[1].z, rows[2].xyxy - bounds * rows[2].z);
}

fn is_within(fence: Fence, pixel: vec2f) -> bool {
    let past = fence[0] * pixel.x + fence[1] * pixel.y + fence[2];
    return all(past.xy >= vec2f(0.0)) & all(past.zw < vec2f(0.0));
}

// The ground under a device pixel.
fn unproject(pixel: vec2f) -> vec2f {
    let ground = (frame.pixel_to_ground * vec3f(pixel, 1.0)).xyz;
    return ground.xy / ground.z;
}

// The same with the caps in it, and 1 if there is ground under the pixel at all.
fn ground_under(pixel: vec2f) -> vec3f {
    let ground = unproject(pixel);
    let position = project(ground, 0.0);
    return vec3f(ground, f32(position.w > 0.0 && position.z <= position.w));
}

// The parts of a point vertex's `feature`. The corner runs from -1 to 1.
fn quad_corner(bits: u32) -> vec2f {
    return vec2f(vec2u(bits, bits >> 1u) & vec2u(1u)) * 2.0 - 1.0;
}

fn quad_feature(bits: u32) -> u32 {
    return bits >> 2u;
}
