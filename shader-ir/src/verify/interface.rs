//! The rules of an [`Interface`] that its types do not express.

use crate::*;
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Module};
use rustc_hash::FxHashSet;

/// The functions that the interface names: entry points, patch functions and exports.
pub fn entry_functions<'c>(
    module: &Module<'c>,
    interface: &Interface,
) -> Result<Vec<FunctionValue<'c>>> {
    let (mut functions, mut seen) = (Vec::new(), FxHashSet::default());
    for entry in &interface.entries {
        for name in entry.function_names() {
            let wrong =
                |problem: &str| Error::invalid(format!("the entry point `{name}` {problem}"));
            let function = module.function(name).filter(|function| !function.is_declaration());
            let function = function.ok_or_else(|| wrong("is not defined in the module"))?;
            let (signature, void) = (function.signature(), module.context().void());
            let is_typed = |index| function.pointee_of_parameter(index).is_some();
            if entry.stage.is_ray_tracing() {
                if signature.result() != void || !(0..function.parameters().len()).all(is_typed) {
                    return Err(wrong("must return `void`, and take only `byref` pointers"));
                }
                let (most, what) = match entry.stage {
                    Stage::AnyHit | Stage::ClosestHit => (2, "only a payload and attributes"),
                    Stage::Miss | Stage::Callable => (1, "only a payload"),
                    _ => (0, "nothing"),
                };
                if function.parameters().len() > most {
                    return Err(wrong(&format!("has too many parameters: its stage takes {what}")));
                }
                (0..function.parameters().len())
                    .filter_map(|index| function.pointee_of_parameter(index))
                    .filter(|_| interface.original.is_none())
                    .try_for_each(super::types::check_payload)?;
            } else if signature != void.function(&[]) {
                return Err(wrong("must return `void` and take nothing: its inputs are globals"));
            }
            if seen.insert(function) {
                functions.push(function);
            } else if name == entry.name {
                return Err(wrong("is stated twice"));
            }
        }
    }
    for Export { name, .. } in interface.exports() {
        let function = module.function(name).filter(|it| !it.is_declaration() && seen.insert(*it));
        functions.push(function.ok_or_else(|| {
            Error::invalid(format!("the export `{name}` is not defined, or is stated twice"))
        })?);
    }
    Ok(functions)
}

pub(super) fn check(interface: &Interface) -> Result<()> {
    let declared = interface.original.as_ref().map_or(0, |it| it.program.resources.len());
    for resource in &interface.resources {
        let problem = match resource.kind {
            _ if let Binding::Declared(index) = resource.binding => {
                match index as usize >= declared {
                    true => "is none of the original's",
                    false => continue,
                }
            }
            _ if resource.count == Some(0) => "has a count of 0",
            ResourceKind::Image { channels: 0 | 5.., .. } => "needs 1 to 4 channels",
            ResourceKind::Image {
                texel: Component::I64 | Component::U64, channels: 3.., ..
            } => "has texels of over 16 bytes",
            ResourceKind::Image { texel: Component::Bool, .. } => "cannot hold booleans",
            ResourceKind::Image { shape: ImageShape::Cube | ImageShape::CubeArray, .. }
                if resource.access != Access::ReadOnly =>
            {
                "is a cube, which can only be sampled: declare a 2D array"
            }
            ResourceKind::StructuredBuffer { stride: 0 } => "has a stride of 0",
            _ => continue,
        };
        return Err(Error::invalid(format!("the resource `{}` {problem}", resource.name)));
    }
    match &interface.original {
        Some(original) => check_original(interface, original),
        None => interface.entries.iter().try_for_each(super::varyings::check),
    }
}

fn check_original(interface: &Interface, original: &Original) -> Result<()> {
    dxilc_container::check_storable(&original.program).map_err(Error::invalid)?;
    let declared = original.program.entry_points.iter().map(|entry| {
        let rows = entry.signatures().into_iter().flatten().map(|it| it.indices.len()).sum();
        (&entry.function, entry.stage.kind(), rows)
    });
    let stated = interface.entries.iter().map(|it| (&it.name, it.stage.kind(), it.varyings.len()));
    if !stated.eq(declared) || !original.imports.is_sorted() {
        return Err(Error::invalid(
            "the interface does not have the entry points and varyings of its original",
        ));
    }
    Ok(())
}
