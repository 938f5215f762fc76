// A square over the whole target, for what each pixel works out by itself.

// import shared/clip
// import shared/paint

const EVERYWHERE = vec4f(-1e30, -1e30, 1e30, 1e30);

@vertex
fn vertex(in: FillVertex, draw: Draw) -> @builtin(position) vec4f {
    return vec4f(in.position / EXTENT * 2.0 - 1.0, 0.0, 1.0);
}
