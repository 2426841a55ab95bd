//! HLSL to SPIR-V, without DXC.

use super::emit::Emitter;
use super::entry::wrap;
use super::parse::{Parsed, parse};
use super::tokens::Tokens;
use super::typing::needs_dxc;
use super::{preprocess, stated};
use crate::module::Module;
use crate::{Error, Job, Options, Result, Severity, SourceDiagnostic, Stage};

pub(crate) fn translate(job: &mut Job<'_>) -> Result<Vec<u32>> {
    use Stage::{Compute, Domain, Geometry, Hull, Library, Pixel, Vertex};
    let stage = job.required_stage()?;
    if !matches!(stage, Vertex | Hull | Domain | Geometry | Pixel | Compute | Library) {
        return Err(Error::invalid(needs_dxc("a mesh or ray-tracing shader in HLSL")));
    }
    let text = preprocess(job, stage)?;
    let (module, mut warnings) = compile(&text, job.options, stage).map_err(|mut error| {
        if !error.to_string().contains("--frontend dxc") {
            let advice = "if this is valid HLSL, `--frontend dxc` compiles it";
            error.diagnostics.push(SourceDiagnostic::new(Severity::Note, advice));
        }
        error
    })?;
    job.warnings.append(&mut warnings);
    Ok(module.into_words())
}

fn compile(text: &str, options: &Options, stage: Stage) -> Result<(Module, Vec<SourceDiagnostic>)> {
    let (mut tokens, mut warnings) = (Tokens::new(text, options.row_major), vec![]);
    let shaders = stated::shaders(&mut tokens, options, stage, &mut warnings)?;
    let Parsed { tokens, program, warnings: mut more } = parse(tokens, options, stage)?;
    warnings.append(&mut more);

    let placed = |(token, message)| Error::from(tokens.diagnostic(token, Severity::Error, message));
    let (mut emitter, mut all_stated) =
        (Emitter::new(&program, &tokens, options.debug_info), vec![]);
    for (stage, mut stated) in shaders {
        let entry = wrap(&program, stage, &mut stated).map_err(placed)?;
        emitter.entry(&entry, stage).map_err(placed)?;
        all_stated.push(stated);
    }
    let mut module = emitter.finish();
    stated::write(&mut module, &all_stated);
    Ok((module, warnings))
}
