//! A compiled shader: its container, and what can be asked about it.

use dxilc_container::{self as dxil, AssembleOptions, Digest, PartName, ProgramHeader};
use dxilc_downgrade::DataLayout;
use dxilc_inspect::{CheckOptions, Rule};
use dxilc_passes::Emitted;

use crate::apart;
use crate::companions::{Background, Companions, Finished};
use crate::compilation::Compilation;
use crate::description::Description;
use crate::timing::Stopwatch;
use crate::{
    DebugLevel, Diagnostic, Error, Ops, Options, PatchTable, PrintfTable, Reflection, Result,
    RootSignature, SpecConstant, Timing,
};

/// A signed DXIL container. Its reflection and patch table are worked out only when asked for.
#[derive(Clone, Debug)]
pub struct Output {
    bytes: Vec<u8>,
    warnings: Vec<Diagnostic>,
    notes: Vec<Diagnostic>,
    remarks: Vec<Diagnostic>,
    timings: Vec<Timing>,
    digest: Digest,
    bitcode_start: usize,
    patches: Vec<dxilc_bitcode::Patch>,
    ops: Ops,
    printf_table: PrintfTable,
    companions: Companions,
    pub(crate) description: Description,
}

impl Output {
    /// Downgrades a module of `dx.op` calls, and writes and signs its container.
    pub(crate) fn assemble(
        shader: Compilation<'_, '_>,
        emitted: Emitted,
        options: &Options,
        stopwatch: &mut Stopwatch,
    ) -> Result<Self> {
        let Emitted { program, resources, root_signature, warnings: late_warnings, experimental } =
            emitted;
        let own_root = root_signature.map(RootSignature);
        let stored_root = own_root.as_ref().filter(|_| !options.strip_root_signature);
        let layout =
            if program.native_16_bit { DataLayout::Native16Bit } else { DataLayout::MinPrecision };
        let mut traces = (options.debug_info.level == DebugLevel::Full).then(Vec::new);
        let module = dxilc_downgrade::downgrade_traced(&shader.module, layout, traces.as_mut());
        let mut module = module.map_err(|error| {
            match shader.interface.original {
                // A library may hold what the passes leave to its callers.
                Some(_) => Error::unsupported(error),
                // Shader IR may pass any pointer, and only here is its target known.
                None if error.is_about_payload() => Error::invalid(format_args!(
                    "a payload must be a whole variable of its struct: {error}"
                )),
                None => Error::internal(error),
            }
        })?;
        stopwatch.lap("downgrade");

        let digest = if experimental { Digest::Preview } else { Digest::Real };
        let how = AssembleOptions { digest, root_signature: stored_root.map(|it| &it.0) };
        let assembled = dxil::assemble(&mut module, &program, options.ops.table(), how)
            .map_err(Error::unsupported)?;
        let notes = shader.notes();
        let Compilation {
            interface,
            mut warnings,
            remarks,
            printf_table,
            kept_parts,
            background,
            ..
        } = shader;
        warnings.extend(late_warnings);
        if interface.original.as_ref().is_none_or(|it| it.is_from_source) {
            warnings.extend(apart::warnings(&program, assembled.flags, options));
        }
        if let Some(signature) = stored_root {
            warnings.extend(signature.admit(&program, assembled.flags)?);
        }
        if experimental {
            warnings.push(Diagnostic::new(
                "the shader uses an experimental op or model, so it has the preview digest, and retail \
                 runtimes refuse it",
            ));
        }
        let mut output = Self {
            bytes: assembled.bytes,
            warnings,
            notes,
            remarks,
            timings: Vec::new(),
            digest,
            bitcode_start: assembled.bitcode.start,
            patches: assembled.patches,
            ops: options.ops.clone(),
            printf_table,
            companions: Companions::default(),
            description: Description {
                program,
                flags: assembled.flags,
                has_stream_output: options.stream_output
                    || interface.entries.iter().any(|entry| entry.modes.transform_feedback),
                own_root_signature: own_root.map(|it| it.0),
                interface,
                resource_indices: resources,
            },
        };
        if options.embed_root_signature {
            output.embed_root_signature(&RootSignature::new([&output])?)?;
        }
        if output.description.interface.original.is_some() {
            output.finish_recompiled(kept_parts)?;
        }
        stopwatch.lap("assemble");
        if options.wants_companions() {
            output.add_companions(module, traces.unwrap_or_default(), background, options)?;
            stopwatch.lap("describe");
        }
        output.timings = std::mem::take(&mut stopwatch.laps);
        Ok(output)
    }

    /// Adds the parts that stay, and checks the whole: the interface of what was DXIL is taken on trust,
    /// and may not suit another model, other bindings or what a pass has added.
    fn finish_recompiled(&mut self, mut kept: Vec<(PartName, &[u8])>) -> Result<()> {
        let Description { program, interface, .. } = &self.description;
        let places = |it: &dxil::Program| {
            Vec::from_iter(it.resources.iter().map(|it| (it.space, it.register)))
        };
        let has_moved =
            interface.original.as_ref().is_some_and(|it| places(&it.program) != places(program));
        if has_moved && kept.extract_if(.., |part| part.0 == PartName::STATISTICS).count() > 0 {
            self.warnings.push(Diagnostic::new(
                "the resources have changed, so DXC's reflection data is dropped",
            ));
        }
        if !kept.is_empty() {
            let reflection = kept.iter().find(|part| part.0 == PartName::STATISTICS);
            let restated = reflection.and_then(|part| dxil::with_model_of(program, part.1));
            let kept = kept.into_iter().map(|(name, data)| {
                (name, restated.as_deref().filter(|_| name == PartName::STATISTICS).unwrap_or(data))
            });
            let container = dxil::Container::read(&self.bytes).map_err(Error::internal)?;
            let parts = container.parts.iter().map(|part| (part.name, part.data)).chain(kept);
            let mut bytes = dxil::write_container(parts).map_err(Error::unsupported)?;
            dxil::sign_with(&mut bytes, self.digest).map_err(Error::internal)?;
            self.replace_bytes(bytes)?;
        }
        match first_fault(&self.bytes, &self.ops, false) {
            Some(fault) => Err(Error::unsupported(format_args!(
                "the shader cannot be written as valid DXIL: {fault}"
            ))),
            None => Ok(()),
        }
    }

    fn add_companions(
        &mut self,
        module: dxilc_bitcode::Module,
        traces: Vec<dxil::debug::Trace>,
        background: Option<Background>,
        options: &Options,
    ) -> Result<()> {
        let container = dxil::Container::read(&self.bytes).map_err(Error::internal)?;
        let mut parts = Vec::from_iter(container.parts.iter().map(|part| (part.name, part.data)));
        let shader = Finished { container, module, description: &self.description, traces };
        let added;
        (self.companions, added) =
            Companions::make(shader, background, options, &mut self.warnings)?;
        // Where DXC has them.
        let is_later = |name| matches!(name, PartName::HASH | PartName::PROGRAM);
        let at = parts.iter().take_while(|part| !is_later(part.0)).count();
        parts.splice(at..at, added.iter().map(|(name, data)| (*name, &data[..])));
        let mut bytes = dxil::write_container(parts).map_err(Error::limit)?;
        dxil::sign_with(&mut bytes, self.digest).map_err(Error::internal)?;
        self.replace_bytes(bytes)
    }

    fn replace_bytes(&mut self, bytes: Vec<u8>) -> Result<()> {
        let moved =
            dxil::Container::read(&bytes).and_then(|moved| moved.required_part(PartName::PROGRAM));
        self.bitcode_start = moved.map_err(Error::internal)?.offset + ProgramHeader::SIZE;
        self.bytes = bytes;
        Ok(())
    }

    /// The container, as Direct3D 12 takes it.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The container, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// What was dropped or moved on the way.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What is emulated only because the shader model is low. Each names the model that has an op for it.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// Empty unless [`Options::record_remarks`](crate::Options::record_remarks) was set. Each starts with
    /// the name of its pass, and has a line if the input was SPIR-V with lines.
    pub fn remarks(&self) -> &[Diagnostic] {
        &self.remarks
    }

    /// Empty unless [`Options::record_timings`](crate::Options::record_timings) was set.
    pub fn timings(&self) -> &[Timing] {
        &self.timings
    }

    /// The formats that the shader prints with. Empty if its printf calls were stripped.
    pub fn printf_table(&self) -> &PrintfTable {
        &self.printf_table
    }

    /// The file of debug information, if [`Options::debug_info`](crate::Options::debug_info) asked for any.
    pub fn pdb(&self) -> Option<&[u8]> {
        self.companions.pdb.as_ref().map(|pdb| &*pdb.1)
    }

    /// The name under which a debugger looks for that file.
    pub fn pdb_name(&self) -> Option<&str> {
        self.companions.pdb.as_ref().map(|pdb| &*pdb.0)
    }

    /// What DXC's `-Fre` writes and `IDxcUtils::CreateReflection` reads, if
    /// [`Options::direct3d_reflection`](crate::Options::direct3d_reflection) was set.
    pub fn direct3d_reflection(&self) -> Option<&[u8]> {
        self.companions.reflection.as_deref()
    }

    /// Whether the host must fill and bind the runtime data. Cheaper than the whole reflection.
    pub fn requires_runtime_data(&self) -> bool {
        self.description.requires_runtime_data()
    }

    /// Resources, signatures and the rest of what a host needs to know.
    pub fn reflection(&self) -> Reflection {
        Reflection::new(&self.description, self.ops.table())
    }

    /// The container as text, much as DXC's disassembler prints it.
    pub fn listing(&self) -> Result<String> {
        dxilc_inspect::listing(&self.bytes, self.ops.table()).map_err(Error::internal)
    }

    /// Where the specialization constants lie in [`bytes`](Self::bytes). Without
    /// [`Options::patchable`](crate::Options::patchable), none of them can be set.
    pub fn patch_table(&self) -> PatchTable {
        // A debugger runs the copy of the code that has its lines.
        let copy =
            dxil::Container::read(&self.bytes).ok().and_then(|it| it.part(PartName::DEBUG_PROGRAM));
        let copy = copy.map(|part| (part.offset + ProgramHeader::SIZE, &self.companions.patches));
        let places = [(self.bitcode_start, &self.patches)].into_iter().chain(copy);
        let places = places.flat_map(|(start, all)| {
            all.iter().map(move |it| (it.id, 8 * start as u64 + it.bit_offset))
        });
        let constants = self.description.interface.spec_constants.iter().map(|constant| {
            let own = places.clone().filter(|place| constant.patchable && place.0 == constant.id);
            (SpecConstant::new(constant), own.map(|place| place.1).collect())
        });
        PatchTable::new(self.bytes.len(), constants)
    }

    /// Stores a root signature in the container, in place of any that it has. The code moves, so
    /// take the [`patch_table`](Self::patch_table) afterwards.
    pub fn embed_root_signature(&mut self, signature: &RootSignature) -> Result<()> {
        let container = dxil::Container::read(&self.bytes).map_err(Error::internal)?;
        let bytes = signature.0.embed(&container, self.digest).map_err(Error::unsupported)?;
        self.replace_bytes(bytes)
    }
}

impl RootSignature {
    /// Covers every resource of one shader, or of all shaders of a pipeline. A ray-tracing shader's
    /// record is left to a local root signature.
    ///
    /// Where shaders bring a root signature along, as HLSL's `[RootSignature]`, it is that one. They
    /// must agree on it, and it must fit the others too.
    pub fn new<'a>(shaders: impl IntoIterator<Item = &'a Output>) -> Result<Self> {
        let shaders: Vec<_> = shaders.into_iter().map(|shader| &shader.description).collect();
        Self::brought_by(&shaders)?.map_or_else(|| Self::covering(shaders.into_iter()), Ok)
    }
}

pub(crate) fn first_fault(
    container: &[u8],
    ops: &Ops,
    is_unsigned: bool,
) -> Option<dxilc_inspect::Fault> {
    let faults = dxilc_inspect::check(
        container,
        ops.table(),
        CheckOptions::default().accept_preview_digest(true),
    );
    faults.into_iter().find(|it| it.rule.is_fatal() && !(is_unsigned && it.rule == Rule::Digest))
}
