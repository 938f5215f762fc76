// Roofs and walls, lifted to their heights and lit. geometry/extrusion.py describes the vertices.
//
// The importer declares `Varyings` and `surface_color`. Plain and patterned extrusions have their own, since
// a software adapter pays for every varying of every triangle.

// import shared/paint
// import shared/projection
// import shared/weighted

// Seen straight down, height only decides what is on top. It is squeezed to under this many metres.
const CEILING = 10000.0;

// Puts every face at the same depth.
override LEVEL: bool = false;

struct Corner {
    feature: Feature,
    position: vec4f,
    metres: f32,
    // How much the vertical gradient darkens it.
    dimming: f32,
    // How squarely the light falls on it.
    exposure: f32,
}

fn lift(in: ExtrusionVertex, draw: Draw) -> Corner {
    let feature = feature_of(draw, in.feature >> 1u);
    let at_top = f32(in.feature & 1u);
    let base = max(number(BASE, feature), 0.0);
    let height = max(number(HEIGHT, feature), 0.0);
    let metres = select(base, height, at_top > 0.0);
    let shown = metres / (1.0 + slots[LOOKS_DOWN].x * metres / CEILING);
    let ground = to_ground(draw, in.position) + translation(slots[TRANSLATE].xy, slots[TRANSLATE_ANCHOR].x);

    var dimming = 1.0;
    // As in MapLibre, a wall that faces due east or west does not darken towards its foot.
    if in.facing.y != 0 && slots[VERTICAL_GRADIENT].x > 0.0 {
        dimming = clamp((at_top + base) * sqrt(height / 150.0), 0.98 - 0.28 * slots[LIGHT_COLOR].a, 1.0);
    }
    let normal = normalize(vec3f(vec2f(in.facing), f32(is_roof(in))));
    let to_light = vec3f(translation(slots[LIGHT].xy, slots[LIGHT].w), slots[LIGHT].z);
    var position = raise(ground, shown * frame.pixels_per_metre);
    position.z = select(position.z, 0.0, LEVEL);
    return Corner(feature, banded(position), metres, dimming, saturate(exposure_at(ground, normal, to_light)));
}

fn is_roof(in: ExtrusionVertex) -> bool {
    return all(in.facing == vec2i(0));
}

// A surface's colour in the light, premultiplied. The less its `lightness`, the stronger its highlights.
fn lit(corner: Corner, surface: vec3f, lightness: f32) -> vec4f {
    let tint = slots[LIGHT_COLOR].rgb;
    let intensity = slots[LIGHT_COLOR].a;
    let shade = mix(1.0 - intensity, max(1.0 + intensity - lightness, 1.0), corner.exposure) * corner.dimming;
    return vec4f(clamp(surface * shade * tint, 0.3 * (1.0 - tint), vec3f(1.0)), 1.0) * slots[OPACITY].x;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    if is_hidden(in.position) {
        discard;
    }
    return select(surface_color(in), vec4f(1.0), OVERDRAW);
}

@fragment
fn see_through(in: Varyings) -> Weighted {
    if is_hidden(in.position) {
        discard;
    }
    return weighted(surface_color(in), in.position.z);
}
