//! The examples in `examples/direct3d` and `examples/godot` draw the pictures that their shaders describe.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use crate::{PACKAGE, PREFIXES, run};

const SIDE: usize = 256;

/// The colour at a pixel's centre, unless that is too near an edge to say.
fn triangle(x: usize, y: usize) -> Option<[f32; 4]> {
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

/// The same, in each half of Godot's picture. `size` and `is_swapped` are specialization constants.
fn sprites(x: usize, y: usize, size: f32, is_swapped: bool) -> [f32; 4] {
    const TEXELS: [[f32; 3]; 4] =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 0.0]];
    let (half, brightness) = (SIDE / 2, 0.8);
    let place =
        |at: usize, side: usize| ((at as f32 + 0.5) / side as f32 * 2.0 - 1.0 + 0.75) / size;
    let [u, v] = [place(x % half, half), place(y, SIDE)];
    if ![u, v].iter().all(|it| (0.0..1.0).contains(it)) {
        return [0.2, 0.2, 0.2, 1.0];
    }
    let tint = [1.0, 0.5][x / half] * brightness;
    let [red, green, blue] =
        TEXELS[2 * usize::from(v > 0.5) + usize::from(u > 0.5)].map(|it| it * tint);
    if is_swapped { [blue, green, red, 1.0] } else { [red, green, blue, 1.0] }
}

/// Runs an example in a new folder, and gives what it printed.
fn run_example(name: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut example = Command::new(format!("{PACKAGE}/../examples/{name}/run"));
    example.current_dir(&folder).env("DXILC_PREFIX", &PREFIXES[1]).env_remove("VK_ICD_FILENAMES");
    (folder, run(&mut example))
}

#[track_caller]
fn assert_picture(path: &Path, expected: impl Fn(usize, usize) -> Option<[f32; 4]>) {
    let file = BufReader::new(File::open(path).unwrap());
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

#[test]
fn the_example_draws_its_triangle() {
    let (folder, _) = run_example("direct3d");
    assert_picture(&folder.path().join("triangle.png"), triangle);
}

#[test]
fn godots_path_draws_before_and_after_patching() {
    let (folder, report) = run_example("godot");
    assert_picture(&folder.path().join("before.png"), |x, y| Some(sprites(x, y, 1.0, false)));
    assert_picture(&folder.path().join("after.png"), |x, y| Some(sprites(x, y, 1.5, true)));
    // There is no runtime data, and linking has removed set 2.
    let registers = ["b0", "s100000", "t100000000", "t100200000", "b1700000000"];
    assert_eq!(Vec::from_iter(report.lines()), registers);
}
