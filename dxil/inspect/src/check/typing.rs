//! LLVM's own rules on types, constants and operands, as far as the bitcode's records leave them open.

use std::collections::HashSet;

use dxilc_bitcode::{
    Align, BinaryOp, CastOp, Constant, ConstantKind, Instruction, Module, Op, Ordering, Type,
    TypeId, Value,
};

use super::{Code, Faults, Rule};

const LONGEST_VECTOR: u32 = 1024;
/// The last that DXIL gives a meaning, for the records of work graphs.
const LAST_ADDRESS_SPACE: u32 = 6;

/// A scalar, or each lane of a vector.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Int(u32),
    Float(u32),
    Pointer(u32),
    Other,
}

/// With the number of lanes, if it is a vector.
fn lanes(module: &Module, ty: TypeId) -> (Lane, Option<u32>) {
    let (scalar, count) = match module[ty] {
        Type::Vector { element, length } => (element, Some(length)),
        _ => (ty, None),
    };
    let lane = match module[scalar] {
        Type::Int(bits) => Lane::Int(bits),
        Type::Half => Lane::Float(16),
        Type::Float => Lane::Float(32),
        Type::Double => Lane::Float(64),
        Type::Pointer { address_space, .. } => Lane::Pointer(address_space),
        _ => Lane::Other,
    };
    (lane, count)
}

pub(super) fn check_module(module: &Module, faults: &mut Faults) {
    let mut names = HashSet::new();
    for (id, ty) in (0..).map(TypeId).zip(module.types()) {
        let problem = match ty {
            Type::Vector { .. } => match lanes(module, id) {
                (Lane::Int(_) | Lane::Float(_), Some(1..=LONGEST_VECTOR)) => continue,
                _ => "a vector must have 1 to 1024 numbers",
            },
            &Type::Pointer { address_space, .. } if address_space > LAST_ADDRESS_SPACE => {
                "a pointer has an unknown address space"
            }
            Type::Struct { name: Some(name), .. } | Type::Opaque { name }
                if !name.is_empty() && !names.insert(name) =>
            {
                "two structs have one name"
            }
            _ => continue,
        };
        faults.add(Rule::ValueType, problem);
    }
    for constant in module.constants() {
        if let Some(problem) = constant_problem(module, constant) {
            faults.add(Rule::OperandType, problem);
        }
    }
}

fn constant_problem(module: &Module, constant: &Constant) -> Option<&'static str> {
    let operands = constant.kind.operands();
    let is_address = match constant.kind {
        ConstantKind::Cast(cast, from) => {
            module.pointee(constant.ty).is_some()
                && cast != CastOp::IntToPtr
                && is_cast(module, cast, module[from].ty, constant.ty)
        }
        ConstantKind::Gep { .. } => {
            let indices = operands[1..].iter().map(|&id| (module[id].ty, module.int_value(id)));
            operands[1..].iter().all(|&id| module.int_value(id).is_some())
                && are_indices(module, module[operands[0]].ty, indices)
        }
        ConstantKind::Binary(..) | ConstantKind::Compare(..) | ConstantKind::Select(_) => false,
        ConstantKind::Data(_) => {
            let element = module.member_type(constant.ty, 0)?;
            let is_plain = matches!(
                lanes(module, element).0,
                Lane::Int(8 | 16 | 32 | 64) | Lane::Float(32 | 64)
            );
            return (!is_plain).then_some("a constant array is packed that cannot be");
        }
        _ => return None,
    };
    (!is_address).then_some("a constant expression is no well-typed address")
}

fn is_cast(module: &Module, cast: CastOp, from: TypeId, to: TypeId) -> bool {
    use Lane::{Float, Int, Pointer};
    let ((from, from_count), (to, to_count)) = (lanes(module, from), lanes(module, to));
    let bits = |each: u32, count: Option<u32>| u64::from(each) * u64::from(count.unwrap_or(1));
    match (cast, from, to) {
        (CastOp::BitCast, Int(a) | Float(a), Int(b) | Float(b)) => {
            bits(a, from_count) == bits(b, to_count)
        }
        _ if from_count != to_count => false,
        (CastOp::Trunc, Int(a), Int(b)) | (CastOp::FpTrunc, Float(a), Float(b)) => a > b,
        (CastOp::ZExt | CastOp::SExt, Int(a), Int(b)) | (CastOp::FpExt, Float(a), Float(b)) => {
            a < b
        }
        (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_))
        | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_))
        | (CastOp::PtrToInt, Pointer(_), Int(_))
        | (CastOp::IntToPtr, Int(_), Pointer(_)) => true,
        (CastOp::BitCast, Pointer(a), Pointer(b)) => a == b,
        (CastOp::AddrSpaceCast, Pointer(a), Pointer(b)) => a != b,
        _ => false,
    }
}

/// Takes the type of each index of a `getelementptr`, and its value if it is constant.
fn are_indices(
    module: &Module,
    pointer: TypeId,
    mut indices: impl Iterator<Item = (TypeId, Option<u64>)>,
) -> bool {
    let is_int = |ty: TypeId| matches!(module[ty], Type::Int(_));
    let step = |aggregate: TypeId, (ty, value): (TypeId, Option<u64>)| {
        let is_field = matches!(module[aggregate], Type::Struct { .. });
        module
            .member_type(aggregate, value.unwrap_or(0))
            .filter(|_| is_int(ty) && (!is_field || ty == TypeId::I32))
    };
    indices.next().is_none_or(|(ty, _)| is_int(ty))
        && module
            .pointee(pointer)
            .and_then(|(pointee, _)| indices.try_fold(pointee, step))
            .is_some()
}

pub(super) fn check(code: Code, faults: &mut Faults) {
    for (id, instruction, operands) in code.body.iter() {
        if let Some(rule) = broken_rule(code, instruction, operands) {
            faults.add_at(Rule::OperandType, code, id.index(), rule);
        }
    }
}

fn broken_rule(code: Code, instruction: &Instruction, operands: &[Value]) -> Option<&'static str> {
    let module = code.module;
    let ty = |at: usize| code.type_of(operands[at]);
    let lane = |at: usize| lanes(module, ty(at)).0;
    let is_atomic = |ty: TypeId| matches!(module[ty], Type::Int(32 | 64));
    let is_lane = |at: usize| {
        let index = module.operand_int(operands[at]).unwrap_or(0);
        matches!(module[ty(at)], Type::Int(_))
            && Some(index) < lanes(module, ty(0)).1.map(u64::from)
    };
    let (holds, rule) = match instruction.op {
        Op::Binary(op, _) => {
            use BinaryOp::{Add, Mul, SDiv, SRem, Sub};
            let holds = matches!(
                (lane(0), op),
                (Lane::Int(_), _) | (Lane::Float(_), Add | Sub | Mul | SDiv | SRem)
            );
            (holds, "an operation must suit the type of its operands")
        }
        Op::Compare(predicate, _) => {
            let holds = matches!(
                (lane(0), predicate.is_float()),
                (Lane::Float(_), true) | (Lane::Int(_) | Lane::Pointer(_), false)
            );
            (holds, "a comparison must suit the type of its operands")
        }
        Op::Cast(cast) => {
            (is_cast(module, cast, ty(0), instruction.ty), "a cast must suit both of its types")
        }
        Op::Select => {
            let (condition, count) = lanes(module, ty(0));
            let holds =
                condition == Lane::Int(1) && (count.is_none() || count == lanes(module, ty(1)).1);
            (holds, "a select needs an i1, or one for each lane")
        }
        Op::Gep { .. } => {
            let indices =
                operands[1..].iter().map(|&it| (code.type_of(it), module.operand_int(it)));
            (
                are_indices(module, ty(0), indices),
                "an index must be an integer, and an i32 for a field",
            )
        }
        Op::ExtractElement => (is_lane(1), "an index must be an integer that names a lane"),
        Op::InsertElement => (is_lane(2), "an index must be an integer that names a lane"),
        Op::ShuffleVector => {
            let count = 2 * u64::from(lanes(module, ty(0)).1?);
            (
                lane(2) == Lane::Int(32) && is_mask(module, operands[2], count),
                "a shuffle needs a constant mask of its lanes",
            )
        }
        Op::Alloca { .. } => {
            (module.operand_int(operands[0]) == Some(1), "an alloca must make one value")
        }
        Op::Load { align, atomic: Some(order), .. } => (
            is_atomic(instruction.ty)
                && align != Align::NONE
                && !matches!(order, Ordering::Release | Ordering::AcqRel),
            "an atomic load needs an aligned integer, and cannot release",
        ),
        Op::Store { align, atomic: Some(order), .. } => (
            is_atomic(ty(1))
                && align != Align::NONE
                && !matches!(order, Ordering::Acquire | Ordering::AcqRel),
            "an atomic store needs an aligned integer, and cannot acquire",
        ),
        Op::AtomicRmw { ordering, .. } => (
            is_atomic(ty(1)) && ordering != Ordering::Unordered,
            "an atomic needs an i32 or i64, and an order",
        ),
        Op::CmpXchg { success, failure, .. } => (
            is_atomic(ty(1))
                && matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst)
                && success as u8 >= failure as u8,
            "an exchange needs an i32 or i64, and no stronger order for failure than for success",
        ),
        Op::Switch => {
            let mut seen = HashSet::new();
            let mut cases = operands[2..].iter().step_by(2).map(|&it| module.operand_int(it));
            let holds = matches!(module[ty(0)], Type::Int(_))
                && cases.all(|it| it.is_some() && seen.insert(it));
            (holds, "a switch needs an integer, and cases that differ")
        }
        Op::Return => {
            let found = operands.first().map_or(TypeId::VOID, |&it| code.type_of(it));
            (
                module.signature(code.function.ty)?.0 == found,
                "a return must give what its function does",
            )
        }
        _ => return None,
    };
    (!holds).then_some(rule)
}

fn is_mask(module: &Module, mask: Value, count: u64) -> bool {
    let Value::Constant(mask) = mask else { return false };
    match &module[mask].kind {
        ConstantKind::Undef | ConstantKind::Null => true,
        &ConstantKind::Int(lane) => lane < count,
        ConstantKind::Data(lanes) => {
            lanes.len() <= LONGEST_VECTOR as usize && lanes.iter().all(|&lane| lane < count)
        }
        ConstantKind::Aggregate(lanes) => {
            lanes.len() <= LONGEST_VECTOR as usize
                && lanes.iter().all(|&lane| is_mask(module, lane.into(), count))
        }
        _ => false,
    }
}
