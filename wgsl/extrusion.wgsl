// Roofs and walls, lifted to their heights and lit. geometry/extrusion.py describes the vertices.

// import shared/paint
// import shared/pattern
// import shared/projection
// import shared/weighted

override PATTERNED: bool = false;

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    // With a pattern, only the light on it.
    @location(0) color: vec4f,
    @location(1) @interpolate(flat) pattern: vec4f,
    @location(2) repeats: vec2f,
}

@vertex
fn vertex(in: ExtrusionVertex, draw: Draw) -> Varyings {
    let feature = feature_of(draw, in.feature >> 1u);
    let at_top = f32(in.feature & 1u);
    let base = max(number(BASE, feature), 0.0);
    let height = max(number(HEIGHT, feature), 0.0);
    let metres = select(base, height, at_top > 0.0);
    let ground = to_ground(draw, in.position);
    let shift = translation(slots[TRANSLATE].xy, slots[TRANSLATE_ANCHOR].x);
    var out: Varyings;
    out.position = project(ground + shift, metres * frame.pixels_per_metre);

    let is_roof = all(in.facing == vec2i(0));
    let normal = normalize(vec3f(vec2f(in.facing), f32(is_roof)));
    let to_light = vec3f(translation(slots[LIGHT].xy, slots[LIGHT].w), slots[LIGHT].z);
    let tint = slots[LIGHT_COLOR].rgb;
    let intensity = slots[LIGHT_COLOR].a;

    // Dark surfaces get stronger highlights, and none is quite black.
    var surface = vec3f(1.0);
    var lightness = 0.5;
    if PATTERNED {
        out.pattern = rect(PATTERN, feature);
        let size = max(out.pattern.zw, vec2f(1.0)) / number(PATTERN_RATIO, feature);
        // Up a wall, a metre is as many pixels as MapLibre makes it, whatever the latitude.
        let up = -metres * slots[WALL_SCALE].x;
        let on_wall = vec2f(f32(in.travel) * draw.place.z / frame.magnification, up);
        let origin = select(draw.place.xy + on_wall * frame.magnification, ground, is_roof);
        out.repeats = repeats(origin, size);
    } else {
        surface = color(COLOR, feature).rgb;
        lightness = dot(surface, vec3f(0.2126, 0.7152, 0.0722));
        surface += 0.03;
    }
    var shade = mix(1.0 - intensity, max(1.0 + intensity - lightness, 1.0), saturate(dot(normal, to_light)));
    // As in MapLibre, a wall that faces due east or west does not darken towards its foot.
    if in.facing.y != 0 && slots[VERTICAL_GRADIENT].x > 0.0 {
        shade *= clamp((at_top + base) * sqrt(height / 150.0), 0.98 - 0.28 * intensity, 1.0);
    }
    out.color = vec4f(clamp(surface * shade * tint, 0.3 * (1.0 - tint), vec3f(1.0)), 1.0) * slots[OPACITY].x;
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return select(surface_color(in), vec4f(1.0), OVERDRAW);
}

@fragment
fn see_through(in: Varyings) -> Weighted {
    return weighted(surface_color(in), in.position.z);
}

fn surface_color(in: Varyings) -> vec4f {
    if PATTERNED {
        return in.color * sample_pattern(in.pattern, in.repeats);
    }
    return in.color;
}
