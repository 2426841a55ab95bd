//! LLVM's own instructions and the types of their values.

use dxilc_bitcode::{
    Attribute, AttributeGroup, BinaryOp, CastOp, ConstantKind, Instruction, InstructionId, Module,
    Op, Type, TypeId, Value,
};

use super::facts::struct_name;
use super::{Code, Faults, Rule};
use crate::shader::is_op_function;

pub(super) fn is_undefined(module: &Module, value: Value) -> bool {
    matches!(value, Value::Constant(id) if module[id].kind == ConstantKind::Undef)
}

pub(super) fn check(code: Code, faults: &mut Faults) {
    let module = code.module;
    for (id, instruction, operands) in code.body.iter() {
        let mut fault = |rule, message: &str| faults.add_at(rule, code, id.index(), message);
        if let Some(name) = forbidden(code, id, instruction) {
            fault(Rule::Instruction, &format!("DXIL has no {name} here"));
        }
        // Calls take small constants of any width; everything else is held to the same types.
        let operand_types = operands.iter().filter(|_| !matches!(instruction.op, Op::Call { .. }));
        let mut types = operand_types.map(|&operand| code.type_of(operand)).chain([instruction.ty]);
        if let Some((rule, problem)) = types.find_map(|ty| type_problem(code, ty)) {
            fault(rule, &problem);
        }

        let is_struct = matches!(module[instruction.ty], Type::Struct { .. });
        match instruction.op {
            // The validator follows a resource's size through phis, without end if they form a loop.
            Op::Phi | Op::Select
                if struct_name(module, instruction.ty) == Some("dx.types.Dimensions") =>
            {
                fault(Rule::ResourceUse, "a resource's size passes through a phi or select");
            }
            Op::Phi | Op::Select
                if struct_name(module, instruction.ty).is_some_and(|name| {
                    name == "dx.types.HitObject" || name.starts_with(dxilc_ops::MATRIX_TYPE)
                }) => {}
            Op::Phi | Op::Select if is_struct && !is_handle(module, instruction.ty) => {
                fault(Rule::AggregatePhi, "a struct passes through a phi or select");
            }
            Op::Phi | Op::Select if is_struct => {
                fault(Rule::Handle, "a handle passes through a phi or select")
            }
            Op::Binary(BinaryOp::SRem, _) if instruction.ty == TypeId::DOUBLE => {
                fault(Rule::DoubleRemainder, "doubles have no remainder");
            }
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv, _)
                if operands.get(1).and_then(|&divisor| module.operand_int(divisor)) == Some(0) =>
            {
                fault(Rule::DivisionByZero, "an integer is divided by a constant 0");
            }
            _ => {}
        }
        let is_read = |at: usize| match instruction.op {
            Op::Phi | Op::Call { .. } => false,
            Op::InsertElement => at != 0,
            Op::ShuffleVector | Op::Store { .. } => at != 1,
            _ => true,
        };
        if (0..operands.len()).any(|at| is_read(at) && is_undefined(module, operands[at])) {
            fault(Rule::UndefinedOperand, "an operand is undef");
        }
    }
}

pub(super) fn is_handle(module: &Module, ty: TypeId) -> bool {
    struct_name(module, ty) == Some("dx.types.Handle")
}

fn forbidden(code: Code, id: InstructionId, instruction: &Instruction) -> Option<&'static str> {
    match instruction.op {
        Op::Unreachable if !follows_an_exit(code, id) => Some("unreachable"),
        Op::InsertValue => Some("insertvalue"),
        Op::ExtractValue if !has_results(code, code.body.operands(instruction)[0]) => {
            Some("extractvalue")
        }
        Op::Fence(_) => Some("fence"),
        Op::Cast(cast @ (CastOp::PtrToInt | CastOp::IntToPtr)) => Some(cast.name()),
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector if !code.facts.has_vectors => {
            Some("vector instruction")
        }
        _ => None,
    }
}

/// Whether the instruction before is a call to an op that is declared not to return.
fn follows_an_exit(code: Code, id: InstructionId) -> bool {
    let before = id.0.checked_sub(1).map(|before| code.body[InstructionId(before)].op);
    let Some(Op::Call { callee, .. }) = before else { return false };
    let callee = &code.module[callee];
    let attributes = code.module.slot_attributes(callee.attributes, AttributeGroup::FUNCTION);
    code.program.is_library()
        && is_op_function(&callee.name)
        && attributes.contains(&Attribute::NO_RETURN)
}

/// Whether a value is one of the structs in which ops and `cmpxchg` give several results.
fn has_results(code: Code, value: Value) -> bool {
    let name =
        struct_name(code.module, code.type_of(value)).and_then(|it| it.strip_prefix("dx.types."));
    name.is_some_and(|name| !matches!(name, "ResBind" | "ResourceProperties" | "Handle"))
        || matches!(value, Value::Instruction(id) if matches!(code.body[id].op, Op::CmpXchg { .. }))
}

fn type_problem(code: Code, ty: TypeId) -> Option<(Rule, String)> {
    let module = code.module;
    match module[ty] {
        Type::Int(1 | 16 | 32 | 64) => None,
        Type::Int(bits) => Some((Rule::IntegerWidth, format!("a value has type i{bits}"))),
        Type::Vector { .. } if !code.facts.has_vectors => {
            Some((Rule::ValueType, "vectors need shader model 6.9".into()))
        }
        Type::Pointer { pointee, .. } if module.pointee(pointee).is_some() => {
            Some((Rule::ValueType, "a pointer points to a pointer".into()))
        }
        _ => None,
    }
}
