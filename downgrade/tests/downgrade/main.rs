//! Small modules through the downgrade and the writer. DXC reads what comes out.

mod refusals;

use std::fs;
use std::path::Path;

use dxilc_container::{AssembleOptions, Assembled, EntryPoint, Program, Resource, ResourceClass};
use dxilc_container::{ResourceKind, ShaderKind, Stage, Version, assemble, sign};
use dxilc_downgrade::{DataLayout, Error, downgrade};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_harness::suite::{DXC, file_check};
use dxilc_llvm_glue::{Context, Module};
use dxilc_ops::OpTable;

fn downgraded(text: &str, layout: DataLayout) -> Result<dxilc_bitcode::Module, Error> {
    let context = Context::default();
    let module = Module::read_foreign(&context, text.as_bytes()).unwrap();
    module.verify().unwrap();
    downgrade(&module, layout)
}

dxilc_test_listing::each_file!("downgrade/tests/downgrade/cases", check);

fn check(path: &Path) {
    let module = downgraded(&fs::read_to_string(path).unwrap(), DataLayout::Native16Bit).unwrap();
    file_check(path, &DXC.disassemble(&dxilc_bitcode::write(&module).bytes).unwrap()).unwrap();
}

#[test]
fn the_caller_chooses_the_data_layout() {
    for layout in [DataLayout::MinPrecision, DataLayout::Native16Bit] {
        assert_eq!(downgraded("", layout).unwrap().data_layout, layout.as_str());
    }
}

/// Packs a compute shader whose one resource is a raw buffer at u0.
fn assembled(case: &str) -> Assembled {
    let text = fs::read_to_string(format!("tests/downgrade/cases/{case}")).unwrap();
    let mut module = downgraded(&text, DataLayout::MinPrecision).unwrap();
    let mut program = Program::new(ShaderKind::Compute, Version::model(0));
    let stage = Stage::Compute { threads: [1, 1, 1], wave_size: None };
    program.entry_points.push(EntryPoint::new("main", stage));
    program.resources.push(Resource::new(ResourceClass::Uav, ResourceKind::RawBuffer, 0, 0));
    assemble(&mut module, &program, OpTable::standard(), AssembleOptions::default()).unwrap()
}

#[test]
fn a_whole_shader_is_valid() {
    let shader = assembled("whole_shader.ll");
    DXC.validate(&shader.bytes).unwrap();
    assert_eq!(shader.patches.iter().map(|patch| patch.id).collect::<Vec<_>>(), [12]);
}

#[test]
fn a_patched_shader_runs_with_the_new_value() {
    let Assembled { mut bytes, bitcode, patches, .. } = assembled("patchable.ll");
    let mut runner = Runner::new().unwrap();
    for value in [0, 1 << 30, 1 << 31, 0xDEAD_BEEF, u32::MAX] {
        dxilc_bitcode::patch(&mut bytes[bitcode.clone()], patches[0].bit_offset, value).unwrap();
        sign(&mut bytes).unwrap();
        let test = format!(
            "dxilc-test 1
shader compute hlsl
RWByteAddressBuffer data : register(u0);
[numthreads(1, 1, 1)] void main() {{ data.Store2(0, uint2({value}u, 4)); }}
end
buffer data bind=0.0 u32 9 9
dispatch 1
expect data u32 {value} 4"
        );
        let shaders = vec![Compiled { container: bytes.clone(), placements: Vec::new() }];
        let compile = move |_: &Request| Ok(shaders.clone());
        runner.run(&Test::parse(&test).unwrap(), &[Level::Default], &compile).unwrap();
    }
}
