//! Turns GLSL, HLSL and WGSL into SPIR-V for dxilc.
//!
//! [`detect`] tells what a file holds, and a [`Translator`] makes SPIR-V of it. For HLSL the module
//! also says what Direct3D 12 binds by: semantics, registers and the layout of buffers.
//!
//! | Language | Through | Cargo feature |
//! |---|---|---|
//! | GLSL | glslang, built in | `glslang` |
//! | HLSL | A front end of this crate, or the user's DXC | none |
//! | WGSL | naga | `wgsl` |

mod decode;
mod detect;
mod diagnostic;
mod dxc;
mod files;
#[cfg(feature = "glslang")]
mod glslang;
mod hlsl;
mod includes;
mod module;
mod nesting;
mod options;
mod sources;
mod stage;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use decode::decode;
pub use detect::{Format, Language, detect};
pub use diagnostic::SourceDiagnostic as Diagnostic;
pub use diagnostic::{Error, ErrorKind, Severity, SourceDiagnostic};
pub use dxilc_core::ShaderKind as Stage;
pub use options::{HlslFrontend, Options};
pub use stage::Profile;

use files::Files;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

type Result<T> = std::result::Result<T, Error>;

/// The `Binding` of an HLSL resource without a register. The compiler gives such a resource the
/// lowest free register of its class and space, in the order of the variables, if it is used.
pub const UNASSIGNED_REGISTER: u32 = u32::MAX;

/// A shader as SPIR-V, or as DXC's DXIL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// It has one entry point, unless it is a library or was SPIR-V already.
    pub spirv: Vec<u32>,
    /// Only with [`Options::takes_dxil`] or [`Options::root_signature_alone`]. `spirv` is then empty.
    pub dxil: Option<Vec<u8>>,
    /// `None` if the input was SPIR-V. A module from HLSL must be lowered as such.
    pub language: Option<Language>,
    /// The included files, each once, in the order in which they were first read.
    pub dependencies: Vec<PathBuf>,
    pub warnings: Vec<SourceDiagnostic>,
}

/// Translates any number of files, on any number of threads. It starts a front end on first use.
#[derive(Default)]
pub struct Translator {
    dxc_path: Option<PathBuf>,
    dxc: OnceLock<Result<dxc::Dxc>>,
}

/// What every front end works from.
struct Job<'a> {
    options: &'a Options,
    stage: Option<Stage>,
    files: Files<'a>,
    warnings: Vec<SourceDiagnostic>,
}

impl Translator {
    /// Looks for DXC, if it is asked for, at `DXILC_DXC` and then in the usual places.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this DXC: the `dxcompiler` library, the `dxc` program, or a folder that holds one.
    pub fn with_dxc(path: impl Into<PathBuf>) -> Self {
        Self { dxc_path: Some(path.into()), dxc: OnceLock::new() }
    }

    /// Translates the contents of a file. `path` is not read: it names the file in messages,
    /// anchors its includes, and may tell its language and stage. SPIR-V passes through.
    pub fn translate(&self, path: &Path, bytes: &[u8], options: &Options) -> Result<Translation> {
        let name = path.display();
        let refuse = |kind, message: &str| Err(Error::new(kind, message).in_file(path));
        let language = match (detect(path, bytes), options.language) {
            (Some(Format::Spirv), _) => {
                return pass_through(bytes).map_err(|error| error.in_file(path));
            }
            (Some(Format::SpirvAssembly), _) => {
                let message = format!(
                    "this is SPIR-V assembly: run `spirv-as \"{name}\" -o shader.spv` first"
                );
                return refuse(ErrorKind::Invalid, &message);
            }
            (Some(Format::Dxil), _) => {
                return refuse(ErrorKind::Invalid, "this is a compiled Direct3D shader already");
            }
            (Some(Format::LlvmBitcode), _) | (Some(Format::LlvmText), None) => {
                return refuse(
                    ErrorKind::Invalid,
                    "this is LLVM IR, which does not pass through SPIR-V",
                );
            }
            (_, Some(language)) | (Some(Format::Source(language)), None) => language,
            (None, None) => {
                let reason = match decode(bytes) {
                    Ok(_) => "neither its name nor its text shows GLSL, HLSL or WGSL".into(),
                    Err(mut error) => error.diagnostics.remove(0).message,
                };
                return refuse(ErrorKind::Invalid, &format!("this is not SPIR-V, and {reason}"));
            }
        };
        let ((spirv, dxil), dependencies, warnings) =
            Job::run(path, bytes, options, |job| match (language, options.hlsl_frontend) {
                _ if options.root_signature_alone => Ok((vec![], Some(self.root_signature(job)?))),
                (Language::Hlsl, HlslFrontend::Dxc) => self.dxc()?.translate(job),
                _ => Ok((
                    Self::run_built_in(language, job).and_then(|it| job.with_sources(it))?,
                    None,
                )),
            })?;
        Ok(Translation { spirv, dxil, language: Some(language), dependencies, warnings })
    }

    /// The container that the user's DXC itself makes of an HLSL file, to compare with.
    pub fn compile_with_dxc(
        &self,
        path: &Path,
        bytes: &[u8],
        options: &Options,
    ) -> Result<Vec<u8>> {
        Ok(Job::run(path, bytes, options, |job| self.dxc()?.compile(job))?.0)
    }

    /// Asks the validator of the user's DXC, or Microsoft's `dxil` library beside it. A library is
    /// called in this process, and a malformed container can crash it.
    pub fn validate(&self, container: &[u8]) -> Result<()> {
        self.dxc()?.validate(container)
    }

    fn root_signature(&self, job: &mut Job<'_>) -> Result<Vec<u8>> {
        job.stage = Some(Stage::Library);
        let text = match job.options.hlsl_frontend {
            HlslFrontend::Glslang => hlsl::preprocess(job, Stage::Library)?,
            _ => self.dxc()?.preprocess(job)?.text,
        };
        hlsl::stated::alone(&text, job.options)
    }

    fn dxc(&self) -> Result<&dxc::Dxc> {
        let found = self.dxc.get_or_init(|| dxc::Dxc::find(self.dxc_path.as_deref()));
        found.as_ref().map_err(Error::clone)
    }

    fn run_built_in(language: Language, job: &mut Job<'_>) -> Result<Vec<u32>> {
        match (language, job) {
            #[cfg(feature = "glslang")]
            (Language::Glsl, job) => glslang::translate_glsl(job),
            (Language::Hlsl, job) => hlsl::translate(job),
            #[cfg(feature = "wgsl")]
            (Language::Wgsl, job) => wgsl::translate(job),
            #[cfg(not(all(feature = "glslang", feature = "wgsl")))]
            _ => Err(Error::new(
                ErrorKind::Unavailable,
                match language {
                    Language::Glsl => "GLSL needs a build with the cargo feature `glslang`",
                    _ => "WGSL needs a build with the cargo feature `wgsl`",
                },
            )),
        }
    }
}

impl Job<'_> {
    /// Gives the result of `work`, the included files and the warnings.
    fn run<T: Send>(
        path: &Path,
        bytes: &[u8],
        options: &Options,
        work: impl FnOnce(&mut Job<'_>) -> Result<T> + Send,
    ) -> Result<(T, Vec<PathBuf>, Vec<SourceDiagnostic>)> {
        options.check()?;
        if bytes.len() as u64 > files::MAX_BYTES {
            let message = format!("this source is larger than {} MiB", files::MAX_BYTES >> 20);
            return Err(Error::invalid(message).in_file(path));
        }
        let text = decode(bytes).map_err(|error| error.in_file(path))?;
        let stage = options.stage.or_else(|| stage::from_pragma(&text)).or(Stage::from_path(path));
        let files = Files::new(path, text, &options.include_folders);
        let mut job = Job { options, stage, files, warnings: vec![] };
        let result = nesting::on_large_stack(|| work(&mut job));
        let Job { files, mut warnings, .. } = job;
        match result {
            Ok(product) => {
                warnings.iter_mut().for_each(|warning| files.complete(warning));
                Ok((product, files.included(), warnings))
            }
            Err(mut error) => {
                error.diagnostics.iter_mut().for_each(|diagnostic| files.complete(diagnostic));
                Err(error)
            }
        }
    }

    fn with_sources(&self, spirv: Vec<u32>) -> Result<Vec<u32>> {
        if self.options.debug_info {
            sources::embed_in_spirv(&spirv, &self.files)
        } else {
            Ok(spirv)
        }
    }

    fn required_stage(&self) -> Result<Stage> {
        self.stage.ok_or_else(|| {
            let message = "the stage is not known: pass a profile such as `-T ps_6_0`, \
                           or end the file's name in .vert, .frag, .comp or the like";
            Error::new(ErrorKind::Usage, message)
        })
    }

    fn entry(&self) -> &str {
        self.options.entry.as_deref().unwrap_or("main")
    }
}

fn pass_through(bytes: &[u8]) -> Result<Translation> {
    let spirv = module::words(bytes)?;
    Ok(Translation { spirv, dxil: None, language: None, dependencies: vec![], warnings: vec![] })
}
