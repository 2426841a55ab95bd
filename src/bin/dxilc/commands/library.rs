//! `dxilc library IN... -o FILE`: compiles ray-tracing shaders to one library.

use std::path::{Path, PathBuf};

use clap::Args;
use dxilc::{Compiler, Form, Options, Output};

use super::build::{BuildFlags, Emit};
use super::compile;
use super::group::{Group, Work};
use crate::failure::{Failure, Result};
use crate::files;
use crate::report::Reporter;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Files of ray-tracing shaders, or folders of them. The `main` of shadow.rmiss becomes shadow_rmiss
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(Arguments { inputs, build }: &Arguments, reporter: &Reporter) -> Result<()> {
    if build.emit == Some(Emit::Spirv) {
        return compile::each_by_itself(inputs, build, reporter);
    }
    let options = build.to_options()?;
    let reader = build.flags.to_reader(&options);
    let paths = files::expand_folders(inputs, |path| reader.is_shader(path))?;
    let [(first, _), ..] = &paths[..] else {
        return Err(Failure::wrong_call("the inputs hold no shader"));
    };
    // The outputs are those of one input.
    let jobs = build.plan(std::slice::from_ref(first), &reader, None, "FILE")?;
    let (paths, names) = paths.into_iter().map(|(path, name)| (path, export_name(&name))).unzip();
    Group::read(build, reporter, reader, paths)?.run(&jobs, &options, &Library { names })
}

struct Library {
    names: Vec<String>,
}

impl Library {
    fn name<'a>(
        &'a self,
        modules: &[(&'a [u32], &'a Options)],
    ) -> Vec<(&'a str, &'a [u32], &'a Options)> {
        self.names.iter().zip(modules).map(|(name, module)| (&**name, module.0, module.1)).collect()
    }
}

impl Work for Library {
    fn compile(&self, modules: &[(&[u32], &Options)]) -> dxilc::Result<Vec<Output>> {
        Ok(vec![Compiler::new().library(&self.name(modules))?])
    }

    fn emit(&self, modules: &[(&[u32], &Options)], form: Form) -> dxilc::Result<Vec<String>> {
        Ok(vec![Compiler::new().emit_library(&self.name(modules), form)?])
    }
}

/// A file's name as an identifier, without the extension that tells only its language.
fn export_name(path: &Path) -> String {
    let is_language = files::has_extension(path, &["spv", "glsl", "hlsl"]);
    let name = if is_language { &path.with_extension("") } else { path };
    name.to_string_lossy().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}
