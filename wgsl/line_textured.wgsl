// Dashed, graded and patterned lines.
//
// Dashes and patterns are laid out at the whole zoom below, so that they do not crawl while zooming.

// import shared/line

override DASHED: bool = false;
override SQUARE_DASHES: bool = false;
override GRADED: bool = false;
override PATTERNED: bool = false;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) fence0: vec4f,
    @location(1) @interpolate(flat) fence1: vec4f,
    @location(2) @interpolate(flat) fence2: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    // The corner's, and the width at the whole zoom.
    @location(4) @interpolate(flat) widths: vec4f,
    @location(5) place: vec4f,
    // Pixels along the line at the whole zoom, the share of its length, a repeat's length, and 1 for round dashes.
    @location(6) travel: vec4f,
    @location(7) @interpolate(flat) picture: vec4f,
}

@vertex
fn vertex(in: LineVertex, draw: Draw) -> Varyings {
    let it = corner_of(in, draw);
    let whole_width = number(WHOLE_ZOOM_WIDTH, it.feature);
    var ink = vec4f(number(OPACITY, it.feature));
    if !(GRADED || PATTERNED) {
        ink *= color(COLOR, it.feature);
    }
    var picture = vec4f(0.0);
    var period = 0.0;
    if PATTERNED {
        picture = rect(PATTERN, it.feature);
        period = picture.z / picture.w * whole_width;
    } else if DASHED {
        picture = rect(DASHES, it.feature);
        period = number(DASH_PERIOD, it.feature) * whole_width;
    }
    let round_dashes = flag(in, ROUND_CAPS) * f32(!SQUARE_DASHES);
    let travel = vec4f(in.travel.x * draw.place.z / frame.magnification, in.travel.y, period, round_dashes);
    let widths = vec4f(it.widths, whole_width);
    return Varyings(it.position, it.fence[0], it.fence[1], it.fence[2], ink, widths, it.place, travel, picture);
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    var color = in.color * coverage(in.widths.xyz, in.place);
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
    return clipped(color, in.position.xy, Fence(in.fence0, in.fence1, in.fence2));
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
