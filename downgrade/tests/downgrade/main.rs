//! Small modules through the downgrade and the writer. DXC reads what comes out.

mod refusals;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use dxilc_container::{AssembleOptions, EntryPoint, Program, Resource, ResourceClass};
use dxilc_container::{ResourceKind, ShaderKind, Stage, Version, assemble, sign};
use dxilc_downgrade::{DataLayout, Error, downgrade};
use dxilc_harness::{Dxc, tools};
use dxilc_llvm_glue::{Context, Module};
use dxilc_ops::OpTable;

fn downgraded(text: &str, layout: DataLayout) -> Result<dxilc_bitcode::Module, Error> {
    let context = Context::default();
    let module = Module::parse(&context, "case", text.as_bytes()).unwrap();
    module.verify().unwrap();
    downgrade(&module, layout)
}

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/downgrade/cases")
}

#[test]
fn dxc_lists_each_case_as_its_check_lines_say() {
    let (dxc, scratch) = (Dxc::new().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let paths: Vec<_> = fs::read_dir(cases()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let check = |path: &PathBuf| -> Result<(), Box<dyn std::error::Error>> {
        let module = downgraded(&fs::read_to_string(path)?, DataLayout::Native16Bit)?;
        fs::write(&scratch, dxc.disassemble(&dxilc_bitcode::write(&module).bytes)?)?;
        let mut file_check = Command::new(tools::llvm_tool("FileCheck")?);
        tools::run(file_check.arg(path).arg("--input-file").arg(scratch.path()))?;
        Ok(())
    };
    let failure = |path| check(path).err().map(|error| format!("{path:?}: {error}"));
    let failures: Vec<_> = paths.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn the_caller_chooses_the_data_layout() {
    for layout in [DataLayout::MinPrecision, DataLayout::Native16Bit] {
        assert_eq!(downgraded("", layout).unwrap().data_layout, layout.as_str());
    }
}

#[test]
fn a_whole_shader_is_valid_before_and_after_a_patch() {
    let text = fs::read_to_string(cases().join("whole_shader.ll")).unwrap();
    let mut module = downgraded(&text, DataLayout::MinPrecision).unwrap();
    let mut program = Program::new(ShaderKind::Compute, Version::model(0));
    let stage = Stage::Compute { threads: [4, 1, 1], wave_size: None };
    program.entry_points.push(EntryPoint::new("main", stage));
    program.resources.push(Resource::new(ResourceClass::Uav, ResourceKind::RawBuffer, 0, 0));
    let options = AssembleOptions::default();
    let mut shader = assemble(&mut module, &program, OpTable::standard(), options).unwrap();
    let dxc = Dxc::new().unwrap();
    dxc.validate(&shader.bytes).unwrap();

    let [patch] = shader.patches[..] else { panic!("{:?}", shader.patches) };
    assert_eq!(patch.id, 12);
    dxilc_bitcode::patch(&mut shader.bytes[shader.bitcode], patch.bit_offset, 1 << 31).unwrap();
    sign(&mut shader.bytes).unwrap();
    dxc.validate(&shader.bytes).unwrap();
    let listing = dxc.disassemble(&shader.bytes).unwrap();
    assert_eq!(listing.matches("-2147483648").count(), 2, "{listing}");
}
