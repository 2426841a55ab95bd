//! Calls the libraries in C++ that bad input can crash: glslang, DXC and LLVM's readers. They run in
//! a child process, which is this program again. It is kept, since glslang takes longer to start
//! than to compile.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use dxilc_child::{Child, Idle};
use dxilc_frontends::{self as frontends, ErrorKind, Format, HlslFrontend, Language, Translator};
use dxilc_llvm_glue::{Context, Module};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Message, Result, Status};

/// The child's only argument.
pub const CHILD_FLAG: &str = "--read-for-parent";
const NAME: &str = concat!("dxilc ", env!("CARGO_PKG_VERSION"));

static IDLE: Idle = Idle::new();

/// What a front end makes of a file.
#[derive(Serialize, Deserialize)]
pub struct Translated {
    pub spirv: Vec<u32>,
    pub dxil: Option<Vec<u8>>,
    pub is_hlsl: bool,
    pub includes: Vec<OsString>,
    pub warnings: Vec<Message>,
}

/// [`frontends::Options`], which has no stored form, and the DXC to use.
#[derive(Serialize, Deserialize)]
struct Settings {
    is_hlsl: bool,
    stage: Option<String>,
    entry: Option<String>,
    model: Option<(u8, u8)>,
    defines: Vec<(String, String)>,
    include_folders: Vec<OsString>,
    through_dxc: bool,
    takes_dxil: bool,
    dxc: Option<OsString>,
    row_major: bool,
    enable_16bit_types: bool,
    hlsl_version: Option<u16>,
    root_signature_define: Option<String>,
    root_signature_1_0: bool,
    root_signature_alone: bool,
    debug_info: bool,
}

#[derive(Serialize, Deserialize)]
enum Question {
    Translate { settings: Settings, path: OsString, bytes: Vec<u8> },
    ReadIr(Vec<u8>),
    Validate { container: Vec<u8>, dxc: Option<OsString>, verdict: Status },
}

#[derive(Serialize, Deserialize)]
enum Answer {
    Translated(Translated),
    /// Bitcode as text.
    Ir(String),
    /// Nothing is wrong with the input.
    Passed,
}

pub fn translator(dxc: Option<&Path>) -> Translator {
    dxc.map_or_else(Translator::new, Translator::with_dxc)
}

/// `language` is GLSL or HLSL.
pub fn translate(
    path: &Path,
    bytes: &[u8],
    language: Language,
    options: &frontends::Options,
    dxc: Option<&Path>,
) -> Result<Translated> {
    let settings = Settings::new(language, options, dxc);
    let (name, advice) = match (settings.is_hlsl, settings.through_dxc) {
        (true, true) => ("DXC", ""),
        (true, false) => {
            ("the front end", ": `--frontend dxc` may name the mistake, or compile it")
        }
        (false, _) => ("glslang", ""),
    };
    let crash = |end| Failure::refused(format!("{name} crashed on this source ({end}){advice}"));
    match ask(Question::Translate { settings, path: path.into(), bytes: bytes.into() }, crash)? {
        Answer::Translated(translated) => Ok(translated),
        _ => unreachable!("an answer fits its question"),
    }
}

/// IR that is safe to read in this process. Bitcode comes back as text.
pub fn screen_ir(ir: Vec<u8>) -> Result<Vec<u8>> {
    let crash =
        |end| format!("LLVM crashed on reading this ({end}): it is damaged, or nests too deep");
    match ask(Question::ReadIr(ir.clone()), |end| Failure::refused(crash(end)))? {
        Answer::Ir(text) => Ok(text.into()),
        _ => Ok(ir),
    }
}

/// Asks the user's DXC. A container that it refuses gives `verdict`: whose fault that is depends on
/// who made it.
pub fn validate(container: &[u8], dxc: Option<&Path>, verdict: Status) -> Result<()> {
    let (container, dxc) = (container.into(), dxc.map(Into::into));
    let crash = |end| Failure::new(verdict, format_args!("the validator crashed ({end})"));
    ask(Question::Validate { container, dxc, verdict }, crash).map(drop)
}

/// `crash` is given the signal or status that ended the child.
fn ask(question: Question, crash: impl FnOnce(String) -> Failure) -> Result<Answer> {
    let start =
        || Child::start_server(Command::new(env::current_exe().ok()?).arg(CHILD_FLAG), NAME).ok();
    let idle = IDLE.list().pop();
    // Some systems do not let the program start itself.
    let Some(mut child) = idle.or_else(start) else { return answer(question, &mut None) };
    let answer = child.ask::<Result<Answer>>(&question).map_err(|end| crash(end.status))??;
    // Input that is refused may also have damaged the child's memory, so that child is not kept.
    IDLE.list().push(child);
    Ok(answer)
}

pub fn end_children() {
    IDLE.list().clear();
}

/// The child's work.
pub fn serve() {
    // LLVM allocates and fills as much as a damaged count asks for.
    #[cfg(unix)]
    if let Ok((soft, hard)) = rlimit::Resource::DATA.get() {
        let _ = rlimit::Resource::DATA.set(soft.min(2 << 30), hard);
    }
    #[cfg(windows)]
    let _ = dxilc_child::windows::confine(2 << 30);
    let mut translator = None;
    dxilc_child::serve(NAME, |question| Failure::catch(|| answer(question, &mut translator)));
}

/// All questions to one child name the same DXC, so `translator` is kept.
fn answer(question: Question, translator: &mut Option<Translator>) -> Result<Answer> {
    match question {
        Question::Translate { settings, path, bytes } => {
            let dxc = settings.dxc.as_deref().map(Path::new);
            let translator = translator.get_or_insert_with(|| self::translator(dxc));
            let translation = translator.translate(path.as_ref(), &bytes, &settings.options())?;
            Ok(Answer::Translated(translation.into()))
        }
        Question::ReadIr(ir) => {
            let is_bitcode = frontends::detect(Path::new(""), &ir) == Some(Format::LlvmBitcode);
            let context = Context::default();
            let read = Module::read_foreign(&context, &ir);
            // Mistakes in text are left to the compiler, which shows their lines.
            if !is_bitcode {
                return Ok(Answer::Passed);
            }
            let module = read.map_err(|error| Failure::refused(error.message.trim_end()))?;
            Ok(Answer::Ir(module.to_string()))
        }
        Question::Validate { container, dxc, verdict } => {
            let dxc = dxc.as_deref().map(Path::new);
            let translator = translator.get_or_insert_with(|| self::translator(dxc));
            let Err(error) = translator.validate(&container) else { return Ok(Answer::Passed) };
            let text: String = error.diagnostics.iter().map(|it| &*it.message).collect();
            Err(match error.kind {
                ErrorKind::Invalid => {
                    Failure::new(verdict, format_args!("the validator refuses the DXIL:\n{text}"))
                }
                _ => Failure::refused(text),
            })
        }
    }
}

impl From<frontends::Translation> for Translated {
    fn from(translation: frontends::Translation) -> Self {
        Self {
            spirv: translation.spirv,
            dxil: translation.dxil,
            is_hlsl: translation.language == Some(Language::Hlsl),
            includes: translation.dependencies.into_iter().map(Into::into).collect(),
            warnings: translation.warnings.iter().map(Message::from).collect(),
        }
    }
}

impl Settings {
    fn new(language: Language, options: &frontends::Options, dxc: Option<&Path>) -> Self {
        Self {
            is_hlsl: language == Language::Hlsl,
            stage: options.stage.map(|stage| format!("{stage:?}")),
            entry: options.entry.clone(),
            model: options.model,
            defines: options.defines.clone(),
            include_folders: options.include_folders.iter().map(Into::into).collect(),
            through_dxc: options.hlsl_frontend == HlslFrontend::Dxc,
            takes_dxil: options.takes_dxil,
            dxc: dxc.map(Into::into),
            row_major: options.row_major,
            enable_16bit_types: options.enable_16bit_types,
            hlsl_version: options.hlsl_version,
            root_signature_define: options.root_signature_define.clone(),
            root_signature_1_0: options.root_signature_1_0,
            root_signature_alone: options.root_signature_alone,
            debug_info: options.debug_info,
        }
    }

    fn options(self) -> frontends::Options {
        let mut options = frontends::Options::default();
        options.language = Some(if self.is_hlsl { Language::Hlsl } else { Language::Glsl });
        options.stage = self.stage.as_deref().and_then(frontends::Stage::from_name);
        options.entry = self.entry;
        options.model = self.model;
        options.defines = self.defines;
        options.include_folders = self.include_folders.into_iter().map(Into::into).collect();
        options.hlsl_frontend =
            if self.through_dxc { HlslFrontend::Dxc } else { HlslFrontend::Glslang };
        options.takes_dxil = self.takes_dxil;
        options.row_major = self.row_major;
        options.enable_16bit_types = self.enable_16bit_types;
        options.hlsl_version = self.hlsl_version;
        options.root_signature_define = self.root_signature_define;
        options.root_signature_1_0 = self.root_signature_1_0;
        options.root_signature_alone = self.root_signature_alone;
        options.debug_info = self.debug_info;
        options
    }
}
