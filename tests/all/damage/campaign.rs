//! Damages shaders by a seed, compiles them, and has the validator look at whatever comes out.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::time::{Duration, Instant};

use dxilc::{Compiler, DeviceAddress, Domain, ErrorKind, Options, Spacing};
use dxilc_harness::Dxc;

pub struct Original {
    pub name: String,
    pub words: Vec<u32>,
}

#[derive(Default)]
pub struct Report {
    pub valid: u64,
    pub refused: u64,
    /// The first case and the number of cases for each message, with its digits left out.
    pub faults: BTreeMap<String, (String, u64)>,
    pub slowest: (Duration, u64),
}

/// The `.spv` files of a folder, in order of their names.
pub fn read_folder(folder: &str) -> Vec<Original> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "spv"));
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let bytes = std::fs::read(path).unwrap();
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        Original { name: path.file_name().unwrap().to_string_lossy().into_owned(), words }
    };
    paths.iter().map(read).collect()
}

/// One word changed, or the end cut off. A case's number is its whole seed.
pub fn damage(words: &[u32], case: u64) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(case);
    let (mut damaged, at) = (words.to_vec(), random.usize(..words.len()));
    damaged[at] = match random.u8(..16) {
        0 => return words[..at].to_vec(),
        1 => random.u32(..),
        2 => [0, u32::MAX, 1 << 31, 1 << 16, 0x7f80_0000, 0x7fc0_0000][random.usize(..6)],
        3..6 => words[at] ^ 1 << random.u32(..32),
        // The rest are likely to be ids or opcodes that exist, which get furthest into the compiler.
        6..9 => words[at].wrapping_add_signed(random.i32(-4..=4)),
        9..11 => random.u32(..32),
        11..13 => random.u32(..words[3]),
        _ => words[random.usize(..words.len())],
    };
    damaged
}

pub fn options() -> Options {
    let mut options = Options::default();
    options.device_address = DeviceAddress::Heap;
    options.tessellation.domain = Some(Domain::Triangles);
    options.tessellation.spacing = Some(Spacing::Equal);
    options.tessellation.clockwise = Some(false);
    options.tessellation.input_points = Some(3);
    options
}

pub fn run(dxc: &Dxc, shaders: &[Original], cases: Range<u64>) -> Report {
    let (mut compiler, options, mut report) = (Compiler::new(), options(), Report::default());
    let (hasher, mut accepted) = (RandomState::new(), HashSet::new());
    for case in cases {
        let shader = &shaders[case as usize % shaders.len()];
        let (damaged, start) = (damage(&shader.words, case), Instant::now());
        let compiled = compiler.compile(&damaged, &options);
        report.slowest = report.slowest.max((start.elapsed(), case));
        let verdict = match compiled {
            Err(error) if error.kind() == ErrorKind::Internal => Err(error.to_string()),
            Err(_) => Ok(&mut report.refused),
            Ok(output) if accepted.contains(&hasher.hash_one(output.bytes())) => {
                Ok(&mut report.valid)
            }
            Ok(output) => {
                dxc.validate(output.bytes()).map_err(|error| error.to_string()).map(|()| {
                    accepted.insert(hasher.hash_one(output.bytes()));
                    &mut report.valid
                })
            }
        };
        match verdict {
            Ok(count) => *count += 1,
            Err(message) => {
                let kind =
                    message.chars().filter(|letter| !letter.is_ascii_digit()).take(110).collect();
                report
                    .faults
                    .entry(kind)
                    .or_insert_with(|| (format!("case {case}, {}: {message}", shader.name), 0))
                    .1 += 1;
            }
        }
    }
    report
}
