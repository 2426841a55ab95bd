//! GLSL through glslang.

mod ffi;
mod log;

use crate::files::without_pragma_once;
use crate::includes::{Includes, path_of};
use crate::module::Module;
use crate::{Error, Job, Result, nesting};
use ffi::{Glslang, Outcome};

/// As in glslc, `#include` works without being asked for.
const GLSL_PREAMBLE: &str = "#extension GL_GOOGLE_include_directive : enable\n";

pub(crate) fn translate_glsl(job: &mut Job<'_>) -> Result<Vec<u32>> {
    let glslang = Glslang::new(job.required_stage()?)?;
    let preamble = GLSL_PREAMBLE.to_owned() + &defines(job);
    let text = preprocess(&glslang, &preamble, job)?;
    let module = if text.contains("\n#line 1 \"<") || text.contains("\n#line 0 \"<") {
        // The preamble's directive is copied in front of `#version`, where it is not allowed,
        // and the words of a pragma are run together.
        let text = text.replacen(GLSL_PREAMBLE, "", 1).replace("#pragma STDGL", "#pragma STDGL ");
        compile(&glslang, GLSL_PREAMBLE, &text, job)?
    } else {
        // The text as it was written gives exact columns.
        compile(&glslang, &preamble, &without_pragma_once(&job.files.main().text).0, job)?
    };
    Ok(module.into_words())
}

fn defines(job: &Job<'_>) -> String {
    let defines = &job.options.defines;
    // The last of several values wins, where glslang would refuse the second.
    let last = defines
        .iter()
        .enumerate()
        .filter(|(at, define)| defines[at + 1..].iter().all(|later| later.0 != define.0));
    last.map(|(_, (name, value))| format!("#define {name} {value}\n")).collect()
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
