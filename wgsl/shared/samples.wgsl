// A full-screen step that runs for each sample. painters/techniques/screen.py declares `Colors` and `Depths`
// as the textures of a scratch target, which is multisampled when the frame is.

// import shared/screen

struct Sample {
    @builtin(position) position: vec4f,
    @builtin(sample_index) index: u32,
}
