// A relief tile's texture has a border of one texel, so that it blends into its neighbours.

// import shared/picture

fn relief_texel(in: PictureVaryings) -> vec2f {
    return tile_uv(in) * (vec2f(textureDimensions(picture)) - 2.0) + 1.0;
}
