//! `inform-llvm`: says in LLVM's own terms what its passes must know of resources.
//!
//! Accesses get a `!tbaa` tag for their [region](crate::analysis::aliasing), so a load may move past a store
//! to another. A call whose descriptor index is uniform becomes `convergent`: a loop's counter is uniform
//! only inside the loop, and LLVM would sink the call out of it.

use crate::analysis::aliasing::{Region, Regions};
use crate::analysis::descriptors::{choices, has_arrays};
use crate::pass::{Pass, Unit};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "inform-llvm",
    has_work: |unit| has_arrays(unit.interface) || has_regions(unit),
    run,
};

fn has_regions(unit: &Unit<'_, '_>) -> bool {
    unit.interface.resources.iter().any(|it| it.restrict)
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let unmarked = choices(unit.survey, unit.table).into_iter().filter(|it| !it.is_marked());
    unmarked.for_each(|choice| choice.call.make_convergent());
    if has_regions(unit) {
        let context = unit.module.context();
        let root = context.metadata_node(&[context.metadata_string("resources").into()]);
        let zero = context.int(64).zero();
        for (call, region) in Regions::of(unit.interface, unit.survey.described(unit.table)).calls()
        {
            let name = context.metadata_string(&match region {
                Region::Common => "common".to_owned(),
                Region::Restricted(number) => format!("resource {number}"),
            });
            let ty = context.metadata_node(&[name.into(), root.into(), zero.into()]);
            let tag = context.metadata_node(&[ty.into(), ty.into(), zero.into()]);
            call.set_metadata(context.get_kind_id("tbaa"), Some(tag));
        }
    }
    Ok(false)
}
