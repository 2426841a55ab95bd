//! The example in `examples/direct3d` draws the picture that its shaders describe.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

use crate::{PACKAGE, PREFIXES, run};

const SIDE: usize = 256;

/// The colour at a pixel's centre, unless that is too near an edge to say.
fn expected(x: usize, y: usize) -> Option<[f32; 4]> {
    let [across, down] = [x, y].map(|at| (at as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
    // Red is at the top, green at the lower right, and blue at the lower left.
    let red = (0.75 - down) / 1.5;
    let [green, blue] = [across, -across].map(|towards| (1.0 - red + towards / 0.75) / 2.0);
    let shade = if (x / 16 + y / 16) % 2 == 1 { 0.6 } else { 1.0 };
    match red.min(green).min(blue) {
        ..-0.001 => Some([0.2, 0.2, 0.2, 1.0]),
        0.001.. => Some([red * shade, green * shade, blue * shade, 1.0]),
        _ => None,
    }
}

#[test]
fn the_example_draws_its_triangle() {
    let folder = tempfile::tempdir().unwrap();
    let mut example = Command::new(format!("{PACKAGE}/../examples/direct3d/run"));
    run(example
        .current_dir(&folder)
        .env("DXILC_PREFIX", &PREFIXES[1])
        .env_remove("VK_ICD_FILENAMES"));

    let file = BufReader::new(File::open(folder.path().join("triangle.png")).unwrap());
    let mut pixels = vec![0; SIDE * SIDE * 4];
    let frame = png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width as usize, frame.buffer_size()), (SIDE, pixels.len()));
    for (index, pixel) in pixels.chunks(4).enumerate() {
        let (x, y) = (index % SIDE, index / SIDE);
        let Some(colour) = expected(x, y) else { continue };
        let is_near = |(&got, wanted): (&u8, f32)| (f32::from(got) - wanted * 255.0).abs() <= 1.0;
        assert!(pixel.iter().zip(colour).all(is_near), "{pixel:?} at {x},{y}, not {colour:?}");
    }
}
