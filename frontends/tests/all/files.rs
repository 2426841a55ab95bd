//! Encodings, includes, defines and line information, in every front end that has a preprocessor.

use crate::reflect::Module;
use crate::{BOTH, attempt, through, translate};
use dxilc_frontends::Options;
use std::fs;
use std::path::{Path, PathBuf};

/// A file name, options, and the lines before and after a body that defines `uint value(uint)`.
pub fn dialects() -> Vec<(&'static str, Options, &'static str, &'static str)> {
    let glsl = "layout(location = 0) out uint result; void main() { result = value(1u); }\n";
    let hlsl = "uint main(uint n : N) : SV_Target { return value(n); }\n";
    let mut dialects = vec![("a.frag", Options::default(), "#version 450\n", glsl)];
    dialects.extend(BOTH.map(|frontend| ("a.ps.hlsl", through(frontend), "\n", hlsl)));
    dialects
}

fn write(path: PathBuf, contents: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}

fn ways_of_saving(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        [text.as_bytes(), b"// gr\xF6\xDFer \xE9\n"].concat(),
        text.trim_end().into(),
    ]
}

#[test]
fn the_way_of_saving_and_the_folder_change_nothing() {
    let included =
        "// größer\n#define ADD(a, b) \\\n  (a + b)\nuint value(uint n) { return ADD(n, 77u); }\n";
    for (name, options, head, tail) in dialects() {
        let main = format!("{head}// café\n#include \"é 1.h\"\n{tail}");
        let outcome = |main: &[u8], included: &[u8]| {
            let scratch = tempfile::tempdir().unwrap();
            let folder = scratch.path().join("日本 語");
            let header = write(folder.join("é 1.h"), included);
            let translation = attempt(folder.join(name), main, &options)
                .unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(translation.dependencies, [header]);
            Module::new(&translation.spirv).without_strings()
        };
        let clean = outcome(main.as_bytes(), included.as_bytes());
        for (main, included) in ways_of_saving(&main).iter().zip(ways_of_saving(included)) {
            assert!(outcome(main, &included) == clean, "{name}: {main:?}");
        }
    }
}

#[test]
fn includes_are_found_listed_and_named_in_lines() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    let near = write(
        root.join("src/sub/near.h"),
        "#include \"once.h\"\n#include \"../sub/once.h\"\n#include <far.h>\n",
    );
    let once = write(
        root.join("src/sub/once.h"),
        "#pragma once // guard\n\nuint twice(uint n) {\n  return n * 222u;\n}\n",
    );
    let far = write(root.join("first/far.h"), "#define FAR 111u\n");
    write(root.join("second/far.h"), "#error the first folder wins\n");
    write(root.join("src/sub/far.h"), "#error angle brackets do not look here\n");
    for (name, mut options, head, tail) in dialects() {
        options.include_folders = vec![root.join("first"), root.join("second")];
        let path = root.join("src").join(name);
        let body = "#include \"sub/near.h\"\n#if 0\n#include \"absent.h\"\n#endif\nuint value(uint n) { return twice(n) + FAR; }\n";
        let translation = translate(&path, format!("{head}{body}{tail}"), &options);
        assert_eq!(translation.dependencies, [&near, &once, &far].map(PathBuf::clone), "{name}");
        let module = Module::new(&translation.spirv);
        assert!(module.has_constant(111) && module.has_constant(222));
        let lines = module.lines();
        let has =
            |file: &Path, line| lines.iter().any(|it| Path::new(&it.0) == file && it.1 == line);
        assert!(has(&once, 4) && has(&path, 6), "{lines:?}");
    }
}

#[test]
fn a_mistake_in_an_include_is_shown_there() {
    let scratch = tempfile::tempdir().unwrap();
    let header = write(
        scratch.path().join("bad.h"),
        "\nuint value(uint n) {\n    return  n +  missing;\n}\n",
    );
    for (name, options, head, tail) in dialects() {
        let error = attempt(
            scratch.path().join(name),
            format!("{head}#include \"bad.h\"\n{tail}"),
            &options,
        )
        .unwrap_err();
        let first = &error.diagnostics[0];
        assert_eq!(
            (&first.file, first.line, &*first.source_line),
            (&header, 3, "    return  n +  missing;"),
            "{error}"
        );
        assert!(first.message.contains("missing") && first.column == 18, "{error}");
    }
}

#[test]
fn a_bad_include_is_an_error() {
    let scratch = tempfile::tempdir().unwrap();
    write(scratch.path().join("loop.h"), "#include \"loop.h\"\n");
    write(scratch.path().join("binary.h"), "ab\0c");
    for (name, options, head, _) in dialects() {
        for (included, word) in [("absent.h", "absent.h"), ("loop.h", "deep"), ("binary.h", "NUL")]
        {
            let error = attempt(
                scratch.path().join(name),
                format!("{head}#include \"{included}\"\n"),
                &options,
            )
            .unwrap_err();
            assert!(error.to_string().contains(word), "{error}");
        }
    }
}

#[test]
fn defines_reach_the_source() {
    for (name, mut options, head, tail) in dialects() {
        ["ON", "AMOUNT=1u", "AMOUNT=345u", "TWICE(x)=(x + x)"]
            .into_iter()
            .for_each(|define| options.define(define));
        let source = format!(
            "{head}#if ON == 1\nuint value(uint n) {{ return TWICE(n) + AMOUNT; }}\n#endif\n{tail}"
        );
        assert!(Module::new(&translate(name, &source, &options).spirv).has_constant(345));
        options.define("BAD=1\n#error");
        assert!(attempt(name, source, &options).unwrap_err().to_string().contains("one line"));
    }
}
