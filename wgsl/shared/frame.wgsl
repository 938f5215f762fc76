// What every layer's shader is given. `Frame` and `Draw` are declared from their dtypes in
// painters/stage.py.

@group(0) @binding(0) var<uniform> frame: Frame;
// Paint values that differ from feature to feature: see shared/paint.
@group(0) @binding(1) var<storage> cells: array<vec2u>;
// Premultiplied patterns, dashes, ramps, icons and glyphs. Rectangles in it are given in texels.
@group(0) @binding(2) var atlas: texture_2d<f32>;
@group(0) @binding(3) var atlas_sampler: sampler;

fn sample_atlas(texel: vec2f) -> vec4f {
    return textureSampleLevel(atlas, atlas_sampler, texel / frame.atlas_size, 0.0);
}

// `offset` is rounded to the sampler's own steps first, so that where a picture lies in the atlas cannot show.
fn sample_picture(corner: vec2f, offset: vec2f) -> vec4f {
    return sample_atlas(corner + round(offset * 256.0) / 256.0);
}

// A ramp is stored row after row in its rectangle, so that it can be longer than a texture is wide.
fn read_ramp(rect: vec4f, share: f32) -> vec4f {
    let count = rect.z * rect.w;
    let index = clamp(floor(share * count), 0.0, count - 1.0);
    let row = floor(index / rect.z);
    return textureLoad(atlas, vec2i(rect.xy + vec2f(index - row * rect.z, row)), 0);
}
