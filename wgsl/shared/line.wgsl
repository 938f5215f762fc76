// What plain and textured lines share. geometry/line.py gives one quad for each segment.
//
//             <- before           beyond ->
//   across  1 +--.-------------------.--+   outset   ground pixels from the centre line to the quad's
//             | /                     \ |            edge, half a device pixel past the line's own
//           0 |(   o - - - - - - - o   )|   inset    the same to the inner edge, when there is a gap
//             | \                     / |   before,  how far a point lies outside the segment's round
//          -1 +--'-------------------'--+   beyond   ends, in outsets; negative within
//
// Each importer has its own `Varyings`, since a software adapter pays for every varying of every triangle.

// import shared/clip
// import shared/paint

struct Corner {
    feature: Feature,
    position: vec4f,
    fence: Fence,
    // Outset, inset and blur.
    widths: vec3f,
    // Across, before, beyond, and ground pixels to a screen pixel across the line.
    place: vec4f,
}

fn corner_of(in: LineVertex, draw: Draw) -> Corner {
    let feature = feature_of(draw, in.feature >> FLAG_BITS);
    let width = number(WIDTH, feature);
    let half_gap = number(GAP_WIDTH, feature) / 2.0;
    let fringe = 0.5 / frame.pixel_ratio;
    let inset = select(0.0, half_gap + fringe, half_gap > 0.0);
    let outset = select(width / 2.0, half_gap + width, half_gap > 0.0) + select(0.0, fringe, width > 0.0);

    let push = vec4f(in.push) / UNIT;
    let center = to_ground(draw, in.position) + translation(slots[TRANSLATE].xy, slots[TRANSLATE_ANCHOR].x);
    let spot = locate(center);
    let edge = push.zw * number(OFFSET, feature) + push.xy * outset;
    let position = drape_beside(spot, edge);
    // As in MapLibre, this ignores the change in depth, and so it must be taken from the whole picture's middle.
    let outward = drape_beside(spot, edge + push.zw) - position;
    let middle = ((frame.whole_pixels - 2.0 * frame.origin) / frame.pixels - 1.0) * vec2f(1.0, -1.0);
    let on_screen = (outward.xy - outward.w * middle) / position.w * frame.size / 2.0;
    let squeeze = length(push.zw) / length(on_screen);

    let far_end = flag(in, FAR_END);
    let reach = f32(in.span.x) / UNIT;
    let to_other_end = -f32(in.span.y) * draw.place.z / max(outset, 1e-6) - reach;
    let round_ends = vec2f(flag(in, ROUND_START), flag(in, ROUND_END));
    let outside = mix(vec2f(reach, to_other_end), vec2f(to_other_end, reach), far_end) * round_ends;
    let place = vec4f(2.0 * flag(in, LEFT_SIDE) - 1.0, outside, squeeze);

    let widths = vec3f(outset, inset, number(BLUR, feature) + 2.0 * fringe);
    return Corner(feature, banded(position), fence_round(bounds_near(draw.bounds, center)), widths, place);
}

fn flag(in: LineVertex, bit: u32) -> f32 {
    return f32((in.feature & bit) != 0u);
}

fn coverage(widths: vec3f, place: vec4f) -> f32 {
    let outset = widths.x;
    let from_center = length(vec2f(place.x, max(max(place.y, place.z), 0.0))) * outset;
    let fade = widths.z * place.w;
    return saturate(min(from_center - widths.y + fade, outset - from_center) / fade);
}
