//! Bad source gets a diagnostic.

use crate::files::dialects;
use crate::{attempt, through};
use dxilc_frontends::{HlslFrontend, Options, Severity, Stage};
use dxilc_harness::suite::mutate;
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
fn hlsl_without_end_is_refused() {
    let doubling = |first: &str, next: &dyn Fn(u32, u32) -> String| {
        first.to_owned() + &(1..60).map(|n| next(n, n - 1)).collect::<String>()
    };
    for (declarations, body, message) in [
        (
            doubling(
                "#define A0 a_name_that_is_long_enough_to_reach_the_limit_soon;\n",
                &|a, b| format!("#define A{a} A{b} A{b}\n"),
            ),
            "A59",
            "expand",
        ),
        (
            doubling("struct S0 { int a; };", &|a, b| format!("struct S{a} {{ S{b} a, b; }};")),
            "S59 s;",
            "scalars",
        ),
        ("template <int N> struct S { S<N + 1> s; };".into(), "S<0> s;", "nest"),
        (format!("void f() {{ {} }}", "if (true) ".repeat(5000)), "", "nest"),
        ("".into(), "float x; sin(x)++;", "cannot be written"),
    ] {
        let source = format!("{declarations}\nfloat main() : SV_Target {{ {body} return 0; }}");
        let error = attempt("a.ps.hlsl", source, &through(HlslFrontend::Glslang)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn damaged_hlsl_gets_diagnostics() {
    let files = [
        ("registers", Stage::Pixel, "main"),
        ("structs", Stage::Pixel, "main"),
        ("packing", Stage::Compute, "main"),
        ("semantics", Stage::Vertex, "vertex"),
    ];
    mutate(300, |random| {
        let mut below = |bound: usize| random.below(bound);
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
