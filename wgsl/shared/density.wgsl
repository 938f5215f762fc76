// The grid that a heatmap's density is summed in. It has one more cell on each side than the view, so that
// pixels at a tile's edge can blend with what lies beyond.

// import shared/frame

fn view_cells() -> vec2f {
    return max(floor(frame.pixels / CELL_PIXELS), vec2f(1.0));
}
