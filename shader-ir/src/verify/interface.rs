//! The rules of an [`Interface`] that its types do not express.

use crate::*;
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Module};

/// The functions that the interface names: entry points and patch functions.
pub fn entry_functions<'c>(
    module: &Module<'c>,
    interface: &Interface,
) -> Result<Vec<FunctionValue<'c>>> {
    let mut functions = Vec::new();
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
                (0..function.parameters().len())
                    .filter_map(|index| function.pointee_of_parameter(index))
                    .try_for_each(super::types::check_payload)?;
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
    interface.entries.iter().try_for_each(super::varyings::check)
}
