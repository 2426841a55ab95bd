//! The ops that make handles, and the resource behind a handle.

use std::collections::BTreeMap;

use dxilc_bitcode::{Type, Value};
use dxilc_container::{Program, Resource, ResourceClass, ResourceKind, Version};

use super::calls::Call;
use super::instructions::is_handle;
use super::pointers::variable_behind;

/// A handle may be annotated again, to be made coherent.
const LONGEST_CHAIN: usize = 8;
/// In the first word of a resource's properties.
const UAV_BIT: u32 = 1 << 12;

pub(super) struct Handles<'a> {
    program: &'a Program,
    /// Indices of the program's resources, by class and then ID.
    by_id: [Vec<usize>; 4],
    /// The same by first register, last register, space and class.
    by_binding: BTreeMap<[u32; 4], usize>,
}

impl<'a> Handles<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (mut by_id, mut by_binding) = (<[Vec<usize>; 4]>::default(), BTreeMap::new());
        for (at, resource) in program.resources.iter().enumerate() {
            let Resource { class, space, register, .. } = *resource;
            by_id[class as usize].push(at);
            by_binding.insert([register, resource.upper_bound(), space, class as u32], at);
        }
        Self { program, by_id, by_binding }
    }

    /// The index of the declared resource that a call makes the handle of.
    fn created(&self, call: Call) -> Option<usize> {
        match &*call.op.name {
            "CreateHandle" => {
                self.by_id.get(call.int(0)? as usize)?.get(call.int(1)? as usize).copied()
            }
            "CreateHandleFromBinding" => self.by_binding.get(&call.fields(0)?).copied(),
            "CreateHandleForLib" => {
                let (global, _) = variable_behind(call.code, *call.arguments.first()?)?;
                call.code.facts.resource_of[global.index()]
            }
            _ => None,
        }
    }

    /// The index of the declared resource behind an operand.
    pub fn declared(&self, call: Call, at: usize) -> Option<usize> {
        self.created(unannotated(call, at)?)
    }

    /// What the call that made an operand says about its resource.
    pub fn described(&self, call: Call, at: usize) -> Option<Resource> {
        let maker = call.maker(at)?;
        match &*maker.op.name {
            "AnnotateHandle" => Resource::from_properties(maker.fields(1)?),
            "CreateHandleFromBinding" => None,
            _ => {
                let resource = &self.program.resources[self.created(maker)?];
                Some(Resource { name: String::new(), symbol: None, ..*resource })
            }
        }
    }

    pub fn problem(&self, call: Call) -> Option<&'static str> {
        let (code, program) = (call.code, self.program);
        match &*call.op.name {
            "CreateHandle" if program.is_library() => Some("cannot be in a library"),
            "CreateHandle" if program.shader_model >= Version::model(6) => {
                Some("is gone from shader model 6.6")
            }
            "CreateHandle" => {
                let Some(at) = self.created(call) else {
                    return Some("names no declared resource");
                };
                let is_array = |ty| matches!(code.module[ty], Type::Array { .. });
                let is_inside = match call.int(2) {
                    Some(index) => program.resources[at].registers().contains(&(index as u32)),
                    None => code.facts.resource_types[at].is_some_and(is_array),
                };
                (!is_inside).then_some("names a register outside its resource")
            }
            "CreateHandleFromBinding" => {
                self.created(call).is_none().then_some("names no declared resource")
            }
            "CreateHandleForLib" => (!program.is_library()).then_some("must be in a library"),
            "AnnotateHandle" => self.annotation_problem(call),
            _ => {
                let is_unknown = |at: usize| {
                    is_handle(code.module, code.type_of(call.arguments[at]))
                        && self.described(call, at).is_none()
                };
                (0..call.arguments.len())
                    .any(is_unknown)
                    .then_some("is given a handle of no known resource")
            }
        }
    }

    fn annotation_problem(&self, call: Call) -> Option<&'static str> {
        use ResourceKind::{TextureCube, TextureCubeArray};
        let is_possible = |it: &Resource| {
            let is_uav = it.class == ResourceClass::Uav;
            call.fields(1).is_some_and(|[basic, _]| (basic & UAV_BIT != 0) == is_uav)
                && !(is_uav && matches!(it.kind, TextureCube | TextureCubeArray))
        };
        let Some(described) =
            call.fields(1).and_then(Resource::from_properties).filter(is_possible)
        else {
            return Some("has properties that describe no resource");
        };
        if described.reorder_coherent && self.program.shader_model < Version::model(9) {
            return Some("makes a handle `reordercoherent`, which needs shader model 6.9");
        }
        let variable = variable_behind(call.code, call.arguments[0]);
        if matches!(call.arguments[0], Value::Constant(_))
            || variable
                .is_some_and(|(global, _)| call.code.facts.resource_of[global.index()].is_some())
        {
            return Some("is given a handle that no op has made");
        }
        let maker = unannotated(call, 0)?;
        let agrees = if maker.op.name == "CreateHandleFromHeap" {
            (maker.int(1) == Some(1)) == (described.class == ResourceClass::Sampler)
        } else {
            let shape = |it: &Resource| (it.class, it.kind, it.comparison_sampler);
            shape(&self.program.resources[self.created(maker)?]) == shape(&described)
        };
        (!agrees).then_some("describes another kind of resource than its handle has")
    }
}

fn unannotated(call: Call, at: usize) -> Option<Call> {
    let mut makers =
        std::iter::successors(call.maker(at), |maker| maker.maker(0)).take(LONGEST_CHAIN);
    makers.find(|maker| maker.op.name != "AnnotateHandle")
}
