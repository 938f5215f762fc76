// Lays the weighted mean of the surfaces over the picture: see shared/weighted.

// import shared/samples

@group(2) @binding(0) var sums: Colors;
@group(2) @binding(1) var revealage: Colors;

@fragment
fn fragment(in: Sample) -> @location(0) vec4f {
    let pixel = vec2i(in.position.xy);
    // A sum that has overflowed comes out pale, rather than as no number.
    let sum = min(textureLoad(sums, pixel, i32(in.index)), vec4f(65504.0));
    let cover = 1.0 - textureLoad(revealage, pixel, i32(in.index)).r;
    return vec4f(sum.rgb / max(sum.a, 1e-6), 1.0) * cover;
}
