//! Finds the judges that `scripts/install-judges` installed, and runs the SPIR-V tools.

use std::env;
use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Result};

/// The Vulkan version that SPIR-V is built and checked for, unless a call names another.
const TARGET: [&str; 2] = ["--target-env", "vulkan1.3"];

/// Where judges are installed: `$DXILC_TOOLS`, or else `dxilc` in the user's cache folder.
pub fn folder() -> Result<PathBuf> {
    let folder = variable("DXILC_TOOLS")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("dxilc")))
        .or_else(|| Some(env::home_dir()?.join(".cache/dxilc")))
        .ok_or_else(|| io::Error::other("there is no home folder: set DXILC_TOOLS"))?;
    Ok(path::absolute(folder)?)
}

/// DXC's shared library: `$DXILC_DXC`, or else the installed DXC 1.8.
pub fn dxc_library() -> Result<PathBuf> {
    file("DXC", "DXILC_DXC", "dxc/libdxcompiler_x86_64.so")
}

/// Microsoft's validator for Windows: `$DXILC_DXIL_DLL`, or else the installed 1.9.
pub fn dxil_dll() -> Result<PathBuf> {
    file("Microsoft's validator", "DXILC_DXIL_DLL", "microsoft/dxil.dll")
}

/// Microsoft's build of DXC: `$DXILC_DXCOMPILER_DLL`, or the installed one.
pub fn dxcompiler_dll() -> Result<PathBuf> {
    file("Microsoft's compiler", "DXILC_DXCOMPILER_DLL", "microsoft/dxcompiler.dll")
}

/// The manifest of lavapipe, the software Vulkan driver: `$DXILC_LAVAPIPE`, or the installed one.
pub fn lavapipe_manifest() -> Result<PathBuf> {
    file("lavapipe", "DXILC_LAVAPIPE", "vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json")
}

/// Makes lavapipe the one Vulkan driver of a command.
#[cfg(feature = "run")]
pub(crate) fn use_lavapipe(command: &mut Command) -> Result<&mut Command> {
    let manifest = lavapipe_manifest()?;
    Ok(command
        .env("VK_DRIVER_FILES", &manifest)
        .env("VK_ICD_FILENAMES", &manifest)
        .env("NODEVICE_SELECT", "1")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        // Shaders run for far less time than lavapipe would take to optimize them.
        .env("GALLIVM_PERF", "nopt")
        // One thread makes the order of atomic operations repeatable.
        .env("LP_NUM_THREADS", "1"))
}

/// The file with which `cc @FILE` compiles and links a program to vkd3d: `$DXILC_VKD3D`, or the
/// installed one.
pub fn vkd3d_flags() -> Result<PathBuf> {
    file("vkd3d", "DXILC_VKD3D", "vkd3d/cc-flags")
}

/// The manifest of RADV, Mesa's Vulkan driver for AMD: `$DXILC_RADV`, or the distribution's.
pub fn radv_manifest() -> Result<PathBuf> {
    let folder = Path::new("/usr/share/vulkan/icd.d");
    let installed = ["radeon_icd.x86_64.json", "radeon_icd.json"].map(|name| folder.join(name));
    first_file("RADV", variable("DXILC_RADV").map_or(installed.to_vec(), |named| vec![named]))
}

/// A program of glslang or SPIRV-Tools, such as `spirv-opt`. The installed one comes before `PATH`,
/// since distributions carry old versions.
pub fn spirv_tool(name: &str) -> Result<PathBuf> {
    first_file(name, [folder()?.join("vulkan/bin").join(name)]).or_else(|_| on_path(name))
}

/// A program of LLVM 22 by its plain name, such as `opt`, `clang`, `llvm-tblgen` or `FileCheck`.
pub fn llvm_tool(name: &str) -> Result<PathBuf> {
    let folder = folder()?;
    let from_conda = ["llvm/bin", "llvm/libexec/llvm", "clang/bin"];
    on_path(&format!("{name}-22"))
        .or_else(|_| first_file(name, from_conda.map(|bin| folder.join(bin).join(name))))
}

/// A program on `PATH`.
pub fn on_path(name: &str) -> Result<PathBuf> {
    which::which(name)
        .map_err(|_| Error::Missing { judge: name.into(), looked_for: "it on PATH".into() })
}

/// Compiles GLSL with glslangValidator. `stage` is a file extension: `vert`, `frag`, `comp`, ...
pub fn compile_glsl(source: &str, stage: &str) -> Result<Vec<u32>> {
    compile_glsl_with(source, stage, &[])
}

/// [`compile_glsl`] with more flags, such as `-g`, `-DNAME` or another `--target-env`.
pub fn compile_glsl_with(source: &str, stage: &str, flags: &[&str]) -> Result<Vec<u32>> {
    let flags = [&["-V", "--quiet"], flags].concat();
    words(&convert("glslangValidator", &flags, &format!("shader.{stage}"), source.as_bytes())?)
}

/// Assembles SPIR-V with spirv-as. The result is not validated.
pub fn assemble(source: &str) -> Result<Vec<u32>> {
    assemble_with(source, &[])
}

/// [`assemble`] with more flags, such as `--preserve-numeric-ids` or another `--target-env`.
pub fn assemble_with(source: &str, flags: &[&str]) -> Result<Vec<u32>> {
    words(&convert("spirv-as", flags, "shader.spvasm", source.as_bytes())?)
}

/// Optimizes SPIR-V with spirv-opt; `flags` name the passes, such as `-O`.
pub fn optimize_spirv(spirv: &[u32], flags: &[&str]) -> Result<Vec<u32>> {
    let flags = [&["--scalar-block-layout"], flags].concat();
    words(&convert("spirv-opt", &flags, "shader.spv", &bytes(spirv))?)
}

/// Checks SPIR-V with spirv-val, for Vulkan 1.3 with scalar block layout.
pub fn validate_spirv(spirv: &[u32]) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, bytes(spirv))?;
    let mut command = Command::new(spirv_tool("spirv-val")?);
    run(command.args(TARGET).arg("--scalar-block-layout").arg(file.path())).map(drop)
}

/// The words of a `.spv` file.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    match bytes.as_chunks() {
        (words, []) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(io::Error::other("the size of SPIR-V is not a multiple of 4").into()),
    }
}

/// The `.spv` file that holds these words.
pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs a command to its end and gives what it printed. Failure carries all its messages.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = Path::new(command.get_program());
    let judge = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let printed = [output.stdout, output.stderr].concat();
    let message = String::from_utf8_lossy(&printed).trim_end().to_owned();
    Err(match output.status.code() {
        Some(_) => Error::Rejected { judge, message },
        None => Error::Crashed { judge, message: format!("{}\n{message}", output.status) },
    })
}

/// Runs a SPIR-V tool from one file to another.
fn convert(tool: &str, flags: &[&str], file_name: &str, input: &[u8]) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join(file_name), input)?;
    let mut command = Command::new(spirv_tool(tool)?);
    // spirv-opt knows only the form with `=`, and needs no target.
    if tool != "spirv-opt" && !flags.contains(&TARGET[0]) {
        command.args(TARGET);
    }
    run(command.current_dir(&scratch).args(flags).args([file_name, "-o", "output"]))?;
    Ok(fs::read(scratch.path().join("output"))?)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn file(judge: &str, named_by: &str, installed: &str) -> Result<PathBuf> {
    let path = match variable(named_by) {
        Some(named) => path::absolute(named)?,
        None => folder()?.join(installed),
    };
    first_file(judge, [path])
}

fn first_file(judge: &str, candidates: impl AsRef<[PathBuf]>) -> Result<PathBuf> {
    let candidates = candidates.as_ref();
    candidates.iter().find(|path| path.is_file()).cloned().ok_or_else(|| {
        let names: Vec<_> = candidates.iter().map(|path| path.display().to_string()).collect();
        Error::Missing { judge: judge.into(), looked_for: names.join(", ") }
    })
}
