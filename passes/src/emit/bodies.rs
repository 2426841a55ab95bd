//! The functions that have code, and their attributes.

use dxilc_llvm_glue::{Attributes, FunctionExt, FunctionValue, Linkage, Module};
use dxilc_shader_ir::{
    CONSTRUCTOR_ATTRIBUTE, DENORMALS_ATTRIBUTE, Denormals, Entry, Error, Export, Interface, Result,
    ShaderModel,
};
use rustc_hash::FxHashSet;

pub(super) struct Body<'a, 'c> {
    pub function: FunctionValue<'c>,
    /// A function belongs to an entry point, or is an export.
    pub entry: Option<&'a Entry>,
    pub export: Option<&'a Export>,
    /// The place of its entry point in the interface.
    pub index: usize,
    pub is_patch_function: bool,
}

/// Finds the functions that the interface names, and erases all that nothing uses.
pub(super) fn find<'a, 'c>(
    module: &Module<'c>,
    interface: &'a Interface,
) -> Result<Vec<Body<'a, 'c>>> {
    let defined = |name: &str| {
        let function = module.function(name).filter(|function| !function.is_declaration());
        function.ok_or_else(|| {
            Error::invalid(format!("the module does not define the entry point `{name}`"))
        })
    };
    let mut bodies = Vec::<Body<'_, '_>>::with_capacity(interface.entries.len() + 1);
    for (index, entry) in interface.entries.iter().enumerate() {
        for (position, name) in entry.function_names().enumerate() {
            let (function, is_patch_function) = (defined(name)?, position == 1);
            // In a library, several hull shaders may have one patch function.
            if !(is_patch_function && bodies.iter().any(|body| body.function == function)) {
                bodies.push(Body {
                    function,
                    entry: Some(entry),
                    export: None,
                    index,
                    is_patch_function,
                });
            }
        }
    }
    for export in interface.exports() {
        let function = defined(&export.name)?;
        bodies.push(Body {
            function,
            entry: None,
            export: Some(export),
            index: 0,
            is_patch_function: false,
        });
    }
    let kept: FxHashSet<_> = bodies.iter().map(|body| body.function.as_value()).collect();
    for function in module.functions() {
        let is_body = || kept.contains(&function.as_value());
        if !function.as_value().is_used() && !is_body() {
            function.erase();
        } else if !function.is_declaration() && function.as_value().is_used() {
            let name = function.name();
            return Err(Error::unsupported(format!("the calls of `{name}` must be inlined")));
        }
    }
    Ok(bodies)
}

pub(super) fn set_attributes(body: &Body<'_, '_>, is_library: bool, model: ShaderModel) {
    let function = body.function;
    // What LLVM inferred held for the intrinsics, and need not for the ops.
    let inferred = Attributes::NO_MEMORY | Attributes::READS_MEMORY | Attributes::NO_RETURN;
    if !is_library {
        // DXC gives attributes only to a library's functions.
        function.set_attributes(Attributes::empty());
    } else if function.known_attributes().intersects(inferred) {
        function.set_own_attributes(Attributes::NO_UNWIND);
    }
    if body.export.is_some_and(|export| export.is_constructor) {
        function.set_linkage(Linkage::Internal);
        function.add_string_attribute(CONSTRUCTOR_ATTRIBUTE, "");
    }
    let denormals = body.entry.map(|it| it.modes.denormals).or(body.export.map(|it| it.denormals));
    match denormals.flatten().filter(|_| model >= ShaderModel::V6_2) {
        Some(Denormals::Preserve) => function.add_string_attribute(DENORMALS_ATTRIBUTE, "preserve"),
        Some(Denormals::Flush) => function.add_string_attribute(DENORMALS_ATTRIBUTE, "ftz"),
        None => {}
    }
}
