//! A DXIL container as an input. `docs/dxil-input.md` is its manual.

use dxilc_container::{self as dxil, BYPASS_DIGEST, PartName};
use dxilc_llvm_glue::Context;
use dxilc_passes as passes;

use crate::companions::Background;
use crate::compilation::Compilation;
use crate::compiler::Session;
use crate::ir_input::{choose_entry, ignored_options};
use crate::output::first_fault;
use crate::{
    Compiler, DebugLevel, Diagnostic, Error, Form, Ops, Options, Output, Result, ShaderModel,
};

/// Where a container has its digest.
const DIGEST: std::ops::Range<usize> = 4..20;

impl Compiler {
    /// Compiles a DXIL container from any compiler to one that fits wherever it did: with the same
    /// signatures, bindings, root signature and names. The model stays unless another is asked for.
    ///
    /// The bytes may be anything: what is no sound container is refused before LLVM sees it.
    pub fn compile_dxil(&mut self, container: &[u8], options: &Options) -> Result<Output> {
        self.with_dxil(container, options, |session, shader| session.finish(shader))
    }

    /// As [`emit`](Self::emit), for a container.
    pub fn emit_dxil(&mut self, container: &[u8], options: &Options, form: Form) -> Result<String> {
        self.with_dxil(container, options, |session, shader| session.print(shader, form))
    }

    fn with_dxil<T>(
        &mut self,
        container: &[u8],
        options: &Options,
        work: impl FnOnce(&mut Session<'_>, Compilation<'_, '_>) -> Result<T>,
    ) -> Result<T> {
        self.session(options, |session, _| {
            // Not the compiler's own context, where a foreign module's types would outlive it.
            let context = Context::default();
            context.discard_value_names(true);
            let shader = session.raise(&context, container)?;
            work(session, shader)
        })
    }
}

impl Session<'_> {
    fn raise<'s, 'c>(
        &mut self,
        context: &'c Context,
        bytes: &'s [u8],
    ) -> Result<Compilation<'s, 'c>> {
        let options = self.options;
        let shader = open(bytes, &options.ops)?;
        let dxilc_inspect::Shader { container, mut module, declared, .. } = shader;
        let mut program = declared.program;
        name_resources(&mut program, &container);
        for entry in &mut program.entry_points {
            let outputs = entry.outputs.iter_mut().chain(&mut entry.patch_or_primitive);
            outputs.for_each(|element| element.surplus_indices.clear());
        }
        let read = || Background::of_container(&container, &mut module, options);
        let (background, traces) = options.wants_companions().then(read).unzip();
        self.stopwatch.lap("read");

        let module =
            dxilc_downgrade::upgrade_traced(context, &module, &traces.unwrap_or_default())?;
        let mut interface = passes::raise(&module, program, options.ops.table())?;
        choose_entry(&mut interface, options)?;
        let original = interface.original.as_mut().expect("it was DXIL");
        let root_signature = container.part(PartName::ROOT_SIGNATURE).map_or(&[][..], |it| it.data);
        original.root_signature =
            root_signature.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();
        if options.hlsl_conventions {
            original.free_model();
        }
        self.stopwatch.lap("raise");

        let mut shader = Compilation::new(module, interface);
        shader.warnings = ignored_options(options, "DXIL");
        let has = |name| container.part(name).is_some();
        shader.background = background;
        let is_dropped = options.debug_info.level == DebugLevel::None;
        if is_dropped && (has(PartName::DEBUG_PROGRAM) || has(PartName::DEBUG_NAME)) {
            shader.warnings.push(Diagnostic::new(
                "the debug information does not fit the new code, and is dropped: -Zi renews it",
            ));
        }
        let is_kept = |part: &&dxil::Part<'_>| match part.name {
            PartName::STATISTICS => !(options.strip_reflection || options.direct3d_reflection),
            PartName::PRIVATE => !options.strip_private_data,
            _ => false,
        };
        if !options.hlsl_conventions {
            shader.kept_parts =
                container.parts.iter().filter(is_kept).map(|it| (it.name, it.data)).collect();
        }
        self.run_stage("import", &mut shader, passes::Pipeline::import)?;
        Ok(shader)
    }
}

fn open<'a>(bytes: &'a [u8], ops: &Ops) -> Result<dxilc_inspect::Shader<'a>> {
    let shader = dxilc_inspect::Shader::open(bytes).map_err(|error| match error {
        dxilc_inspect::Error::Container(error @ dxil::ReadError::Unsupported(_)) => {
            Error::unsupported(error)
        }
        error => Error::invalid(format_args!("this is no sound DXIL shader: {error}")),
    })?;
    let (model, newest) = (shader.declared.program.shader_model, ShaderModel::V6_9);
    if model > dxil::Version::model(newest.0) {
        let model = if model.minor == 15 { "lib_6_x".into() } else { model.to_string() };
        return Err(Error::unsupported(format_args!(
            "the shader has model {model}, and dxilc takes up to {newest}"
        )));
    }
    let mut entries = shader.declared.program.entry_points.iter();
    if let Some(node) = entries.find(|it| it.stage.kind() == dxil::ShaderKind::Node) {
        return Err(Error::unsupported(format_args!(
            "{:?} is a work-graph node, which dxilc cannot compile",
            node.name
        )));
    }
    // DXC signs only with Microsoft's validator beside it.
    let is_unsigned = bytes[DIGEST] == [0; 16] || bytes[DIGEST] == BYPASS_DIGEST;
    match first_fault(bytes, ops, is_unsigned) {
        Some(fault) => {
            Err(Error::invalid(format_args!("the container is damaged or invalid: {fault}")))
        }
        None => Ok(shader),
    }
}

/// DXC keeps the names in the module of the STAT part alone.
fn name_resources(program: &mut dxil::Program, container: &dxil::Container<'_>) {
    let read = || {
        let (_, bitcode) =
            dxil::ProgramHeader::read(container.part(PartName::STATISTICS)?.data).ok()?;
        dxil::read_resources(&dxilc_bitcode::read(bitcode).ok()?).ok()
    };
    for (resource, named) in program.resources.iter_mut().zip(read().unwrap_or_default()) {
        let place = |it: &dxil::Resource| (it.class, it.space, it.register);
        if resource.name.is_empty()
            && place(resource) == place(&named)
            && !named.name.contains('\0')
        {
            resource.name = named.name;
        }
    }
}
