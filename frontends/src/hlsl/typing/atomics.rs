//! The `Interlocked` functions, which raw buffers also have as methods.

use super::convert::convert;
use super::operators::{assign, of_family, require_writable};
use super::{Steps, Typed, instruction, needs_dxc, nothing, values, word};
use crate::hlsl::tree::{Basic, Expr, Operand};
use spirv::{Op, Scope};

pub struct Atomic {
    /// For `int`, `uint` and `float`.
    ops: [Op; 3],
    /// How many values it takes beside its target. One more argument gets the target's old value.
    pub operands: usize,
}

impl Atomic {
    pub fn named(name: &str) -> Option<Self> {
        use Op::*;
        let ops = match name.strip_prefix("Interlocked")? {
            "Add" => [AtomicIAdd, AtomicIAdd, Nop],
            "And" => [AtomicAnd, AtomicAnd, Nop],
            "Or" => [AtomicOr, AtomicOr, Nop],
            "Xor" => [AtomicXor, AtomicXor, Nop],
            "Min" => [AtomicSMin, AtomicUMin, Nop],
            "Max" => [AtomicSMax, AtomicUMax, Nop],
            "Exchange" => [AtomicExchange; 3],
            "CompareStore" | "CompareExchange" => {
                [AtomicCompareExchange, AtomicCompareExchange, Nop]
            }
            "CompareStoreFloatBitwise" | "CompareExchangeFloatBitwise" => {
                [Nop, Nop, AtomicCompareExchange]
            }
            _ => return None,
        };
        Some(Self { ops, operands: if ops.contains(&AtomicCompareExchange) { 2 } else { 1 } })
    }

    /// `arguments` follow the target, and have been evaluated by `steps`.
    pub fn apply(&self, steps: Steps, target: &Expr, arguments: &[Expr]) -> Typed<Expr> {
        require_writable(target)?;
        let basic = target.ty.basic().filter(|it| target.ty.lanes() == 1 && *it != Basic::BOOL);
        let Some((basic, op)) = basic.map(|basic| (basic, of_family(self.ops, basic))) else {
            return Err(format!("there are no atomics on `{}`", target.ty));
        };
        let (given, original) = match arguments.split_at_checked(self.operands) {
            _ if op == Op::Nop => return Err(format!("this atomic does not work on `{basic}`")),
            _ if basic.is_float() && op == Op::AtomicCompareExchange => {
                return Err(needs_dxc("an atomic comparison of floats"));
            }
            Some((given, original @ ([] | [_]))) => (given, original.first()),
            _ => return Err("this atomic takes another number of arguments".into()),
        };
        let given = given.iter().rev().map(|value| convert(value, &basic.into()));
        let old = atomic(op, basic, target, &given.collect::<Typed<Vec<_>>>()?);
        let mut steps = steps;
        steps.run(original.map_or(Ok(old.clone()), |original| assign(original, &old))?);
        Ok(steps.finish(nothing()))
    }
}

/// HLSL's atomics order no other memory.
pub fn atomic(op: Op, basic: Basic, target: &Expr, operands: &[Expr]) -> Expr {
    let mut all =
        vec![Operand::Pointer(target.clone()), Operand::Value(word(Scope::Device as u32))];
    all.extend(operands.iter().map(|_| Operand::Value(word(0))));
    all.extend(values(operands));
    instruction(op, basic, all)
}
