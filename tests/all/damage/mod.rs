//! A damaged module ends in valid DXIL or in a refusal.
//!
//! `DXILC_DAMAGE_CASES=FIRST..END` makes the run longer, and `DXILC_DAMAGE_FOLDER` gives it other shaders.

pub mod campaign;

use std::path::Path;

use campaign::Original;
use dxilc_harness::tools;

use crate::support::DXC;

/// The GLSL shaders of the tests that run, which between them use most of SPIR-V.
pub fn own_shaders(folder: &Path, shaders: &mut Vec<Original>) {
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
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            own_shaders(&path, shaders);
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for (stage, extension) in STAGES {
            let Some((_, rest)) = text.split_once(&format!("\nshader {stage} glsl\n")) else {
                continue;
            };
            let words =
                tools::compile_glsl(rest.split_once("\nend\n").unwrap().0, extension).unwrap();
            shaders.push(Original { name: format!("{} ({stage})", path.display()), words });
        }
    }
}

#[test]
fn damaged_shaders_give_valid_dxil_or_a_refusal() {
    let mut shaders = Vec::new();
    match std::env::var("DXILC_DAMAGE_FOLDER") {
        Ok(folder) => shaders = campaign::read_folder(&folder),
        Err(_) => {
            own_shaders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run"), &mut shaders)
        }
    }
    let cases = std::env::var("DXILC_DAMAGE_CASES").unwrap_or_else(|_| "0..3000".to_owned());
    let (first, end) = cases.split_once("..").expect("the cases are FIRST..END");

    let report = campaign::run(&DXC, &shaders, first.parse().unwrap()..end.parse().unwrap());
    println!("{} valid, {} refused, slowest {:?}", report.valid, report.refused, report.slowest);
    assert!(report.faults.is_empty(), "{:#?}", report.faults.values());
    assert!(
        report.valid > 0 && report.refused > 0,
        "the damage must be neither harmless nor always fatal"
    );
}
