// Colours the density grid through the layer's ramp.

// import shared/density
// import shared/paint
// import shared/screen

@group(2) @binding(0) var densities: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let inset = vec2f(0.5 - 0.5 * slots[SEAMLESS].x);
    let cell = clamp(to_cell(position.xy), inset, cells_in(frame.whole_pixels) - inset);
    let density = textureSampleLevel(densities, atlas_sampler, to_grid(cell), 0.0).r;
    let ramp = slots[RAMP];
    return sample_picture(ramp.xy, vec2f(clamp(density * ramp.z, 0.5, ramp.z - 0.5), 0.5)) * slots[OPACITY].x;
}
