//! WGSL through naga.

mod limits;
mod lines;
mod repair;

use crate::{Error, ErrorKind, Job, Result, Severity, SourceDiagnostic, Stage};
use naga::back::{PipelineConstants, pipeline_constants, spv};
use naga::compact::{KeepUnused, compact};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{EntryPoint, Module, ShaderStage, Span};
use std::iter;
use std::panic::{self, AssertUnwindSafe};

/// naga panics on some shaders that its validator takes. Those that [`limits`] does not know are
/// refused here.
pub(crate) fn translate(job: &Job<'_>) -> Result<Vec<u32>> {
    panic::catch_unwind(AssertUnwindSafe(|| run_naga(job))).unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let reason = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Error::invalid(format!("naga, which reads WGSL, cannot translate this: {reason}")))
    })
}

fn run_naga(job: &Job<'_>) -> Result<Vec<u32>> {
    let main = job.files.main();
    let text = &main.text;
    limits::check_nesting(text)?;
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let notes = error.notes().map(|note| SourceDiagnostic::new(Severity::Note, note));
        let first = located(error.message(), error.labels().next().map(|label| label.0), text);
        Error { kind: ErrorKind::Invalid, diagnostics: iter::once(first).chain(notes).collect() }
    })?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(|error| {
        // The spans run from the function inwards.
        located(&with_causes(error.as_inner()), error.spans().last().map(|span| span.0), text)
    })?;

    let entry = choose_entry(&module, job)?;
    let chosen = Some((entry.stage, &*entry.name));
    let (module, _) =
        pipeline_constants::process_overrides(&module, &info, chosen, &overrides(&module, job)?)
            .map_err(|error| {
                Error::invalid(with_causes(&error) + "; `-D NAME=VALUE` sets an override")
            })?;

    let mut module = module.into_owned();
    // What only other entry points use must not be held against this one.
    module.entry_points.retain(|own| own.name == entry.name);
    compact(&mut module, KeepUnused::No);
    let info = analyze(&module)?;
    limits::check_writable(&module, &info, text)?;
    repair::add_stand_ins(&mut module, &info);
    let starts = lines::Starts::take(&mut module);
    let info = analyze(&module)?;

    let (file_name, stand_in) = (main.path.to_string_lossy(), lines::stand_in());
    let options = spv::Options {
        lang_version: (1, 5),
        // No flip of y: WebGPU's clip space is Direct3D's.
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        // Direct3D bounds accesses to buffers and textures itself.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        force_loop_bounding: false,
        // The lowering shares the work among the threads.
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        debug_info: Some(spv::DebugInfo {
            source_code: &stand_in,
            file_name: &file_name,
            language: spv::SourceLanguage::WGSL,
        }),
        ..Default::default()
    };
    let pipeline =
        spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
    let words = spv::write_vec(&module, &info, &options, Some(&pipeline));
    let mut written = repair::finish(&words.map_err(|error| Error::invalid(with_causes(&error)))?)?;
    starts.put_back(&mut written, text);
    written.tidy_sources(str::to_owned);
    Ok(written.into_words())
}

/// The types of a module's expressions, without the checks that stand-ins would fail.
fn analyze(module: &Module) -> Result<ModuleInfo> {
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
    info.map_err(|error| Error::invalid(with_causes(error.as_inner())))
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn located(message: &str, span: Option<Span>, text: &str) -> SourceDiagnostic {
    let diagnostic = SourceDiagnostic::new(Severity::Error, message);
    let Some(before) = span.and_then(Span::to_range).and_then(|range| text.get(..range.start))
    else {
        return diagnostic;
    };
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    diagnostic.at("", before.matches('\n').count() as u32 + 1, column as u32)
}

fn stage_of(entry: &EntryPoint) -> Stage {
    match entry.stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Task => Stage::Amplification,
        ShaderStage::Mesh => Stage::Mesh,
        ShaderStage::Fragment => Stage::Pixel,
        ShaderStage::Compute => Stage::Compute,
        ShaderStage::RayGeneration => Stage::RayGeneration,
        ShaderStage::Miss => Stage::Miss,
        ShaderStage::AnyHit => Stage::AnyHit,
        ShaderStage::ClosestHit => Stage::ClosestHit,
    }
}

fn choose_entry<'m>(module: &'m Module, job: &Job<'_>) -> Result<&'m EntryPoint> {
    let mut fitting = module.entry_points.iter().filter(|entry| {
        job.options.entry.as_ref().is_none_or(|name| *name == entry.name)
            && job.stage.is_none_or(|stage| stage == stage_of(entry))
    });
    let problem = match (fitting.next(), fitting.next()) {
        (Some(entry), None) => return Ok(entry),
        _ if module.entry_points.is_empty() => {
            return Err(Error::invalid("there is no entry point"));
        }
        (None, _) => "no entry point has this name and stage",
        _ => "there are several entry points",
    };
    let names: Vec<String> = module
        .entry_points
        .iter()
        .map(|entry| format!("{} ({:?})", entry.name, stage_of(entry)))
        .collect();
    Err(Error::invalid(format!("{problem}; choose with -E among {}", names.join(", "))))
}

/// Defines that name no override are left alone, since one set of flags often serves many files.
fn overrides(module: &Module, job: &Job<'_>) -> Result<PipelineConstants> {
    let mut constants = PipelineConstants::default();
    for (name, value) in &job.options.defines {
        let mut declared = module.overrides.iter().map(|(_, found)| found);
        let Some(found) = declared.find(|found| found.name.as_ref() == Some(name)) else {
            continue;
        };
        let number = value.parse().ok().or_else(|| value.parse::<bool>().ok().map(f64::from));
        let number = number.ok_or_else(|| {
            Error::new(
                ErrorKind::Usage,
                format!("the override `{name}` needs a number, not `{value}`"),
            )
        })?;
        constants.insert(found.id.map_or_else(|| name.clone(), |id| id.to_string()), number);
    }
    Ok(constants)
}
