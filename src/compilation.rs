//! A shader on its way through the compiler.

use std::collections::BTreeSet;

use dxilc_container::{PartName, StageProperties, WaveSize};
use dxilc_llvm_glue::{Context, Module, Remark};
use dxilc_lowering::{Lowered, Origins};
use dxilc_shader_ir::{self as ir, Direction, Meaning};

use crate::companions::Background;
use crate::{Diagnostic, Error, Options, PrintfTable, Result, ShaderModel, Stage, stated};

pub(crate) struct Compilation<'s, 'c> {
    pub module: Module<'c>,
    pub interface: ir::Interface,
    pub warnings: Vec<Diagnostic>,
    pub remarks: Vec<Diagnostic>,
    /// What has no op in the model, with the model that has one.
    pub emulated: Vec<(&'static str, ShaderModel)>,
    pub printf_table: PrintfTable,
    /// The SPIR-V that it came from, if any, and where in that each intrinsic was first called.
    pub origin: Option<(&'s [u32], Origins)>,
    /// The parts of the container that it came from which the result gets too.
    pub kept_parts: Vec<(PartName, &'s [u8])>,
    pub background: Option<Background>,
}

impl<'s, 'c> Compilation<'s, 'c> {
    pub fn new(module: Module<'c>, interface: ir::Interface) -> Self {
        let (warnings, remarks, emulated, printf_table, origin, kept_parts, background) =
            Default::default();
        Self {
            module,
            interface,
            warnings,
            remarks,
            emulated,
            printf_table,
            origin,
            kept_parts,
            background,
        }
    }

    /// For shader IR that the lowering did not make.
    pub fn expand_printf(&mut self, options: &Options) -> Result<()> {
        let (mode, table) = (options.printf.for_lowering(), &mut self.printf_table.0);
        dxilc_passes::expand_printf(&self.module, &mut self.interface, mode, table)
    }

    pub fn from_spirv(context: &'c Context, spirv: &'s [u32], options: &Options) -> Result<Self> {
        let stated = stated::read(spirv, options)?;
        let library = stated.iter().any(|it| it.in_library);
        let how = dxilc_lowering::Options { library, ..options.for_lowering() };
        let lowered = dxilc_lowering::lower(context, spirv, &how)?;
        let mut shader = Self::from_lowered(lowered, Some(spirv));
        shader.interface.stated = stated;
        if let Some(semantic) = &options.vertex_semantic {
            shader.name_vertex_inputs(semantic);
        }
        Ok(shader)
    }

    /// `spirv` is the module that it came from, if there is only one.
    pub fn from_lowered(lowered: Lowered<'c>, spirv: Option<&'s [u32]>) -> Self {
        Self {
            warnings: lowered.warnings,
            emulated: lowered.emulated,
            printf_table: PrintfTable(lowered.printf_table),
            origin: spirv.map(|spirv| (spirv, lowered.origins)),
            background: lowered.described.map(Background::Spirv),
            ..Self::new(lowered.module, lowered.interface)
        }
    }

    pub fn name_vertex_inputs(&mut self, semantic: &str) {
        let entries = self.interface.entries.iter_mut();
        let vertex_shaders = entries.filter(|entry| entry.stage == Stage::Vertex);
        for varying in vertex_shaders.flat_map(|entry| &mut entry.varyings) {
            if let (Direction::Input, Meaning::Location(location)) =
                (varying.direction, varying.meaning)
            {
                varying.semantic = Some((semantic.to_owned(), location));
            }
        }
    }

    /// Gives compute shaders the wave size that the options require.
    pub fn require_wave_size(&mut self, size: u32) -> Result<()> {
        let conflict = |own: u32| {
            Err(Error::options(format_args!(
                "the shader asks for a wave size of {own}, so it cannot require {size}"
            )))
        };
        let originals =
            self.interface.original.iter_mut().flat_map(|it| &mut it.program.entry_points);
        for entry in originals {
            if let StageProperties::Compute { wave_size, .. } = &mut entry.stage {
                match *wave_size {
                    Some(own) if size < own.min => return conflict(own.min),
                    Some(own) if size > own.max.max(own.min) => {
                        return conflict(own.max.max(own.min));
                    }
                    _ => *wave_size = Some(WaveSize { min: size, max: 0, preferred: 0 }),
                }
            }
        }
        let was_dxil = self.interface.original.is_some();
        for entry in self.interface.entries.iter_mut().filter(|it| it.stage == Stage::Compute) {
            match entry.modes.wave_size.replace(size) {
                Some(own) if own != size && !was_dxil => return conflict(own),
                _ => {}
            }
        }
        Ok(())
    }

    /// Keeps each remark once for each line, in the order of the source.
    pub fn keep_remarks(&mut self, remarks: Vec<Remark>) {
        let place = |number| match &self.background {
            Some(Background::Spirv(it))
                if let Some(place) = it.map.numbered(number).filter(|place| place.line > 0) =>
            {
                ir::Location::in_file(&it.map.files[place.file as usize].name, place.line, 0)
            }
            _ => ir::Location::default(),
        };
        self.remarks
            .extend(remarks.into_iter().map(|(at, text)| Diagnostic::new(text).at(place(at))));
        self.remarks.sort_by_cached_key(|it| {
            (it.location.file.clone(), it.location.line, it.message.clone())
        });
        self.remarks.dedup();
    }

    /// Each is given once, in the order of the models.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let note = |(model, what)| {
            Diagnostic::new(format_args!(
                "{what} is emulated: with --shader-model {model} or later, DXIL has an op for it"
            ))
        };
        let sorted = BTreeSet::from_iter(self.emulated.iter().map(|&(what, model)| (model, what)));
        sorted.into_iter().map(note).collect()
    }

    /// Gives the error of a pass, which can only blame an intrinsic, its place in the input.
    pub fn locate(&self, error: Error) -> Error {
        let origin = self.origin.as_ref().zip(error.blamed_intrinsic());
        match origin.and_then(|((spirv, origins), cause)| origins.place_of(spirv, cause)) {
            Some(place) => error.at(|| place),
            None => error,
        }
    }
}
