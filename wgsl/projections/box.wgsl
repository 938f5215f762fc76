// In a curved projection each pixel finds its own place in a picture, so the geometry need only cover it. That
// is a box, which the draw's `place` gives in shares of the screen, or for a tile on the globe its facets.

// Texels under one pixel.
const WIDEST = 32.0;
const EDGE_ON = 4.0;

@vertex
fn vertex(in: FillVertex, draw: Draw) -> PictureVaryings {
    let corner = mix(draw.place.xy, draw.place.zw, saturate(in.position / EXTENT));
    let box = vec4f(corner * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
    let ground = to_ground(draw, in.position);
    let faceted = FACETED && draw.bounds.x > -1e29;
    let bounds = select(draw.bounds, bounds_near(draw.bounds, ground), faceted);
    return picture_varyings(select(box, drape(ground), faceted), bounds, vec3f(0.0));
}

fn tile_uv(in: PictureVaryings) -> vec2f {
    return in_picture(vec3f(unproject(in.position.xy), 1.0)).xy;
}

fn picture_color(in: PictureVaryings) -> vec4f {
    let ground = ground_under(in.position.xy).xy;
    // An image that reaches the edge of Mercator's square goes on to the pole.
    let image = image_uv(vec2f(ground.x, clamp(ground.y, curve.edges.x, curve.edges.y)));
    let uv = select(tile_uv(in), image.xy, is_image(in));
    let width = slots[NORTH_CORNERS].z - slots[NORTH_CORNERS].x;
    let turn = select(2.0 * curve.half_world / width * slots[WINDOW].z, 1e9, is_image(in));
    let color = textureSampleGrad(picture, picture_sampler, uv, steady(dpdx(uv), turn), steady(dpdy(uv), turn));
    return color * select(1.0, image.z, is_image(in));
}

// A neighbouring pixel may be a whole `turn` of the earth away, or off the map, where the globe is seen edge on.
// Round a pole, a pixel spans a whole row of the picture, which must not bring in the rows below.
fn steady(change: vec2f, turn: f32) -> vec2f {
    let nearest = vec2f(change.x - turn * round(change.x / turn), change.y);
    let texel = 1.0 / vec2f(textureDimensions(picture));
    let within = clamp(nearest, -WIDEST * texel, WIDEST * texel);
    return select(vec2f(0.0, select(1.0, EDGE_ON, FACETED) * texel.y), within, all(abs(change) < vec2f(1e12)));
}

// The place in an image, which is two triangles as on Mercator, and 1 if it is within it.
fn image_uv(ground: vec2f) -> vec3f {
    let weights = slots[CORNER_WEIGHTS];
    let first = shares(ground, slots[NORTH_CORNERS].xy);
    let second = shares(ground, slots[SOUTH_CORNERS].zw);
    let in_second = all(second >= vec3f(0.0)) || first.x < 0.0;
    let own = select(first, second, in_second);
    let weighted = own * vec3f(select(weights.x, weights.w, in_second), weights.yz);
    let uv = (weighted.yz + weighted.x * f32(in_second)) / (weighted.x + weighted.y + weighted.z);
    return vec3f(uv, f32(all(own >= vec3f(0.0))));
}

// A point's shares of `apex` and of the north-east and south-west corners.
fn shares(point: vec2f, apex: vec2f) -> vec3f {
    let a = slots[NORTH_CORNERS].zw - apex;
    let b = slots[SOUTH_CORNERS].xy - apex;
    let p = point - apex;
    let along = vec2f(p.x * b.y - p.y * b.x, a.x * p.y - a.y * p.x) / (a.x * b.y - a.y * b.x);
    return vec3f(1.0 - along.x - along.y, along);
}
