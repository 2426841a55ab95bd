//! The [`Interface`] inside a module, as JSON in named metadata, so that a dump carries the whole shader.

use crate::{Error, Interface, Result};
use dxilc_llvm_glue::{FunctionExt, Module};

/// The version of shader IR that this release writes. It reads this one and all before it.
pub const FORMAT_VERSION: u64 = 1;

pub(crate) const METADATA_NAME: &str = "shader.interface";

/// Stores `!shader.interface = !{!{i32 VERSION, !"JSON"}}`. The JSON's strings stand in single quotes,
/// since LLVM prints a double quote as `\22`.
pub fn write_interface(module: &Module<'_>, interface: &Interface) {
    let context = module.context();
    let json = serde_json::to_string(interface).expect("an interface has only string keys");
    let readable = json.replace('\'', "\\u0027").replace('"', "'");
    let version = context.int(32).int(FORMAT_VERSION).into();
    module.set_named_metadata(METADATA_NAME, &[version, context.metadata_string(&readable).into()]);

    // LLVM prints only the types in use, and a mesh shader's payload may be named by a function alone.
    let named = module.functions().filter(|function| function.is_declaration());
    let named = named.filter_map(|it| Some(&it.name()[it.name().find(".struct.")? + 1..]));
    let values: Vec<_> =
        named.map(|name| context.named_structure(name, &[]).undef().into()).collect();
    if !values.is_empty() {
        module.set_named_metadata("shader.types", &values);
    }
}

pub fn read_interface(module: &Module<'_>) -> Result<Interface> {
    let malformed = || {
        Error::invalid(
            "shader IR needs `!shader.interface = !{!N}` with `!N = !{i32 1, !\"JSON\"}`",
        )
    };
    let mut items = module.named_metadata(METADATA_NAME).ok_or_else(malformed)?.items();
    let version = items.next().and_then(|item| item.as_int()).ok_or_else(malformed)?;
    check_version(version)?;
    let json = items.next().and_then(|item| item.as_string()).ok_or_else(malformed)?;
    serde_json::from_str(&json.replace('\'', "\""))
        .map_err(|error| Error::invalid(format!("!shader.interface: {error}")))
}

pub(crate) fn check_version(version: u64) -> Result<()> {
    if !(1..=FORMAT_VERSION).contains(&version) {
        let message = format!(
            "this is shader IR version {version}, and this dxilc reads 1 to {FORMAT_VERSION}"
        );
        return Err(Error::unsupported(message));
    }
    Ok(())
}
