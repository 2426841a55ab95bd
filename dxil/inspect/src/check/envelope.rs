//! The digest, the set of parts, and whether the parts say what the module says.

use std::collections::BTreeSet;
use std::fmt::Debug;

use dxilc_bitcode::Module;
use dxilc_container::{
    Container, Features, PREVIEW_DIGEST, PartName, PipelineState, ProgramHeader, ReadError,
};
use dxilc_container::{
    Program, RuntimeData, Version, derived_parts_like, digest, is_order_disputed, read_signature,
    shader_hash,
};
use dxilc_ops::OpTable;

use super::facts::fields;
use super::metadata::has_debug_information;
use super::{CheckOptions, Faults, Rule, side_parts};
use crate::shader::Shader;

/// The parts that follow from the module: each is there exactly when the module calls for it.
const DERIVED: [PartName; 6] = [
    PartName::FEATURES,
    PartName::INPUTS,
    PartName::OUTPUTS,
    PartName::PATCH_OR_PRIMITIVE,
    PartName::PIPELINE_STATE,
    PartName::RUNTIME_DATA,
];

pub(super) fn check(
    bytes: &[u8],
    container: &Container,
    options: CheckOptions,
    faults: &mut Faults,
) {
    if bytes.len() != container.bytes.len() {
        faults.add(
            Rule::Container,
            format_args!("{} bytes follow the container", bytes.len() - container.bytes.len()),
        );
    }
    // The header has 32 bytes. Each part has an offset, a name and a size.
    let filled = container.parts.iter().fold(32, |size, part| size + 12 + part.data.len());
    if filled != container.bytes.len() {
        faults.add(Rule::Container, "some of its bytes belong to no part");
    }
    match container.digest {
        found if found == digest(container.bytes) => {}
        PREVIEW_DIGEST if options.accept_preview_digest => {}
        PREVIEW_DIGEST => faults
            .add(Rule::Digest, "it is the preview digest, which needs experimental shader models"),
        found if found == [0; 16] => faults.add(Rule::Digest, "the container is not signed"),
        _ => faults.add(Rule::Digest, "it does not match the contents"),
    }
    let mut seen = BTreeSet::new();
    for name in container.parts.iter().map(|part| part.name) {
        if !PartName::KNOWN.iter().any(|&(known, _)| known == name) {
            faults.add(Rule::PartUnknown, format_args!("there is no part called {name}"));
        }
        if !seen.insert(name) {
            faults.add(Rule::PartRepeated, format_args!("{name} is there more than once"));
        }
    }
}

pub(super) fn check_hash(container: &Container, bitcode: &[u8], faults: &mut Faults) {
    let Some(part) = container.part(PartName::HASH) else { return };
    match part.data.split_first_chunk() {
        _ if part.data.len() != 20 => {
            faults.add(Rule::ShaderHash, "the HASH part is not 20 bytes long")
        }
        Some(([0, 0, 0, 0], hash)) if hash != shader_hash(bitcode) => {
            faults.add(Rule::ShaderHash, "the HASH part is not the MD5 of the bitcode");
        }
        _ => {}
    }
}

pub(super) fn check_parts(shader: &Shader, ops: &OpTable, faults: &mut Faults) {
    let (container, program) = (&shader.container, &shader.declared.program);
    let ProgramHeader { kind, shader_model, dxil_version } = shader.header;
    if (kind, shader_model, dxil_version)
        != (program.kind, program.shader_model, shader.declared.dxil_version)
    {
        let module = program.profile();
        faults.add(
            Rule::ProgramHeader,
            format_args!(
                "it says {kind} {shader_model}, DXIL {dxil_version}; the module is {module}"
            ),
        );
    }
    let forbidden =
        if program.is_library() { PartName::ROOT_SIGNATURE } else { PartName::COMPILER_VERSION };
    for forbidden in
        [forbidden, PartName::SOURCE].into_iter().filter(|&it| container.part(it).is_some())
    {
        faults.add(
            Rule::PartForbidden,
            format_args!("{} cannot have {forbidden}", program.profile()),
        );
    }
    if container.part(PartName::COMPILER_VERSION).is_some_and(|it| !is_compiler_version(it.data)) {
        faults.add(Rule::Container, "the VERS part is malformed");
    }
    side_parts::check(shader, faults);
    if let Some(part) = container.part(PartName::DEBUG_PROGRAM)
        && let Some((_, bitcode)) = faults.take(Rule::ProgramHeader, ProgramHeader::read(part.data))
        && let Err(problem) = check_debug_module(bitcode, &shader.module)
    {
        faults.add(Rule::Bitcode, format_args!("in the ILDB part: {problem}"));
    }

    let expected = derived_parts_like(container, &shader.module, program, ops);
    let Some(expected) = faults.take(Rule::Metadata, expected) else {
        return;
    };
    let Some(expected) = faults.take(Rule::Metadata, Container::read(&expected)) else { return };
    for name in DERIVED {
        match (container.part(name), expected.part(name)) {
            (None, None) => {}
            (None, Some(_)) => {
                faults.add(Rule::PartMissing, format_args!("the container has no {name} part"))
            }
            (Some(_), None) => {
                faults.add(Rule::PartForbidden, format_args!("this module cannot have {name}"))
            }
            (Some(found), Some(wanted)) => match difference(name, found.data, wanted.data) {
                Ok(None) if has_valid_layout(program, name, found.data, wanted.data) => {}
                Ok(None) => faults.add(
                    Rule::PartMismatch,
                    format_args!("{name} is not laid out as the validator demands"),
                ),
                Ok(Some(text)) => faults.add(Rule::PartMismatch, format_args!("{name} {text}")),
                Err(error) => faults.add(Rule::PartMismatch, error),
            },
        }
    }
}

/// The validator loads this module to name places in its messages, and does not verify it.
fn check_debug_module(bitcode: &[u8], stripped: &Module) -> Result<(), String> {
    let module = dxilc_bitcode::read_strictly(bitcode).map_err(|error| error.to_string())?;
    let is_version = |&flag: &_| {
        matches!(*fields(&module, Some(flag)), [Some(behaviour), Some(name), Some(value)]
            if matches!(module.as_int(behaviour), Some(1..=6))
                && module.as_str(name) == Some("Debug Info Version")
                && module.as_int(value) == Some(3))
    };
    let flags = module.named("llvm.module.flags").unwrap_or_default();
    if module.data_layout != stripped.data_layout {
        Err("its data layout is not the shader's".into())
    } else if has_debug_information(&module) && !flags.iter().any(is_version) {
        Err("its debug information is not of version 3".into())
    } else {
        Ok(())
    }
}

/// Validators compare bytes, though their builds sort some long signatures differently. From 1.9
/// they compare the contents of PSV0, and disagree on a bit of SFI0.
fn has_valid_layout(program: &Program, name: PartName, found: &[u8], wanted: &[u8]) -> bool {
    let signature = DERIVED[1..4].iter().position(|&it| it == name);
    let is_disputed = |at: usize| is_order_disputed(program.entry_points[0].signatures()[at]);
    found == wanted
        || (program.validator >= Version::validator(9)
            && matches!(name, PartName::FEATURES | PartName::PIPELINE_STATE))
        || (found.len() == wanted.len() && signature.is_some_and(is_disputed))
}

/// Three words and a length, then up to two strings, padded with zeros to a whole word.
fn is_compiler_version(part: &[u8]) -> bool {
    let Some((&[.., a, b, c, d], rest)) = part.split_first_chunk::<16>() else { return false };
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    rest.split_at_checked(length).is_some_and(|(strings, padding)| {
        rest.len() == length.next_multiple_of(4)
            && padding.iter().chain(strings.last()).all(|&byte| byte == 0)
            && strings.iter().filter(|&&byte| byte == 0).count() <= 2
    })
}

/// Compares contents, not bytes, where compilers may lay out the same thing differently.
fn difference(name: PartName, found: &[u8], wanted: &[u8]) -> Result<Option<String>, ReadError> {
    if found == wanted {
        return Ok(None);
    }
    // Builds of validator 1.9 disagree on sampler feedback.
    let settled = |features: Features| features - Features::SAMPLER_FEEDBACK;
    Ok(match name {
        PartName::FEATURES => {
            let read = |part: &[u8]| {
                part.try_into()
                    .ok()
                    .map(u64::from_le_bytes)
                    .map(Features::from_bits_retain)
                    .map(settled)
            };
            first_difference(&read(found), &read(wanted))
        }
        PartName::PIPELINE_STATE => {
            first_difference(&PipelineState::read(found)?, &PipelineState::read(wanted)?)
        }
        PartName::RUNTIME_DATA => {
            first_difference(&RuntimeData::read(found)?, &RuntimeData::read(wanted)?).or_else(
                || {
                    let section = RuntimeData::first_unlike_section(found, wanted)?;
                    Some(format!("differs in its section `{section}` from what the module gives"))
                },
            )
        }
        _ => {
            let mut both = [read_signature(found)?, read_signature(wanted)?];
            both.iter_mut().for_each(|rows| rows.sort());
            first_difference(&both[0], &both[1])
        }
    })
}

/// Names the first field that differs, by way of the indented debug form, which has one on a line.
fn first_difference<T: PartialEq + Debug>(found: &T, wanted: &T) -> Option<String> {
    if found == wanted {
        return None;
    }
    let (found, wanted) = (format!("{found:#?}"), format!("{wanted:#?}"));
    let mut field = "";
    for (found, wanted) in found.lines().zip(wanted.lines()) {
        let [found, wanted] = [found, wanted].map(|line| line.trim().trim_end_matches(','));
        if found != wanted {
            let place = if found.contains(": ") || field.is_empty() {
                String::new()
            } else {
                format!(" in {field}")
            };
            return Some(format!("has `{found}`{place} where the module gives `{wanted}`"));
        }
        field = found.split_once(": ").map_or(field, |(name, _)| name);
    }
    Some("differs from what the module gives".into())
}
