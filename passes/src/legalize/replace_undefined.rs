//! `replace-undefined`: gives a value to what has none, and removes the instructions that LLVM 3.7 lacks.
//!
//! | Before | After |
//! |---|---|
//! | `poison`; `undef` outside a call | zero |
//! | `freeze x` | `x` |
//! | `fneg x` | `fsub -0.0, x` |
//! | `fence` | a barrier that orders memory and waits for nobody |
//! | division by a constant 0 | all ones, as Direct3D's division gives |
//! | a call with a constant infinity for a `finite` operand, as a logarithm has | its value |
//!
//! The validator refuses each of them.

use crate::analysis::pointers::{element_index, object_type};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Census, FunctionExt, Opcode, TypeKind, Value, ValueKind};
use dxilc_shader_ir::{Barrier, Intrinsic, Result, Role};

pub(crate) const PASS: Pass = Pass {
    name: "replace-undefined",
    has_work: |unit| {
        unit.survey.census.intersects(IN_CODE) || infinite_calls(unit).next().is_some()
    },
    run,
};

const IN_CODE: Census = Census::UNDEFINED.union(Census::NEWER_INSTRUCTIONS).union(Census::DIVISION);

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    let has_undefined = unit.survey.census.contains(Census::UNDEFINED);
    let instructions = || unit.module.definitions().flat_map(|function| function.instructions());
    for instruction in instructions() {
        if has_undefined {
            define_operands(instruction);
        }
        match instruction.opcode() {
            Some(Opcode::Freeze) => replace(instruction, instruction.operand(0)),
            Some(Opcode::FNeg) => {
                editor.in_place_of(instruction);
                instruction
                    .replace(editor.fsub(instruction.ty().float(-0.0), instruction.operand(0)));
            }
            Some(Opcode::Fence) => {
                let mut mode = Barrier::RESOURCES_IN_DEVICE;
                mode.set(
                    Barrier::GROUP_SHARED,
                    unit.interface.entries.iter().all(|it| it.stage.has_workgroups()),
                );
                editor.position_before(instruction);
                editor.intrinsic(Intrinsic::Barrier, &[editor.word(mode.bits())]);
                instruction.erase();
            }
            _ => {}
        }
    }
    if unit.survey.census.contains(Census::DIVISION) {
        for instruction in instructions() {
            use Opcode::{SDiv, SRem, UDiv, URem};
            if matches!(instruction.opcode(), Some(UDiv | SDiv | URem | SRem))
                && instruction.operand(1).as_int() == Some(0)
            {
                replace(instruction, instruction.ty().int(u64::MAX));
            }
        }
    }
    loop {
        let calls: Vec<_> = infinite_calls(unit).collect();
        if calls.is_empty() {
            return Ok(true);
        }
        for (call, value) in calls {
            call.replace(call.ty().float(value));
        }
    }
}

/// An index that becomes a constant only here must still lie within its array.
fn replace<'c>(instruction: Value<'c>, with: Value<'c>) {
    if let Some(index) = with.as_int() {
        let is_past_the_end = |gep: &Value<'c>| {
            let array = gep.operands().next().and_then(object_type);
            array.is_some_and(|array| {
                matches!(array.kind(), TypeKind::Array(length) if index >= length)
                    && element_index(*gep, array) == Some(instruction)
            })
        };
        for gep in Vec::from_iter(instruction.users().filter(is_past_the_end)) {
            gep.set_operand(2, with.ty().zero());
        }
    }
    instruction.replace(with);
}

fn define_operands(instruction: Value<'_>) {
    let is_call = instruction.opcode() == Some(Opcode::Call);
    for (index, operand) in instruction.operands().enumerate() {
        let is_number = matches!(operand.ty().kind(), TypeKind::Int(_) | TypeKind::Float(_));
        if is_number && operand.is_undefined() && !(is_call && operand.kind() == ValueKind::Undef) {
            instruction.set_operand(index, operand.ty().zero());
        }
    }
}

/// The calls that the validator refuses for their infinite operand, with what they give.
fn infinite_calls<'c>(unit: &Unit<'_, 'c>) -> impl Iterator<Item = (Value<'c>, f64)> {
    let checked = unit.survey.described(unit.table).filter_map(|(function, info)| {
        let mut operands = info?.parameters.iter();
        Some((
            function,
            operands.find(|it| matches!(it.role, Role::Finite | Role::FiniteLogarithm))?,
        ))
    });
    checked.flat_map(|(function, operand)| {
        function.as_value().users().filter(|call| call.ty().is_float()).filter_map(move |call| {
            let value = call.operand(operand.position).as_float().filter(|it| it.is_infinite())?;
            Some((call, if operand.role == Role::Finite { f64::NAN } else { value.log2() }))
        })
    })
}
