//! What the RDAT part says about each function of a library.

use std::cell::LazyCell;

use dxilc_bitcode::{ConstantKind, FunctionId, Linkage, Module, Value};
use dxilc_ops::OpTable;
use rustc_hash::FxHashMap;

use super::function::FunctionUsage;
use super::{Usage, is_mesh_stage};
use crate::enums::ShaderKind;
use crate::flags::ShaderFlags;
use crate::parts::{Library, RuntimeFunction};
use crate::program::{Program, StageProperties, Version, unmangled};
use crate::{GroupSharedUse, TypeSizes};

/// From validator 1.8, a function needs whatever the functions that it calls need.
pub(super) fn inherit_from_callees(functions: &mut [FunctionUsage], program: &Program) {
    if program.validator < Version::validator(8) {
        return;
    }
    let mut callers: FxHashMap<FunctionId, Vec<usize>> = FxHashMap::default();
    for (caller, usage) in functions.iter().enumerate() {
        for &callee in &usage.callees {
            callers.entry(callee).or_default().push(caller);
        }
    }
    let mut changed: Vec<usize> = (0..functions.len()).collect();
    while let Some(callee) = changed.pop() {
        let FunctionUsage { id, flags, stage_mask, least_model, .. } = functions[callee];
        for &caller in callers.get(&id).into_iter().flatten() {
            let usage = &mut functions[caller];
            let merged = (
                usage.flags | flags,
                usage.stage_mask & stage_mask,
                usage.least_model.max(least_model),
            );
            if merged != (usage.flags, usage.stage_mask, usage.least_model) {
                (usage.flags, usage.stage_mask, usage.least_model) = merged;
                changed.push(caller);
            }
        }
    }
    for usage in functions {
        let in_mesh_stage = usage
            .entry
            .is_some_and(|entry| is_mesh_stage(program.entry_points[entry].stage.kind()));
        if in_mesh_stage && usage.flags.contains(ShaderFlags::USES_DERIVATIVES) {
            usage.flags |= ShaderFlags::DERIVATIVES_IN_MESH_STAGES;
        }
    }
}

/// The records of all defined functions, and the names of the functions that they import.
pub(crate) fn describe_functions<'a>(
    module: &'a Module,
    program: &'a Program,
    usage: &Usage,
    ops: &OpTable,
) -> Library<'a> {
    let resource_of_constant = resources_by_constant(module, program);
    let name_of = |id: FunctionId| &*module[id].name;
    let mut all_imports = Vec::new();
    let mut records = Vec::with_capacity(usage.functions.len());
    let mut entries = Vec::with_capacity(usage.functions.len());
    let group_shared = LazyCell::new(|| GroupSharedUse::of(module, &TypeSizes::of(module)));
    for function in &usage.functions {
        let operands = module[function.id].body.iter().flat_map(|body| body.all_operands());
        let resources = sorted_set(operands.filter_map(|operand| match operand {
            Value::Constant(id) => resource_of_constant[id.index()],
            _ => None,
        }));
        let imports = sorted_set(function.callees.iter().copied().filter(|&id| {
            module[id].body.is_none()
                && module[id].linkage == Linkage::External
                && !name_of(id).starts_with("llvm.")
        }));
        all_imports.extend_from_slice(&imports);

        let entry = function.entry.map(|entry| &program.entry_points[entry]);
        let stage = entry.map(|entry| &entry.stage);
        let is_described = stage.is_some_and(|stage| match stage.kind() {
            ShaderKind::Node => program.validator >= Version::validator(8),
            kind => !kind.is_ray_tracing() && program.validator == Version::validator(9),
        });
        let has_group = is_described && stage.and_then(StageProperties::threads).is_some();
        let bytes = if has_group { group_shared.bytes(function.id) as u32 } else { 0 };
        entries.push(entry.map(|entry| (entry, bytes)));
        let (payload_size, attribute_size) = stage.map_or((None, None), StageProperties::ray_sizes);
        records.push(RuntimeFunction {
            name: name_of(function.id),
            unmangled_name: unmangled(name_of(function.id)),
            resources,
            dependencies: imports.into_iter().map(name_of).collect(),
            kind: stage.map_or(ShaderKind::Library, StageProperties::kind),
            payload_size: payload_size.unwrap_or(0),
            attribute_size: attribute_size.unwrap_or(0),
            features: function.flags.features_in(ops),
            stage_mask: function.stage_mask
                & stage.map_or(known_stages(program.validator), |stage| 1 << stage.kind() as u32),
            least_model: Version::model(least_model(function, stage, program.validator, ops)),
            wave_sizes: match stage.and_then(StageProperties::wave_size) {
                Some(size) if program.validator >= Version::validator(8) => {
                    [size.min as u8, size.max.max(size.min) as u8]
                }
                _ => [0; 2],
            },
            is_described,
        });
    }
    let imports = sorted_set(all_imports).into_iter().map(name_of).collect();
    Library { functions: records, entries, imports }
}

fn sorted_set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// For each constant that is or contains a resource's address, that resource's place in the part.
fn resources_by_constant(module: &Module, program: &Program) -> Vec<Option<u32>> {
    let places = (0..).zip(program.resources_in_part_order());
    let by_symbol: FxHashMap<&str, u32> = places
        .filter_map(|(place, (_, resource))| Some((resource.symbol.as_deref()?, place)))
        .collect();
    let mut found: Vec<Option<u32>> = Vec::with_capacity(module.constants().len());
    for constant in module.constants() {
        found.push(match constant.kind {
            ConstantKind::Global(global) => by_symbol.get(&*module[global].name).copied(),
            ref kind => kind.operands().iter().find_map(|operand| found[operand.index()]),
        });
    }
    found
}

fn known_stages(validator: Version) -> u32 {
    let last = match validator.minor {
        ..5 => ShaderKind::Callable,
        5..8 => ShaderKind::Amplification,
        _ => ShaderKind::Node,
    };
    (2 << last as u32) - 1
}

fn least_model(
    function: &FunctionUsage,
    stage: Option<&StageProperties>,
    validator: Version,
    ops: &OpTable,
) -> u8 {
    if validator < Version::validator(8) {
        let noticed = ShaderFlags::LOW_PRECISION
            | ShaderFlags::NATIVE_16_BIT
            | ShaderFlags::VIEW_ID
            | ShaderFlags::BARYCENTRICS;
        return function.least_model.max((function.flags & noticed).least_model_in(ops));
    }
    let for_stage = match stage {
        Some(StageProperties::Node(_)) => 8,
        Some(StageProperties::Compute { wave_size: Some(size), .. }) if size.max != 0 => 8,
        Some(StageProperties::Compute { wave_size: Some(_), .. }) => 6,
        Some(stage)
            if stage.threads().is_some()
                && function.flags.contains(ShaderFlags::USES_DERIVATIVES) =>
        {
            6
        }
        Some(stage) if is_mesh_stage(stage.kind()) => 5,
        Some(stage) if stage.kind().is_ray_tracing() => 3,
        _ => 0,
    };
    function.least_model.max(function.flags.least_model_in(ops)).max(for_stage)
}
