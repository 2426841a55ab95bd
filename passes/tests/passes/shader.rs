//! Shader IR as the tests write it, and its way to a container.

use dxilc_container::{AssembleOptions, assemble};
use dxilc_downgrade::{DataLayout, downgrade};
use dxilc_harness::suite::DXC;
use dxilc_llvm_glue::{Context, Module};
use dxilc_ops::OpTable;
use dxilc_passes::{Emitted, Job, Options, Pipeline};
use dxilc_shader_ir::{
    Emitter, Interface, Intrinsic, Result, new_module, read_interface, set_target,
};
use std::collections::BTreeSet;

/// A compute shader whose resource 0 is a storage buffer.
const DEFAULT_INTERFACE: &str = "{'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}],
    'resources': [{'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write'}]}";

/// Reads a module. Intrinsics need no declarations, and the interface is that of the lines that start
/// with `; INTERFACE:`, or else the default.
pub fn parse<'c>(context: &'c Context, text: &str) -> (Module<'c>, Interface) {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(';'));
    let names =
        code.flat_map(|line| line.split('@').skip(1)).filter_map(|rest| rest.split('(').next());
    let declarations = new_module(context);
    let emitter = Emitter::new(&declarations);
    for name in names.filter(|name| name.starts_with("shader.")).collect::<BTreeSet<_>>() {
        let stem = Intrinsic::strip_overload(name);
        let overload = match name[stem.len()..].split_at_checked(2) {
            Some((".f", bits)) => context.float(bits.parse().unwrap()),
            Some((_, bits)) => context.int(bits.parse().unwrap()),
            None => emitter.i32,
        };
        Intrinsic::named(stem).map(|intrinsic| emitter.declaration(intrinsic, overload));
    }
    let declarations = declarations.to_string();
    let declarations: Vec<_> = declarations
        .lines()
        .filter(|it| it.starts_with("declare") || it.starts_with("attributes"))
        .collect();

    let json: String = text.lines().filter_map(|line| line.strip_prefix("; INTERFACE:")).collect();
    let json = if json.is_empty() { DEFAULT_INTERFACE } else { &json };
    let whole = format!(
        "{text}\n{}\n!shader.interface = !{{!999}}\n!999 = !{{i32 1, !\"{json}\"}}",
        declarations.join("\n")
    );
    let module = Module::read_foreign(context, whole.as_bytes()).unwrap();
    set_target(&module, dxilc_shader_ir::DATA_LAYOUT);
    module.verify().unwrap();
    let interface = read_interface(&module).unwrap();
    (module, interface)
}

/// Legalizes and emits a shader, and has DXC validate it.
pub fn finish(job: &mut Job<'_, '_>) -> Result<Emitted> {
    let mut pipeline = Pipeline::new();
    let legal = pipeline.legalize(job)?;
    let check =
        |module: &Module<'_>| module.verify().unwrap_or_else(|error| panic!("{error}\n{module}"));
    check(job.module);
    let emitted = pipeline.emit(job, legal)?;
    check(job.module);
    let layout = if emitted.program.native_16_bit {
        DataLayout::Native16Bit
    } else {
        DataLayout::MinPrecision
    };
    let mut old = downgrade(job.module, layout).unwrap();
    let container =
        assemble(&mut old, &emitted.program, job.table, AssembleOptions::default()).unwrap();
    if !emitted.experimental {
        DXC.validate(&container.bytes).unwrap_or_else(|error| panic!("{error}\n{}", job.module));
    }
    Ok(emitted)
}

pub fn compile(text: &str, options: &Options<'_>) -> Result<Emitted> {
    let context = Context::default();
    let (module, mut interface) = parse(&context, text);
    finish(&mut Job::new(&module, &mut interface, OpTable::standard(), options))
}
