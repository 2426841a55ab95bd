//! Sets of shaders, and which compilers can take each shader.

use std::ffi::CString;
use std::fs;
use std::path::{Path, PathBuf};

use dxilc_frontends::decode;
use dxilc_harness::corpus::{find_files, first_entry_point};
use dxilc_harness::{Dxc, tools};
use tempfile::TempPath;

use crate::compilers::{Settings, Who};
use crate::measure::Memory;
use crate::{Result, worker};

/// File extensions of stages, with DXC's letters for them.
const STAGES: [(&str, &str); 3] = [("vert", "vs"), ("frag", "ps"), ("comp", "cs")];

pub struct Input {
    pub name: String,
    pub spirv: Vec<u32>,
    pub stage: &'static str,
    pub entry: CString,
    /// The source of `spirv`, if that is HLSL.
    pub hlsl: Option<Hlsl>,
    /// Holds `spirv`, for child processes.
    pub file: TempPath,
    /// The peak memory of each compiler that took the shader in screening.
    pub dxilc: Option<Memory>,
    pub mesa: Option<Memory>,
}

pub struct Hlsl {
    pub path: PathBuf,
    pub text: String,
    /// DXC's flags for this source.
    pub flags: [String; 2],
}

impl Hlsl {
    /// `None` unless the path is `NAME.STAGE.hlsl` and exists.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let name = path.to_string_lossy();
        let stage = STAGES.iter().find(|(stage, _)| name.ends_with(&format!(".{stage}.hlsl")));
        let Some((_, letters)) = stage.filter(|_| path.exists()) else { return Ok(None) };
        let text = decode(&fs::read(path)?)?;
        let flags = [name.into_owned(), format!("-T{letters}_6_5")];
        Ok(Some(Self { path: path.into(), text, flags }))
    }

    pub fn flags(&self) -> [&str; 2] {
        self.flags.each_ref().map(String::as_str)
    }
}

impl Input {
    pub fn new(name: String, spirv: Vec<u32>, hlsl: Option<Hlsl>) -> Result<Self> {
        let (stage, entry) = first_entry_point(&spirv).ok_or("it has no entry point")?;
        let file = tempfile::Builder::new().suffix(".spv").tempfile()?.into_temp_path();
        fs::write(&file, tools::bytes(&spirv))?;
        let entry = CString::new(entry)?;
        Ok(Self { name, spirv, stage, entry, hlsl, file, dxilc: None, mesa: None })
    }

    fn load(path: &Path, name: String, dxc: &Dxc) -> Result<Self> {
        let extension = extension(path);
        if extension == "spv" {
            let hlsl = Hlsl::read(&path.with_extension("hlsl"))?;
            Self::new(name, tools::words(&fs::read(path)?)?, hlsl)
        } else if let Some(hlsl) = Hlsl::read(path)? {
            Self::new(name, dxc.compile_to_spirv(&hlsl.text, &hlsl.flags())?, Some(hlsl))
        } else {
            Self::new(name, tools::compile_glsl(&decode(&fs::read(path)?)?, extension)?, None)
        }
    }
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// Whether the file is SPIR-V, or a source that has no SPIR-V beside it.
fn is_input(path: &Path) -> bool {
    let source = if extension(path) == "hlsl" { &path.with_extension("") } else { path };
    let is_source = STAGES.iter().any(|(stage, _)| *stage == extension(source));
    extension(path) == "spv" || is_source && !source.with_added_extension("spv").exists()
}

pub struct Set {
    name: String,
    pub inputs: Vec<Input>,
}

impl Set {
    pub fn load_all(folders: &[PathBuf], every: usize) -> Result<Vec<Self>> {
        if folders.is_empty() {
            let root = Path::new(env!("CARGO_MANIFEST_DIR"));
            let folders = ["examples/shaders", "benches/shaders"].map(|folder| root.join(folder));
            return Ok(vec![Self::load("own shaders".into(), &folders, every)?]);
        }
        let load = |one: &[PathBuf]| Self::load(one[0].display().to_string(), one, every);
        folders.chunks(1).map(load).collect()
    }

    fn load(name: String, folders: &[PathBuf], every: usize) -> Result<Self> {
        let dxc = Dxc::new()?;
        let mut inputs = Vec::new();
        for folder in folders {
            for path in find_files(folder)?.iter().filter(|path| is_input(path)).step_by(every) {
                let name = path.strip_prefix(folder)?.display().to_string();
                match Input::load(path, name, &dxc) {
                    Ok(input) => inputs.push(input),
                    Err(error) => println!("left out {}: {error}", path.display()),
                }
            }
        }
        Ok(Self { name, inputs })
    }

    /// Tries each shader in a child process, and drops those that dxilc does not compile.
    pub fn screen(&mut self, settings: Settings, with_mesa: bool) -> Result<()> {
        if with_mesa {
            eprintln!("building Mesa, unless that was done before");
            dxilc_harness::peers::optimized_mesa_library()?;
        }
        for input in &mut self.inputs {
            input.dxilc = worker::peak_memory(Who::Dxilc, input, settings)?;
            if with_mesa {
                input.mesa = worker::peak_memory(Who::Mesa, input, settings)?;
            }
        }
        print!("\n{}: {} shaders", self.name, self.inputs.len());
        if with_mesa {
            print!(", Mesa compiles {}", self.inputs.iter().flat_map(|input| input.mesa).count());
        }
        self.inputs.retain(|input| input.dxilc.is_some());
        println!(", dxilc compiles {}", self.inputs.len());
        if self.inputs.is_empty() { Err("nothing to measure".into()) } else { Ok(()) }
    }
}
