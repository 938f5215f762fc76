// The sky over a flat map: the horizon's colour gives way to the sky's with height.

// import shared/whole_view

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let height = dot(slots[HORIZON].xyz, vec3f(position.xy, 1.0));
    if height <= 0.0 {
        discard;
    }
    let haze = 1.0 - saturate(height / max(slots[HAZE].x, 1e-6));
    return select(mix(slots[SKY_COLOR], slots[HORIZON_COLOR], haze * haze) * slots[HAZE].y, vec4f(1.0), OVERDRAW);
}
