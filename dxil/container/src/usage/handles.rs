//! Follows a handle back to the UAV behind it, as far as the validator does.

use std::cell::OnceCell;

use dxilc_bitcode::{Body, ConstantKind, GlobalId, Module, Op, Value};
use dxilc_ops::OpTable;
use rustc_hash::FxHashMap;

use crate::enums::{ResourceClass, ResourceKind};
use crate::metadata::component_count;
use crate::program::Program;
use crate::resource::Resource;

/// Handles cannot legally pass through phis; the bound only keeps damaged code from looping.
const LONGEST_CHAIN: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Uav {
    pub kind: ResourceKind,
    pub components: u8,
}

/// Indices into the program's resources, for UAVs only.
#[derive(Default)]
struct UavIndex<'a> {
    by_id: Vec<usize>,
    by_symbol: FxHashMap<&'a str, usize>,
}

pub(super) struct Handles<'a> {
    module: &'a Module,
    program: &'a Program,
    ops: &'a OpTable,
    index: OnceCell<UavIndex<'a>>,
    /// By first register, last register and space.
    by_binding: OnceCell<FxHashMap<[u32; 3], usize>>,
}

impl<'a> Handles<'a> {
    pub fn new(module: &'a Module, program: &'a Program, ops: &'a OpTable) -> Self {
        Self { module, program, ops, index: OnceCell::new(), by_binding: OnceCell::new() }
    }

    /// What the call that made a handle says about it, if it is a UAV.
    pub fn uav(&self, body: &Body, handle: Value) -> Option<Uav> {
        let of = |resource: &Resource| Uav { kind: resource.kind, components: resource.components };
        match self.maker(body, handle)? {
            ("AnnotateHandle", &[_, properties]) => {
                let resource = Resource::from_properties(self.fields(properties)?)?;
                (resource.class == ResourceClass::Uav).then(|| of(&resource))
            }
            ("CreateHandle", &[class, id, ..])
                if self.module.operand_int(class)? == ResourceClass::Uav as u64 =>
            {
                let index = self.index().by_id.get(self.module.operand_int(id)? as usize)?;
                Some(of(&self.program.resources[*index]))
            }
            ("CreateHandleForLib", &[loaded]) => {
                let global = &self.module[loaded_global(self.module, body, loaded)?];
                let resource =
                    &self.program.resources[*self.index().by_symbol.get(&*global.name)?];
                // Before model 6.6 the variable's own type is all that the validator has.
                let components =
                    component_count(self.module, global.ty).unwrap_or(resource.components);
                Some(Uav { components, ..of(resource) })
            }
            _ => None,
        }
    }

    /// The index of the declared UAV behind an annotated handle.
    pub fn annotated_resource(&self, body: &Body, handle: Value) -> Option<usize> {
        let ("AnnotateHandle", &[plain, _]) = self.maker(body, handle)? else { return None };
        match self.maker(body, plain)? {
            ("CreateHandleFromBinding", &[binding, ..]) => {
                let [first, last, space, class] = self.fields(binding)?;
                let by_binding = self.by_binding.get_or_init(|| {
                    self.uavs()
                        .map(|(at, uav)| ([uav.register, uav.upper_bound(), uav.space], at))
                        .collect()
                });
                by_binding
                    .get(&[first, last, space])
                    .copied()
                    .filter(|_| class == ResourceClass::Uav as u32)
            }
            ("CreateHandleForLib", &[loaded]) => self
                .index()
                .by_symbol
                .get(&*self.module[loaded_global(self.module, body, loaded)?].name)
                .copied(),
            _ => None,
        }
    }

    fn uavs(&self) -> impl Iterator<Item = (usize, &'a Resource)> {
        self.program
            .resources
            .iter()
            .enumerate()
            .filter(|(_, resource)| resource.class == ResourceClass::Uav)
    }

    fn index(&self) -> &UavIndex<'a> {
        self.index.get_or_init(|| UavIndex {
            by_id: self.uavs().map(|(at, _)| at).collect(),
            by_symbol: self
                .uavs()
                .filter_map(|(at, uav)| Some((uav.symbol.as_deref()?, at)))
                .collect(),
        })
    }

    /// The name and operands of the op that a handle comes from.
    pub fn maker<'b>(&self, body: &'b Body, mut handle: Value) -> Option<(&'a str, &'b [Value])> {
        for _ in 0..LONGEST_CHAIN {
            let Value::Instruction(id) = handle else { return None };
            handle = match (body[id].op, body.operands(&body[id])) {
                (Op::Phi, &[first, ..]) | (Op::Select, &[_, first, _]) => first,
                (Op::Call { .. }, [opcode, operands @ ..]) => {
                    return Some((
                        &self.ops.op(self.module.operand_int(*opcode)? as u32)?.name,
                        operands,
                    ));
                }
                _ => return None,
            };
        }
        None
    }

    /// The fields of a constant struct of integers.
    pub fn fields<const N: usize>(&self, value: Value) -> Option<[u32; N]> {
        let Value::Constant(id) = value else { return None };
        let mut fields = [0; N];
        match &self.module[id].kind {
            ConstantKind::Null => {}
            ConstantKind::Aggregate(members) if members.len() == N => {
                for (field, &member) in fields.iter_mut().zip(members) {
                    *field = self.module.int_value(member)? as u32;
                }
            }
            _ => return None,
        }
        Some(fields)
    }
}

/// The variable that a load reads directly. An element of an array does not count.
pub(super) fn loaded_global(module: &Module, body: &Body, loaded: Value) -> Option<GlobalId> {
    let Value::Instruction(id) = loaded else { return None };
    let (Op::Load { .. }, &[Value::Constant(pointer)]) = (body[id].op, body.operands(&body[id]))
    else {
        return None;
    };
    let ConstantKind::Global(global) = module[pointer].kind else { return None };
    Some(global)
}
