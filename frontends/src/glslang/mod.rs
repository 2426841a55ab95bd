//! GLSL and HLSL through glslang.

mod ffi;
mod includes;
mod library;
mod log;
mod long_strings;
mod repair;

use crate::files::without_pragma_once;
use crate::hlsl::{self, Program, Rewritten};
use crate::module::Module;
use crate::{Error, Job, Result, Severity, SourceDiagnostic, Stage, nesting};
use ffi::{Glslang, Outcome};
use includes::{Includes, path_of};

/// As in glslc, `#include` works without being asked for.
const GLSL_PREAMBLE: &str = "#extension GL_GOOGLE_include_directive : enable\n";

const TRY_DXC: &str =
    "glslang knows HLSL up to about shader model 6.0: newer HLSL needs `--frontend dxc`";

pub(crate) fn translate_glsl(job: &mut Job<'_>) -> Result<Vec<u32>> {
    let glslang = Glslang::new(job.required_stage()?, false, false)?;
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

pub(crate) fn translate_hlsl(job: &mut Job<'_>) -> Result<Vec<u32>> {
    let stage = job.required_stage()?;
    let stage_number = match stage {
        Stage::Library => return library::translate(job),
        _ if job.options.is_for_library => library::STAGE_NUMBER,
        Stage::Pixel => 0,
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        Stage::Hull => 3,
        Stage::Domain => 4,
        Stage::Compute => 5,
        _ => {
            return Err(Error::invalid(
                "mesh and ray-tracing shaders in HLSL need `--frontend dxc`",
            ));
        }
    };
    let glslang = Glslang::new(stage, true, job.options.enable_16bit_types)?;
    job.files.all[0].text += &hlsl::stated::define_probe(job.options);
    let macros = hlsl_macros(stage_number, job) + &defines(job);
    let text = preprocess(&glslang, &macros, job).map_err(|mut error| {
        if error.diagnostics.iter().any(|found| found.message == "`#define`: bad argument") {
            let advice = "macros with `...` need `--frontend dxc`";
            error.diagnostics.push(SourceDiagnostic::new(Severity::Note, advice));
        }
        error
    })?;

    let name_files = |diagnostics: &mut [SourceDiagnostic], job: &Job<'_>| {
        for diagnostic in diagnostics {
            diagnostic.file = path_of(&diagnostic.file.to_string_lossy(), &job.files);
        }
    };
    let Rewritten { prelude, text, mut program, mut warnings } =
        hlsl::rewrite(&text, job.options, stage).map_err(|mut error| {
            name_files(&mut error.diagnostics, job);
            error
        })?;
    name_files(&mut warnings, job);
    job.warnings.append(&mut warnings);

    check_entry(&program, job.entry())?;
    let order = if job.options.row_major { "#pragma pack_matrix(row_major)\n" } else { "" };
    name_files(program.thin_matrix.as_mut_slice(), job);
    let mut module = compile(&glslang, &(prelude + order), &text, job).map_err(|mut error| {
        error.diagnostics.push(match program.thin_matrix.clone() {
            Some(matrix) => SourceDiagnostic { severity: Severity::Note, ..matrix },
            None => SourceDiagnostic::new(Severity::Note, TRY_DXC),
        });
        error
    })?;
    // glslang only warns, and writes an empty shader.
    if !program.functions.contains_key(job.entry()) {
        return Err(Error::invalid(format!(
            "there is no function `{}`; name the entry point with -E",
            job.entry()
        )));
    }
    job.warnings.extend(repair::repair(&mut module, &program, job.entry(), stage)?);
    job.warnings.extend(hlsl::normalize(&mut module, &program, job.entry(), stage)?);
    repair::mend_buffer_dimensions(&mut module);
    Ok(module.into_words())
}

/// The preprocessed text of an HLSL file that has no one stage.
pub(crate) fn preprocess_library(job: &mut Job<'_>) -> Result<String> {
    let glslang = Glslang::new(Stage::Compute, true, job.options.enable_16bit_types)?;
    preprocess(&glslang, &(hlsl_macros(library::STAGE_NUMBER, job) + &defines(job)), job)
}

/// glslang crashes on an entry point with an unnamed parameter.
fn check_entry(program: &Program, entry: &str) -> Result<()> {
    let Some(function) = program.functions.get(entry) else {
        // It may be hidden from us by a mistake, of which glslang's account is better.
        return Ok(());
    };
    let patch_function =
        function.patch_function.as_ref().and_then(|name| program.functions.get(name));
    let mut parameters =
        [function].into_iter().chain(patch_function).flat_map(|function| &function.parameters);
    if parameters.any(|parameter| parameter.name.is_empty()) {
        return Err(Error::invalid(format!(
            "every parameter of `{entry}` needs a type and a name"
        )));
    }
    Ok(())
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

/// What DXC predefines, apart from its own name and version.
fn hlsl_macros(stage_number: u32, job: &Job<'_>) -> String {
    const STAGES: [&str; 7] =
        ["PIXEL", "VERTEX", "GEOMETRY", "HULL", "DOMAIN", "COMPUTE", "LIBRARY"];
    let (major, minor) = job.options.shader_model();
    let mut macros = format!(
        "#undef VULKAN\n#define __HLSL_VERSION 2018\n#define __SHADER_TARGET_STAGE {stage_number}\n\
         #define __SHADER_TARGET_MAJOR {major}\n#define __SHADER_TARGET_MINOR {minor}\n"
    );
    for (name, number) in STAGES.into_iter().zip(0..).chain([("MESH", 13), ("AMPLIFICATION", 14)]) {
        macros += &format!("#define __SHADER_STAGE_{name} {number}\n");
    }
    if job.options.enable_16bit_types {
        macros += "#define __HLSL_ENABLE_16_BIT 1\n";
    }
    macros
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
    let text = long_strings::split(without_pragma_once(&job.files.main().text).0);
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
