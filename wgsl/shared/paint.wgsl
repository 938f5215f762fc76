// One mechanism for constant, zoom-dependent and per-feature paint.
//
//   slot   one paint value of a layer kind. painters/paint.py declares a constant for each.
//   cell   8 bytes of the shared table: one varying slot of one feature. A number or a colour holds its
//          values at the tile's zoom and at the next.

// import shared/frame

// A slot's value. For a varying slot: how far to blend its two values, and 1 if they blend at all.
@group(1) @binding(0) var<uniform> slots: array<vec4f, 16>;

// A bit for each slot that varies by feature. With none, the table is compiled away.
override VARYING: u32 = 0u;

struct Feature {
    first_cell: u32,
    // How many zoom levels the tile lies above the camera's.
    shallower: f32,
}

fn feature_of(draw: Draw, index: u32) -> Feature {
    return Feature(draw.first_cell + index * countOneBits(VARYING), draw.place.w);
}

fn number(slot: u32, feature: Feature) -> f32 {
    if !varies(slot) {
        return slots[slot].x;
    }
    let values = bitcast<vec2f>(cell(slot, feature));
    return mix(values.x, values.y, blend(slot, feature));
}

fn color(slot: u32, feature: Feature) -> vec4f {
    if !varies(slot) {
        return slots[slot];
    }
    let values = cell(slot, feature);
    return mix(unpack4x8unorm(values.x), unpack4x8unorm(values.y), blend(slot, feature));
}

// A picture's x, y, width and height in the atlas.
fn rect(slot: u32, feature: Feature) -> vec4f {
    if !varies(slot) {
        return slots[slot];
    }
    let values = cell(slot, feature);
    return vec4f(vec4u(values.x & 0xffffu, values.x >> 16u, values.y & 0xffffu, values.y >> 16u));
}

fn varies(slot: u32) -> bool {
    return ((VARYING >> slot) & 1u) != 0u;
}

fn cell(slot: u32, feature: Feature) -> vec2u {
    return cells[feature.first_cell + countOneBits(VARYING & ((1u << slot) - 1u))];
}

fn blend(slot: u32, feature: Feature) -> f32 {
    return saturate(slots[slot].x + slots[slot].y * feature.shallower);
}
