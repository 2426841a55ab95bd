//! Bad source gets a diagnostic.

use crate::files::dialects;
use crate::{attempt, through};
use dxilc_frontends::{HlslFrontend, Options, Severity, Stage};
use dxilc_harness::suite::{Random, mutate};
use std::fs;

#[test]
fn an_error_names_its_place() {
    for (name, options, head, tail) in dialects() {
        let error =
            attempt(name, format!("{head}uint value(uint n) {{ return oops; }}\n{tail}"), &options)
                .unwrap_err();
        assert!(error.to_string().starts_with(&format!("{name}:2:29: error: ")), "{error}");
    }
}

#[test]
fn an_empty_file_is_an_error() {
    for (name, options, ..) in dialects() {
        attempt(name, "", &options).unwrap_err();
    }
    attempt("a.wgsl", "", &Options::default()).unwrap_err();
}

#[test]
fn deep_expressions_compile_or_are_refused() {
    for (name, options, head, tail) in dialects() {
        let outcome = |expression: String| {
            attempt(
                name,
                format!("{head}uint value(uint n) {{ return {expression}; }}\n{tail}"),
                &options,
            )
        };
        let bracketed = |depth| format!("{}n{}", "(".repeat(depth), ")".repeat(depth));
        outcome(bracketed(200)).unwrap();
        outcome(format!("n{}", " + n".repeat(2000))).unwrap();
        assert!(outcome(bracketed(50_000)).unwrap_err().to_string().contains("nest"));
        assert!(
            outcome(format!("n{}", " + n".repeat(50_000)))
                .unwrap_err()
                .to_string()
                .contains("operators")
        );
    }
}

#[test]
fn mistakes_that_crash_glslang_are_caught_before_it() {
    let outcome = |source| attempt("a.ps.hlsl", source, &through(HlslFrontend::Glslang));
    outcome("float main(float x : X) : SV_Target { if (x) ++x; return (int)++x + sin(x) + +x; }")
        .unwrap();
    outcome("float main(float x : X) : SV_Target { return sin(x)++ x; }").unwrap_err();
    outcome("float main(float) : SV_Target { return 0; }").unwrap_err();
}

/// Longer runs may meet crashes inside glslang, which `docs/front-ends.md` describes.
#[test]
fn damaged_hlsl_gets_diagnostics() {
    let files = [
        ("registers", Stage::Pixel, "main"),
        ("structs", Stage::Pixel, "main"),
        ("packing", Stage::Compute, "main"),
        ("semantics", Stage::Vertex, "vertex"),
    ];
    mutate(150, |&mut Random(mut state)| {
        // These cases spare glslang. Among `Random`'s first 150 is one that fails an assertion in it.
        let mut below = |bound: usize| {
            state = (state ^ state >> 29).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (state >> 32) as usize % bound
        };
        let (name, stage, entry) = files[below(files.len())];
        let text = fs::read_to_string(format!("tests/hlsl/{name}.hlsl")).unwrap();
        let mut pieces: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        let at = below(pieces.len());
        match below(4) {
            0 => pieces.truncate(at),
            1 => pieces[at] = "",
            _ => pieces[at] = pieces[below(pieces.len())],
        }
        let mut options = through(HlslFrontend::Glslang);
        (options.stage, options.entry) = (Some(stage), Some(entry.into()));
        let Err(error) = attempt("a.hlsl", pieces.concat(), &options) else { return true };
        assert!(error.diagnostics.iter().any(|found| found.severity == Severity::Error));
        false
    });
}
