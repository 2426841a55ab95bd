//! From a module and its description to a signed container, in one call.

use std::borrow::Cow;
use std::ops::Range;

use dxilc_bitcode::{DataLayout, Module};
use dxilc_ops::OpTable;

use crate::PartName;
use crate::bytes::Put;
use crate::digest::{Digest, shader_hash};
use crate::error::WriteError;
use crate::flags::{Features, ShaderFlags};
use crate::layout::{Container, ContainerWriter};
use crate::metadata::{Declared, rewrite_metadata, write_metadata};
use crate::parts::{self, ProgramHeader, RuntimeData};
use crate::program::{EntryPoint, Program, Version};
use crate::root_signature::RootSignature;
use crate::storable::check_storable;
use crate::type_sizes::TypeSizes;
use crate::usage::{Usage, describe_functions, mark_used_columns};
use crate::{ShaderKind, view_id};

#[derive(Clone, Copy, Debug, Default)]
pub struct AssembleOptions<'a> {
    pub digest: Digest,
    /// Stored as the RTS0 part. A library cannot have one.
    pub root_signature: Option<&'a RootSignature>,
}

#[derive(Clone, Debug)]
pub struct Assembled {
    pub bytes: Vec<u8>,
    /// Where the bitcode lies in `bytes`.
    pub bitcode: Range<usize>,
    /// The places of the module's patchable constants, in bits from the start of the *bitcode*.
    pub patches: Vec<dxilc_bitcode::Patch>,
    pub flags: ShaderFlags,
}

/// Everything that follows from a module and its program.
struct Derived<'a> {
    program: Cow<'a, Program>,
    ops: &'a OpTable,
    usage: Usage,
    view_id_state: Cow<'a, [u32]>,
    /// A part to follow where builds of the validator disagree.
    precedent: RuntimeData<'a>,
}

/// Adds the program's metadata to the module, writes it as bitcode, and packs and signs it.
pub fn assemble(
    module: &mut Module,
    program: &Program,
    ops: &OpTable,
    options: AssembleOptions,
) -> Result<Assembled, WriteError> {
    if program.is_library() && options.root_signature.is_some() {
        return Err(WriteError::RootSignature("a library cannot hold one".into()));
    }
    let derived = Derived::annotate(module, program, ops)?;
    let written = dxilc_bitcode::write(module);

    let has_hash = program.validator >= Version::validator(5);
    let more_parts = 1 + usize::from(has_hash) + usize::from(options.root_signature.is_some());
    let mut writer = derived.write_parts(module, more_parts, written.bytes.len())?;
    if let Some(root_signature) = options.root_signature {
        writer.part(PartName::ROOT_SIGNATURE, |out| root_signature.write(out));
    }
    if has_hash {
        writer.part(PartName::HASH, |out| {
            out.put_word(0);
            out.extend_from_slice(&shader_hash(&written.bytes));
        });
    }
    let start = ProgramHeader::SIZE
        + writer
            .part(PartName::PROGRAM, |out| ProgramHeader::of(program).write(&written.bytes, out));
    let mut bytes = writer.finish()?;
    options.digest.store(&mut bytes);
    Ok(Assembled {
        bytes,
        bitcode: start..start + written.bytes.len(),
        patches: written.patches,
        flags: derived.usage.flags,
    })
}

/// The first step of [`assemble`] alone: gives the module its data layout and `dx.*` metadata.
pub fn add_metadata(
    module: &mut Module,
    program: &Program,
    ops: &OpTable,
) -> Result<ShaderFlags, WriteError> {
    Ok(Derived::annotate(module, program, ops)?.usage.flags)
}

/// For a module whose code has changed since it `declared` this: works out again the flags, the
/// columns in use and the view ID state, and gives the program that the metadata then describes.
pub fn renew_metadata(
    module: &mut Module,
    declared: &Declared,
    ops: &OpTable,
) -> Result<Program, WriteError> {
    let mut described = Program { view_id_state: None, ..declared.program.clone() };
    if !described.is_library() && described.validator >= Version::validator(5) {
        described.entry_points.iter_mut().for_each(|entry| mark_used_columns(module, entry, ops));
    }
    let Derived { program, usage, view_id_state, .. } = Derived::of(module, &described, ops)?;
    let is_stated = view_id_state.iter().any(|&word| word != 0);
    let state = if is_stated { view_id_state.into_owned() } else { Vec::new() };
    let program = Program { view_id_state: Some(state), ..program.into_owned() };
    if (&program, usage.flags) != (&declared.program, declared.flags) {
        rewrite_metadata(
            module,
            &program,
            usage.flags,
            program.resources == declared.program.resources,
        )?;
    }
    Ok(program)
}

/// An unsigned container of just those parts that the validator derives from a module and compares.
pub fn derived_parts(
    module: &Module,
    program: &Program,
    ops: &OpTable,
) -> Result<Vec<u8>, WriteError> {
    Derived::of(module, program, ops)?.write_parts(module, 0, 0)?.finish()
}

/// As [`derived_parts`]. Builds of validator 1.9 disagree on two things in the RDAT part: sampler
/// feedback, and the tables for stages other than nodes. In those this follows `container`.
pub fn derived_parts_like(
    container: &Container,
    module: &Module,
    program: &Program,
    ops: &OpTable,
) -> Result<Vec<u8>, WriteError> {
    let part = container.part(PartName::RUNTIME_DATA);
    let part = part.filter(|_| program.validator >= Version::validator(9));
    let precedent = part.and_then(|it| RuntimeData::read(it.data).ok()).unwrap_or_default();
    Derived { precedent, ..Derived::of(module, program, ops)? }.write_parts(module, 0, 0)?.finish()
}

impl<'a> Derived<'a> {
    fn of(module: &Module, described: &'a Program, ops: &'a OpTable) -> Result<Self, WriteError> {
        check_storable(described)?;
        let usage = Usage::of(module, described, ops);
        let mut program = Cow::Borrowed(described);
        for &index in &usage.atomic64_resources {
            if !program.resources[index].atomic64_use {
                program.to_mut().resources[index].atomic64_use = true;
            }
        }
        let view_id_state = match &described.view_id_state {
            _ if described.is_library() || described.validator == Version::validator(0) => {
                Cow::Borrowed(&[][..])
            }
            Some(state) => Cow::Borrowed(&state[..]),
            None => view_id::compute(
                module,
                &described.entry_points[0],
                usage.flags.contains(ShaderFlags::VIEW_ID),
            )
            .into(),
        };
        Ok(Self { program, ops, usage, view_id_state, precedent: RuntimeData::default() })
    }

    fn annotate(
        module: &mut Module,
        program: &'a Program,
        ops: &'a OpTable,
    ) -> Result<Self, WriteError> {
        // Builds of validator 1.9 disagree on whether RDAT describes such an entry point's signatures.
        // Model 6.9 has no earlier validator to name, and gets what the released build wants.
        let is_ambiguous = |entry: &EntryPoint| {
            let kind = entry.stage.kind();
            program.is_library() && !kind.is_ray_tracing() && kind != ShaderKind::Node
        };
        if program.validator >= Version::validator(9)
            && program.shader_model < Version::model(9)
            && program.entry_points.iter().any(is_ambiguous)
        {
            return Err(WriteError::Program(
                "a library with other than ray-tracing shaders needs validator 1.8".into(),
            ));
        }
        let derived = Self::of(module, program, ops)?;
        let layout =
            if program.native_16_bit { DataLayout::Native16Bit } else { DataLayout::MinPrecision };
        layout.as_str().clone_into(&mut module.data_layout);
        write_metadata(
            module,
            &derived.program,
            derived.usage.flags,
            &derived.view_id_state,
            None,
        )?;
        Ok(derived)
    }

    /// Starts a container that has room for `more_parts` after the derived ones.
    fn write_parts(
        &self,
        module: &Module,
        more_parts: usize,
        more_bytes: usize,
    ) -> Result<ContainerWriter, WriteError> {
        let (program, flags) = (&*self.program, self.usage.flags);
        let start = |parts: usize, elements: usize| {
            let capacity = 512 + 96 * elements + 40 * program.resources.len() + more_bytes;
            let mut writer = ContainerWriter::new(1 + parts + more_parts, capacity);
            writer.part(PartName::FEATURES, |out| {
                out.extend_from_slice(&flags.features_in(self.ops).bits().to_le_bytes())
            });
            writer
        };
        if program.is_library() {
            let mut library = describe_functions(module, program, &self.usage, self.ops);
            let precedents = &self.precedent.functions;
            let has_stages =
                precedents.iter().any(|it| it.is_described && it.kind != ShaderKind::Node);
            for (function, precedent) in library.functions.iter_mut().zip(precedents) {
                function.features |= precedent.features & Features::SAMPLER_FEEDBACK;
                function.is_described &= has_stages || function.kind == ShaderKind::Node;
            }
            let mut writer = start(1, program.entry_points.len());
            writer.part(PartName::RUNTIME_DATA, |out| {
                parts::write_runtime_data(&library, program, out)
            });
            return Ok(writer);
        }

        let entry = &program.entry_points[0];
        let dependencies =
            view_id::split(&self.view_id_state, program.kind, flags.contains(ShaderFlags::VIEW_ID))
                .ok_or_else(|| {
                    WriteError::Program(
                        "the counts in the view ID state do not match its length".into(),
                    )
                })?;
        let has_third = !entry.patch_or_primitive.is_empty();
        let mut writer = start(
            3 + usize::from(has_third),
            entry.signatures().iter().map(|list| list.len()).sum(),
        );
        let signatures = [
            (PartName::INPUTS, &entry.inputs, true),
            (PartName::OUTPUTS, &entry.outputs, false),
            (
                PartName::PATCH_OR_PRIMITIVE,
                &entry.patch_or_primitive,
                program.kind == ShaderKind::Domain,
            ),
        ];
        for (name, elements, input) in signatures.into_iter().take(2 + usize::from(has_third)) {
            writer.part(name, |out| {
                parts::write_signature(program, &entry.stage, elements, input, out)
            });
        }
        let group_shared_bytes = match program.kind {
            kind if kind == ShaderKind::Mesh || program.validator >= Version::validator(10) => {
                TypeSizes::of(module).group_shared_bytes(module).min(u32::MAX.into()) as u32
            }
            _ => 0,
        };
        writer.part(PartName::PIPELINE_STATE, |out| {
            parts::write_pipeline_state(
                program,
                entry,
                flags,
                group_shared_bytes,
                &dependencies,
                out,
            );
        });
        Ok(writer)
    }
}
