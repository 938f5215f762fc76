// Sunlight scattered once in the air round the globe, by molecules (Rayleigh) and by haze (Mie). See Nishita
// and others, "Display of the Earth taking into account atmospheric scattering" (1993).
//
// Lengths are kilometres from the earth's middle. A pair holds a value for molecules, then one for haze.
// The constants and the numbers of steps are MapLibre's, since the picture depends on them.

// import shared/whole_view

const GROUND = 6371.0;
const TOP = 6471.0;
const SCALE_HEIGHTS = vec2f(8.0, 1.2);
const MOLECULES = vec3f(5.5e-3, 13.0e-3, 22.4e-3);
const HAZE = 21e-3;
const FORWARDNESS = 0.758;
const SUNLIGHT = 22.0;
const VIEW_STEPS = 5;
const SUN_STEPS = 3;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let eye = (curve.eye / curve.radius + vec3f(0.0, 0.0, 1.0)) * GROUND;
    let way = normalize(ray_through(position.xy));
    let air = crossings(eye, way, TOP);
    let earth = crossings(eye, way, GROUND);
    let start = max(air.x, 0.0);
    let stride = (select(air.y, earth.x, earth.x > 0.0) - start) / f32(VIEW_STEPS);
    if stride <= 0.0 {
        discard;
    }

    var passed = vec2f(0.0);
    var by_molecules = vec3f(0.0);
    var by_haze = vec3f(0.0);
    for (var step = 0; step < VIEW_STEPS; step++) {
        let point = eye + way * (start + stride * (f32(step) + 0.5));
        let met = density(point) * stride;
        passed += met;
        let depth = passed + depth_to_sun(point);
        let left = exp(-MOLECULES * depth.x - HAZE * depth.y);
        by_molecules += met.x * left;
        by_haze += met.y * left;
    }
    let shares = phases(dot(way, slots[SUN].xyz));
    let light = SUNLIGHT * (shares.x * MOLECULES * by_molecules + shares.y * HAZE * by_haze);
    let clearness = exp(-(length(MOLECULES) * length(by_molecules) + HAZE * length(by_haze)) / 2.2);
    let glow = pow(max(1.0 - exp(-light), vec3f(1e-12)), vec3f(1.0 / 2.2));
    // Beside the earth there may be nothing to add light to, and a picture holds none brighter than its alpha.
    let least = select(max(glow.r, max(glow.g, glow.b)), 0.0, earth.x > 0.0);
    let color = vec4f(glow, max(1.0 - clearness, least));
    return select(color * slots[SUN].w, vec4f(1.0), OVERDRAW);
}

// How far along a ray it enters and leaves a sphere. Both are negative if it misses.
fn crossings(origin: vec3f, way: vec3f, radius: f32) -> vec2f {
    let middle = -dot(origin, way);
    let closest = origin + way * middle;
    let square = radius * radius - dot(closest, closest);
    return select(vec2f(-1.0), middle + vec2f(-1.0, 1.0) * sqrt(max(square, 0.0)), square >= 0.0);
}

// Inside the earth it is vast, which makes the night.
fn density(point: vec3f) -> vec2f {
    return exp(min((GROUND - length(point)) / SCALE_HEIGHTS, vec2f(60.0)));
}

fn depth_to_sun(point: vec3f) -> vec2f {
    let stride = max(crossings(point, slots[SUN].xyz, TOP).y, 0.0) / f32(SUN_STEPS);
    var sum = vec2f(0.0);
    for (var step = 0; step < SUN_STEPS; step++) {
        sum += density(point + slots[SUN].xyz * stride * (f32(step) + 0.5));
    }
    return sum * stride;
}

// How much light turns through the angle with this cosine: Rayleigh's function, and Cornette and Shanks's.
fn phases(turn: f32) -> vec2f {
    let g = FORWARDNESS;
    let peak = 2.0 * (1.0 - g * g) / ((2.0 + g * g) * pow(1.0 + g * g - 2.0 * g * turn, 1.5));
    return 3.0 / (16.0 * PI) * (1.0 + turn * turn) * vec2f(1.0, peak);
}
