// The flat projections: the functions of projections/mercator, from two that the importer declares.
//
//   to_plane(place) -> Mapped
//   from_plane(point) -> vec3f    the place, and 1 if it is on the map

// import projections/curved

struct Mapped {
    // Radii east and north of the centre.
    point: vec2f,
    shown: bool,
    // Triangles are cut off where this falls below 0. Pixels decide the map's outline, so it lies past that.
    margin: f32,
    // How much further out than their true place the vertices of triangles are put.
    spread: f32,
}

struct Spot {
    mapped: Mapped,
    // The direction in space. South is square to it, so that widths do not stretch with the map.
    east: vec2f,
}

const FACETED = false;
const STEP = 0.004;

// A map with a straight cut at each side needs no margin: tiles there come in two copies.
fn uncut(point: vec2f) -> Mapped {
    return Mapped(point, true, 1.0, 1.0);
}

fn within_a_turn(place: vec2f) -> vec3f {
    return vec3f(place, f32(abs(place.x) <= PI && abs(place.y + curve.latitude) <= PI / 2.0));
}

fn to_space(point: vec2f) -> vec2f {
    return point * vec2f(curve.radius, -curve.radius);
}

fn project(ground: vec2f, height: f32) -> vec4f {
    return frame.ground_to_clip * vec4f(to_space(to_plane(to_place(ground)).point), height, 1.0);
}

fn drape(ground: vec2f) -> vec4f {
    let mapped = to_plane(to_place(ground));
    return cut_at(vec3f(to_space(mapped.point * mapped.spread), 0.0), mapped.margin);
}

fn raise(ground: vec2f, height: f32) -> vec4f {
    let mapped = to_plane(to_place(ground));
    let position = frame.ground_to_clip * vec4f(to_space(mapped.point * mapped.spread), height, 1.0);
    return vec4f(position.xy, select(position.z, mapped.margin * 1e3 * abs(position.w), mapped.margin < 0.0), position.w);
}

fn locate(ground: vec2f) -> Spot {
    let place = to_place(ground);
    let mapped = to_plane(place);
    let east = to_plane(place + vec2f(STEP, 0.0)).point - mapped.point;
    let north = to_plane(place + vec2f(0.0, STEP * cosine(curve.latitude + place.y))).point - mapped.point;
    return Spot(mapped, normalize(vec2f(east.x + north.y + 1e-12, north.x - east.y)));
}

fn along(spot: Spot, offset: vec2f) -> vec2f {
    return offset.x * spot.east + offset.y * vec2f(-spot.east.y, spot.east.x);
}

fn project_beside(spot: Spot, offset: vec2f) -> vec4f {
    return frame.ground_to_clip * vec4f(to_space(spot.mapped.point) + along(spot, offset), 0.0, 1.0);
}

fn drape_beside(spot: Spot, offset: vec2f) -> vec4f {
    let space = to_space(spot.mapped.point * spot.mapped.spread) + along(spot, offset);
    return cut_at(vec3f(space, 0.0), spot.mapped.margin);
}

fn exposure_at(ground: vec2f, normal: vec3f, to_light: vec3f) -> f32 {
    return dot(normal, to_light);
}

fn shows(ground: vec2f) -> bool {
    return in_this_copy(ground) && to_plane(to_place(ground)).shown;
}

fn is_hidden(position: vec4f) -> bool {
    return place_at((curve.eye + ray_through(position.xy) / position.w).xy).z == 0.0;
}

fn place_under(pixel: vec2f) -> vec3f {
    let level = level_under(pixel);
    let place = place_at(level.xy / level.z);
    return vec3f(place.xy, select(0.0, place.z, level.z * curve.far >= 1.0));
}

fn place_at(space: vec2f) -> vec3f {
    return from_plane(space / vec2f(curve.radius, -curve.radius));
}
