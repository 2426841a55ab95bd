//! The module outside its function bodies: header strings, versions, flags, and what it declares.

use dxilc_bitcode::{ConstantKind, DataLayout, Linkage, Metadata, Module, Op, TRIPLE, Value};
use dxilc_container::{Declared, ShaderFlags, ShaderKind, Version, shader_flags};
use dxilc_ops::OpTable;

use super::{Faults, Rule};
use crate::shader::{Shader, is_op_function};

const KNOWN_METADATA: &[&str] = &[
    "dx.version",
    "dx.valver",
    "dx.shaderModel",
    "dx.resources",
    "dx.typeAnnotations",
    "dx.viewIdState",
    "dx.entryPoints",
    "dx.rootSignature",
    "dx.subobjects",
    "dx.counters",
    "dx.dxrPayloadAnnotations",
    "dx.intermediateOptions",
    "dx.source.contents",
    "dx.source.defines",
    "dx.source.mainFileName",
    "dx.source.args",
    "llvm.ident",
    "llvm.module.flags",
    "llvm.dbg.cu",
];

const KNOWN_ATTACHMENTS: &[&str] = &[
    "dx.precise",
    "dx.nonuniform",
    "dx.controlflow.hints",
    "dx.temp",
    "dx.dbg.varlayout",
    "llvm.loop",
    "tbaa",
    "range",
    "noalias",
    "alias.scope",
    "dbg",
];

pub(super) fn check(shader: &Shader, ops: &OpTable, faults: &mut Faults) {
    let (module, program) = (&shader.module, &shader.declared.program);
    if module.triple != TRIPLE {
        faults.add(Rule::Triple, format_args!("it is {:?}, not {TRIPLE:?}", module.triple));
    }
    let layout =
        if program.native_16_bit { DataLayout::Native16Bit } else { DataLayout::MinPrecision };
    if module.data_layout != layout.as_str() {
        faults.add(Rule::DataLayout, format_args!("it should be {:?}", layout.as_str()));
    }
    check_metadata_names(module, faults);
    check_versions(&shader.declared, faults);
    check_flags(shader, ops, faults);
    check_uses(module, program.is_library(), program.shader_model, faults);
    check_recursion(module, faults);
}

fn check_metadata_names(module: &Module, faults: &mut Faults) {
    for named in
        module.named_metadata.iter().filter(|named| !KNOWN_METADATA.contains(&&*named.name))
    {
        faults.add(
            Rule::MetadataUnknown,
            format_args!("DXIL has no named metadata {:?}", named.name),
        );
    }
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    for attachment in bodies.flat_map(|body| &body.attachments) {
        let kind = &module[attachment.kind];
        if !KNOWN_ATTACHMENTS.contains(&kind) {
            faults.add(Rule::MetadataUnknown, format_args!("an instruction cannot carry {kind:?}"));
        }
    }
}

fn check_versions(declared: &Declared, faults: &mut Faults) {
    let (program, model) = (&declared.program, declared.program.shader_model);
    if declared.dxil_version != Version::new(1, model.minor) {
        faults.add(
            Rule::Version,
            format_args!("DXIL {} does not go with shader model {model}", declared.dxil_version),
        );
    }
    let stages = program.entry_points.iter().map(|entry| entry.stage.kind());
    for kind in stages.chain([program.kind]) {
        let least = Version::model(match kind {
            ShaderKind::Mesh | ShaderKind::Amplification => 5,
            ShaderKind::Library => 3,
            _ => 0,
        });
        if model < least {
            return faults
                .add(Rule::Version, format_args!("shader kind {kind} needs shader model {least}"));
        }
    }
}

fn check_flags(shader: &Shader, ops: &OpTable, faults: &mut Faults) {
    let Declared { program, flags, .. } = &shader.declared;
    let needed = shader_flags(&shader.module, program, ops);
    let mut free = ShaderFlags::CHOSEN;
    if program.validator >= Version::validator(9) {
        free |= ShaderFlags::SAMPLER_FEEDBACK;
    }
    for (wrong, what) in
        [(needed - *flags - free, "lack"), (*flags - needed - free, "needlessly have")]
    {
        if !wrong.is_empty() {
            faults.add(
                Rule::ShaderFlags,
                format_args!("they {what} {}", crate::reflect::flag_names(wrong).join(", ")),
            );
        }
    }
    let least = Version::model(needed.least_model_in(ops));
    if program.shader_model < least {
        let late = needed
            .iter()
            .filter(|flag| flag.least_model_in(ops) == least.minor)
            .collect::<ShaderFlags>();
        let late = if late.is_empty() { ShaderFlags::NATIVE_16_BIT } else { late };
        faults.add(
            Rule::FeatureModel,
            format_args!(
                "{} needs shader model {least}",
                crate::reflect::flag_names(late).join(", ")
            ),
        );
    }
}

fn callees(module: &Module, function: usize) -> impl Iterator<Item = usize> {
    let instructions = module.functions[function].body.iter().flat_map(|body| body.instructions());
    instructions.filter_map(|instruction| match instruction.op {
        Op::Call { callee, .. } => Some(callee.index()),
        _ => None,
    })
}

/// Whether code, an initializer or metadata reaches each global variable.
fn used_globals(module: &Module, metadata_counts: bool) -> Vec<bool> {
    let mut constants = vec![false; module.constants().len()];
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    for operand in bodies.flat_map(|body| body.all_operands()) {
        if let Value::Constant(id) = operand {
            constants[id.index()] = true;
        }
    }
    for id in module.globals.iter().filter_map(|global| global.initializer) {
        constants[id.index()] = true;
    }
    for node in module.metadata().iter().filter(|_| metadata_counts) {
        if let Metadata::Constant(id) = node {
            constants[id.index()] = true;
        }
    }
    let mut globals = vec![false; module.globals.len()];
    for (index, constant) in module.constants().iter().enumerate().rev() {
        if constants[index] {
            constant.kind.operands().iter().for_each(|operand| constants[operand.index()] = true);
            if let ConstantKind::Global(global) = constant.kind {
                globals[global.index()] = true;
            }
        }
    }
    globals
}

fn check_uses(module: &Module, is_library: bool, model: Version, faults: &mut Faults) {
    let mut called = vec![false; module.functions.len()];
    for callee in (0..module.functions.len()).flat_map(|function| callees(module, function)) {
        called[callee] = true;
    }
    for (function, called) in module.functions.iter().zip(called) {
        let name = &*function.name;
        let is_reserved = name.starts_with("dx.") || name.starts_with("llvm.");
        let is_allowed_intrinsic = name.starts_with("llvm.dbg.")
            || (name.starts_with("llvm.lifetime.") && model >= Version::model(6));
        if function.body.is_some() {
            if is_reserved {
                faults.add(
                    Rule::ForeignFunction,
                    format_args!("the module defines {name}, a reserved name"),
                );
            }
        } else if !called {
            faults.add(Rule::UnusedDeclaration, format_args!("nothing calls {name}"));
        } else if !is_op_function(name) && !is_allowed_intrinsic && (is_reserved || !is_library) {
            faults.add(
                Rule::ForeignFunction,
                format_args!("{name} is neither a DXIL op nor defined here"),
            );
        }
    }
    for (global, used) in module.globals.iter().zip(used_globals(module, is_library)) {
        if !used
            && global.linkage != Linkage::Appending
            && !(is_library && global.linkage == Linkage::External)
        {
            faults.add(
                Rule::UnusedDeclaration,
                format_args!("nothing uses the variable {}", global.name),
            );
        }
    }
}

/// Peels off functions that nothing calls; whatever stays is in or below a cycle.
fn check_recursion(module: &Module, faults: &mut Faults) {
    let mut callers = vec![0usize; module.functions.len()];
    (0..callers.len())
        .flat_map(|function| callees(module, function))
        .for_each(|callee| callers[callee] += 1);
    let mut free: Vec<usize> =
        (0..callers.len()).filter(|&function| callers[function] == 0).collect();
    while let Some(function) = free.pop() {
        for callee in callees(module, function) {
            callers[callee] -= 1;
            if callers[callee] == 0 {
                free.push(callee);
            }
        }
    }
    if let Some((function, _)) = module
        .functions
        .iter()
        .zip(callers)
        .find(|(function, left)| *left > 0 && function.body.is_some())
    {
        faults.add(Rule::Recursion, format_args!("a cycle of calls reaches {}", function.name));
    }
}
