//! Files in each version of each stored format still open, and reports keep their fields.
//!
//! `tests/stored/N` holds version N. Users have such files, so never change or regenerate one.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use dxilc::{Compiler, Ops, Options, Output, PatchTable, PrintfTable};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Stage, Test};
use dxilc_shader_ir::Intrinsic;
use serde_json::Value;

use crate::shader_ir::spelling;
use crate::support::{compile, judge, registers};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1").join(name)
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn compile_ir(text: &str) -> dxilc::Result<Output> {
    Compiler::new().compile_ir(text.as_bytes(), &Options::default())
}

fn printf_buffer(text: &str) -> Vec<u8> {
    let word = |digits| u32::from_str_radix(digits, 16).unwrap().to_le_bytes();
    text.split_whitespace().flat_map(word).collect()
}

#[test]
fn shader_ir_of_each_stage_compiles() {
    for (name, stage) in [
        ("vertex", dxilc::Stage::Vertex),
        ("control", dxilc::Stage::TessellationControl),
        ("evaluation", dxilc::Stage::TessellationEvaluation),
        ("geometry", dxilc::Stage::Geometry),
        ("fragment", dxilc::Stage::Fragment),
        ("compute", dxilc::Stage::Compute),
        ("task", dxilc::Stage::Task),
        ("mesh", dxilc::Stage::Mesh),
        ("closest_hit", dxilc::Stage::ClosestHit),
    ] {
        let output = compile_ir(&stored(&format!("{name}.ll")));
        let output = output.unwrap_or_else(|error| panic!("{name}: {error}"));
        judge(output.bytes());
        assert_eq!(output.reflection().entry_points[0].stage, stage);
    }
    for name in ["was_hull.ll", "was_library.ll"] {
        judge(compile_ir(&stored(name)).unwrap_or_else(|error| panic!("{name}: {error}")).bytes());
    }
    let natural = compile_ir(&stored("natural.ll")).unwrap();
    judge(natural.bytes());
    assert_eq!(registers(natural.bytes()), ["b0 space30", "b2 space1", "u3 space0"]);
}

#[test]
fn intrinsics_keep_their_signatures() {
    for line in stored("intrinsics.txt").lines() {
        let name = line.split('(').next().unwrap();
        let intrinsic = Intrinsic::named(name).unwrap_or_else(|| panic!("{name} is gone"));
        let types: Vec<_> =
            intrinsic.operands().iter().map(|it| spelling(&it.ty, it.constant)).collect();
        assert_eq!(
            format!("{name}({}) {}", types.join(", "), spelling(&intrinsic.info().result, false)),
            line
        );
    }
}

#[test]
fn an_op_file_still_adds_its_op() {
    let mut options = Options::default();
    options.ops.add("ops.td", &stored("ops.td")).unwrap();
    let source = r#"#version 450
        #extension GL_EXT_spirv_intrinsics : require
        spirv_instruction(set = "Stored.Math", id = 1) vec2 split(float value);
        layout(binding = 0) buffer Data { vec2 parts; };
        void main() { parts = split(parts.x); }"#;
    let output = Compiler::new().compile(&crate::support::glsl("comp", source), &options).unwrap();
    let listing = output.listing().unwrap();
    let call = listing.lines().find(|line| line.contains("call %dx.types.StoredPair.f32"));
    assert!(call.is_some_and(|call| call.contains("i8 3, i32 undef)")), "{listing}");
    assert_eq!(output.reflection().shader_model, dxilc::ShaderModel::V6_5);
}

#[test]
fn a_patch_table_writes_the_same_bits() {
    // No shader is needed: a container with one private part, which has a field 3 bits in.
    let header = [&b"DXBC"[..], &[0; 16], &[1, 52, 1, 36].map(u32::to_le_bytes).concat()].concat();
    let field = |bits: u64| (bits << 3).to_le_bytes();
    let mut container = [&header[..], b"PRIV", &[8, 0, 0, 0], &field(0x00_8080_8080)].concat();
    let table = PatchTable::from_json(&stored("patch.json")).unwrap();
    table.apply(&mut container, &[(7, (-3.0).into()), (8, false.into()), (9, 5.into())]).unwrap();
    assert_eq!(container[44..], field(0x07_fc80_8081));
    assert!(table.apply(&mut container, &[(10, 32.into())]).is_err());
    assert_eq!(json(&table.to_json()), json(&stored("patch.json")));
}

#[test]
fn a_printf_table_decodes_a_buffer() {
    let table = PrintfTable::from_json(&stored("printf.json")).unwrap();
    let buffer = printf_buffer(&stored("printf-buffer.txt"));
    let log = table.decode(&buffer).unwrap();
    assert_eq!((log.dropped(), log.needed_bytes()), (1, 72));
    let messages: Vec<_> = log.map(|message| message.unwrap().to_string()).collect();
    assert_eq!(messages, ["a.comp:8: 42 is 1.500000"]);
}

/// Its compute shader is replaced by the stored IR of the same, which so must keep its meaning.
#[test]
fn a_shader_test_runs() {
    let compile = |request: &Request| {
        let output = |&(stage, spirv): &(Stage, &[u32])| match stage {
            Stage::Compute => compile_ir(&stored("compute.ll")).unwrap(),
            _ => compile(spirv),
        };
        let compiled = |it: Output| Compiled { container: it.into_bytes(), placements: Vec::new() };
        Ok(request.modules.iter().map(output).map(compiled).collect())
    };
    let test = Test::parse(&stored("shader.test")).unwrap();
    Runner::new().unwrap().run(&test, &[Level::Default], &compile).unwrap();
}

#[test]
fn a_newer_version_is_refused_by_its_number() {
    #[track_caller]
    fn check<T>(name: &str, version: &str, open: impl Fn(&str) -> dxilc::Result<T>) {
        let newer = stored(name).replacen(version, &version.replace('1', "9"), 1);
        let error = open(&newer).err().unwrap_or_else(|| panic!("{name} opened"));
        assert!(error.to_string().contains("version 9"), "{name}: {error}");
    }
    check("ops.td", "dxilc-ops 1", |text| Ops::default().add("ops.td", text));
    check("compute.ll", "!{i32 1,", compile_ir);
    check("natural.ll", "shader.1", compile_ir);
    check("patch.json", "\"version\": 1", PatchTable::from_json);
    check("printf.json", "\"version\": 1", PrintfTable::from_json);
    check("printf-buffer.txt", "00000001 00000000", |text| {
        PrintfTable::default().decode(&printf_buffer(text)).map(drop)
    });
    let error = Test::parse(&stored("shader.test").replacen('1', "9", 1)).unwrap_err();
    assert!(error.to_string().contains("version"), "{error}");
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Whether `now` has all that `then` has. A null in `then` stands for any value.
fn keeps(now: &Value, then: &Value) -> bool {
    match then {
        Value::Null => true,
        Value::Array(items) => (items.iter().enumerate())
            .all(|(index, then)| now.get(index).is_some_and(|now| keeps(now, then))),
        Value::Object(fields) => {
            fields.iter().all(|(name, then)| now.get(name).is_some_and(|now| keeps(now, then)))
        }
        _ => now == then,
    }
}

#[test]
fn reports_keep_their_fields() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["fragment.ll", "compute.ll"] {
        std::fs::copy(path(name), folder.path().join(name)).unwrap();
    }
    for (name, arguments) in [
        ("reflection.json", "fragment.ll -o fragment.dxil --reflect -"),
        ("reflect-report.json", "reflect fragment.dxil --json"),
        ("diagnostic.json", "absent.ll compute.ll -o . --quiet --diagnostics json"),
        ("compare-report.json", "compare fragment.dxil compute.ll.dxil --json"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxilc"));
        let done = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        let text = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(keeps(&json(&text), &json(&stored(name))), "{name}: {text}");
    }
}
