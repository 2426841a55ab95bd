//! `dxilc opt FILE --passes PASSES`: runs single passes, ours and LLVM's, and prints the shader IR.

use std::path::PathBuf;

use clap::Args;
use dxilc::Compiler;

use crate::failure::Result;
use crate::files;
use crate::options::CompileFlags;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Shader IR, or a shader in any other language; - is standard input
    file: PathBuf,
    /// Where the shader IR goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(Arguments { file, output, flags }: &Arguments) -> Result<()> {
    let mut options = flags.to_options()?;
    // Here `--passes` is the whole list, and `optimize` in it stands for the passes of `-O`.
    let passes;
    (options.optimization, passes) = flags.level_and_passes();
    let input = flags.to_reader(&options).read(file).map_err(|failure| failure.in_file(file))?;
    let includes = input.includes.iter().map(PathBuf::as_path);
    files::refuse_clashes(includes.chain(flags.op_files.paths()).chain([&**file]), [&**output])?;
    files::write(output, input.run_passes(&mut Compiler::new(), &options, passes)?)
}
