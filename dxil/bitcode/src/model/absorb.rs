//! Takes over another module's metadata, with the types and constants that it names.

use rustc_hash::FxHashMap;

use super::{ConstantId, ConstantKind, DebugField, GlobalId, Metadata, MetadataId, Module};
use super::{FunctionId, Type, TypeId};

/// What another module's metadata has become in this one.
#[derive(Clone, Copy, Debug)]
pub struct Absorbed {
    first: u32,
}

impl Absorbed {
    pub fn node(self, theirs: MetadataId) -> MetadataId {
        MetadataId(self.first + theirs.0)
    }
}

impl Module {
    /// Copies all of `other`'s metadata but its named lists. The address of a function or a global
    /// becomes that of the one with its name here, or else `undef`.
    pub fn absorb_metadata(&mut self, other: &Module) -> Absorbed {
        let types = self.absorb_types(other);
        let constants = self.absorb_constants(other, &types);
        let absorbed = Absorbed { first: self.metadata().len() as u32 };
        let moved = |node: &mut Option<MetadataId>| *node = node.map(|it| absorbed.node(it));
        for mut node in other.metadata().iter().cloned() {
            match &mut node {
                Metadata::String(_) => {}
                Metadata::Constant(id) => *id = constants[id.index()],
                Metadata::Local(_) => {
                    node = Metadata::Tuple { distinct: false, operands: Box::default() }
                }
                Metadata::Tuple { operands, .. } => operands.iter_mut().for_each(moved),
                Metadata::Debug { fields, .. } => {
                    for field in fields {
                        if let DebugField::Node(node) = field {
                            moved(node);
                        }
                    }
                }
            }
            self.push_metadata(node);
        }
        absorbed
    }

    fn absorb_types(&mut self, other: &Module) -> Vec<TypeId> {
        let named = |(ty, id): (&Type, u32)| match ty {
            Type::Struct { name: Some(name), .. } => Some((name.clone(), TypeId(id))),
            _ => None,
        };
        let mut names: FxHashMap<_, _> = self.types().iter().zip(0..).filter_map(named).collect();
        let mut ids: Vec<TypeId> = Vec::with_capacity(other.types().len());
        for mut ty in other.types().iter().cloned() {
            let moved = |part: &mut TypeId| *part = ids[part.index()];
            match &mut ty {
                Type::Pointer { pointee: part, .. }
                | Type::Array { element: part, .. }
                | Type::Vector { element: part, .. } => moved(part),
                Type::Struct { fields, .. } => fields.iter_mut().for_each(moved),
                Type::Function { result, parameters, .. } => {
                    parameters.iter_mut().chain([result]).for_each(moved)
                }
                _ => {}
            }
            // A name goes with one list of fields.
            while let Type::Struct { name: Some(name), .. } = &ty
                && names.get(name).is_some_and(|&known| self[known] != ty)
                && let Type::Struct { name: Some(name), .. } = &mut ty
            {
                *name = format!("{name}.1").into();
            }
            let id = self.intern_type(ty);
            names.extend(named((&self[id], id.0)));
            ids.push(id);
        }
        ids
    }

    fn absorb_constants(&mut self, other: &Module, types: &[TypeId]) -> Vec<ConstantId> {
        let functions: FxHashMap<_, _> =
            self.functions.iter().map(|it| it.name.clone()).zip((0..).map(FunctionId)).collect();
        let globals: FxHashMap<_, _> =
            self.globals.iter().map(|it| it.name.clone()).zip((0..).map(GlobalId)).collect();
        let mut ids: Vec<ConstantId> = Vec::with_capacity(other.constants().len());
        for constant in other.constants() {
            use ConstantKind::*;
            let ty = types[constant.ty.index()];
            let id = match &constant.kind {
                Function(id) if let Some(&own) = functions.get(&other[*id].name) => {
                    self.function_address(own)
                }
                Global(id) if let Some(&own) = globals.get(&other[*id].name) => {
                    self.global_address(own)
                }
                kind @ (Null | Int(_) | Float(_) | Data(_)) => {
                    self.intern_constant(ty, kind.clone())
                }
                Aggregate(members) => {
                    let members: Box<[_]> = members.iter().map(|it| ids[it.index()]).collect();
                    self.intern_constant(ty, Aggregate(members))
                }
                _ => self.const_undef(ty),
            };
            ids.push(id);
        }
        ids
    }
}
