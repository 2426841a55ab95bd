//! The rules of an [`Interface`] that its types do not express.

use crate::*;
use dxilc_llvm_glue::{Function, Module};

/// The functions that the interface names: entry points and patch functions.
pub fn entry_functions<'c>(
    module: &Module<'c>,
    interface: &Interface,
) -> Result<Vec<Function<'c>>> {
    let mut functions = Vec::new();
    for entry in &interface.entries {
        let patch = entry.modes.tessellation.as_ref().and_then(|mode| mode.patch_function.as_ref());
        let patch = patch.filter(|_| entry.stage == Stage::TessellationControl);
        for name in [&entry.name].into_iter().chain(patch) {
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
            } else if signature != void.function(&[]) {
                return Err(wrong("must return `void` and take nothing: its inputs are globals"));
            }
            if functions.contains(&function) {
                return Err(wrong("is stated twice"));
            }
            functions.push(function);
        }
    }
    Ok(functions)
}

pub(super) fn check(interface: &Interface) -> Result<()> {
    for resource in &interface.resources {
        let problem = match resource.kind {
            _ if resource.count == Some(0) => "has a count of 0",
            ResourceKind::Image { channels: 0 | 5.., .. } => "needs 1 to 4 channels",
            ResourceKind::Image { texel: Scalar::Bool, .. } => "cannot hold booleans",
            ResourceKind::StructuredBuffer { stride: 0 } => "has a stride of 0",
            _ => continue,
        };
        return Err(Error::invalid(format!("the resource `{}` {problem}", resource.name)));
    }
    for varying in interface.entries.iter().flat_map(|entry| &entry.varyings) {
        let is_distance = matches!(varying.meaning, Meaning::ClipDistance | Meaning::CullDistance);
        let problem = match varying.components {
            0 | 9.. => "has no components, or too many",
            5.. if !is_distance => "has more than 4 components",
            _ if varying.stream > 3 => "is in none of the streams 0 to 3",
            _ if matches!(varying.scalar, Scalar::I64 | Scalar::U64) => "has more than 32 bits",
            _ => continue,
        };
        return Err(Error::invalid(format!("the varying `{}` {problem}", varying.name)));
    }
    Ok(())
}
