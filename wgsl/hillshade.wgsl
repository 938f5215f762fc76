// Lights the land, by one of the methods of `hillshade-method`.
//
//   slope       the rise for each metre to the east and to the south: it points uphill
//   steepness   the land's angle from level, from 0 to 1 for upright
//   facing      how far round the compass the land faces a light: 0 straight away, 1 straight at it
//   incidence   the cosine of the angle at which a light meets the land

// import shared/relief

override METHOD: u32 = STANDARD;
// Not a uniform: Mesa 22 would compile the loop over them again for each frame, and leak.
override LIGHTS: u32 = 1u;

const QUARTER_TURN = 1.5707963;

struct Light {
    // The unit vector towards it on the ground, then the cosine and sine of its altitude.
    towards: vec4f,
    highlight: vec4f,
    shadow: vec4f,
}

@fragment
fn fragment(in: PictureVaryings) -> Fragment {
    let uv = relief_texel(in) / vec2f(textureDimensions(picture));
    let slope = textureSample(picture, picture_sampler, uv).xy;
    let exaggerated = slope * slots[EXAGGERATION].x * 2.0;
    let sun = Light(slots[TOWARDS], slots[HIGHLIGHT], slots[SHADOW]);
    var color: vec4f;
    if METHOD == STANDARD {
        color = standard(slope, sun);
    } else if METHOD == IGOR {
        color = tint(sun, facing(slope, sun)) * steepness(exaggerated);
    } else if METHOD == COMBINED {
        let grazing = acos(saturate(incidence(exaggerated, sun))) / QUARTER_TURN;
        color = tint(sun, 1.0 - grazing) * steepness(exaggerated);
    } else if METHOD == BASIC {
        color = shine(exaggerated, sun);
    } else {
        color = mean_of_lights(exaggerated, sun);
    }
    return clipped_picture(color, in);
}

// Shadow or highlight by facing, over an accent on steep land.
fn standard(slope: vec2f, sun: Light) -> vec4f {
    // Exaggeration above a half bends the response towards gentle slopes, and below a half fades the layer.
    let exaggeration = slots[EXAGGERATION].x;
    let bend = log2(1.875 - 1.75 * exaggeration) * QUARTER_TURN;
    let plain = steepness(0.625 * slope);
    let angle = QUARTER_TURN * select((exp2(bend * plain) - 1.0) / (exp2(bend) - 1.0), plain, abs(bend) < 0.01);
    let strength = min(2.0 * exaggeration, 1.0);
    let shade = tint(sun, facing(slope, sun)) * sin(angle) * strength;
    return shade + slots[ACCENT] * (1.0 - cos(angle)) * strength * (1.0 - shade.a);
}

// Lights after the first, of which there may be any number, take six cells each.
fn mean_of_lights(slope: vec2f, sun: Light) -> vec4f {
    let more = vec2u(slots[MORE_LIGHTS].xy);
    var sum = shine(slope, sun);
    for (var index = 0u; index + 1u < LIGHTS; index++) {
        let first = (more.x << 16u) + more.y + 6u * index;
        sum += shine(slope, Light(two_cells(first), two_cells(first + 2u), two_cells(first + 4u)));
    }
    return sum / f32(LIGHTS);
}

fn two_cells(first: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(cells[first], cells[first + 1u]));
}

// Land that the light meets at 60 degrees from square on is left clear.
fn shine(slope: vec2f, lamp: Light) -> vec4f {
    let brightness = 2.0 * saturate(incidence(slope, lamp)) - 1.0;
    return lamp.highlight * max(brightness, 0.0) + lamp.shadow * max(-brightness, 0.0);
}

fn tint(lamp: Light, lit: f32) -> vec4f {
    return mix(lamp.shadow, lamp.highlight, lit);
}

fn steepness(slope: vec2f) -> f32 {
    return atan(length(slope)) / QUARTER_TURN;
}

fn facing(slope: vec2f, lamp: Light) -> f32 {
    let cosine = dot(slope, lamp.towards.xy) * inverseSqrt(dot(slope, slope) + 1e-20);
    return acos(clamp(cosine, -1.0, 1.0)) / (2.0 * QUARTER_TURN);
}

fn incidence(slope: vec2f, lamp: Light) -> f32 {
    return (lamp.towards.w - lamp.towards.z * dot(slope, lamp.towards.xy)) * inverseSqrt(1.0 + dot(slope, slope));
}
