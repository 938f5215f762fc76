// The sphere in perspective: the functions of projections/mercator. Its top is the origin of space.

// import projections/curved

const FACETED = true;

struct Spot {
    ground: vec2f,
    // Ground pixels to a pixel on the sphere.
    stretch: f32,
}

fn to_space(ground: vec2f, height: f32) -> vec3f {
    let local = to_local(to_place(ground)) * vec3f(1.0, -1.0, 1.0);
    return local * (curve.radius + height) + vec3f(0.0, 0.0, height);
}

// 1 beneath the eye, 0 at the horizon, and negative beyond.
fn nearness(space: vec3f) -> f32 {
    let from_middle = curve.eye + vec3f(0.0, 0.0, curve.radius);
    let altitude = outside() * curve.radius / (length(from_middle) + curve.radius);
    return (dot(space / curve.radius, from_middle) + curve.eye.z) / altitude;
}

// The square of the distance from the eye to the horizon, over the radius.
fn outside() -> f32 {
    return dot(curve.eye, curve.eye) / curve.radius + 2.0 * curve.eye.z;
}

// True depth, except close to the horizon, where it falls so as to cut off what lies beyond.
fn on_near_side(space: vec3f) -> vec4f {
    let position = frame.ground_to_clip * vec4f(space, 1.0);
    return vec4f(position.xy, min(position.z, 4.0 * nearness(space) * abs(position.w)), position.w);
}

fn project(ground: vec2f, height: f32) -> vec4f {
    return on_near_side(to_space(ground, height));
}

fn drape(ground: vec2f) -> vec4f {
    let space = to_space(ground, 0.0);
    return cut_at(space, nearness(space));
}

fn raise(ground: vec2f, height: f32) -> vec4f {
    return frame.ground_to_clip * vec4f(to_space(ground, height), 1.0);
}

fn locate(ground: vec2f) -> Spot {
    return Spot(ground, cosh(curve.ground_northing - ground.y / curve.ground_radius) / cosh(curve.ground_northing));
}

fn project_beside(spot: Spot, offset: vec2f) -> vec4f {
    let aside = stood_at(spot.ground, vec3f(offset, 0.0));
    let square = dot(offset, offset) / (curve.radius * curve.radius);
    // From the plane that touches the sphere, down onto it.
    let sink = square / (1.0 + square + sqrt(1.0 + square));
    let above = to_space(spot.ground, 0.0) + aside;
    return on_near_side(above - (above + vec3f(0.0, 0.0, curve.radius)) * sink);
}

fn drape_beside(spot: Spot, offset: vec2f) -> vec4f {
    return drape(spot.ground + offset * spot.stretch);
}

// As in MapLibre, the light turns the other way round the globe, and its distance does not count.
fn exposure_at(ground: vec2f, normal: vec3f, to_light: vec3f) -> f32 {
    let half_turn = vec3f(-1.0, -1.0, 1.0);
    let light = to_light / mix(1.0, max(length(to_light), 1e-9), curve.half_world / (PI * curve.ground_radius));
    return dot(stood_at(ground, normal * half_turn) * half_turn, light);
}

// A direction east, south and up at a place, in space.
fn stood_at(ground: vec2f, direction: vec3f) -> vec3f {
    let place = to_place(ground);
    let up = to_local(place) * vec3f(1.0, -1.0, 1.0) + vec3f(0.0, 0.0, 1.0);
    let east = vec3f(cosine(place.x), -sine(place.x) * vec2f(curve.sin_latitude, curve.cos_latitude));
    return mat3x3f(east, cross(up, east), up) * direction;
}

fn shows(ground: vec2f) -> bool {
    return in_this_copy(ground);
}

fn is_hidden(position: vec4f) -> bool {
    let ray = ray_through(position.xy);
    return landing(ray) > 0.0 && nearness(curve.eye + ray / position.w) < 0.0;
}

// The w at which a ray meets the sphere. Negative if it misses.
fn landing(ray: vec3f) -> f32 {
    let towards = -dot(ray, curve.eye) / curve.radius - ray.z;
    let square = towards * towards - dot(ray, ray) * outside() / curve.radius;
    return select(-1.0, outside() / (towards + sqrt(max(square, 0.0))), square >= 0.0 && towards > 0.0);
}

fn place_under(pixel: vec2f) -> vec3f {
    let ray = ray_through(pixel);
    let w = landing(ray);
    let local = (curve.eye + w * ray) / curve.radius;
    let place = from_local(vec3f(local.x, -local.y, local.z + 1.0));
    // A globe that is unrolling has grown larger than its map.
    return vec3f(place, f32(w > 0.0 && all(place >= curve.map_start) && all(place <= curve.map_end)));
}
