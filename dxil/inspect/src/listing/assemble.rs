//! From a listing, ours or DXC's, back to a container.

use std::collections::HashMap;

use dxilc_bitcode::{Attribute, Module, Op, Parsed};
use dxilc_container::{Container, Declared, PartName, Program, ProgramHeader, ReadError, Version};
use dxilc_container::{derived_parts, read_program, read_signature, renew_metadata};
use dxilc_container::{shader_hash, sign, write_container};
use dxilc_core::{Diagnostic, Error, Result};
use dxilc_ops::OpTable;

use super::carried::{Carried, SIGNATURES, module_hash};
use super::place::Source;
use super::{Bounded, summary, write_module};
use crate::check::{CheckOptions, check};
use crate::shader::{called_op, is_op_function};

/// As DXC has them. The application's own bytes are last, since they need not fill whole words.
const PART_ORDER: [&[u8; 4]; 16] = [
    b"SFI0", b"VERS", b"ISG1", b"OSG1", b"PSG1", b"PSV0", b"RDAT", b"RTS0", b"RDEF", b"SRCI",
    b"ILDB", b"STAT", b"ILDN", b"HASH", b"DXIL", b"PRIV",
];

/// What [`assemble_listing`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// A signed container, even if it has faults.
    pub bytes: Vec<u8>,
    /// What makes it invalid.
    pub faults: Vec<Diagnostic>,
    /// The advice of [`check`], and what the container lacks that the original may have had.
    pub warnings: Vec<Diagnostic>,
}

/// Assembles and checks the text of [`listing`](super::listing), or DXC's. Lines end with LF or
/// CRLF. If the module was edited, what follows from its code is worked out anew.
///
/// # Errors
/// If the text is no module, or its metadata describes no shader that a container can hold.
pub fn assemble_listing(text: &str, ops: &OpTable) -> Result<Assembly> {
    let text = text.trim_start_matches('\u{feff}');
    let source = Source(text);
    let mut carried = Carried::read(source)?;
    let Parsed { mut module, offsets, .. } = dxilc_bitcode::parse_with_kinds(text, &carried.kinds)
        .map_err(|error| Error::invalid(&error).at(|| source.location(error.offset)))?;
    let offsets = offsets_by_function(&module, offsets);
    let declared = read_program(&module).map_err(|error| metadata_error(source, error))?;

    let mut warnings = Vec::from_iter(dxcs_omissions(source, &declared.program, &carried));
    let program = match is_edited(&module, &carried, ops) {
        true => follow_code(&mut module, &declared, &mut carried, &mut warnings, ops)?,
        false => declared.program,
    };
    let bytes = pack(module, &program, carried, ops)?;

    let mut faults = Vec::new();
    for fault in check(&bytes, ops, CheckOptions::default()) {
        let offset = fault.instruction.as_ref().and_then(|(name, at)| offsets.get(name)?.get(*at));
        let location = offset.map(|&offset| source.location(offset)).unwrap_or_default();
        let list = if fault.rule.is_fatal() { &mut faults } else { &mut warnings };
        list.push(Diagnostic::new(fault).at(location));
    }
    Ok(Assembly { bytes, faults, warnings })
}

fn has_debug_information(module: &Module) -> bool {
    module.named("llvm.dbg.cu").is_some()
}

/// Where each instruction of the DXIL part stands in the text.
fn offsets_by_function(module: &Module, offsets: Vec<Vec<usize>>) -> HashMap<String, Vec<usize>> {
    let is_stripped = has_debug_information(module);
    let bodies = module.functions.iter().filter_map(|it| Some((&it.name, it.body.as_ref()?)));
    let functions = bodies.zip(offsets).map(|((name, body), offsets)| {
        let all = body.instructions().iter().zip(offsets);
        let kept = all.filter(|(one, _)| !(is_stripped && module.is_debug_call(one.op)));
        (name.clone(), kept.map(|(_, offset)| offset).collect())
    });
    functions.collect()
}

fn metadata_error(source: Source, error: ReadError) -> Error {
    let line = match &error {
        ReadError::Malformed { place, .. } => source.line_with(&format!("!{place} ")),
        _ => None,
    };
    Error::invalid(error).at(|| line.unwrap_or_default())
}

/// A warning, if this is DXC's listing of a container: it has only the module.
fn dxcs_omissions(source: Source, program: &Program, carried: &Carried) -> Option<Diagnostic> {
    source.line_with("; Resource Bindings:").or_else(|| source.line_with("; shader hash:"))?;
    let has_root = carried.parts.iter().any(|&(name, _)| name == PartName::ROOT_SIGNATURE);
    let lost = match source.line_with("; Subobjects:") {
        Some(_) if program.subobjects.is_empty() => "its subobjects and its reflection",
        _ if program.is_library() || has_root => "its reflection",
        _ => "its reflection and any root signature",
    };
    Some(Diagnostic::new(format_args!(
        "DXC's listing of a container leaves out {lost}; that of `dxilc dis` has it all"
    )))
}

fn is_edited(module: &Module, carried: &Carried, ops: &OpTable) -> bool {
    let mut printed = Bounded(String::new());
    carried.module_hash.is_none_or(|hash| {
        write_module(&mut printed, module, ops).is_err() || module_hash(&printed.0) != hash
    })
}

/// Brings declarations and metadata in line with the code, and drops the parts that went stale.
fn follow_code(
    module: &mut Module,
    declared: &Declared,
    carried: &mut Carried,
    warnings: &mut Vec<Diagnostic>,
    ops: &OpTable,
) -> Result<Program> {
    module.remove_uncalled(|function| is_op_function(&function.name));
    give_attributes(module, ops);
    let program = renew_metadata(module, declared, ops).map_err(Error::invalid)?;
    carried.take(PartName::HASH);
    match carried.take(PartName::STATISTICS) {
        Some(part) if summary::reflected(&part).map(outline) == Some(outline(program.clone())) => {
            carried.parts.push((PartName::STATISTICS, part));
        }
        Some(_) => warnings.push(Diagnostic::new(
            "the STAT part is left out, since its reflection has other resources or signatures",
        )),
        None => {}
    }
    Ok(program)
}

/// Gives each op's declaration that has no attributes those of the table.
fn give_attributes(module: &mut Module, ops: &OpTable) {
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    let calls = bodies.flat_map(|body| body.iter()).filter_map(|(_, instruction, operands)| {
        let Op::Call { callee, .. } = instruction.op else { return None };
        let op = called_op(module, ops, instruction.op, operands)?;
        module[callee].attributes.is_none().then_some((callee, op))
    });
    for (callee, op) in calls.collect::<Vec<_>>() {
        let own = op.attribute().and_then(|attribute| Attribute::from_name(attribute.name()));
        let mut attributes: Vec<_> = own.into_iter().chain([Attribute::NO_UNWIND]).collect();
        attributes.sort();
        module[callee].attributes = module.function_attributes(attributes);
    }
}

/// What a program and its reflection have in common.
fn outline(program: Program) -> impl PartialEq {
    let Program { mut resources, mut entry_points, .. } = program;
    for resource in &mut resources {
        (resource.name, resource.symbol, resource.atomic64_use) = (String::new(), None, false);
    }
    for entry in &mut entry_points {
        entry.root_signature = None;
        let signatures = [&mut entry.inputs, &mut entry.outputs, &mut entry.patch_or_primitive];
        for element in signatures.into_iter().flatten() {
            (element.usage_mask, element.dynamic_mask) = (0, 0);
        }
    }
    (resources, entry_points)
}

fn pack(
    mut module: Module,
    program: &Program,
    mut carried: Carried,
    ops: &OpTable,
) -> Result<Vec<u8>> {
    let mut parts = Vec::new();
    let mut add_module = |name, module: &Module| {
        let (bitcode, mut part) = (dxilc_bitcode::write(module).bytes, Vec::new());
        ProgramHeader::of(program).write(&bitcode, &mut part);
        parts.push((name, part));
        bitcode
    };
    if has_debug_information(&module) {
        add_module(PartName::DEBUG_PROGRAM, &module);
        module.strip_debug_information();
        module
            .named_metadata
            .retain(|it| !it.name.starts_with("dx.source.") && it.name != "dx.binding.table");
    }
    module.named_metadata.retain(|it| it.name != "dx.subobjects");
    let bitcode = add_module(PartName::PROGRAM, &module);
    let stated_hash = carried.take(PartName::HASH);
    if program.validator >= Version::validator(5) {
        let hash = stated_hash.unwrap_or_else(|| [&[0; 4][..], &shader_hash(&bitcode)].concat());
        parts.push((PartName::HASH, hash));
    }

    let derived = derived_parts(&module, program, ops).map_err(Error::invalid)?;
    let stated = SIGNATURES.map(|name| (name, carried.take(name)));
    for part in Container::read(&derived).map_err(Error::internal)?.parts {
        // Where validators disagree on the order of the records, the original's is kept.
        let stated = stated.iter().find(|it| it.0 == part.name).and_then(|it| it.1.as_deref());
        let stated = stated.filter(|stated| sorted_rows(stated) == sorted_rows(part.data));
        parts.push((part.name, stated.unwrap_or(part.data).to_vec()));
    }
    parts.append(&mut carried.parts);
    parts.sort_by_key(|(name, _)| PART_ORDER.iter().position(|&known| *known == name.0));
    let parts = parts.iter().map(|(name, data)| (*name, &data[..]));
    let mut bytes = write_container(parts).map_err(Error::limit)?;
    sign(&mut bytes).map_err(Error::internal)?;
    Ok(bytes)
}

fn sorted_rows(part: &[u8]) -> impl PartialEq {
    read_signature(part).map(|mut rows| {
        rows.sort();
        rows
    })
}
