//! `drop-uniform-marks`: takes the non-uniform mark off an index on which all lanes agree.
//!
//! For a marked index a driver makes a loop over the values in the wave. Engines mark every index to be safe.
//! No call may leave its block after this: a value that is uniform in a loop need not be after it.

use crate::analysis::descriptors::{choices, has_arrays};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Uniformity};
use dxilc_shader_ir::{Effects, Intrinsic, Result};
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass =
    Pass { name: "drop-uniform-marks", has_work: |unit| has_arrays(unit.interface), run };

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    // The lanes of a wave may come from several records, and so may see different local bindings.
    if unit.interface.entries.iter().any(|it| it.stage.is_ray_tracing())
        || !unit.interface.exports().is_empty()
    {
        return Ok(false);
    }
    let follows_operands = |intrinsic: &Intrinsic| {
        use Intrinsic::*;
        matches!(intrinsic.effects(), Effects::Llvm | Effects::Math)
            || matches!(intrinsic, UniformRow | BufferLoadConstant | Dimensions | SpecConstant)
    };
    let declarations = unit.survey.declarations.iter();
    let pure: Vec<_> = declarations
        .filter(|it| it.1.as_ref().is_some_and(follows_operands))
        .map(|it| it.0)
        .collect();
    let (mut analyses, mut uniform) = (FxHashMap::default(), choices(unit.survey, unit.table));
    uniform.retain(|choice| {
        let function = choice.call.block().function();
        choice.is_marked()
            && (analyses.entry(function).or_insert_with(|| Uniformity::of(function, &pure)))
                .is_uniform(choice.call, choice.index)
    });
    let unmarked = unit.editor().boolean(false);
    for choice in &uniform {
        choice.call.remark(c"drop-uniform-marks", "all lanes have the same descriptor here");
        choice.call.set_operand(choice.index + 1, unmarked);
    }
    Ok(!uniform.is_empty())
}
