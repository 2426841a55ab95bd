//! What many rules ask about a module's types, constants and resources, worked out once.

use std::collections::HashMap;

use dxilc_bitcode::{ConstantKind, GlobalId, MetadataId, Module, Type, TypeId};
use dxilc_container::{Program, TypeSizes, Version};

pub(super) const GROUP_SHARED: u32 = 3;

pub(super) struct Facts {
    pub sizes: TypeSizes,
    /// Libraries keep vectors in the types that they share with other libraries and the runtime.
    pub has_vectors: bool,
    /// By type: why memory cannot hold it.
    unstorable: Vec<Option<&'static str>>,
    /// By constant: the variable that it points into, and whether a cast lies on the way.
    pub roots: Vec<Option<(GlobalId, bool)>>,
    /// By global variable: the index of the resource that it stands for.
    pub resource_of: Vec<Option<usize>>,
    /// By resource: what the pointer in its record points to.
    pub resource_types: Vec<Option<TypeId>>,
}

impl Facts {
    pub fn of(module: &Module, program: &Program) -> Self {
        let has_vectors = program.is_library() || program.shader_model >= Version::model(9);
        let mut unstorable: Vec<Option<&str>> = Vec::with_capacity(module.types().len());
        for ty in module.types() {
            unstorable.push(match ty {
                Type::Half | Type::Float | Type::Double | Type::Int(1 | 8 | 16 | 32 | 64) => None,
                Type::Struct { name: Some(name), .. } if name.starts_with("dx.") => {
                    let is_object = matches!(&**name, "dx.types.Handle" | "dx.types.HitObject");
                    (!is_object).then_some("one of DXIL's own structs")
                }
                Type::Vector { .. } if !has_vectors => Some("a vector before shader model 6.9"),
                Type::Vector { length: 1, .. } if !program.is_library() => {
                    Some("a vector of one number")
                }
                Type::Vector { .. } | Type::Array { .. } | Type::Struct { .. } => {
                    ty.parts().find_map(|part| unstorable[part.index()])
                }
                Type::Int(_) => Some("an integer of an odd width"),
                Type::Pointer { .. } => Some("a pointer"),
                _ => Some("a type without a size"),
            });
        }

        let mut roots: Vec<Option<(GlobalId, bool)>> = Vec::with_capacity(module.constants().len());
        for constant in module.constants() {
            roots.push(match &constant.kind {
                &ConstantKind::Global(global) => Some((global, false)),
                ConstantKind::Gep { operands, .. } => roots[operands[0].index()],
                ConstantKind::Cast(_, inner) => roots[inner.index()].map(|root| (root.0, true)),
                _ => None,
            });
        }

        let symbols = program.resources.iter().enumerate();
        let symbols: HashMap<_, _> =
            symbols.filter_map(|(at, resource)| Some((resource.symbol.as_deref()?, at))).collect();
        let pointee = |record| {
            let symbol = module.as_constant(field(module, record, 1)?)?;
            Some(module.pointee(module[symbol].ty)?.0)
        };
        Self {
            sizes: TypeSizes::of(module),
            has_vectors,
            unstorable,
            roots,
            resource_of: module.globals.iter().map(|it| symbols.get(&*it.name).copied()).collect(),
            resource_types: resource_records(module).map(pointee).collect(),
        }
    }

    /// Why no variable, load or store can have this type.
    pub fn storage_problem(&self, module: &Module, ty: TypeId) -> Option<&'static str> {
        match module[ty] {
            Type::Array { element, .. } if matches!(module[element], Type::Array { .. }) => {
                Some("an array of arrays, outside a struct")
            }
            _ if self.sizes.size(ty) > u32::MAX.into() => Some("more than pointers can reach"),
            _ => self.unstorable[ty.index()],
        }
    }
}

/// The operands of a tuple; none for anything else.
pub(super) fn fields(module: &Module, node: Option<MetadataId>) -> &[Option<MetadataId>] {
    node.and_then(|node| module.as_tuple(node)).unwrap_or_default()
}

pub(super) fn field(module: &Module, node: MetadataId, index: usize) -> Option<MetadataId> {
    *module.as_tuple(node)?.get(index)?
}

/// In the order of the program's resources.
pub(super) fn resource_records(module: &Module) -> impl Iterator<Item = MetadataId> {
    let first = module.named("dx.entryPoints").and_then(<[_]>::first);
    let lists = fields(module, first.and_then(|&entry| field(module, entry, 3)));
    lists.iter().flat_map(|&list| fields(module, list)).flatten().copied()
}

pub(super) fn without_arrays(module: &Module, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = module[ty] {
        ty = element;
    }
    ty
}

pub(super) fn struct_name(module: &Module, ty: TypeId) -> Option<&str> {
    match &module[ty] {
        Type::Struct { name, .. } => name.as_deref(),
        _ => None,
    }
}
