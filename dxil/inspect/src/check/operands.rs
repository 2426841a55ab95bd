//! What the roles of an op's operands demand of them, and what the ops that make handles must name.
//! Operands are counted without the opcode.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_bitcode::{ConstantKind, Value};
use dxilc_container::{
    Element, Program, Resource, ResourceClass, ShaderKind, SystemValue, Version,
};
use dxilc_ops::OpTable;
use dxilc_ops::semantics::{Role, Use};

use super::instructions::{is_handle, is_undefined};
use super::{Code, Faults, Rule};
use crate::shader::called_op;

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub code: Code<'a>,
    pub op: &'a dxilc_ops::Op,
    pub arguments: &'a [Value],
}

impl Call<'_> {
    fn int(&self, index: usize) -> Option<u64> {
        self.code.module.operand_int(*self.arguments.get(index)?)
    }

    /// The fields of an operand that is a constant struct of integers.
    fn fields<const N: usize>(&self, index: usize) -> Option<[u32; N]> {
        let module = self.code.module;
        let Value::Constant(id) = *self.arguments.get(index)? else { return None };
        match &module[id].kind {
            ConstantKind::Null => Some([0; N]),
            ConstantKind::Aggregate(members) => {
                let words: Option<Vec<u32>> =
                    members.iter().map(|&member| Some(module.int_value(member)? as u32)).collect();
                words?.try_into().ok()
            }
            _ => None,
        }
    }
}

type Report<'r> = &'r mut dyn FnMut(Rule, String);

pub(super) struct OperandChecker<'a> {
    ops: &'a OpTable,
    /// By class, then ID.
    resources: [Vec<&'a Resource>; 4],
    /// First register, last register, space and class.
    bindings: BTreeSet<[u32; 4]>,
    /// The columns of each output that the current function has stored.
    written: BTreeMap<u64, u8>,
}

impl<'a> OperandChecker<'a> {
    pub fn new(program: &'a Program, ops: &'a OpTable) -> Self {
        let binding = |found: &Resource| {
            [found.register, found.upper_bound(), found.space, found.class as u32]
        };
        Self {
            ops,
            resources: std::array::from_fn(|class| {
                program.resources_of(ResourceClass::ALL[class]).collect()
            }),
            bindings: program.resources.iter().map(binding).collect(),
            written: BTreeMap::new(),
        }
    }

    pub fn check(&mut self, call: Call, fault: Report) {
        let name = &*call.op.name;
        let has_bindings = call.code.program.shader_model >= Version::model(6);
        let module = call.code.module;
        let mut handles = call
            .arguments
            .iter()
            .filter(|&&value| is_handle(module, module.value_type(call.code.function, value)));
        if name != "CreateHandleForLib" && handles.any(|&handle| is_undefined(module, handle)) {
            fault(Rule::Handle, format!("{name} is given an undefined handle"));
        }
        match name {
            "CreateHandle" if has_bindings => {
                fault(Rule::Handle, "shader model 6.6 has no CreateHandle".into())
            }
            "CreateHandle" => match self.created(call) {
                None => fault(Rule::Handle, "CreateHandle names no declared resource".into()),
                Some(resource)
                    if call
                        .int(2)
                        .is_some_and(|index| !resource.registers().contains(&(index as u32))) =>
                {
                    fault(
                        Rule::Handle,
                        "CreateHandle names a register outside its resource".into(),
                    );
                }
                Some(_) => {}
            },
            "CreateHandleFromBinding"
                if !call.fields(0).is_some_and(|binding| self.bindings.contains(&binding)) =>
            {
                fault(Rule::Handle, "CreateHandleFromBinding names no declared resource".into());
            }
            "AnnotateHandle" if call.fields(1).and_then(Resource::from_properties).is_none() => {
                fault(
                    Rule::Handle,
                    "AnnotateHandle has properties that describe no resource".into(),
                );
            }
            _ => {}
        }
        let roles = &*self.ops.semantics_of(call.op).roles;
        for ((at, &role), operand) in roles.iter().enumerate().zip(&*call.op.operands) {
            let is_far = |offset: u64| !(-8..=7).contains(&(offset as i32));
            match role {
                Role::Range(last) if call.int(at) > Some(last.into()) => fault(
                    Rule::OperandRange,
                    format!("the {} of {name} is above {last}", operand.name),
                ),
                _ if role.is_small_offset() && call.int(at).is_some_and(is_far) => {
                    fault(Rule::OperandRange, format!("{name} has an offset outside -8 to 7"))
                }
                Role::BarrierMode => check_barrier(call, at, fault),
                Role::Element(signature) => self.check_element(call, at, signature.into(), fault),
                Role::ChannelMask => self.check_mask(call, at, roles, fault),
                _ if operand.ty.is_handle() => self.check_resource(call, at, role, fault),
                _ => {}
            }
        }
    }

    /// Every column of a system value needs a store, since fixed hardware reads it.
    pub fn finish_function(&mut self, code: Code, faults: &mut Faults) {
        let written = std::mem::take(&mut self.written);
        let Some(entry) = code
            .entry
            .filter(|entry| entry.function == code.function.name && code.stage != ShaderKind::Hull)
        else {
            return;
        };
        for (id, element) in (0..).zip(&entry.outputs) {
            let is_optional =
                matches!(element.system_value, SystemValue::Arbitrary | SystemValue::Target);
            let all = (1u8 << element.columns.min(4)) - 1;
            if !is_optional && written.get(&id).is_none_or(|&columns| columns & all != all) {
                faults.add(
                    Rule::OutputUnwritten,
                    format_args!("{} does not store all of {}", entry.name, element.semantic),
                );
            }
        }
    }

    fn created(&self, call: Call) -> Option<&'a Resource> {
        self.resources.get(call.int(0)? as usize)?.get(call.int(1)? as usize).copied()
    }

    /// What is known about the resource behind a handle operand.
    fn resource(&self, call: Call, index: usize) -> Option<Resource> {
        let Value::Instruction(id) = *call.arguments.get(index)? else { return None };
        let (instruction, body) = (&call.code.body[id], call.code.body);
        let op = called_op(call.code.module, self.ops, instruction.op, body.operands(instruction))?;
        let maker = Call { op, arguments: &body.operands(instruction)[1..], ..call };
        match &*op.name {
            "CreateHandle" => self.created(maker).cloned(),
            "AnnotateHandle" => Resource::from_properties(maker.fields(1)?),
            _ => None,
        }
    }

    fn check_element(&mut self, call: Call, at: usize, signature: usize, fault: Report) {
        let name = &*call.op.name;
        let Some(entry) = call.code.entry else {
            return fault(Rule::ElementAccess, format!("{name} is outside an entry point"));
        };
        let Some((id, column)) = call.int(at).zip(call.int(at + 2)) else {
            return fault(
                Rule::OperandConstant,
                format!("the element and column of {name} must be constants"),
            );
        };
        let holds = |element: &Element| {
            column < element.columns.min(4).into()
                && call.int(at + 1).is_none_or(|row| row < element.rows().into())
        };
        if !entry.signatures()[signature].get(id as usize).is_some_and(holds) {
            fault(
                Rule::ElementAccess,
                format!("{name} reaches outside element {id} or its signature"),
            );
        } else if signature == 1 && call.op.result == dxilc_ops::Type::Void {
            *self.written.entry(id).or_default() |= 1 << column;
        }
    }

    fn check_resource(&self, call: Call, at: usize, role: Role, fault: Report) {
        let Some(resource @ Resource { class, kind, .. }) = &self.resource(call, at) else {
            return;
        };
        let name = &*call.op.name;
        if let Role::Resource(usage, kinds) = role {
            let has_class = match usage {
                Use::ReadOnly => *class != ResourceClass::Uav,
                Use::Size | Use::Load => true,
                Use::Store | Use::Atomic => *class == ResourceClass::Uav,
            };
            if !has_class || kinds >> *kind as u32 & 1 == 0 {
                fault(
                    Rule::ResourceUse,
                    format!("{name} cannot work on a {kind} of class {class}"),
                );
            }
        } else if role.is_sampler() {
            let suits = role == Role::LevelSampler
                || resource.comparison_sampler == (role == Role::ComparingSampler);
            if *class != ResourceClass::Sampler || !suits {
                fault(Rule::ResourceUse, format!("{name} is given the wrong kind of sampler"));
            }
        }
    }

    fn check_mask(&self, call: Call, at: usize, roles: &[Role], fault: Report) {
        let Some(mask) = call.int(at) else { return };
        let defined = roles.iter().zip(call.arguments).fold(0, |bits, (role, &value)| match role {
            Role::Channel(bit) if !is_undefined(call.code.module, value) => bits | 1 << bit,
            _ => bits,
        });
        let target = roles.iter().position(|role| matches!(role, Role::Resource(..)));
        let is_typed =
            target.and_then(|at| self.resource(call, at)).is_some_and(|it| it.kind.is_typed());
        let problem = match mask {
            _ if !matches!(mask, 1 | 3 | 7 | 15) => {
                "must have a mask that runs from x without a gap"
            }
            ..15 if is_typed => "must write all four components of a typed resource",
            _ if mask != defined => "must have values just where its mask is set",
            _ => return,
        };
        fault(Rule::StoreMask, format!("{} {problem}", call.op.name));
    }
}

fn check_barrier(call: Call, at: usize, fault: Report) {
    const SYNC: u64 = 1;
    const DEVICE: u64 = 2;
    const GROUP: u64 = 4;
    let Some(mode) = call.int(at) else { return };
    let has_group = matches!(
        call.code.stage,
        ShaderKind::Compute | ShaderKind::Mesh | ShaderKind::Amplification | ShaderKind::Library
    );
    if mode > 15 || mode & !SYNC == 0 || mode & (DEVICE | GROUP) == DEVICE | GROUP {
        fault(
            Rule::Barrier,
            format!("mode {mode} must fence some memory, and UAVs at one scope only"),
        );
    } else if !has_group && mode != DEVICE {
        fault(
            Rule::Barrier,
            format!("a {} shader can only fence UAVs across the device", call.code.stage),
        );
    }
}
