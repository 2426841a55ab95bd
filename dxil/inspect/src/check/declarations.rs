//! The module's header strings, versions and flags.

use dxilc_bitcode::{DataLayout, TRIPLE};
use dxilc_container::{Declared, ShaderFlags, ShaderKind, Version, shader_flags};
use dxilc_ops::OpTable;

use super::{Faults, Rule};
use crate::shader::Shader;

pub(super) fn check(shader: &Shader, ops: &OpTable, faults: &mut Faults) {
    let (module, program) = (&shader.module, &shader.declared.program);
    if module.triple != TRIPLE {
        faults.add(Rule::Triple, format_args!("it is {:?}, not {TRIPLE:?}", module.triple));
    }
    let layout =
        if program.native_16_bit { DataLayout::Native16Bit } else { DataLayout::MinPrecision };
    if module.data_layout != layout.as_str() {
        faults.add(Rule::DataLayout, format_args!("it should be {:?}", layout.as_str()));
    }
    check_versions(&shader.declared, faults);
    check_flags(shader, ops, faults);
}

fn check_versions(declared: &Declared, faults: &mut Faults) {
    let (program, model) = (&declared.program, declared.program.shader_model);
    if declared.dxil_version != Version::new(1, model.minor) {
        faults.add(
            Rule::Version,
            format_args!("DXIL {} does not go with shader model {model}", declared.dxil_version),
        );
    }
    let stages = program.entry_points.iter().map(|entry| entry.stage.kind());
    for kind in stages.chain([program.kind]) {
        let least = Version::model(match kind {
            ShaderKind::Mesh | ShaderKind::Amplification => 5,
            ShaderKind::Library => 3,
            ShaderKind::Node => 8,
            _ => 0,
        });
        if model < least {
            return faults
                .add(Rule::Version, format_args!("shader kind {kind} needs shader model {least}"));
        }
    }
}

fn check_flags(shader: &Shader, ops: &OpTable, faults: &mut Faults) {
    let Declared { program, flags, .. } = &shader.declared;
    let needed = shader_flags(&shader.module, program, ops);
    // The validator takes this flag as it comes, but SFI0 follows it, and drivers go by that.
    let mut free = ShaderFlags::CHOSEN - ShaderFlags::RASTERIZER_ORDERED_VIEWS;
    if program.validator >= Version::validator(9) {
        free |= ShaderFlags::SAMPLER_FEEDBACK;
    }
    for (wrong, what) in
        [(needed - *flags - free, "lack"), (*flags - needed - free, "needlessly have")]
    {
        if !wrong.is_empty() {
            faults.add(
                Rule::ShaderFlags,
                format_args!("they {what} {}", crate::reflect::flag_names(wrong).join(", ")),
            );
        }
    }
    // Subobjects may ask for this tier in any model; the ops that need it have a model of their own.
    let needed = needed - ShaderFlags::RAYTRACING_TIER_1_1;
    let least = Version::model(needed.least_model_in(ops));
    if program.shader_model < least {
        let late = needed
            .iter()
            .filter(|flag| flag.least_model_in(ops) == least.minor)
            .collect::<ShaderFlags>();
        let late = if late.is_empty() { ShaderFlags::NATIVE_16_BIT } else { late };
        faults.add(
            Rule::FeatureModel,
            format_args!(
                "{} needs shader model {least}",
                crate::reflect::flag_names(late).join(", ")
            ),
        );
    }
}
