//! A shader on its way through the compiler.

use dxilc_llvm_glue::{Context, Module};
use dxilc_lowering::Origins;
use dxilc_shader_ir::{self as ir, Direction, Meaning};

use crate::{Diagnostic, Error, Options, PrintfTable, Result};

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// The words of a `.spv` file in either byte order.
pub fn spirv_words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (words, rest) = bytes.as_chunks();
    let read = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == SPIRV_MAGIC => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == SPIRV_MAGIC => u32::from_be_bytes,
        _ => {
            return Err(Error::input(
                "this is not SPIR-V: it does not start with the magic number",
            ));
        }
    };
    if !rest.is_empty() {
        return Err(Error::input("this SPIR-V is cut short: its size is not a multiple of 4"));
    }
    Ok(words.iter().copied().map(read).collect())
}

pub(crate) struct Shader<'s, 'c> {
    pub module: Module<'c>,
    pub interface: ir::Interface,
    pub warnings: Vec<Diagnostic>,
    pub printf_table: PrintfTable,
    /// The SPIR-V that it came from, if any, and where in that each intrinsic was first called.
    pub origin: Option<(&'s [u32], Origins)>,
}

impl<'s, 'c> Shader<'s, 'c> {
    pub fn from_spirv(context: &'c Context, spirv: &'s [u32], options: &Options) -> Result<Self> {
        let specializations = options.lowering_specializations();
        let lowered =
            dxilc_lowering::lower(context, spirv, &options.for_lowering(&specializations))
                .map_err(Error::from_ir)?;
        let mut shader = Self {
            module: lowered.module,
            interface: lowered.interface,
            warnings: lowered.warnings.into_iter().map(Diagnostic::from_ir).collect(),
            printf_table: PrintfTable(lowered.printf_table),
            origin: Some((spirv, lowered.origins)),
        };
        if let Some(semantic) = &options.vertex_semantic {
            shader.name_vertex_inputs(semantic);
        }
        Ok(shader)
    }

    pub fn name_vertex_inputs(&mut self, semantic: &str) {
        let entries = self.interface.entries.iter_mut();
        let vertex_shaders = entries.filter(|entry| entry.stage == ir::Stage::Vertex);
        for varying in vertex_shaders.flat_map(|entry| &mut entry.varyings) {
            if let (Direction::Input, Meaning::Location(location)) =
                (varying.direction, varying.meaning)
            {
                varying.semantic = Some((semantic.to_owned(), location));
            }
        }
    }

    /// Gives the error of a pass, which can only blame an intrinsic, its place in the input.
    pub fn locate(&self, error: ir::Error) -> Error {
        let origin = self.origin.as_ref().zip(error.cause());
        match origin.and_then(|((spirv, origins), cause)| origins.place_of(spirv, cause)) {
            Some(place) => Error::from_ir(error.at(|| place)),
            None => Error::from_ir(error),
        }
    }
}
