// Every shader projects through this module and the one in projections/ that it imports, and nothing else.
//
//   tile units      0 to 8192 across the tile being drawn
//   ground pixels   logical pixels on the Mercator plane, from the camera's centre. The CPU subtracts
//                   the centre in float64, so they stay small and exact at any zoom.
//   device pixels   the fragment's position in the target

// import projections/mercator
// import shared/frame

// A tile's four borders, in whatever form the projection's `is_within` tests soonest.
alias Fence = mat3x4f;

fn to_ground(draw: Draw, position: vec2f) -> vec2f {
    return draw.place.xy + position * draw.place.z;
}

// Whether a point is this draw's to show. A tile that stands in for others is drawn once for each.
fn owns(draw: Draw, position: vec2f) -> bool {
    let part = round((draw.bounds - draw.place.xyxy) / draw.place.z);
    let in_part = part.z - part.x > 0.75 * EXTENT || all((position >= part.xy) & (position < part.zw));
    return in_part && shows(to_ground(draw, position));
}

// The last step for the position of a `banded` pipeline: see PipelineSpec.
fn banded(position: vec4f) -> vec4f {
    return vec4f(position.xy / BAND, position.zw);
}

// How far a value of the depth buffer lies from the near plane to the far one, in even steps from 0 to 1.
fn share_of_depth_range(depth: f32) -> f32 {
    let rows = transpose(frame.ground_to_clip);
    // The depth of what is infinitely far, which is 0 without perspective.
    let limit = dot(rows[2].xyz, rows[3].xyz);
    return select(depth, saturate(depth * (limit - 1.0) / (limit - depth)), limit > 0.0);
}

// A layer's `*-translate`, in ground pixels.
fn translation(offset: vec2f, follows_viewport: f32) -> vec2f {
    let turned = offset.x * frame.screen_right + offset.y * vec2f(-frame.screen_right.y, frame.screen_right.x);
    return mix(offset, turned, follows_viewport);
}
