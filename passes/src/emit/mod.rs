//! From legal shader IR to `dx.op` calls, and to the [`Program`] that describes them.
//!
//! The calls are read first, since the shader model, the resource IDs and the signatures all follow
//! from what is used. Then each call is rewritten once.

mod callees;
mod dxc_signatures;
mod handles;
mod limits;
mod lower_ops;
mod model;
mod operands;
mod ops;
mod registers;
mod signatures;
mod stage;
mod usage;

use crate::analysis::survey::Survey;
use crate::{Emitted, Job};
use dxilc_container::{Program, ShaderKind, Version};
use dxilc_llvm_glue::{Census, FunctionExt, FunctionValue, Module};
use dxilc_shader_ir::{Diagnostic, Entry, Error, Meaning, Result, ShaderModel, Stage};

pub use signatures::FIRST_SYSTEM_ROW;

pub(crate) const NAME: &str = "lower-ops";

pub(crate) fn run<'c>(job: &Job<'_, 'c>, survey: Option<Survey<'c>>) -> Result<Emitted> {
    let (module, interface) = (job.module, &*job.interface);
    let is_library = interface.entries.iter().all(|entry| entry.stage.is_ray_tracing());
    if interface.entries.is_empty() || (!is_library && interface.entries.len() > 1) {
        return Err(Error::invalid("a shader has one entry point, unless all trace rays"));
    }
    // This may add a call to a mesh shader.
    stage::settle_mesh_calls(module, interface)?;
    let survey = survey.filter(|_| interface.entries[0].stage != Stage::Mesh);
    let survey = survey.unwrap_or_else(|| Survey::of(module));
    limits::check_coverage(&survey)?;
    let bodies = bodies(module, &interface.entries)?;
    let callees = callees::Callees::read(job, &survey, &bodies)?;
    let mut usage = usage::Usage::read(interface, &callees, &bodies)?;

    let mut warnings = Vec::new();
    usage.join_shadow_samplers(interface, model::may_reach(job, 8), &mut warnings);
    let (resources, slots) =
        registers::assign(interface, &usage, &job.options.registers, &mut warnings)?;
    let signatures = match job.options.dxc_signatures {
        Some(stated) => dxc_signatures::pack(&interface.entries[0], &usage.varyings, stated)?,
        None => signatures::pack(
            &interface.entries[0],
            &usage.varyings,
            job.options.keep_unread_inputs,
            &mut warnings,
        )?,
    };
    // A shading rate that is only declared needs its model too.
    let declared = interface.entries[0].varyings.iter().zip(&signatures.places);
    for ((varying, place), used) in declared.zip(&mut usage.varyings) {
        *used |= u8::from(varying.meaning == Meaning::ShadingRate && place.is_some());
    }
    let native_16_bit = survey.census.intersects(Census::HALF | Census::INT16);
    let model = model::choose(job, &callees, &usage, &resources, native_16_bit)?;

    let mut program = Program::new(ShaderKind::Library, Version::model(model.0));
    program.validator = job.options.validator;
    program.native_16_bit = native_16_bit;
    program.resources = resources;
    for entry in &interface.entries {
        program.entry_points.push(stage::describe(module, entry, &callees)?);
    }
    let signatures::Signatures { elements, places, unwritten } = signatures;
    if !is_library {
        let entry = &mut program.entry_points[0];
        [entry.inputs, entry.outputs, entry.patch_or_primitive] = elements;
        program.kind = entry.stage.kind();
    }
    limits::check(module, &program)?;
    limits::check_view_slot(&survey, &program)?;

    let layout = lower_ops::Layout { slots: &slots, places: &places, unwritten: &unwritten };
    let experimental = lower_ops::run(job, &bodies, &callees, &layout, &mut program)?;
    for body in &bodies {
        stage::set_attributes(body, model);
    }
    if model::helpers_join_waves(job, &callees) {
        match model >= ShaderModel::V6_7 {
            true => bodies[0].function.add_string_attribute("waveops-include-helper-lanes", ""),
            false => warnings.push(Diagnostic::new(
                "helper lanes are left out of wave operations, though maximal reconvergence counts \
                 them: that needs shader model 6.7",
            )),
        }
    }
    for &(function, _) in &survey.declarations {
        if !function.as_value().is_used() {
            function.erase();
        }
    }
    let resources = slots.iter().map(registers::Slot::index).collect();
    Ok(Emitted { program, resources, warnings, experimental })
}

/// A function with code, and the entry point that it belongs to.
struct Body<'a, 'c> {
    function: FunctionValue<'c>,
    entry: &'a Entry,
    is_patch_function: bool,
}

/// Finds the functions that the entry points name, and erases all that nothing uses.
fn bodies<'a, 'c>(module: &Module<'c>, entries: &'a [Entry]) -> Result<Vec<Body<'a, 'c>>> {
    let mut bodies = Vec::with_capacity(entries.len() + 1);
    for entry in entries {
        let patch = entry.modes.tessellation.as_ref().and_then(|mode| mode.patch_function.as_ref());
        let patch = patch.filter(|_| entry.stage == dxilc_shader_ir::Stage::TessellationControl);
        for (position, name) in [&entry.name].into_iter().chain(patch).enumerate() {
            let function = module.function(name).filter(|function| !function.is_declaration());
            let function = function.ok_or_else(|| {
                Error::invalid(format!("the module does not define the entry point `{name}`"))
            })?;
            bodies.push(Body { function, entry, is_patch_function: position == 1 });
        }
    }
    for function in module.functions() {
        let is_body = || bodies.iter().any(|body| body.function == function);
        if !function.as_value().is_used() && !is_body() {
            function.erase();
        } else if !function.is_declaration() && function.as_value().is_used() {
            let name = function.name();
            return Err(Error::unsupported(format!("the calls of `{name}` must be inlined")));
        }
    }
    Ok(bodies)
}
