//! The flags for debug information and for Direct3D's reflection. They combine as DXC's do.

use std::path::{Path, PathBuf, is_separator};

use clap::{Args, ValueEnum};
use dxilc::{DebugLevel, Options, Output};

use crate::failure::{Failure, Result};
use crate::files;

#[derive(Args)]
#[command(next_help_heading = "Debugging and Direct3D's reflection")]
pub struct DebugFlags {
    /// Records the source, its lines and its variables for PIX and RenderDoc, or only the `sources`
    #[arg(long, value_name = "LEVEL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "full")]
    debug_info: Option<Level>,
    /// Writes that as a PDB. In a folder, which ends in a slash, its name is the shader's hash
    #[arg(long, value_name = "FILE", requires = "debug_info")]
    pdb: Option<PathBuf>,
    /// Stores it in the container [default: if there is no --pdb]
    #[arg(long, requires = "debug_info")]
    embed_debug_info: bool,
    /// Leaves it out of the container, whatever else is asked
    #[arg(long)]
    strip_debug_info: bool,
    /// Stores in the container what ID3D12ShaderReflection reads: variables, types and offsets
    #[arg(long)]
    embed_reflection: bool,
    /// Leaves that out of the container, even if the input has it
    #[arg(long)]
    strip_reflection: bool,
    /// Leaves the input's private data out of the container
    #[arg(long)]
    strip_private_data: bool,
}

#[derive(ValueEnum, Clone, Copy)]
enum Level {
    Full,
    Sources,
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

impl DebugFlags {
    pub fn apply(&self, options: &mut Options) {
        let wanted = &mut options.debug_info;
        wanted.level = match self.debug_info {
            None => DebugLevel::None,
            Some(Level::Sources) => DebugLevel::Sources,
            Some(Level::Full) => DebugLevel::Full,
        };
        let has_no_other_home = wanted.level == DebugLevel::Full && self.pdb.is_none();
        wanted.embed = (self.embed_debug_info || has_no_other_home) && !self.strip_debug_info;
        let file =
            self.pdb.as_deref().filter(|it| !is_folder(it) && !files::is_standard_stream(it));
        wanted.name = file.map(|file| file.to_string_lossy().into_owned());
        options.direct3d_reflection |= self.embed_reflection;
        options.strip_reflection = self.strip_reflection;
        options.strip_private_data = self.strip_private_data;
    }

    /// The PDB that is named outright, which one container alone can have.
    pub fn pdb_file(&self, is_many: bool) -> Result<Option<&Path>> {
        match self.pdb.as_deref().filter(|it| !is_folder(it)) {
            Some(file) if is_many => Err(Failure::wrong_call(
                "several containers need a folder for their PDBs: end its name with a slash",
            )
            .in_file(file)),
            file => Ok(file),
        }
    }

    /// Where a PDB goes that is named by its shader, and its contents.
    pub fn pdb_in_folder<'o>(&self, output: &'o Output) -> Option<(PathBuf, &'o [u8])> {
        let folder = self.pdb.as_deref().filter(|it| is_folder(it))?;
        Some((folder.join(output.pdb_name()?), output.pdb()?))
    }
}
