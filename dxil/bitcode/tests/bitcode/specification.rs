//! Shaders written from `docs/spec` alone, without this crate's writer: the smallest one, whose
//! page is generated here, and that of the Python example.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use dxilc_bitcode::{DataLayout, TRIPLE};
use dxilc_harness::suite::{DXC, expect_page};
use dxilc_harness::{Wine, tools};
use dxilc_ops::OpTable;

use crate::annotated::{Annotated, text};
use crate::judge::{modules, round_trip};

static WINE: LazyLock<Wine> = LazyLock::new(|| Wine::new().unwrap());

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Gives the listing of a shader that both validators accept, digest included.
fn accepted(container: &[u8]) -> String {
    DXC.validate(container).unwrap();
    assert_eq!(WINE.sign(container).unwrap(), container);
    round_trip(&DXC, container).unwrap();
    dxilc_bitcode::read(modules(container).unwrap()[0]).unwrap().to_string()
}

#[test]
fn the_python_example_writes_a_valid_signed_shader() {
    let scratch = tempfile::tempdir().unwrap();
    let [grammar, shader] = ["grammar.json", "squares.dxil"].map(|name| scratch.path().join(name));
    fs::write(&grammar, OpTable::standard().grammar()).unwrap();
    let mut python = Command::new(tools::on_path("python3").unwrap());
    python.arg(in_repository("examples/python/write_shader.py")).args([&grammar, &shader]);
    tools::run(&mut python).unwrap();

    let listing = accepted(&fs::read(shader).unwrap());
    let code = "%2 = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %3 = mul i32 %2, 4
  %4 = mul i32 %2, %2
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %1, i32 %3, i32 undef, i32 %4,";
    assert!(listing.contains(code), "{listing}");
}

fn smallest_metadata(out: &mut Annotated) {
    out.record(2, &[3, 1], "node 0 is i32 0: type 3, value 1");
    out.record(2, &[3, 2], "node 1 is i32 1");
    out.record(2, &[3, 3], "node 2 is i32 4");
    out.record(2, &[3, 4], "node 3 is i32 6");
    out.record(2, &[2, 0], "node 4 is @main: type 2, value 0");
    out.record(1, &text(&[], "cs"), "node 5 is \"cs\"");
    out.record(1, &text(&[], "main"), "node 6 is \"main\"");
    out.record(3, &[2, 1], "node 7 is {1, 0}: nodes 1 and 0, each plus one");
    out.record(3, &[6, 4, 1], "node 8 is {\"cs\", 6, 0}");
    out.record(3, &[2, 2, 2], "node 9 is {1, 1, 1}");
    out.record(3, &[3, 10], "node 10 is {4, node 9}: tag 4 is the group's size");
    out.record(3, &[5, 7, 0, 0, 11], "node 11 is {@main, \"main\", null, null, node 10}");
    for (name, node) in [("dx.version", 7), ("dx.shaderModel", 8), ("dx.entryPoints", 11)] {
        out.record(4, &text(&[], name), &format!("the name \"{name}\""));
        out.record(10, &[node], &format!("that name lists node {node}"));
    }
}

fn smallest_bitcode() -> Annotated {
    Annotated::module(|out| {
        out.record(1, &[1], "version 1");
        out.block(17, "types", |out| {
            out.record(1, &[4], "there are 4");
            out.record(2, &[], "type 0 is void");
            out.record(21, &[0, 0], "type 1 is a function, not variadic, that gives type 0");
            out.record(8, &[1, 0], "type 2 points to type 1, in address space 0");
            out.record(7, &[32], "type 3 is i32");
        });
        out.record(2, &text(&[], TRIPLE), &format!("the triple, \"{TRIPLE}\""));
        out.record(3, &text(&[], DataLayout::MinPrecision.as_str()), "the data layout");
        out.record(8, &[1, 0, 0, 0, 0, 0, 0, 0], "value 0 is a function of type 1, with a body");
        out.block(11, "constants", |out| {
            out.record(1, &[3], "those that follow have type 3");
            out.record(2, &[], "value 1 is zero");
            for (number, value) in [(2, 1), (3, 4), (4, 6)] {
                out.record(4, &[value * 2], &format!("value {number} is {value}, doubled"));
            }
        });
        out.block(15, "metadata", smallest_metadata);
        out.block(14, "symbols", |out| out.record(1, &text(&[0], "main"), "value 0 is \"main\""));
        out.block(12, "the body", |out| {
            out.record(1, &[1], "it has 1 basic block");
            out.record(10, &[], "ret void");
        });
    })
}

/// The container up to the bitcode, as runs of bytes with a note on each. The digest is zeros.
fn smallest_envelope(bitcode_size: u32) -> Vec<(Vec<u8>, String)> {
    let run = |name: &str, words: &[u32], note: &str| {
        let words = words.iter().flat_map(|word| word.to_le_bytes());
        (name.bytes().chain(words).collect(), note.to_owned())
    };
    let (program, start) = (24 + bitcode_size, 172);
    vec![
        run("DXBC", &[], "DXBC"),
        run("", &[0; 4], "the digest of all that follows"),
        run("", &[1], "version 1.0"),
        run("", &[start + bitcode_size], &format!("{} bytes in all", start + bitcode_size)),
        run("", &[5], "5 parts"),
        run("", &[52, 68, 84, 100], "which start at bytes 52, 68, 84, 100"),
        run("", &[140], "and 140"),
        run("SFI0", &[8, 0, 0], "SFI0, 8 bytes: no optional features"),
        run("ISG1", &[8, 0, 8], "ISG1, 8 bytes: no inputs, which would start at 8"),
        run("OSG1", &[8, 0, 8], "OSG1, 8 bytes: no outputs"),
        run("PSV0", &[32, 24], "PSV0, 32 bytes; 24 bytes of run-time information:"),
        run("", &[0; 4], "  nothing that is particular to the stage"),
        run("", &[0, u32::MAX], "  any wave size will do"),
        run("", &[0], "no resources"),
        run("DXIL", &[program], &format!("DXIL, {program} bytes")),
        run("", &[0x5_0060], "stage 5 (compute), shader model 6.0"),
        run("", &[program / 4], &format!("{} words, from the previous field on", program / 4)),
        run("DXIL", &[0x100], "DXIL, version 1.0"),
        run("", &[16, bitcode_size], "the bitcode: its offset from those letters, and its size"),
    ]
}

#[test]
fn the_smallest_shader_is_valid_and_its_page_is_current() {
    let bitcode = smallest_bitcode();
    let envelope = smallest_envelope(bitcode.bytes().len() as u32);
    let mut container: Vec<u8> = envelope.iter().flat_map(|(bytes, _)| bytes.clone()).collect();
    container.extend(bitcode.bytes());
    dxilc_container::sign(&mut container).unwrap();
    let listing = accepted(&container);

    let (mut bytes, mut offset) = (format!("byte  {:47}  meaning\n", "contents"), 0);
    for (run, note) in &envelope {
        let hex = container[offset..][..run.len()].iter().map(|byte| format!("{byte:02X}"));
        writeln!(bytes, "{offset:4}  {:47}  {note}", hex.collect::<Vec<_>>().join(" ")).unwrap();
        offset += run.len();
    }
    let (size, bits) = (container.len(), bitcode.page());
    let page =
        format!(include_str!("smallest-shader.template"), size, listing, bytes, offset, bits);
    expect_page(in_repository("docs/spec/smallest-shader.md"), &page);
}
