// Circles. Each is a quad round its point, whichever tile that reaches into.

// import shared/paint
// import shared/projection

struct Varyings {
    @builtin(position) position: vec4f,
    // From -1 to 1 across the quad.
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) fill: vec4f,
    @location(2) @interpolate(flat) stroke: vec4f,
    // Where the stroke starts and how wide edges fade, as shares of the outer radius.
    @location(3) @interpolate(flat) shares: vec2f,
}

@vertex
fn vertex(in: PointVertex, draw: Draw) -> Varyings {
    let feature = feature_of(draw, quad_feature(in.feature));
    let radius = number(RADIUS, feature);
    let stroke_width = number(STROKE_WIDTH, feature);
    let outer = (radius + stroke_width) * f32(owns(draw, in.position));
    let center = to_ground(draw, in.position) + translation(slots[TRANSLATE].xy, slots[TRANSLATE_ANCHOR].x);

    var out: Varyings;
    out.corner = quad_corner(in.feature);
    out.position = project(center, 0.0);
    let push = out.corner * outer * mix(out.position.w / frame.distance, 1.0, slots[SCALES_WITH_MAP].x);
    // No `if` on a uniform: Mesa 22's software driver would compile the shader anew each frame, and leak it.
    let upright = out.position + vec4f(push * vec2f(2.0, -2.0) / frame.size * frame.distance, 0.0, 0.0);
    out.position = select(upright, project_beside(locate(center), push), slots[LIES_ON_MAP].x > 0.0);
    out.fill = color(COLOR, feature) * number(OPACITY, feature);
    let stroke = color(STROKE_COLOR, feature) * number(STROKE_OPACITY, feature);
    out.stroke = select(stroke, out.fill, stroke_width < 0.01);
    out.shares = vec2f(radius / outer, max(1.0 / (frame.pixel_ratio * outer), number(BLUR, feature)));
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let from_center = length(in.corner);
    let fade = in.shares.y;
    let stroked = smoothstep(-fade, 0.0, from_center - in.shares.x);
    return mix(in.fill, in.stroke, stroked) * smoothstep(0.0, fade, 1.0 - from_center);
}
