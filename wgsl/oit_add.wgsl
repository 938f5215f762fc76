// Adds one layer's nearest surface, drawn beforehand, to the weighted sums.

// import shared/samples
// import shared/weighted

@group(2) @binding(0) var colors: Colors;
@group(2) @binding(1) var depths: Depths;

@fragment
fn fragment(in: Sample) -> Weighted {
    let pixel = vec2i(in.position.xy);
    return weighted(textureLoad(colors, pixel, i32(in.index)), textureLoad(depths, pixel, i32(in.index)));
}
