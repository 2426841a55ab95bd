//! A damaged module ends in valid DXIL or in a refusal. `DXILC_DAMAGE_FOLDER` gives other shaders.

mod readers;
mod spirv;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use dxilc::{Compiler, ErrorKind, Output};
use dxilc_harness::{suite, tools};

use crate::support::validate;
pub use spirv::options;
use spirv::{damage, rearrange};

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
            Ok(output) => validate(output.bytes()).map_err(|it| it.to_string()).map(|()| {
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

#[test]
fn rearranged_shaders_give_valid_dxil_or_a_refusal() {
    campaign(600, &OWN_SHADERS, |compiler, words, case| {
        compiler.compile(&rearrange(words, case), &options())
    });
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    let files = walkdir::WalkDir::new("tests/all/damage/findings").min_depth(2);
    for path in files.into_iter().map(|entry| entry.unwrap().into_path()) {
        println!("{}", path.display());
        let target = path.parent().and_then(|folder| folder.file_name()?.to_str());
        readers::named(target.unwrap())(&fs::read(&path).unwrap());
    }
}
