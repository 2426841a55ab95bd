//! A damaged module ends in valid DXIL or in a refusal. `DXILC_DAMAGE_FOLDER` gives other shaders.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use dxilc::{Compiler, DeviceAddress, Domain, ErrorKind, Options, Output, Spacing};
use dxilc_harness::{suite, tools};

use crate::support::DXC;

/// The GLSL shaders of the tests that run, which between them use most of SPIR-V, with their names.
pub static OWN_SHADERS: LazyLock<Vec<(String, Vec<u32>)>> = LazyLock::new(|| {
    const STAGES: [(&str, &str); 10] = [
        ("vertex", "vert"),
        ("tess-control", "tesc"),
        ("tess-eval", "tese"),
        ("geometry", "geom"),
        ("fragment", "frag"),
        ("compute", "comp"),
        ("task", "task"),
        ("mesh", "mesh"),
        ("ray-generation", "rgen"),
        ("closest-hit", "rchit"),
    ];
    let mut shaders = Vec::new();
    for path in suite::files("tests/run", "test") {
        let text = fs::read_to_string(&path).unwrap();
        for (stage, extension) in STAGES {
            if let Some((_, rest)) = text.split_once(&format!("\nshader {stage} glsl\n")) {
                let words = tools::compile_glsl(rest.split_once("\nend\n").unwrap().0, extension);
                shaders.push((format!("{} ({stage})", path.display()), words.unwrap()));
            }
        }
    }
    shaders
});

/// One word changed, or the end cut off. A case's number is its whole seed.
fn damage(words: &[u32], case: u64) -> Vec<u32> {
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

/// Has `compile` damage and compile each case, and the validator look at whatever comes out.
pub fn campaign<T>(
    count: u64,
    originals: &[(String, T)],
    compile: impl Fn(&mut Compiler, &T, u64) -> dxilc::Result<Output>,
) {
    let (mut compiler, mut judged) = (Compiler::new(), HashSet::new());
    let (mut valid, mut refused, mut slowest) = (0, 0, (Duration::ZERO, 0));
    // The first case and the number of cases for each message, with its digits left out.
    let mut faults = BTreeMap::<String, (String, u64)>::new();
    for case in suite::cases(count) {
        let ((name, original), start) =
            (&originals[case as usize % originals.len()], Instant::now());
        let compiled = compile(&mut compiler, original, case);
        slowest = slowest.max((start.elapsed(), case));
        let verdict = match compiled {
            Err(error) if error.kind() == ErrorKind::Internal => Err(error.to_string()),
            Err(_) => Ok(&mut refused),
            // The header holds the digest.
            Ok(output) if judged.contains(&output.bytes()[..20]) => Ok(&mut valid),
            Ok(output) => DXC.validate(output.bytes()).map_err(|it| it.to_string()).map(|()| {
                judged.insert(output.bytes()[..20].to_vec());
                &mut valid
            }),
        };
        match verdict {
            Ok(counter) => *counter += 1,
            Err(fault) => {
                let kind = fault.chars().filter(|it| !it.is_ascii_digit()).take(110).collect();
                faults.entry(kind).or_insert((format!("case {case}, {name}: {fault}"), 0)).1 += 1;
            }
        }
    }
    println!("{valid} valid, {refused} refused, slowest {slowest:?}");
    assert!(faults.is_empty(), "{:#?}", faults.values());
    let is_mixed = judged.len() > 1 && refused > 0;
    assert!(is_mixed || valid + refused < count, "the damage is harmless or always fatal");
}

#[test]
fn damaged_shaders_give_valid_dxil_or_a_refusal() {
    let others = std::env::var_os("DXILC_DAMAGE_FOLDER").map(|folder| -> Vec<_> {
        let read = |path| tools::words(&fs::read(path).unwrap()).unwrap();
        let paths = suite::files(folder, "spv").into_iter();
        paths.map(|path| (path.display().to_string(), read(path))).collect()
    });
    let shaders = others.unwrap_or_else(|| OWN_SHADERS.clone());
    campaign(3000, &shaders, |compiler, words, case| {
        compiler.compile(&damage(words, case), &options())
    });
}
