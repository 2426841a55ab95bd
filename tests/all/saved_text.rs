//! The library reads text with a byte-order mark and CRLF, as `read_to_string` leaves them.

use dxilc::{Compiler, Options, PatchTable, PrintfTable};
use dxilc_container::{RootSignature, root_signature::RootVersion};
use dxilc_harness::run::Test;
use dxilc_ops::OpTable;

fn stored(name: &str) -> String {
    std::fs::read_to_string(format!("tests/stored/1/{name}")).unwrap()
}

#[track_caller]
fn read_alike<T: PartialEq>(text: &str, read: impl Fn(&str) -> T) -> T {
    let clean = read(text);
    assert!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))) == clean);
    clean
}

#[test]
fn text_that_windows_saved_gives_the_same() {
    let ops = OpTable::standard();
    let container = read_alike(&stored("fragment.ll"), |text| {
        Compiler::new().compile_ir(text.as_bytes(), &Options::default()).unwrap().into_bytes()
    });
    let root = read_alike("CBV(b0),\nUAV(u0)\n", |text| {
        RootSignature::parse(text, RootVersion::V1_1).unwrap().to_string()
    });
    let listing = dxilc_inspect::listing(&container, ops).unwrap();
    read_alike(
        &format!("; Root signature 1.1:\n;   {}\n{listing}", root.replace('\n', " ")),
        |text| dxilc_inspect::assemble_listing(text, ops).unwrap().bytes,
    );
    read_alike(&stored("ops.td"), |text| {
        let table = ops.extended("ops.td", text).unwrap();
        format!("{:?}", (&table.ops, &table.rules, &table.spirv_bindings))
    });
    read_alike(&stored("patch.json"), |text| PatchTable::from_json(text).unwrap().to_json());
    read_alike(&stored("printf.json"), |text| PrintfTable::from_json(text).unwrap().to_json());
    read_alike(&stored("shader.test"), |text| format!("{:?}", Test::parse(text).unwrap()));
}
