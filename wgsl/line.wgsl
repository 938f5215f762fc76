// Lines: plain, dashed, graded or patterned. geometry/line.py gives one quad for each segment.
//
//             <- before           beyond ->
//   across  1 +--.-------------------.--+   outset   ground pixels from the centre line to the quad's
//             | /                     \ |            edge, half a device pixel past the line's own
//           0 |(   o - - - - - - - o   )|   inset    the same to the inner edge, when there is a gap
//             | \                     / |   before,  how far a point lies outside the segment's round
//          -1 +--'-------------------'--+   beyond   ends, in outsets; negative within
//
// Dashes and patterns are laid out at the whole zoom below, so that they do not crawl while zooming.

// import shared/clip
// import shared/paint

override DASHED: bool = false;
override SQUARE_DASHES: bool = false;
override GRADED: bool = false;
override PATTERNED: bool = false;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) color: vec4f,
    // Outset, inset, blur, and width at the whole zoom.
    @location(2) @interpolate(flat) widths: vec4f,
    // Across, before, beyond, and ground pixels to a screen pixel across the line.
    @location(3) place: vec4f,
    // Pixels along the line at the whole zoom, the share of its length, a repeat's length, and 1 for round dashes.
    @location(4) travel: vec4f,
    @location(5) @interpolate(flat) picture: vec4f,
}

@vertex
fn vertex(in: LineVertex, draw: Draw) -> Varyings {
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
    var out: Varyings;
    out.position = drape_beside(spot, edge);
    out.bounds = bounds_near(draw.bounds, center);
    // As in MapLibre, this ignores the change in depth, and so it must be taken from the whole picture's middle.
    let outward = drape_beside(spot, edge + push.zw) - out.position;
    let middle = ((frame.whole_pixels - 2.0 * frame.origin) / frame.pixels - 1.0) * vec2f(1.0, -1.0);
    let on_screen = (outward.xy - outward.w * middle) / out.position.w * frame.size / 2.0;
    let squeeze = length(push.zw) / length(on_screen);

    let far_end = flag(in, FAR_END);
    let reach = f32(in.span.x) / UNIT;
    let to_other_end = -f32(in.span.y) * draw.place.z / max(outset, 1e-6) - reach;
    let round_ends = vec2f(flag(in, ROUND_START), flag(in, ROUND_END));
    let outside = mix(vec2f(reach, to_other_end), vec2f(to_other_end, reach), far_end) * round_ends;
    out.place = vec4f(2.0 * flag(in, LEFT_SIDE) - 1.0, outside, squeeze);

    let whole_width = number(WHOLE_ZOOM_WIDTH, feature);
    out.widths = vec4f(outset, inset, number(BLUR, feature) + 2.0 * fringe, whole_width);
    out.color = vec4f(number(OPACITY, feature));
    if !(GRADED || PATTERNED) {
        out.color *= color(COLOR, feature);
    }
    var period = 0.0;
    if PATTERNED {
        out.picture = rect(PATTERN, feature);
        period = out.picture.z / out.picture.w * whole_width;
    } else if DASHED {
        out.picture = rect(DASHES, feature);
        period = number(DASH_PERIOD, feature) * whole_width;
    }
    let round_dashes = flag(in, ROUND_CAPS) * f32(!SQUARE_DASHES);
    out.travel = vec4f(in.travel.x * draw.place.z / frame.magnification, in.travel.y, period, round_dashes);
    out.position = banded(out.position);
    return out;
}

fn flag(in: LineVertex, bit: u32) -> f32 {
    return f32((in.feature & bit) != 0u);
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    let outset = in.widths.x;
    let from_center = length(vec2f(in.place.x, max(max(in.place.y, in.place.z), 0.0))) * outset;
    let fade = in.widths.z * in.place.w;
    var color = in.color * saturate(min(from_center - in.widths.y + fade, outset - from_center) / fade);

    let repeats = in.travel.x / in.travel.z;
    if PATTERNED {
        // The picture is stretched over its one-texel border, as MapLibre does.
        let texel = vec2f(fract(repeats), in.place.x * 0.5 + 0.5) * (in.picture.zw + 2.0) - 1.0;
        let inner = clamp(texel, vec2f(-0.5), in.picture.zw + 0.5);
        color = select(vec4f(0.0), color * sample_picture(in.picture.xy, inner), in.picture.z > 0.0);
    } else if DASHED {
        color *= select(1.0, dash_coverage(in, fract(repeats)), in.travel.z > 0.0);
    }
    if GRADED {
        color *= gradient(in.travel.y);
    }
    return clipped(color, in.position.xy, in.bounds);
}

// Each texel of a dash picture holds the start and end of the nearest dash: see painters/pictures.py.
fn dash_coverage(in: Varyings, share: f32) -> f32 {
    let texel = read_ramp(in.picture, share);
    let dash = (texel.xz * 256.0 + texel.yw) * (255.0 * 3.0 / 65535.0) - 1.0;
    // MapLibre draws a repeat from 256 samples, which puts each edge a little further along.
    let late = share - 0.5 / 256.0;
    let edges = vec2f(ceil(dash.x * 256.0 - 0.02), floor(dash.y * 256.0 + 1.02)) / 256.0;
    var within = select(-1e3, min(share - edges.x, edges.y - share) * in.travel.z, dash.x < dash.y);
    if in.travel.w > 0.5 {
        let along = min(late - dash.x, dash.y - late) * in.travel.z;
        let radius = in.widths.w / 2.0;
        let across = abs(in.place.x) * (radius + in.travel.z / 256.0);
        within = select(radius - length(vec2f(along, across)), length(vec2f(along, radius - across)), along > 0.0);
    }
    let softness = 1.0 / frame.pixel_ratio;
    return smoothstep(-softness, softness, within);
}

// The gradient's picture is a row of rising inputs over a row of colours: see painters/pictures.py.
fn gradient(progress: f32) -> vec4f {
    let corner = vec2i(slots[GRADIENT].xy);
    var low = 0;
    var high = i32(slots[GRADIENT].z) - 1;
    var inputs = vec2f(0.0, 1.0);
    while high - low > 1 {
        let middle = (low + high) / 2;
        let input = bitcast<f32>(pack4x8unorm(textureLoad(atlas, corner + vec2i(middle, 0), 0)));
        if input <= progress {
            low = middle;
            inputs.x = input;
        } else {
            high = middle;
            inputs.y = input;
        }
    }
    let between = saturate((progress - inputs.x) / max(inputs.y - inputs.x, 1e-30));
    return sample_picture(vec2f(corner), vec2f(f32(low) + between + 0.5, 1.5));
}
