//! Finds the `.spv` files of a folder, and the stage of each.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Result, tools};

/// Names of stages, with their SPIR-V execution models.
pub const STAGES: [(&str, &[u32]); 14] = [
    ("vertex", &[0]),
    ("tess-control", &[1]),
    ("tess-evaluation", &[2]),
    ("geometry", &[3]),
    ("fragment", &[4]),
    ("compute", &[5]),
    ("task", &[5267, 5364]),
    ("mesh", &[5268, 5365]),
    ("ray-generation", &[5313]),
    ("intersection", &[5314]),
    ("any-hit", &[5315]),
    ("closest-hit", &[5316]),
    ("miss", &[5317]),
    ("callable", &[5318]),
];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    pub path: PathBuf,
    /// The path below the folder that was searched.
    pub name: String,
    /// One of [`STAGES`] by the first entry point, or `unknown`.
    pub stage: &'static str,
}

/// Every `.spv` file below a folder, ordered by name.
pub fn find_shaders(folder: &Path) -> Result<Vec<Input>> {
    let mut shaders = Vec::new();
    for path in find_files(folder)? {
        if path.extension().is_some_and(|extension| extension == "spv") {
            let words = tools::words(&fs::read(&path)?).unwrap_or_default();
            let name = name_below(folder, &path);
            let stage = first_entry_point(&words).map_or("unknown", |(stage, _)| stage);
            shaders.push(Input { path, name, stage });
        }
    }
    Ok(shaders)
}

/// Every `.dxil` file below a folder, ordered by name. Their stage is `container`.
pub fn find_containers(folder: &Path) -> Result<Vec<Input>> {
    let paths = find_files(folder)?.into_iter().filter(|path| is_container(path));
    Ok(paths
        .map(|path| Input { name: name_below(folder, &path), path, stage: "container" })
        .collect())
}

pub(super) fn is_container(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "dxil")
}

fn name_below(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned()
}

/// Every file below a folder, in order, or the one that is named. Links to folders are not followed.
pub fn find_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.map_err(io::Error::from)?.into_path();
        files.extend(path.is_file().then_some(path));
    }
    Ok(files)
}

/// The stage and name of a module's first entry point.
pub fn first_entry_point(spirv: &[u32]) -> Option<(&'static str, String)> {
    const OP_ENTRY_POINT: u32 = 15;
    let mut instructions = dxilc_spirv::instructions(spirv, dxilc_spirv::HEADER_WORDS..spirv.len());
    let entry = instructions.find(|it| it.opcode() == OP_ENTRY_POINT)?;
    let model = entry.optional(1)?;
    let (stage, _) = STAGES.iter().find(|(_, models)| models.contains(&model))?;
    Some((stage, dxilc_spirv::string(entry.rest(3))))
}
