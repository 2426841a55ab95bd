//! Rules for integers, booleans and conversions, beyond those of LLVM's `instsimplify`.

use super::Combiner;
use dxilc_llvm_glue::{IntPredicate, Opcode, Opcode::*, Value};
use dxilc_shader_ir::Intrinsic;

/// The other operand and the constant, of an instruction that has one where it may stand last.
fn with_constant(value: Value<'_>, opcode: Opcode) -> Option<(Value<'_>, u64)> {
    if value.opcode() != Some(opcode) {
        return None;
    }
    let (a, b) = (value.operand(0), value.operand(1));
    let commutes = matches!(opcode, Add | Mul | And | Or | Xor);
    b.as_int().map(|constant| (a, constant)).or_else(|| Some((b, a.as_int().filter(|_| commutes)?)))
}

fn added(value: Value<'_>) -> Option<(Value<'_>, u64)> {
    with_constant(value, Add)
        .or_else(|| with_constant(value, Sub).map(|(x, constant)| (x, constant.wrapping_neg())))
}

fn multiplied(value: Value<'_>) -> Option<(Value<'_>, u64)> {
    let shifted =
        || with_constant(value, Shl).filter(|it| it.1 < 64).map(|(x, count)| (x, 1 << count));
    with_constant(value, Mul).or_else(shifted)
}

/// The `x` of `x / c * c + x % c`.
fn rejoined(sum: Value<'_>) -> Option<Value<'_>> {
    [(0, 1), (1, 0)].into_iter().find_map(|(product, remainder)| {
        let (quotient, factor) = multiplied(sum.operand(product))?;
        [(UDiv, URem), (SDiv, SRem)].into_iter().find_map(|(divide, leave)| {
            let parts = with_constant(quotient, divide).filter(|it| it.1 == factor)?;
            (with_constant(sum.operand(remainder), leave)? == parts).then_some(parts.0)
        })
    })
}

/// The `x` and `a * b` of `x / a / b`, without a sign.
fn divided_twice(quotient: Value<'_>) -> Option<(Value<'_>, u64)> {
    let (inner, second) = with_constant(quotient, UDiv)?;
    let (x, first) = with_constant(inner, UDiv).filter(|_| inner.has_one_use())?;
    let most = u64::MAX >> (64 - quotient.ty().bits());
    first.checked_mul(second).filter(|divisor| (1..=most).contains(divisor)).map(|it| (x, it))
}

/// The operand of a boolean negation.
fn inverted(value: Value<'_>) -> Option<Value<'_>> {
    with_constant(value, Xor).filter(|it| it.1 == 1 && value.ty().bits() == 1).map(|it| it.0)
}

/// The boolean that a value is the 0 or 1 of.
fn widened_boolean(value: Value<'_>) -> Option<Value<'_>> {
    (value.opcode() == Some(ZExt)).then(|| value.operand(0)).filter(|it| it.ty().bits() == 1)
}

/// A word shifted by a constant, with a mask before or after: the word, how far left it moves, and
/// the bits of the result that it fills.
fn moved(value: Value<'_>) -> Option<(Value<'_>, i32, u32)> {
    let unmasked =
        |value| with_constant(value, And).map_or((value, u32::MAX), |(x, mask)| (x, mask as u32));
    let (shift, after) = unmasked(value);
    let opcode = shift.opcode().filter(|it| matches!(it, Shl | LShr))?;
    let (inner, count) = with_constant(shift, opcode).filter(|it| it.1 < 32)?;
    let ((word, before), count) = (unmasked(inner), count as i32);
    Some(if opcode == Shl {
        (word, count, before << count & after)
    } else {
        (word, -count, before >> count & after)
    })
}

/// Whether a value is a shift by a constant, masked or not.
fn moves_bits(value: Value<'_>) -> bool {
    let value = with_constant(value, And).map_or(value, |masked| masked.0);
    with_constant(value, Shl).or_else(|| with_constant(value, LShr)).is_some()
}

impl<'c> Combiner<'_, 'c> {
    pub(super) fn integer_arithmetic(
        &self,
        instruction: Value<'c>,
        opcode: Opcode,
    ) -> Option<Value<'c>> {
        let (ty, at) = (instruction.ty(), || self.at(instruction));
        if ty.bits() > 64 {
            return None;
        }
        match opcode {
            Add if let Some(whole) = rejoined(instruction) => Some(whole),
            Add | Sub => {
                let (inner, second) = added(instruction)?;
                let (x, first) = added(inner)?;
                Some(at().with(Add, x, first.wrapping_add(second)))
            }
            Mul | Shl => self.product(instruction),
            LShr => self.right_shift(instruction),
            Or if instruction.operands().all(moves_bits) => self.bit_reversal(instruction),
            // `instcombine` makes this of a sum, and DXIL has no flag to say so. Drivers fold only sums into addresses.
            Or if instruction.as_instruction().get_disjoint_flag() == Ok(true) => {
                let (x, constant) = with_constant(instruction, Or)?;
                Some(at().with(Add, x, constant))
            }
            And | Or | Xor => {
                if let Some(comparison) = inverted(instruction).filter(|it| it.has_one_use()) {
                    return self.opposite(comparison);
                }
                let (inner, second) = with_constant(instruction, opcode)?;
                let all = u64::MAX >> (64 - ty.bits());
                if opcode == And && (inner.known_zero_bits(self.module) | second) & all == all {
                    return Some(inner);
                }
                let (x, first) = with_constant(inner, opcode)?;
                Some(at().binary(opcode, x, at().with(opcode, ty.int(first), second)))
            }
            UDiv if let Some((x, divisor)) = divided_twice(instruction) => {
                Some(at().with(UDiv, x, divisor))
            }
            UDiv | URem | SDiv | SRem => {
                let (x, divisor) =
                    with_constant(instruction, opcode).filter(|it| it.1.is_power_of_two())?;
                let sign = 1 << (ty.bits() - 1);
                if matches!(opcode, SDiv | SRem)
                    && (divisor >= sign || x.unsigned_max(self.module) >= sign)
                {
                    return None;
                }
                Some(match opcode {
                    UDiv | SDiv => at().with(LShr, x, divisor.trailing_zeros().into()),
                    _ => at().with(And, x, divisor - 1),
                })
            }
            ICmp => self.comparison(instruction),
            Select => self.selection(instruction),
            UIToFP | SIToFP => {
                Some(at().cast(UIToFP, widened_boolean(instruction.operand(0))?, ty))
            }
            _ => None,
        }
    }

    /// The five swaps that reverse a word, which every Hammersley sequence has.
    fn bit_reversal(&self, last: Value<'c>) -> Option<Value<'c>> {
        let mut source = last;
        // Where each bit of the result comes from.
        let mut origins: [u32; 32] = std::array::from_fn(|bit| bit as u32);
        for _ in 0..5 {
            (source.opcode() == Some(Or) && source.ty() == self.i32).then_some(())?;
            let [a, b] = [moved(source.operand(0))?, moved(source.operand(1))?];
            (a.0 == b.0 && a.2 == !b.2).then_some(())?;
            origins = origins
                .map(|bit| bit.wrapping_add_signed(-if a.2 >> bit & 1 != 0 { a.1 } else { b.1 }));
            source = a.0;
        }
        let is_reversed = origins.into_iter().eq((0..32).rev());
        is_reversed.then(|| self.at(last).intrinsic(Intrinsic::ReverseBits, &[source]))
    }

    fn product(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let (inner, factor) = multiplied(instruction)?;
        let editor = self.at(instruction);
        if let Some((x, first)) = multiplied(inner) {
            return Some(editor.with(Mul, x, first.wrapping_mul(factor)));
        }
        // The constant moves outward, where it meets that of an address.
        if let Some((x, term)) = added(inner).filter(|_| inner.has_one_use()) {
            let product = editor.with(Mul, x, factor);
            let sum = editor.with(Add, product, term.wrapping_mul(factor));
            if product.is_instruction() {
                self.visit(product);
            }
            return Some(sum);
        }
        let is_shift = instruction.opcode() == Some(Mul) && factor.is_power_of_two();
        is_shift.then(|| editor.with(Shl, inner, factor.trailing_zeros().into()))
    }

    fn right_shift(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let bits = u64::from(instruction.ty().bits());
        let (inner, count) = with_constant(instruction, LShr).filter(|it| it.1 < bits)?;
        if inner.unsigned_max(self.module) >> count == 0 {
            return Some(instruction.ty().zero());
        }
        if let Some((x, first)) = with_constant(inner, LShr).filter(|it| it.1 < bits - count) {
            return Some(self.at(instruction).with(LShr, x, first + count));
        }
        let (x, factor) =
            multiplied(inner).filter(|it| u64::from(it.1.trailing_zeros()) >= count)?;
        if (u128::from(x.unsigned_max(self.module)) * u128::from(factor)) >> bits == 0 {
            return Some(self.at(instruction).with(Mul, x, factor >> count));
        }
        (factor == 1 << count)
            .then(|| self.at(instruction).with(And, x, u64::MAX >> (64 - bits + count)))
    }

    fn opposite(&self, comparison: Value<'c>) -> Option<Value<'c>> {
        let editor = matches!(comparison.opcode()?, ICmp | FCmp).then(|| self.at(comparison))?;
        Some(editor.flagged(editor.invert(comparison)))
    }

    fn comparison(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let (x, constant) = (instruction.operand(0), instruction.operand(1).as_int()?);
        let predicate = instruction.int_predicate();
        if !matches!(predicate, IntPredicate::EQ | IntPredicate::NE) {
            return None;
        }
        if let Some(boolean) =
            widened_boolean(x).filter(|_| constant == u64::from(predicate == IntPredicate::NE))
        {
            return Some(self.at(instruction).with(Xor, boolean, 1));
        }
        let (inner, term) = added(x).filter(|_| x.has_one_use())?;
        Some(self.at(instruction).is(inner, predicate, constant.wrapping_sub(term)))
    }

    fn selection(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let [condition, yes, no] = [0, 1, 2].map(|at| instruction.operand(at));
        let at = || self.at(instruction);
        if let Some(opposite) = inverted(condition) {
            return Some(at().flagged(at().select(opposite, no, yes)));
        }
        // An arm that tests the same condition again.
        let decided = |arm: Value<'c>, side| {
            (arm.opcode() == Some(Select) && arm.operand(0) == condition).then(|| arm.operand(side))
        };
        match (decided(yes, 1), decided(no, 2), yes.as_int(), no.as_int()) {
            (None, None, Some(0), Some(1)) if yes.ty() == self.i1 => {
                Some(at().with(Xor, condition, 1))
            }
            (None, None, Some(1), Some(0)) => Some(at().resize_int(condition, yes.ty(), false)),
            (None, None, ..) => None,
            (inner_yes, inner_no, ..) => {
                Some(at().select(condition, inner_yes.unwrap_or(yes), inner_no.unwrap_or(no)))
            }
        }
    }

    pub(super) fn branch_on_negation(&self, branch: Value<'c>) -> Option<Value<'c>> {
        let negation = branch.condition()?;
        branch.set_operand(0, inverted(negation)?);
        let mut targets = branch.successors();
        let (yes, no) = (targets.next()?, targets.next()?);
        branch.set_successor(0, no);
        branch.set_successor(1, yes);
        if !negation.is_used() {
            self.erase_with_operands(negation);
        }
        Some(branch)
    }
}
