// The grid that a heatmap's density is summed in. It has one more cell on each side than the view, so that
// pixels at a tile's edge can blend with what lies beyond. A piece takes its cells from the whole picture's.

// import shared/frame

fn cells_in(pixels: vec2f) -> vec2f {
    return max(floor(pixels / CELL_PIXELS), vec2f(1.0));
}

// A device pixel of this frame, in the whole picture's cells.
fn to_cell(pixel: vec2f) -> vec2f {
    return (frame.origin + pixel) * (cells_in(frame.whole_pixels) / frame.whole_pixels);
}

// From those to the grid's texture, from 0 to 1.
fn to_grid(cell: vec2f) -> vec2f {
    return (cell - floor(to_cell(vec2f(0.0))) + 1.0) / (cells_in(frame.pixels) + 2.0);
}
