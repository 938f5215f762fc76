// A background in a flat projection other than Mercator: the pixels that have the earth under them.

// import shared/pattern
// import shared/whole_view

override PATTERNED: bool = false;

@fragment
fn fragment(@builtin(position) position: vec4f) -> Fragment {
    var color = slots[COLOR];
    if PATTERNED {
        let size = max(slots[PATTERN].zw, vec2f(1.0)) / slots[PATTERN_RATIO].x;
        color = sample_pattern(slots[PATTERN], repeats(ground_under(position.xy).xy, size));
    }
    return clipped(color * slots[OPACITY].x, position.xy, fence_round(EVERYWHERE));
}
