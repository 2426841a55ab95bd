//! Reads one input file, whatever its language.

use std::path::{Path, PathBuf};

use dxilc::{Compiler, Form, Options, Output};

use crate::failure::Result;
use crate::files;

pub struct Input {
    spirv: Vec<u32>,
    /// The files that it includes.
    pub includes: Vec<PathBuf>,
}

/// Whether a file that is found in a folder is compiled.
pub fn is_shader(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"))
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { spirv: dxilc::spirv_words(&files::read(path)?)?, includes: Vec::new() })
    }

    pub fn compile(&self, compiler: &mut Compiler, options: &Options) -> Result<Output> {
        Ok(compiler.compile(&self.spirv, options)?)
    }

    pub fn emit(&self, compiler: &mut Compiler, options: &Options, form: Form) -> Result<String> {
        Ok(compiler.emit(&self.spirv, options, form)?)
    }
}
