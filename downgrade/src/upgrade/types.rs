//! Types. One names only those before it, so a single walk makes them all.

use dxilc_bitcode::{Module, Type, TypeId};
use dxilc_llvm_glue::{self as llvm, TypeKind};
use dxilc_shader_ir::GROUP_SHARED;
use rustc_hash::FxHashSet;

const HANDLE: &str = "dx.types.Handle";
/// Where code that was converted from DXBC keeps its constant tables.
const IMMEDIATE_CONSTANTS: u32 = 5;

/// By id; `None` for a type that no shader can hold, which is an error only if one does.
pub(super) fn translate<'c>(
    context: &'c llvm::Context,
    source: &Module,
) -> Vec<Option<llvm::Type<'c>>> {
    let payloads = payloads(source);
    let (mut made, mut names) = (Vec::<Option<llvm::Type<'c>>>::new(), FxHashSet::default());
    for (id, ty) in (0..).map(TypeId).zip(source.types()) {
        let sized = |id: &TypeId| made[id.index()].filter(|it| it.is_sized());
        let mut translate = || {
            Some(match ty {
                Type::Void => context.void(),
                Type::Half => context.float(16),
                Type::Float => context.float(32),
                Type::Double => context.float(64),
                &Type::Int(bits @ 1..=64) => context.int(bits),
                Type::Pointer { address_space, .. } => context.pointer(space(*address_space)?),
                Type::Array { element, length } => {
                    sized(element)?.array((*length).try_into().ok()?)
                }
                Type::Vector { element, length: length @ 1..=1024 } => {
                    sized(element).filter(|it| it.bits() > 0)?.vector(*length)
                }
                Type::Struct { name, fields, packed: false } => {
                    let fields = fields.iter().map(sized).collect::<Option<Vec<_>>>()?;
                    let is_handle = matches!(fields[..], [it] if it.kind() == TypeKind::Pointer(0));
                    match name.as_deref().filter(|name| !name.contains('\0')) {
                        Some(HANDLE) if is_handle => context.named_structure(HANDLE, &fields),
                        // Shader IR has a token in its place.
                        Some("dx.types.HitObject") if is_handle => context.int(32),
                        // The structs of ops are literal in shader IR, and get their names back later.
                        Some(name) if !name.is_empty() && !name.starts_with("dx.types.") => {
                            let lacks_prefix =
                                payloads.contains(&id) && !name.starts_with("struct.");
                            let mut name =
                                [if lacks_prefix { "struct." } else { "" }, name].concat();
                            while !names.insert(name.clone()) {
                                name += &format!(".{}", id.index());
                            }
                            context.named_structure(&name, &fields)
                        }
                        _ => context.structure(&fields),
                    }
                }
                Type::Function { result, parameters, variadic: false } => {
                    let result =
                        sized(result).or((*result == TypeId::VOID).then(|| context.void()));
                    result?.function(&parameters.iter().map(sized).collect::<Option<Vec<_>>>()?)
                }
                _ => return None,
            })
        };
        let translated = translate();
        made.push(translated);
    }
    made
}

pub(super) fn space(address_space: u32) -> Option<u32> {
    match address_space {
        0 | IMMEDIATE_CONSTANTS => Some(0),
        GROUP_SHARED => Some(GROUP_SHARED),
        _ => None,
    }
}

/// The structs that ops take or give by pointer. Shader IR knows such a name by its `struct.`.
fn payloads(source: &Module) -> FxHashSet<TypeId> {
    let ops = source.functions.iter().filter(|function| function.name.starts_with("dx.op."));
    ops.flat_map(|op| source[op.ty].parts()).filter_map(|ty| Some(source.pointee(ty)?.0)).collect()
}
