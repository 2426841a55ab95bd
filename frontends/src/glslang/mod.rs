//! GLSL through glslang.

mod ffi;
mod limits;
mod log;

use crate::files::without_pragma_once;
use crate::includes::{Includes, path_of};
use crate::module::Module;
use crate::{Error, Job, Result, hlsl, nesting};
use ffi::{Glslang, Outcome};
use std::collections::{BTreeMap, HashSet};

/// As in glslc, `#include` works without being asked for.
const GLSL_PREAMBLE: &str = "#extension GL_GOOGLE_include_directive : enable\n";

pub(crate) fn translate_glsl(job: &mut Job<'_>) -> Result<Vec<u32>> {
    let glslang = Glslang::new(job.required_stage()?)?;
    let preamble = GLSL_PREAMBLE.to_owned() + &defines(job);
    check_limits(&glslang, &preamble, job)?;
    let text = preprocess(&glslang, &preamble, job)?;
    let module = if text.contains("\n#line 1 \"<") || text.contains("\n#line 0 \"<") {
        // The preamble's directive is copied in front of `#version`, where it is not allowed,
        // and the words of a pragma are run together.
        let text = text.replacen(GLSL_PREAMBLE, "", 1).replace("#pragma STDGL", "#pragma STDGL ");
        compile(&glslang, GLSL_PREAMBLE, &name_main_file(&text), job)?
    } else {
        // The text as it was written gives exact columns.
        compile(&glslang, &preamble, &without_pragma_once(&job.files.main().text).0, job)?
    };
    Ok(module.into_words())
}

/// An include ends with `#line N 0`. Without a name there, glslang's SPIR-V stays in the included file.
fn name_main_file(text: &str) -> String {
    let mut named = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_suffix(" 0\n").filter(|it| it.starts_with("#line ")) {
            Some(directive) => named.extend([directive, " \"<0>\"\n"]),
            None => named += line,
        }
    }
    named
}

fn defines(job: &Job<'_>) -> String {
    // The last of several values wins, where glslang would refuse the second.
    let last: BTreeMap<_, _> = job.options.defines.iter().map(|it| (&it.0, &it.1)).collect();
    last.into_iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

fn check_limits(glslang: &Glslang, preamble: &str, job: &Job<'_>) -> Result<()> {
    let text = &job.files.main().text;
    // Which macros glslang defines depends on the version and the stage, so it is asked.
    let is_version = |line: &&str| {
        line.trim_start().strip_prefix('#').is_some_and(|it| it.trim_start().starts_with("version"))
    };
    let version = text.lines().find(is_version).unwrap_or_default();
    let version = version.split('/').next().unwrap_or_default();
    let mut asked = HashSet::new();
    hlsl::rehearse(job, preamble, &mut |name| {
        let is_reserved = name.starts_with("GL_") || matches!(name, "VULKAN" | "__VERSION__");
        let probe = (is_reserved && asked.insert(name.to_owned()))
            .then(|| format!("{version}\n{name}\n"))?;
        let (text, _) = glslang.preprocess("", &probe, &mut |_, _, _| None);
        text?.split_whitespace().last().filter(|&value| value != name).map(String::from)
    })
}

fn finish<T>((product, log): Outcome<T>, job: &mut Job<'_>) -> Result<T> {
    let diagnostics = log::read(&log, &job.files);
    let Some(product) = product else { return Err(Error::from_log(diagnostics, &log)) };
    for warning in diagnostics {
        if !job.warnings.contains(&warning) {
            job.warnings.push(warning);
        }
    }
    Ok(product)
}

fn preprocess(glslang: &Glslang, preamble: &str, job: &mut Job<'_>) -> Result<String> {
    let (text, _) = without_pragma_once(&job.files.main().text);
    let mut includes = Includes::new(&mut job.files);
    let outcome = glslang.preprocess(preamble, &text, &mut |name, depth, quoted| {
        includes.resolve(name, depth, quoted)
    });
    let failure = includes.failure;
    let text = finish(outcome, job).map_err(|mut error| {
        let of_include =
            error.diagnostics.iter_mut().find(|found| found.message.starts_with("`#include`"));
        if let (Some(diagnostic), Some(failure)) = (of_include, failure) {
            diagnostic.message = failure;
        }
        error
    })?;
    nesting::check(&text)?;
    limits::check(&text)?;
    Ok(text)
}

fn compile(glslang: &Glslang, preamble: &str, text: &str, job: &mut Job<'_>) -> Result<Module> {
    let outcome = glslang.compile(preamble, text, job.entry(), "<0>");
    let mut module = Module::parse(&finish(outcome, job)?)?;
    module.tidy_sources(|text| {
        if text.starts_with('<') {
            path_of(text, &job.files).to_string_lossy().into_owned()
        } else {
            text.to_owned()
        }
    });
    Ok(module)
}
