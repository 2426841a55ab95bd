//! What a user of Clang's IR must be told: where it may be wrong without showing it, and what is dropped.

use super::constants::holds;
use super::elements::Layout;
use dxilc_llvm_glue::{FunctionExt, Module, Type};

pub fn clang_warnings(module: &Module<'_>) -> Vec<&'static str> {
    // An array's elements are padded by structs without a name.
    let is_padded =
        |ty: Type<'_>| ty.name().is_some() && ty.fields().any(|it| it.target().is_some());
    let handles = module.functions().filter_map(|it| it.signature().result().target());
    let layouts = handles.filter(|it| it.name == "dx.CBuffer").flat_map(|it| it.types);
    let has_padded_struct = layouts.flat_map(|it| it.fields()).any(|it| holds(it, is_padded));
    let mut sizes =
        module.functions().filter(|it| it.name().starts_with("llvm.dx.resource.getdimensions"));
    let asks_stride = sizes.any(|function| {
        let handles = function.signature().parameters().iter().filter_map(|it| it.target());
        handles.flat_map(|it| it.types).any(|&it| Layout::of(module, it).is_some())
    });
    let all = [
        (
            has_padded_struct,
            "a struct in a constant buffer has gaps, and Clang 22 reads the wrong bytes for a member that is named after one: copy the struct whole, or fill the gaps with members",
        ),
        (
            asks_stride,
            "`GetDimensions` gives the stride of Clang's layout, which is not the buffer's",
        ),
        (
            module.inkwell().get_global_metadata_size("dx.rootsignatures") > 0,
            "the root signature in Clang's IR is dropped",
        ),
    ];
    all.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}
