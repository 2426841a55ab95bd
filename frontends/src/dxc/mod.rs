//! HLSL through the user's DXC, as a library or as a program.
//!
//! DXC preprocesses as it would for DXIL, so that the source takes its Direct3D branches. Its own DXIL is
//! exact, and is taken where it can be. Otherwise the rewritten text goes through its SPIR-V back end.

mod ascii;
mod find;
mod library;
mod program;
mod validator;

use crate::diagnostic::split_place;
use crate::files::Files;
use crate::hlsl::{self, Rewritten};
use crate::module::{self, Module};
use crate::{Error, ErrorKind, Job, Result, Severity, SourceDiagnostic, nesting};

use std::path::PathBuf;

pub(crate) enum Dxc {
    Library(library::Library),
    Program(PathBuf),
}

/// What one run of DXC is given.
struct Request<'a> {
    /// Preprocess only.
    preprocess: bool,
    text: &'a str,
    profile: &'a str,
    entry: &'a str,
    flags: Vec<String>,
}

/// What DXC wrote, or `None` if it failed, and what it printed.
type Outcome = (Option<Vec<u8>>, String);

/// `-O0` still legalizes. dxilc's lowering checks the module, so DXC need not.
const SPIRV_FLAGS: &[&str] = &[
    "-spirv",
    "-O0",
    "-Vd",
    "-fspv-target-env=vulkan1.3",
    "-fspv-reflect",
    "-fspv-debug=line",
    "-fspv-preserve-interface",
    "-fvk-use-dx-layout",
];

/// A source without directives, and what every later run of DXC on it needs.
#[derive(Clone)]
pub(crate) struct Preprocessed {
    pub text: String,
    profile: String,
    entry: String,
    flags: Vec<String>,
}

impl Dxc {
    pub fn preprocess(&self, job: &mut Job<'_>) -> Result<Preprocessed> {
        let (stage, options) = (job.required_stage()?, job.options);
        let (major, minor) = options.shader_model();
        let profile = &format!("{}_{major}_{minor}", crate::stage::profile_prefix(stage));
        let entry =
            &if profile.starts_with("lib") { String::new() } else { job.entry().to_owned() };
        let mut shared = vec![];
        shared.extend(options.row_major.then(|| "-Zpr".to_owned()));
        shared.extend(options.enable_16bit_types.then(|| "-enable-16bit-types".to_owned()));
        shared.extend(
            options
                .hlsl_version
                .into_iter()
                .flat_map(|year| ["-HV".to_owned(), year.to_string().replace("2029", "202x")]),
        );

        let mut flags = shared.clone();
        for (name, value) in &options.defines {
            flags.extend(["-D".to_owned(), format!("{name}={value}")]);
        }
        for folder in job.files.folders {
            flags.extend(["-I".to_owned(), folder.to_string_lossy().into_owned()]);
        }
        let text = &(job.files.main().text.clone() + &hlsl::stated::define_probe(options));
        let text = self.run(&Request { preprocess: true, text, profile, entry, flags }, job)?;
        let text = String::from_utf8_lossy(&text).replace(['\0', '\r'], "");
        nesting::check(&text)?;
        Ok(Preprocessed { text, profile: profile.clone(), entry: entry.clone(), flags: shared })
    }

    /// DXC's own DXIL.
    pub fn compile(&self, job: &mut Job<'_>) -> Result<Vec<u8>> {
        self.to_dxil(self.preprocess(job)?, job)
    }

    /// SPIR-V, or none of it and DXIL.
    pub fn translate(&self, job: &mut Job<'_>) -> Result<(Vec<u32>, Option<Vec<u8>>)> {
        let source = self.preprocess(job)?;
        if !job.options.takes_dxil || hlsl::needs_spirv(&source.text) {
            return Ok((self.to_spirv(source, job)?, None));
        }
        let refusal = match self.to_dxil(source.clone(), job) {
            Ok(container) => return Ok((Vec::new(), Some(container))),
            Err(refusal) => refusal,
        };
        // DXC's validator refuses some shaders that dxilc mends, such as one that leaves an output unwritten.
        let Ok(spirv) = self.to_spirv(source, job) else { return Err(refusal) };
        let reason = refusal.diagnostics.into_iter().find(|it| it.severity == Severity::Error);
        job.warnings.extend(reason.map(|mut reason| {
            reason.severity = Severity::Warning;
            reason.message.insert_str(0, "DXC makes no DXIL of this, so its SPIR-V is used: ");
            reason
        }));
        Ok((spirv, None))
    }

    fn to_dxil(&self, source: Preprocessed, job: &mut Job<'_>) -> Result<Vec<u8>> {
        let Preprocessed { mut text, ref profile, ref entry, mut flags } = source;
        flags.extend(hlsl::stated::define_for_dxc(&mut text, job.options));
        // For `[[vk::binding]]` and its like.
        flags.push("-Wno-ignored-attributes".into());
        let mut request = Request { preprocess: false, text: &text, profile, entry, flags };
        let plain = self.run(&request, job)?;
        if !job.options.debug_info {
            return Ok(plain);
        }
        // A run of its own, since DXC does not promise the same code.
        request.flags.extend(["-Zi", "-Qembed_debug", "-no-warnings"].map(String::from));
        let debug = self.run(&request, job)?;
        crate::sources::embed_in_dxil([&plain, &debug], &job.files, job.options, ascii::unescape)
    }

    fn to_spirv(&self, source: Preprocessed, job: &mut Job<'_>) -> Result<Vec<u32>> {
        let (stage, options) = (job.required_stage()?, job.options);
        let Preprocessed { text, ref profile, ref entry, mut flags } = source;
        let Rewritten { prelude, text, program, mut warnings } =
            hlsl::rewrite(&text, options, stage)?;
        job.warnings.append(&mut warnings);
        let text = prelude + &text;

        flags.extend(SPIRV_FLAGS.iter().map(|&flag| flag.to_owned()));

        let spirv =
            self.run(&Request { preprocess: false, text: &text, profile, entry, flags }, job)?;
        let mut module = Module::parse(&module::words(&spirv)?)?;
        module.tidy_sources(ascii::unescape);
        job.warnings.extend(hlsl::normalize(&mut module, &program, entry, stage)?);
        job.with_sources(module.into_words())
    }

    fn run(&self, request: &Request<'_>, job: &mut Job<'_>) -> Result<Vec<u8>> {
        let outcome = match self {
            Self::Library(library) => {
                library.run(request, &mut job.files).map_err(|error| error.to_string())
            }
            Self::Program(path) => {
                program::run(path, request, &mut job.files).map_err(|error| error.to_string())
            }
        };
        let (product, log) = outcome.map_err(|reason| {
            Error::new(ErrorKind::Unavailable, format!("cannot run DXC: {reason}"))
        })?;
        let with_next = log.lines().zip(log.lines().skip(1).chain([""]));
        let mut diagnostics: Vec<SourceDiagnostic> =
            with_next.filter_map(|(line, next)| read_diagnostic(line, next)).collect();
        let Some(product) = product else { return Err(Error::from_log(diagnostics, &log)) };
        // dxilc signs the container itself.
        diagnostics.retain(|it| !it.message.starts_with("DXIL signing library"));
        job.warnings.append(&mut diagnostics);
        Ok(product)
    }
}

/// Reads `file:line:column: error: message`, or `error: message`. The `next` line quotes the source.
fn read_diagnostic(line: &str, next: &str) -> Option<SourceDiagnostic> {
    const LABELS: [(&str, Severity); 4] = [
        ("fatal error: ", Severity::Error),
        ("error: ", Severity::Error),
        ("warning: ", Severity::Warning),
        ("note: ", Severity::Note),
    ];
    LABELS.into_iter().find_map(|(label, severity)| {
        let (before, message) = line.split_once(label)?;
        let diagnostic = SourceDiagnostic::new(severity, message);
        if before.is_empty() {
            return Some(diagnostic);
        }
        let (file, line, column) = split_place(before.strip_suffix(": ")?)?;
        let rest = next.get(column.saturating_sub(1) as usize..).unwrap_or_default();
        let word =
            rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        Some(diagnostic.at(file, line, column).on_token(word))
    })
}

/// The main file's name for DXC, which finds includes beside it.
fn main_name(files: &Files<'_>) -> String {
    let name = files.main().path.to_string_lossy().replace(['\0', '\n'], " ");
    // Anything else would be taken for a flag.
    if name.is_empty() || name.starts_with('-') { format!("./{name}") } else { name }
}
