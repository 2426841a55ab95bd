//! What particular ops demand of their operands: handles, masks, ranges and signature elements.
//! Operands are counted without the opcode.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_bitcode::{ConstantKind, Value};
use dxilc_container::{
    Element, Program, Resource, ResourceClass, ResourceKind, ShaderKind, SystemValue, Version,
};
use dxilc_ops::OpTable;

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
            "Barrier" => check_barrier(call, fault),
            // Only sums and products have a prefix form.
            "WavePrefixOp" if call.int(1) > Some(1) => {
                fault(Rule::OperandRange, "WavePrefixOp has no minimum or maximum".into())
            }
            "WaveActiveOp" if call.int(1) > Some(3) => {
                fault(Rule::OperandRange, "WaveActiveOp has no such kind".into())
            }
            "WaveActiveBit" | "QuadOp" if call.int(1) > Some(2) => {
                fault(Rule::OperandRange, format!("{name} has no such kind"))
            }
            "AtomicBinOp" if call.int(1) > Some(8) => {
                fault(Rule::OperandRange, "AtomicBinOp has no such kind".into())
            }
            _ => {}
        }
        self.check_element(call, fault);
        self.check_resource(call, fault);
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

    fn check_element(&mut self, call: Call, fault: Report) {
        let name = &*call.op.name;
        let signature = match name {
            "LoadInput" | "EvalSnapped" | "EvalSampleIndex" | "EvalCentroid"
            | "AttributeAtVertex" => 0,
            "StoreOutput" | "StoreVertexOutput" | "LoadOutputControlPoint" => 1,
            "LoadPatchConstant" | "StorePatchConstant" | "StorePrimitiveOutput" => 2,
            _ => return,
        };
        let Some(entry) = call.code.entry else {
            return fault(Rule::ElementAccess, format!("{name} is outside an entry point"));
        };
        let Some((id, column)) = call.int(0).zip(call.int(2)) else {
            return fault(
                Rule::OperandConstant,
                format!("the element and column of {name} must be constants"),
            );
        };
        let holds = |element: &Element| {
            column < element.columns.min(4).into()
                && call.int(1).is_none_or(|row| row < element.rows().into())
        };
        if !entry.signatures()[signature].get(id as usize).is_some_and(holds) {
            fault(
                Rule::ElementAccess,
                format!("{name} reaches outside element {id} or its signature"),
            );
        } else if signature == 1 && name.starts_with("Store") {
            *self.written.entry(id).or_default() |= 1 << column;
        }
    }

    fn check_resource(&self, call: Call, fault: Report) {
        use ResourceClass::{Cbv, Sampler, Srv, Uav};
        let name = &*call.op.name;
        let is_buffer: fn(ResourceKind) -> bool = |kind| {
            matches!(
                kind,
                ResourceKind::TypedBuffer
                    | ResourceKind::RawBuffer
                    | ResourceKind::StructuredBuffer
                    | ResourceKind::TBuffer
            )
        };
        let is_texture: fn(ResourceKind) -> bool =
            |kind| kind.is_typed() && kind != ResourceKind::TypedBuffer;
        let is_sampled = name.starts_with("Sample") && call.arguments.len() > 2
            || matches!(name, "TextureGather" | "TextureGatherCmp");
        let (classes, fits): (&[ResourceClass], fn(ResourceKind) -> bool) = match name {
            "CBufferLoad" | "CBufferLoadLegacy" => (&[Cbv], |_| true),
            "BufferLoad" | "RawBufferLoad" => (&[Srv, Uav], is_buffer),
            "BufferStore" | "RawBufferStore" | "BufferUpdateCounter" => (&[Uav], is_buffer),
            "TextureLoad" => (&[Srv, Uav], is_texture),
            "TextureStore" | "TextureStoreSample" => (&[Uav], is_texture),
            "AtomicBinOp" | "AtomicCompareExchange" => (&[Uav], |_| true),
            _ if is_sampled => (&[Srv], is_texture),
            _ => return,
        };
        let resource = self.resource(call, 0);
        if let Some(Resource { class, kind, .. }) = resource
            && !(classes.contains(&class) && fits(kind))
        {
            fault(Rule::ResourceUse, format!("{name} cannot work on a {kind} of class {class}"));
        }
        if is_sampled
            && let Some(sampler) = self.resource(call, 1)
            && (sampler.class != Sampler || sampler.comparison_sampler != name.contains("Cmp"))
        {
            fault(Rule::ResourceUse, format!("{name} is given the wrong kind of sampler"));
        }
        let is_far =
            |index| call.int(index).is_some_and(|offset| !(-8..=7).contains(&(offset as i32)));
        if is_sampled && name.starts_with("Sample") && (6..=8).any(is_far) {
            fault(Rule::OperandRange, format!("{name} has an offset outside -8 to 7"));
        }
        match name {
            "BufferStore" | "RawBufferStore" => check_store(call, 3, resource, fault),
            "TextureStore" | "TextureStoreSample" => check_store(call, 4, resource, fault),
            _ => {}
        }
    }
}

/// Four values start at `first_value`, and the mask follows them.
fn check_store(call: Call, first_value: usize, resource: Option<Resource>, fault: Report) {
    let name = &call.op.name;
    let Some(mask) = call.int(first_value + 4) else { return };
    let values = (0..).zip(&call.arguments[first_value..first_value + 4]);
    let defined: u64 =
        values.map(|(bit, &value)| u64::from(!is_undefined(call.code.module, value)) << bit).sum();
    if !matches!(mask, 1 | 3 | 7 | 15) {
        fault(Rule::StoreMask, format!("the mask of {name} must run from x without a gap"));
    } else if mask != 15 && resource.is_some_and(|resource| resource.kind.is_typed()) {
        fault(
            Rule::StoreMask,
            format!("{name} must write all four components of a typed resource"),
        );
    } else if mask != defined {
        fault(Rule::StoreMask, format!("{name} must have values just where its mask is set"));
    }
}

fn check_barrier(call: Call, fault: Report) {
    const SYNC: u64 = 1;
    const DEVICE: u64 = 2;
    const GROUP: u64 = 4;
    let Some(mode) = call.int(0) else { return };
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
