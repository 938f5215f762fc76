// What plain and patterned fills share. Each has its own `Varyings`, since a software adapter pays for every
// varying of every triangle.

// import shared/clip
// import shared/paint

// Draws the hairline that smooths or outlines a fill's edge.
override HAIRLINE: bool = false;

struct Corner {
    feature: Feature,
    ground: vec2f,
    position: vec4f,
    fence: Fence,
    // Where the hairline's true course is, in device pixels.
    course: vec2f,
}

fn corner_of(in: FillVertex, draw: Draw) -> Corner {
    let ground = to_ground(draw, in.position);
    let position = drape(ground + translation(slots[TRANSLATE].xy, slots[TRANSLATE_ANCHOR].x));
    let course = (position.xy / position.w * vec2f(0.5, -0.5) + 0.5) * frame.pixels;
    let fence = fence_round(bounds_near(draw.bounds, ground));
    return Corner(feature_of(draw, in.feature), ground, banded(position), fence, course);
}

fn coverage(course: vec2f, pixel: vec2f) -> f32 {
    if HAIRLINE {
        return 1.0 - smoothstep(0.0, 1.0, distance(course, pixel));
    }
    return 1.0;
}
