//! What memory may hold, and how code may make and use pointers to it.

use dxilc_bitcode::{CastOp, ConstantKind, GlobalId, Instruction, Module, Op, Type, TypeId, Value};
use dxilc_container::Version;

use super::facts::{GROUP_SHARED, without_arrays};
use super::symbols::is_lifetime_marker;
use super::{Code, Faults, Rule};

const GENERIC: u32 = 4;
const NODE_RECORD: u32 = 6;
/// A resource is loaded through one address, and a valid chain for an atomic has two steps.
const LONGEST_CHAIN: usize = 8;

/// The variable that a value points into or is loaded from, and whether a constant cast lies between.
pub(super) fn variable_behind(code: Code, mut value: Value) -> Option<(GlobalId, bool)> {
    for _ in 0..LONGEST_CHAIN {
        value = match value {
            Value::Constant(id) => return code.facts.roots[id.index()],
            Value::Instruction(id) => match code.body[id].op {
                Op::Gep { .. } | Op::Load { .. } | Op::Cast(CastOp::BitCast) => {
                    code.body.operands(&code.body[id])[0]
                }
                _ => break,
            },
            _ => break,
        };
    }
    None
}

/// Tells whether the function touches group-shared memory.
pub(super) fn check(code: Code, faults: &mut Faults) -> bool {
    let (module, mut is_shared) = (code.module, false);
    for (id, instruction, operands) in code.body.iter() {
        let stored = match instruction.op {
            Op::Alloca { .. } | Op::Gep { .. } => module.pointee(instruction.ty).map(|it| it.0),
            Op::Load { .. } => Some(instruction.ty),
            Op::Store { .. } => Some(code.type_of(operands[1])),
            _ => None,
        };
        if let Some(problem) = stored.and_then(|ty| code.facts.storage_problem(module, ty)) {
            faults.add_at(
                Rule::ValueType,
                code,
                id.index(),
                format_args!("memory holds {problem}"),
            );
        }
        let of_operands = operands.iter().find_map(|&it| operand_problem(code, instruction.op, it));
        let problem = of_operands.or_else(|| instruction_problem(code, instruction, operands));
        if let Some(problem) = problem {
            faults.add_at(Rule::Pointer, code, id.index(), problem);
        }
        is_shared |=
            operands.iter().any(|&it| space(module, code.type_of(it)) == Some(GROUP_SHARED));
    }
    is_shared
}

fn space(module: &Module, pointer: TypeId) -> Option<u32> {
    Some(module.pointee(pointer)?.1)
}

/// Or its element, if that is an array.
fn pointee(module: &Module, pointer: TypeId) -> Option<TypeId> {
    Some(without_arrays(module, module.pointee(pointer)?.0))
}

fn operand_problem(code: Code, op: Op, operand: Value) -> Option<&'static str> {
    let module = code.module;
    let pointee = pointee(module, code.type_of(operand));
    let is_marker =
        matches!(op, Op::Call { callee, .. } if is_lifetime_marker(&module[callee].name));
    if pointee == Some(TypeId::I8) && !is_marker {
        return Some("a pointer to bytes goes to something other than a lifetime marker");
    }
    match variable_behind(code, operand) {
        None if pointee.is_some() && matches!(operand, Value::Constant(_)) => {
            Some("a constant pointer leads to no variable")
        }
        Some((global, is_cast)) if code.facts.resource_of[global.index()].is_some() => {
            let is_taken =
                !is_cast && matches!(op, Op::Gep { .. } | Op::Load { .. } | Op::Call { .. });
            (!is_taken).then_some("the variable of a resource is used other than to make a handle")
        }
        _ => None,
    }
}

fn instruction_problem(
    code: Code,
    instruction: &Instruction,
    operands: &[Value],
) -> Option<&'static str> {
    let module = code.module;
    let first = operands.first().map(|&it| code.type_of(it))?;
    let is_shared = space(module, instruction.ty) == Some(GROUP_SHARED);
    match instruction.op {
        Op::Call { .. } => None,
        Op::Alloca { .. } | Op::Gep { .. }
            if pointee(module, instruction.ty) == Some(TypeId::I8) =>
        {
            Some("memory is addressed as bytes")
        }
        _ if is_shared && !has_one_variable(code, instruction.op, operands[0]) => {
            Some("a pointer to group-shared memory must come straight from one variable")
        }
        Op::Gep { .. } if is_out_of_bounds(module, first, &operands[1..]) => {
            Some("constant indices reach outside their array")
        }
        Op::Cast(CastOp::AddrSpaceCast) => {
            let is_generic =
                [first, instruction.ty].map(|ty| space(module, ty)).contains(&Some(GENERIC));
            (!is_generic).then_some("a pointer is cast to another address space")
        }
        Op::Cast(CastOp::BitCast) => cast_problem(code, first, instruction.ty),
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => {
            let is_constant =
                variable_behind(code, operands[0]).is_some_and(|it| module[it.0].constant);
            (is_constant || !matches!(space(module, first), Some(GROUP_SHARED | NODE_RECORD)))
                .then_some("an atomic instruction needs a node's record, or group-shared memory that is not constant")
        }
        _ => None,
    }
}

fn has_one_variable(code: Code, op: Op, base: Value) -> bool {
    let module = code.module;
    let is_bitcast = op == Op::Cast(CastOp::BitCast);
    match base {
        Value::Constant(id) if is_bitcast || matches!(op, Op::Gep { .. }) => {
            let base = match &module[id].kind {
                ConstantKind::Gep { operands, .. } => operands[0],
                _ => id,
            };
            matches!(module[base].kind, ConstantKind::Global(_))
        }
        Value::Instruction(id) => is_bitcast && matches!(code.body[id].op, Op::Gep { .. }),
        _ => false,
    }
}

/// Only an address whose indices are all constant is judged.
fn is_out_of_bounds(module: &Module, pointer: TypeId, indices: &[Value]) -> bool {
    let (mut ty, mut is_outside) = (pointer, false);
    for (at, &index) in indices.iter().enumerate() {
        let Some(index) = module.operand_int(index) else { return false };
        let (member, count) = match module[ty] {
            Type::Pointer { pointee, .. } => (pointee, 1),
            Type::Array { element, length } => (element, length),
            Type::Vector { element, length } => (element, length.into()),
            _ => (module.member_type(ty, index).unwrap_or(ty), u64::MAX),
        };
        // DXC writes a last index of -1, and in its validator that element's end wraps around to 0.
        let wraps = at + 1 == indices.len() && index == u64::from(u32::MAX);
        (ty, is_outside) = (member, is_outside || (index >= count && !wraps));
    }
    is_outside
}

fn cast_problem(code: Code, from: TypeId, to: TypeId) -> Option<&'static str> {
    let module = code.module;
    let mut types = [from, to];
    if let Some(((from, _), (to, space))) = module.pointee(from).zip(module.pointee(to)) {
        if (to, space) == (TypeId::I8, 0) && code.program.shader_model >= Version::model(6) {
            return None;
        }
        types = [from, to].map(|ty| without_arrays(module, ty));
        if code.facts.sizes.size(from) != code.facts.sizes.size(to) || types[1] == TypeId::I8 {
            return Some("a pointer is cast to one to another size");
        }
    }
    let is_small = |ty: TypeId| ty == TypeId::HALF || matches!(module[ty], Type::Int(..32));
    if !code.program.is_library()
        && types.iter().any(|&ty| matches!(module[ty], Type::Struct { .. }))
    {
        Some("a pointer to a struct is cast outside a library")
    } else {
        (!code.program.native_16_bit && types.into_iter().any(is_small))
            .then_some("a value of minimum precision is bitcast")
    }
}
