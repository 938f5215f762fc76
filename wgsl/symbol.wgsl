// Glyphs and icons. Their quads come already on the screen: placing them had to project them anyway.
//
//   field   a picture whose alpha is a distance: EDGE on the outline, falling by 1 in RADIUS pixels outwards
//   scale   screen pixels for each pixel of a field

// import shared/paint

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat) fill: vec4f,
    @location(2) @interpolate(flat) halo: vec4f,
    // Half the width of the fill's edge, half that of the halo's, the halo's outline, and the picture's kind.
    @location(3) @interpolate(flat) edges: vec4f,
    @location(4) @interpolate(flat) origin: vec2f,
}

@vertex
fn vertex(in: SymbolQuad, @builtin(vertex_index) corner: u32) -> Varyings {
    let feature = Feature(in.cell, in.shallower);
    let opacity = number(OPACITY, feature) * in.opacity;
    let halo_width = number(HALO_WIDTH, feature);
    let kind = in.kind & 3u;

    var out: Varyings;
    let is_far = vec2u(corner & 1u, corner & 2u) != vec2u(0u);
    let screen = vec2f(at_corner(in.xs, is_far), at_corner(in.ys, is_far));
    let w = at_corner(in.ws, is_far);
    out.position = vec4f((screen / frame.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0)) * w, 0.0, w);
    out.texel = select(in.texels.xy, in.texels.zw, is_far);
    out.origin = in.origin;
    out.fill = select(color(COLOR, feature), unpack4x8unorm(in.color), (in.kind & OWN_COLOR) != 0u);
    out.fill = select(vec4f(1.0), out.fill, kind == FIELD) * opacity * f32((in.kind & FILL) != 0u);
    out.halo = color(HALO_COLOR, feature) * opacity * f32((in.kind & HALO) != 0u);
    let smoothing = 0.105 / frame.pixel_ratio;
    let widths = vec2f(smoothing, smoothing + number(HALO_BLUR, feature) * 1.19 / RADIUS) * in.blur / in.scale;
    out.edges = vec4f(widths, EDGE - halo_width / in.scale / RADIUS, f32(kind));
    return out;
}

// `is_far` says whether the corner is on the right, and whether it is at the bottom.
fn at_corner(values: vec4f, is_far: vec2<bool>) -> f32 {
    let row = select(values.xy, values.zw, is_far.y);
    return select(row.x, row.y, is_far.x);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // An icon often lies exactly between two texels. The nudge makes every pixel take the same side.
    let nearest = floor(in.texel + vec2f(1.0, -1.0) / 512.0) + 0.5;
    // Rounded first, the sum is exact, so a picture looks the same wherever the atlas has put it.
    let texel = select(round(in.texel * 256.0) / 256.0, nearest, in.edges.w == f32(CRISP));
    let picture = sample_atlas(in.origin + texel);
    let depth = picture.a;
    let fill = in.fill * smoothstep(EDGE - in.edges.x, EDGE + in.edges.x, depth);
    // The halo stops inside the outline, so that it does not show through a translucent fill.
    let outer = smoothstep(in.edges.z - in.edges.y, in.edges.z + in.edges.y, depth);
    let halo = in.halo * min(outer, 1.0 - smoothstep(EDGE, EDGE + 2.0 * in.edges.y, depth));
    return select(picture * in.fill.a, fill + halo * (1.0 - fill.a), in.edges.w == f32(FIELD));
}
