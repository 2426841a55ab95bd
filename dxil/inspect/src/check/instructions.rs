//! LLVM's own instructions and the types of their values.

use dxilc_bitcode::{BinaryOp, CastOp, ConstantKind, Instruction, Module, Op, Type, TypeId, Value};
use dxilc_container::Version;

use super::{Code, Faults, Rule};

pub(super) fn is_undefined(module: &Module, value: Value) -> bool {
    matches!(value, Value::Constant(id) if module[id].kind == ConstantKind::Undef)
}

pub(super) fn check(code: Code, faults: &mut Faults) {
    let module = code.module;
    for (id, instruction, operands) in code.body.iter() {
        let mut fault = |rule, message: &str| faults.add_at(rule, code, id.index(), message);
        if let Some(name) = forbidden(code, instruction) {
            fault(Rule::Instruction, &format!("DXIL has no {name} here"));
        }
        // Calls take small constants of any width; everything else is held to the same types.
        let operand_types = operands.iter().filter(|_| !matches!(instruction.op, Op::Call { .. }));
        let mut types = operand_types
            .map(|&operand| module.value_type(code.function, operand))
            .chain([instruction.ty]);
        if let Some((rule, problem)) = types.find_map(|ty| type_problem(code, ty)) {
            fault(rule, &problem);
        }

        let is_struct = matches!(module[instruction.ty], Type::Struct { .. });
        match instruction.op {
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
        let reads_all = matches!(
            instruction.op,
            Op::Binary(..)
                | Op::Compare(..)
                | Op::Cast(_)
                | Op::Select
                | Op::Branch
                | Op::Switch
                | Op::Gep { .. }
        );
        if reads_all && operands.iter().any(|&operand| is_undefined(module, operand)) {
            fault(Rule::UndefinedOperand, "an operand is undef");
        }
    }
}

pub(super) fn is_handle(module: &Module, ty: TypeId) -> bool {
    matches!(&module[ty], Type::Struct { name: Some(name), .. } if &**name == "dx.types.Handle")
}

/// Libraries keep vectors in the types that they share with other libraries and the runtime.
fn has_vectors(code: Code) -> bool {
    code.program.is_library() || code.program.shader_model >= Version::model(9)
}

fn forbidden(code: Code, instruction: &Instruction) -> Option<&'static str> {
    match instruction.op {
        Op::Unreachable if !code.program.is_library() => Some("unreachable"),
        Op::InsertValue => Some("insertvalue"),
        Op::Fence(_) => Some("fence"),
        Op::Cast(cast @ (CastOp::PtrToInt | CastOp::IntToPtr)) => Some(cast.name()),
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector if !has_vectors(code) => {
            Some("vector instruction")
        }
        _ => None,
    }
}

fn type_problem(code: Code, ty: TypeId) -> Option<(Rule, String)> {
    let module = code.module;
    let is_array = |ty: TypeId| matches!(module[ty], Type::Array { .. });
    match module[ty] {
        Type::Int(1 | 16 | 32 | 64) => None,
        Type::Int(bits) => Some((Rule::IntegerWidth, format!("a value has type i{bits}"))),
        Type::Vector { .. } if !has_vectors(code) => {
            Some((Rule::ValueType, "vectors need shader model 6.9".into()))
        }
        Type::Pointer { pointee, .. } => match module[pointee] {
            Type::Pointer { .. } => Some((Rule::ValueType, "a pointer points to a pointer".into())),
            Type::Array { element, .. } if is_array(element) && !code.program.is_library() => {
                Some((Rule::ValueType, "an array holds arrays".into()))
            }
            _ => None,
        },
        _ => None,
    }
}
