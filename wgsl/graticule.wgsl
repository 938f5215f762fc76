// Meridians and parallels. Each pixel measures its own distance to the nearest, so they curve exactly, in
// any projection, all the way to the poles.

// import projections/angles
// import shared/whole_view

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ground = ground_under(position.xy);
    let northing = slots[ORIGIN].z - ground.y * slots[ORIGIN].w;
    let place = vec2f(ground.x * slots[ORIGIN].w, latitude_step(slots[ORIGIN].z, -ground.y * slots[ORIGIN].w));
    let spacing = slots[GRID].x;
    let steps = (place + slots[ORIGIN].xy) / spacing;
    let across = nearest_turn(dpdx(place));
    let down = nearest_turn(dpdy(place));
    let apart = spacing / max(sqrt(across * across + down * down), vec2f(1e-20)) / frame.pixel_ratio;
    let at_outline = fwidth(ground.z) > 0.0;

    let pixels = abs(steps - round(steps)) * apart * frame.pixel_ratio;
    // Lines fade out where they crowd together, as at a pole or the horizon.
    let lines = saturate(slots[GRID].y * frame.pixel_ratio / 2.0 + 0.5 - pixels) * smoothstep(vec2f(2.0), vec2f(8.0), apart);
    let cover = max(lines.x, lines.y);
    if ground.z == 0.0 || at_outline || abs(northing) > slots[GRID].z || cover <= 0.0 {
        discard;
    }
    return select(slots[INK] * cover, vec4f(1.0), OVERDRAW);
}

fn nearest_turn(change: vec2f) -> vec2f {
    let turn = 2.0 * PI;
    return vec2f(change.x - turn * round(change.x / turn), change.y);
}
