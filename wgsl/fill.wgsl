// Fills and backgrounds, and the hairline that smooths or outlines a fill's edge.

// import shared/clip
// import shared/paint
// import shared/pattern

override HAIRLINE: bool = false;
override PATTERNED: bool = false;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) color: vec4f,
    // Where the hairline's true course is, in device pixels.
    @location(2) @interpolate(linear) course: vec2f,
    @location(3) @interpolate(flat) pattern: vec4f,
    @location(4) repeats: vec2f,
}

@vertex
fn vertex(in: FillVertex, draw: Draw) -> Varyings {
    let feature = feature_of(draw, in.feature);
    let ground = to_ground(draw, in.position);
    var out: Varyings;
    out.position = drape(ground + translation(slots[TRANSLATE].xy, slots[TRANSLATE_ANCHOR].x));
    out.bounds = bounds_near(draw.bounds, ground);
    out.course = (out.position.xy / out.position.w * vec2f(0.5, -0.5) + 0.5) * frame.pixels;
    out.color = vec4f(number(OPACITY, feature));
    if PATTERNED {
        out.pattern = rect(PATTERN, feature);
        out.repeats = repeats(ground, max(out.pattern.zw, vec2f(1.0)) / number(PATTERN_RATIO, feature));
    } else if HAIRLINE {
        out.color *= color(OUTLINE_COLOR, feature);
    } else {
        out.color *= color(COLOR, feature);
    }
    out.position = banded(out.position);
    return out;
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    var color = in.color;
    if PATTERNED {
        color *= sample_pattern(in.pattern, in.repeats);
    }
    if HAIRLINE {
        color *= 1.0 - smoothstep(0.0, 1.0, distance(in.course, in.position.xy));
    }
    return clipped(color, in.position.xy, in.bounds);
}
