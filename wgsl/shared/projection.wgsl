// Every shader projects through this module, and through nothing else.
//
//   tile units      0 to 8192 across the tile being drawn
//   ground pixels   logical pixels on the Mercator plane, from the camera's centre. The CPU subtracts
//                   the centre in float64, so they stay small and exact at any zoom.
//   device pixels   the fragment's position in the target

// import shared/frame

fn to_ground(draw: Draw, position: vec2f) -> vec2f {
    return draw.place.xy + position * draw.place.z;
}

// `height` is in ground pixels too.
fn project(ground: vec2f, height: f32) -> vec4f {
    return frame.ground_to_clip * vec4f(ground, height, 1.0);
}

// The ground under a device pixel.
fn unproject(pixel: vec2f) -> vec2f {
    let ground = (frame.pixel_to_ground * vec3f(pixel, 1.0)).xyz;
    return ground.xy / ground.z;
}

// A layer's `*-translate`, in ground pixels.
fn translation(offset: vec2f, follows_viewport: f32) -> vec2f {
    let turned = offset.x * frame.screen_right + offset.y * vec2f(-frame.screen_right.y, frame.screen_right.x);
    return mix(offset, turned, follows_viewport);
}
