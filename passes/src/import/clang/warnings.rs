//! What a user of Clang's IR must be told: where its layouts are not Direct3D's, and what is dropped.

use dxilc_llvm_glue::{FunctionExt, Module, Type, TypeKind};
use rustc_hash::FxHashSet;

pub fn clang_warnings(module: &Module<'_>) -> Vec<&'static str> {
    let handles = module.functions().filter_map(|it| it.signature().result().target());
    let handles = Vec::from_iter(handles);
    let any_has = |kind: &str, is_odd: &dyn Fn(Type<'_>) -> bool| {
        let mut elements = handles.iter().filter(|it| it.name == kind).flat_map(|it| it.types);
        elements.any(|&it| has_array(it, is_odd, &mut FxHashSet::default()))
    };
    // HLSL has no bytes, and its arrays in a constant buffer take whole rows.
    let is_padding = |element: Type<'_>| element.kind() == TypeKind::Int(8);
    let is_matrix = |element: Type<'_>| element.bits() != 0;
    let all = [
        (
            any_has("dx.RawBuffer", &is_padding),
            "Clang has padded a structured buffer's element to align a vector, which Direct3D's rules do not: check the host's offsets",
        ),
        (
            any_has("dx.CBuffer", &is_matrix),
            "Clang has packed a matrix in a constant buffer, where Direct3D's rules give each column a row: check the host's offsets",
        ),
        (
            module.inkwell().get_global_metadata_size("dx.rootsignatures") > 0,
            "the root signature in Clang's IR is dropped",
        ),
    ];
    all.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

/// Whether `ty` holds an array of several odd elements. Each struct is looked at once.
fn has_array<'c>(
    ty: Type<'c>,
    is_odd: &dyn Fn(Type<'_>) -> bool,
    seen: &mut FxHashSet<Type<'c>>,
) -> bool {
    seen.insert(ty)
        && match (ty.kind(), ty.element()) {
            (TypeKind::Array(length), Some(element)) => {
                length > 1 && is_odd(element) || has_array(element, is_odd, seen)
            }
            _ => ty.fields().any(|field| has_array(field, is_odd, seen)),
        }
}
