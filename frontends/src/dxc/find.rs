//! Looks for the user's DXC.

use super::{Dxc, library::Library};
use crate::{Error, ErrorKind, Result};
use std::env::{self, consts};
use std::path::{Path, PathBuf};

fn unavailable(message: String) -> Error {
    Error::new(ErrorKind::Unavailable, message)
}

fn library_name() -> String {
    format!("{}dxcompiler{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)
}

/// DXC's files in a folder, or in an installation that has this folder as its root or its `bin`.
fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let libraries =
        ["", "lib", "bin", "../lib"].map(|inner| folder.join(inner).join(library_name()));
    let programs =
        ["", "bin"].map(|inner| folder.join(inner).join(format!("dxc{}", consts::EXE_SUFFIX)));
    libraries.into_iter().chain(programs).filter(|path| path.is_file())
}

impl Dxc {
    /// The DXC at `named` or `DXILC_DXC`; or else one beside this program, in the Vulkan SDK, on
    /// `PATH`, or where a Unix system looks for libraries.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        if let Some(path) =
            named.map(PathBuf::from).or_else(|| variable("DXILC_DXC").map(PathBuf::from))
        {
            let file = if path.is_file() { Some(path.clone()) } else { files_in(&path).next() };
            return Self::open(
                &file
                    .ok_or_else(|| unavailable(format!("there is no DXC at {}", path.display())))?,
            );
        }
        let beside =
            env::current_exe().ok().and_then(|program| program.parent().map(PathBuf::from));
        let search_path = variable("PATH").unwrap_or_default();
        let folders = beside
            .into_iter()
            .chain(variable("VULKAN_SDK").map(PathBuf::from))
            .chain(env::split_paths(&search_path));
        // A relative entry would let the folder of the shaders supply code.
        let folders: Vec<PathBuf> = folders.filter(|folder| folder.is_absolute()).collect();
        let found = folders
            .iter()
            .flat_map(|folder| files_in(folder))
            .find_map(|file| Self::open(&file).ok());
        // So would Windows, which looks for a bare name in the current folder.
        let from_system = || cfg!(unix).then(|| Library::load(library_name().into()).ok())?;
        found.or_else(|| from_system().map(Self::Library)).ok_or_else(|| {
            unavailable(format!(
                "DXC was not found: set DXILC_DXC to {} or to the dxc program",
                library_name()
            ))
        })
    }

    fn open(file: &Path) -> Result<Self> {
        let failure =
            |reason: String| unavailable(format!("cannot load {}: {reason}", file.display()));
        // A bare name would be searched for.
        let file = std::path::absolute(file).map_err(|error| failure(error.to_string()))?;
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if name.split('.').skip(1).any(|extension| ["so", "dll", "dylib"].contains(&extension)) {
            Library::load(file).map(Self::Library).map_err(failure)
        } else {
            Ok(Self::Program(file))
        }
    }
}
