//! Reads source and LLVM IR through libraries in C++, which bad input can crash: in a child process.

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use dxilc_frontends::{self as frontends, Format, HlslFrontend, Language, Translator};
use dxilc_llvm_glue::{Context, Module};
use serde::{Deserialize, Serialize};

use crate::child::{self, Children, Outcome};
use crate::failure::{Failure, Message, Result, Status};
use crate::input;
use crate::report::Severity;

/// What a front end makes of a file.
#[derive(Serialize, Deserialize)]
pub struct Translated {
    pub spirv: Vec<u32>,
    pub is_hlsl: bool,
    pub includes: Vec<OsString>,
    warnings: Vec<WholeMessage>,
}

/// A message with the parts that JSON diagnostics leave out.
#[derive(Serialize, Deserialize)]
struct WholeMessage(Message, Option<String>, Option<Severity>);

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
    dxc: Option<OsString>,
    row_major: bool,
    enable_16bit_types: bool,
    hlsl_version: Option<u16>,
}

#[derive(Serialize, Deserialize)]
enum Question {
    Translate { settings: Settings, path: OsString, bytes: Vec<u8> },
    ReadIr(Vec<u8>),
}

#[derive(Serialize, Deserialize)]
enum Answer {
    Translated(Translated),
    /// What to read in place of the IR, if not the IR itself.
    Ir(Option<String>),
}

type Refusal = (Status, Vec<WholeMessage>);

#[derive(Default)]
pub struct ForeignReaders(Children);

impl ForeignReaders {
    /// `language` is GLSL or HLSL.
    pub fn translate(
        &self,
        path: &Path,
        bytes: &[u8],
        language: Language,
        options: &frontends::Options,
        dxc: Option<&Path>,
    ) -> Result<Translated> {
        let settings = Settings::new(language, options, dxc);
        let (name, advice) = match (settings.is_hlsl, settings.through_dxc) {
            (true, true) => ("DXC", ""),
            (true, false) => ("glslang", ": `--frontend dxc` may name the mistake, or compile it"),
            (false, _) => ("glslang", ""),
        };
        let question = Question::Translate { settings, path: path.into(), bytes: bytes.into() };
        match self.ask(question, |end| format!("{name} crashed on this source ({end}){advice}"))? {
            Answer::Translated(translated) => Ok(translated),
            Answer::Ir(_) => unreachable!("an answer fits its question"),
        }
    }

    /// IR that is safe to read in this process. Bitcode comes back as text.
    pub fn screen_ir(&self, ir: Vec<u8>) -> Result<Vec<u8>> {
        let crash = |end: &str| {
            format!("LLVM crashed on reading this ({end}): it is damaged, or nests too deep")
        };
        match self.ask(Question::ReadIr(ir.clone()), crash)? {
            Answer::Ir(text) => Ok(text.map_or(ir, String::into_bytes)),
            Answer::Translated(_) => unreachable!("an answer fits its question"),
        }
    }

    fn ask(&self, question: Question, crash: impl Fn(&str) -> String) -> Result<Answer> {
        match self.0.ask::<Answer, Refusal>(&question) {
            Outcome::Answered(answer) => answer.map_err(|(status, messages)| Failure {
                status,
                messages: messages.iter().map(WholeMessage::to_message).collect(),
            }),
            Outcome::Crashed(end) => Err(Failure::refused(crash(&end))),
            Outcome::NoChild => answer(question, &mut None),
        }
    }
}

/// The child's work.
pub fn serve() {
    let mut translator = None;
    child::serve(|question| -> Result<Answer, Refusal> {
        let work = AssertUnwindSafe(|| answer(question, &mut translator));
        let result = panic::catch_unwind(work).unwrap_or_else(|panic| Err(Failure::panic(&*panic)));
        result.map_err(|Failure { status, messages }| {
            (status, messages.into_iter().map(WholeMessage::new).collect())
        })
    });
}

/// All questions to one child name the same DXC, so `translator` is kept.
fn answer(question: Question, translator: &mut Option<Translator>) -> Result<Answer> {
    match question {
        Question::Translate { settings, path, bytes } => {
            let dxc = settings.dxc.as_deref().map(Path::new);
            let translator = translator.get_or_insert_with(|| input::translator(dxc));
            let translation = translator.translate(path.as_ref(), &bytes, &settings.options())?;
            Ok(Answer::Translated(translation.into()))
        }
        Question::ReadIr(ir) => {
            let is_bitcode = frontends::detect(Path::new(""), &ir) == Some(Format::LlvmBitcode);
            let context = Context::default();
            let read = Module::read_foreign(&context, &ir);
            // Mistakes in text are left to the compiler, which shows their lines.
            if !is_bitcode {
                return Ok(Answer::Ir(None));
            }
            let module = read.map_err(|error| Failure::refused(error.message.trim_end()))?;
            Ok(Answer::Ir(Some(module.to_string())))
        }
    }
}

impl Translated {
    pub fn warnings(&self) -> Vec<Message> {
        self.warnings.iter().map(WholeMessage::to_message).collect()
    }
}

impl From<frontends::Translation> for Translated {
    fn from(translation: frontends::Translation) -> Self {
        Self {
            spirv: translation.spirv,
            is_hlsl: translation.language == Some(Language::Hlsl),
            includes: translation.dependencies.into_iter().map(Into::into).collect(),
            warnings: translation.warnings.iter().map(|it| WholeMessage::new(it.into())).collect(),
        }
    }
}

impl WholeMessage {
    fn new(mut message: Message) -> Self {
        let (source_line, severity) = (message.source_line.take(), message.severity);
        Self(message, source_line, severity)
    }

    fn to_message(&self) -> Message {
        Message { source_line: self.1.clone(), severity: self.2, ..self.0.clone() }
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
            dxc: dxc.map(Into::into),
            row_major: options.row_major,
            enable_16bit_types: options.enable_16bit_types,
            hlsl_version: options.hlsl_version,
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
        options.row_major = self.row_major;
        options.enable_16bit_types = self.enable_16bit_types;
        options.hlsl_version = self.hlsl_version;
        options
    }
}
