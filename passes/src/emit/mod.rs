//! From legal shader IR to `dx.op` calls, and to the [`Program`] that describes them.
//!
//! The calls are read first, since the shader model, the resource IDs and the signatures all follow
//! from what is used. Then each call is rewritten once.

mod bodies;
mod callees;
mod dxc_signatures;
mod handles;
mod limits;
mod lower_ops;
mod model;
mod objects;
mod operands;
mod ops;
mod original;
mod registers;
mod reordering;
mod rows;
mod signatures;
mod stage;
mod usage;
mod vectors;

use crate::analysis::survey::Survey;
use crate::{Emitted, Job};
use bodies::Body;
use dxilc_container::{Program, RootSignature, ShaderKind, Version};
use dxilc_llvm_glue::{Census, FunctionExt};
use dxilc_shader_ir::{
    Binding, Diagnostic, Error, HELPER_LANES_ATTRIBUTE, Meaning, PAYLOAD_ANNOTATIONS, Result,
    ShaderModel, Stage,
};
use signatures::Signatures;

pub use rows::FIRST_SYSTEM_ROW;

pub(crate) const NAME: &str = "lower-ops";

pub(crate) fn run<'c>(job: &Job<'_, 'c>, survey: Option<Survey<'c>>) -> Result<Emitted> {
    let (module, interface) = (job.module, &*job.interface);
    let (original, is_library) = (interface.original.as_deref(), interface.is_library());
    if (!is_library || original.is_none()) && interface.entries.is_empty()
        || !is_library && interface.entries.len() > 1
    {
        return Err(Error::invalid("a shader has one entry point, unless all trace rays"));
    }
    // This may add a call to a mesh shader.
    stage::settle_mesh_calls(module, interface)?;
    let survey = survey.filter(|_| interface.entries.iter().all(|it| it.stage != Stage::Mesh));
    let mut survey = survey.unwrap_or_else(|| Survey::of(module));
    let across_reorder = reordering::add_barriers(job, &mut survey);
    if !is_library {
        limits::check_coverage(&survey)?;
    }
    let bodies = bodies::find(module, interface)?;
    let callees = callees::Callees::read(job, &survey, &bodies)?;
    let mut usage = usage::Usage::read(interface, &callees, &bodies)?;

    let mut warnings = Vec::new();
    usage.join_shadow_samplers(interface, model::may_reach(job, 8), &mut warnings);
    let (mut resources, slots) =
        registers::assign(interface, &usage, &job.options.registers, &mut warnings)?;
    for index in across_reorder.into_iter().filter_map(|number| slots[number].index()) {
        resources[index].reorder_coherent = !resources[index].globally_coherent;
    }
    let mut signatures = lay_out_signatures(job, &mut usage.varyings, &mut warnings)?;
    let native_16_bit = survey.census.intersects(Census::HALF | Census::INT16);
    let native_16_bit = original
        .map_or(native_16_bit, |it| it.program.native_16_bit || native_16_bit && !it.has_16_bits);
    let model = model::choose(job, &callees, &usage, &resources, native_16_bit)?;

    let mut program = match original {
        Some(original) => original.program.clone(),
        None => {
            let entries = interface
                .entries
                .iter()
                .map(|it| stage::describe(module, it, interface.stated_of(it), &callees));
            let kind =
                if is_library { ShaderKind::Library } else { interface.entries[0].stage.kind() };
            Program {
                entry_points: entries.collect::<Result<_>>()?,
                ..Program::new(kind, Version::model(0))
            }
        }
    };
    program.shader_model = Version::model(model.0);
    program.validator = model::validator(job, &callees, model);
    (program.native_16_bit, program.resources, program.view_id_state) =
        (native_16_bit, resources, None);
    for (entry, signatures) in program.entry_points.iter_mut().zip(&mut signatures) {
        [entry.inputs, entry.outputs, entry.patch_or_primitive] =
            std::mem::take(&mut signatures.elements);
    }
    limits::check_shared_memory(module, &program)?;
    match original {
        Some(_) => program.settle_validator(),
        None => limits::check(&survey, &program)?,
    }

    let experimental = lower_ops::run(job, &bodies, &callees, &slots, &signatures, &mut program)?;
    for body in &bodies {
        bodies::set_attributes(body, is_library, model);
        match body.entry.is_some_and(|entry| model::helpers_join_waves(entry, &callees)) {
            true if model >= ShaderModel::V6_7 => {
                body.function.add_string_attribute(HELPER_LANES_ATTRIBUTE, "")
            }
            true => warnings.push(Diagnostic::new(
                "helper lanes are left out of wave operations, though maximal reconvergence counts \
                 them: that needs shader model 6.7",
            )),
            false => {}
        }
    }
    for &(function, _) in &survey.declarations {
        if !function.as_value().is_used() {
            function.erase();
        }
    }
    if original.is_some() && model < ShaderModel::V6_6 {
        // They only let a driver keep fewer fields alive.
        module.set_named_metadata(PAYLOAD_ANNOTATIONS, &[]);
    }

    let resources = (0..).zip(&interface.resources).zip(&slots).map(
        |((number, resource), slot)| match resource.binding {
            Binding::Declared(index) => (index == number).then_some(index as usize),
            _ => slot.index(),
        },
    );
    let part = match original {
        Some(it) => it.root_signature.iter().flat_map(|word| word.to_le_bytes()).collect(),
        None => {
            interface.stated.first().and_then(|it| it.root_signature.clone()).unwrap_or_default()
        }
    };
    let root_signature =
        (!part.is_empty()).then(|| RootSignature::read(&part).map_err(Error::invalid));
    let (resources, root_signature) = (resources.collect(), root_signature.transpose()?);
    Ok(Emitted { program, resources, root_signature, warnings, experimental })
}

/// One for each entry point. `used` has the components that each one's code reaches.
fn lay_out_signatures(
    job: &Job<'_, '_>,
    used: &mut [Vec<u8>],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Signatures>> {
    let lay_out = |(index, (entry, used)): (usize, (&dxilc_shader_ir::Entry, &mut Vec<u8>))| {
        let signatures = match &job.interface.original {
            Some(from) => {
                let mut kept = original::keep(
                    &from.program.entry_points[index],
                    entry,
                    used,
                    from.is_from_source,
                );
                if from.is_from_source && !job.options.dxc_packing {
                    original::move_to_own_rows(&mut kept, entry, warnings)?;
                }
                kept
            }
            None if entry.stage.is_ray_tracing() && entry.varyings.is_empty() => {
                Signatures::default()
            }
            None if let Some(stated) =
                job.interface.stated_of(entry).and_then(|it| it.signatures.as_ref()) =>
            {
                dxc_signatures::pack(entry, used, stated)?
            }
            None => signatures::pack(entry, used, job.options.keep_unread_inputs, warnings)?,
        };
        // A shading rate that is only declared needs its model too.
        for ((varying, place), used) in entry.varyings.iter().zip(&signatures.places).zip(used) {
            *used |= u8::from(varying.meaning == Meaning::ShadingRate && place.is_some());
        }
        Ok(signatures)
    };
    job.interface.entries.iter().zip(used).enumerate().map(lay_out).collect()
}
