// What all projections but Mercator share. Every quantity is a difference from the camera's centre, so that
// float32 holds it at any zoom. painters/curving.py declares `curve`.
//
//   place   radians of longitude and latitude from the centre
//   local   a place as a unit vector, east, north and up at the centre
//   space   logical pixels east, south and up from the centre: what the camera looks at
//
// The importer declares `place_under`, which gives a pixel's place and 1 if it has one.

// import projections/angles

// Which of the parts that a projection is drawn in: see Projection.sides.
override SIDE: f32 = 0.0;

const NOWHERE = 2e30;

fn to_place(ground: vec2f) -> vec2f {
    let radians = ground / curve.ground_radius;
    return vec2f(radians.x, latitude_step(curve.ground_northing, -radians.y) - curve.past_edge);
}

// The third part is the drop: 1 less than up.
fn to_local(place: vec2f) -> vec3f {
    let halves = vec2f(sine(place.x / 2.0), sine(place.y / 2.0));
    let versines = 2.0 * halves * halves;
    let rise = sine(place.y);
    let parallel = curve.cos_latitude * (1.0 - versines.y) - curve.sin_latitude * rise;
    let inward = parallel * versines.x;
    return vec3f(parallel * sine(place.x), rise + curve.sin_latitude * inward, -versines.y - curve.cos_latitude * inward);
}

// From east, north and up, at any length.
fn from_local(local: vec3f) -> vec2f {
    let outward = local.z * curve.cos_latitude - local.y * curve.sin_latitude;
    let parallel = length(vec2f(local.x, outward));
    let inward = select(parallel - outward, local.x * local.x / (parallel + outward), outward > 0.0);
    let latitude = angle_of(local.y - curve.sin_latitude * inward, local.z + curve.cos_latitude * inward);
    return vec2f(angle_of(local.x, outward), latitude);
}

// Depth has no other use on the map, so it cuts off what has a negative `margin`, and what is behind the eye.
fn cut_at(space: vec3f, margin: f32) -> vec4f {
    let position = frame.ground_to_clip * vec4f(space, 1.0);
    return vec4f(position.xy, margin * curve.near * 0.5, position.w);
}

fn in_this_copy(ground: vec2f) -> bool {
    return ground.x >= -curve.half_world && ground.x < curve.half_world;
}

// A tile as wide as the world would paint its buffer over its own other end.
fn bounds_near(bounds: vec4f, ground: vec2f) -> vec4f {
    return vec4f(max(bounds.x, ground.x - curve.half_world), bounds.y, min(bounds.z, ground.x + curve.half_world), bounds.w);
}

fn fence_round(bounds: vec4f) -> Fence {
    return Fence(bounds, vec4f(0.0), vec4f(0.0));
}

fn is_within(fence: Fence, pixel: vec2f) -> bool {
    let ground = unproject(pixel);
    return all(ground >= fence[0].xy) & all(ground < fence[0].zw);
}

// Homogeneous, at height 0 in space. It undoes the stage's nudge, so that a pixel right on a pole is given
// to the tile whose triangle covers it.
fn level_under(pixel: vec2f) -> vec3f {
    return (frame.pixel_to_ground * vec3f(pixel.x, pixel.y - 1.0 / 256.0, 1.0)).xyz;
}

// The way through a device pixel in space, for each unit of w.
fn ray_through(pixel: vec2f) -> vec3f {
    let level = level_under(pixel);
    return vec3f(level.xy, 0.0) - curve.eye * level.z;
}

fn ground_under(pixel: vec2f) -> vec3f {
    let place = place_under(pixel);
    let northing = northing_step(curve.latitude - curve.past_edge, place.y + curve.past_edge);
    return vec3f(vec2f(place.x, -northing) * curve.ground_radius, place.z);
}

// A cap belongs to the tiles at the edge of Mercator's square.
fn unproject(pixel: vec2f) -> vec2f {
    let ground = ground_under(pixel);
    let side = curve.half_world * 0.9999998;
    let within = clamp(ground.xy, vec2f(-side, curve.edges.x), vec2f(side, curve.edges.y));
    return select(vec2f(NOWHERE), within, ground.z > 0.0);
}

// See `bend_points` in geometry/bend.py.
fn quad_corner(bits: u32) -> vec2f {
    let inner = vec2f(vec2u(bits >> 30u, bits >> 31u) & vec2u(1u));
    return (vec2f(vec2u(bits, bits >> 1u) & vec2u(1u)) * 2.0 - 1.0) * (1.0 - inner * 4.0 / 7.0);
}

fn quad_feature(bits: u32) -> u32 {
    return (bits << 2u) >> 4u;
}
