//! Rules for float arithmetic.

use super::Combiner;
use dxilc_llvm_glue::{Opcode, Opcode::*, Type, Value};
use dxilc_shader_ir::Intrinsic;

/// A value as `factor * variable + term`.
#[derive(Clone, Copy)]
struct Affine<'c> {
    variable: Value<'c>,
    factor: f64,
    term: f64,
}

/// The operand of a negation.
pub(super) fn negated(value: Value<'_>) -> Option<Value<'_>> {
    match value.opcode()? {
        FNeg => Some(value.operand(0)),
        FMul => with_constant(value, FMul).filter(|it| it.1 == -1.0).map(|it| it.0),
        FSub if value.operand(0).as_float() == Some(0.0) && value.is_relaxed() => {
            Some(value.operand(1))
        }
        _ => None,
    }
}

/// The other operand and the constant, of a relaxed sum or product that has one.
pub(super) fn with_constant(value: Value<'_>, opcode: Opcode) -> Option<(Value<'_>, f64)> {
    if value.opcode() != Some(opcode) || !value.is_relaxed() {
        return None;
    }
    let (a, b) = (value.operand(0), value.operand(1));
    b.as_float().map(|constant| (a, constant)).or_else(|| Some((b, a.as_float()?)))
}

/// Whether a constant that we computed keeps its meaning in this type.
fn fits(ty: Type<'_>, number: f64) -> bool {
    let (least, most) = match ty.bits() {
        16 => (2f64.powi(-14), 65504.0),
        32 => (f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (f64::MIN_POSITIVE, f64::MAX),
    };
    (least..=most).contains(&number.abs())
}

/// An instruction that adds or multiplies one value and a constant.
fn one_step(value: Value<'_>) -> Option<Affine<'_>> {
    let opcode = value.opcode()?;
    let (variable, factor, term) = match opcode {
        FNeg => (value.operand(0), -1.0, 0.0),
        FAdd => with_constant(value, FAdd).map(|(variable, term)| (variable, 1.0, term))?,
        FMul => with_constant(value, FMul).map(|(variable, factor)| (variable, factor, 0.0))?,
        FSub if value.is_relaxed() => {
            match (value.operand(0).as_float(), value.operand(1).as_float()) {
                (_, Some(term)) => (value.operand(0), 1.0, -term),
                (Some(term), _) => (value.operand(1), -1.0, term),
                _ => return None,
            }
        }
        _ => return None,
    };
    (factor.is_finite() && term.is_finite()).then_some(Affine { variable, factor, term })
}

impl Affine<'_> {
    /// The instructions that it takes.
    fn cost(self) -> u32 {
        if self.term == 0.0 {
            u32::from(self.factor != 1.0)
        } else {
            1 + u32::from(self.factor.abs() != 1.0)
        }
    }
}

impl<'c> Combiner<'_, 'c> {
    pub(super) fn float_arithmetic(
        &self,
        instruction: Value<'c>,
        opcode: Opcode,
    ) -> Option<Value<'c>> {
        let (a, b) = (instruction.operand(0), instruction.operand(usize::from(opcode != FNeg)));
        if a.is_constant() && b.is_constant() {
            return instruction.simplified();
        }
        if let Some(value) = self.absorb_negation(instruction, opcode, a, b) {
            return Some(value);
        }
        if opcode != FNeg && !instruction.is_relaxed() {
            return (a.is_constant() || b.is_constant())
                .then(|| instruction.simplified())
                .flatten();
        }
        match opcode {
            FDiv => self.quotient(instruction, a, b),
            FSub if a == b => Some(a.ty().zero()),
            FNeg | FAdd | FSub | FMul if opcode == FNeg || a.is_constant() || b.is_constant() => {
                self.fold_constants(instruction).or_else(|| self.join_scales(instruction))
            }
            FMul if a == b => self.square_of_length(a),
            FMul => self.join_scales(instruction),
            _ => self
                .cancel(instruction, opcode, a, b)
                .or_else(|| self.factor(instruction, opcode, a, b)),
        }
    }

    /// These are exact, but for the sign of a zero in the last.
    fn absorb_negation(
        &self,
        instruction: Value<'c>,
        opcode: Opcode,
        a: Value<'c>,
        b: Value<'c>,
    ) -> Option<Value<'c>> {
        let opposite = |value: Value<'c>| {
            negated(value).or_else(|| Some(value.ty().float(-value.as_float()?)))
        };
        let is_difference = |value: Value<'c>| {
            value.opcode() == Some(FSub) && value.is_relaxed() && value.has_one_use()
        };
        Some(match (opcode, negated(a), negated(b)) {
            (FNeg, Some(x), _) => x,
            (FAdd, _, Some(y)) => self.at(instruction).fsub(a, y),
            (FAdd, Some(x), _) => self.at(instruction).fsub(b, x),
            (FSub, _, Some(y)) => self.at(instruction).fadd(a, y),
            (FMul | FDiv, Some(_), _) | (FMul | FDiv, _, Some(_)) => {
                let editor = self.at(instruction);
                match (opposite(a), opposite(b)) {
                    (Some(x), Some(y)) => editor.op(opcode, x, y),
                    // The negation moves outward, where a sum may take it in.
                    (Some(x), None) if negated(a).is_some() && a.has_one_use() => {
                        editor.negate(editor.op(opcode, x, b))
                    }
                    (None, Some(y)) if negated(b).is_some() && b.has_one_use() => {
                        editor.negate(editor.op(opcode, a, y))
                    }
                    _ => return None,
                }
            }
            (FNeg, ..) if is_difference(a) => self.at(a).fsub(a.operand(1), a.operand(0)),
            _ => return None,
        })
    }

    /// Joins a chain of sums and products with constants into at most one of each.
    fn fold_constants(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let (ty, mut whole) = (instruction.ty(), one_step(instruction)?);
        if whole.factor == 0.0 {
            return Some(ty.zero());
        }
        // The cheapest form so far, and how many instructions it saves.
        let mut best = (whole.cost() == 0).then_some((whole, 1));
        let (mut replaced, mut dies) = (1, true);
        for _ in 0..3 {
            let Some(inner) = one_step(whole.variable) else { break };
            // `(x - 1001) * 3` is exact where `x * 3 - 3003` is not. As in DXC, only a sum that follows
            // a product, and so has rounded already, is multiplied out.
            let follows_product = || with_constant(inner.variable, FMul).is_some();
            if inner.term != 0.0 && whole.factor.abs() != 1.0 && !follows_product() {
                break;
            }
            dies &= whole.variable.has_one_use();
            replaced += i32::from(dies);
            let (factor, term) =
                (whole.factor * inner.factor, whole.factor * inner.term + whole.term);
            if !fits(ty, factor) || (term != 0.0 && !fits(ty, term)) {
                break;
            }
            whole = Affine { variable: inner.variable, factor, term };
            let saved = replaced - whole.cost() as i32;
            if saved > best.map_or(0, |best| best.1)
                || (best.is_none() && saved == 0 && whole.cost() == 1)
            {
                best = Some((whole, saved));
            }
        }

        let (Affine { variable, factor, term }, _) = best?;
        let editor = self.at(instruction);
        editor.be_relaxed();
        Some(match (factor, term) {
            (1.0, 0.0) => variable,
            (-1.0, 0.0) => editor.negate(variable),
            (_, 0.0) => editor.scale(variable, factor),
            (1.0, _) => editor.fadd(variable, ty.float(term)),
            (-1.0, _) => editor.fsub(ty.float(term), variable),
            _ => editor.fadd(editor.scale(variable, factor), ty.float(term)),
        })
    }

    /// `(x + y) - y`, `(x - y) + y` and their kin.
    fn cancel(
        &self,
        instruction: Value<'c>,
        opcode: Opcode,
        a: Value<'c>,
        b: Value<'c>,
    ) -> Option<Value<'c>> {
        let parts = |value: Value<'c>, opcode| {
            (value.opcode() == Some(opcode) && value.is_relaxed())
                .then(|| (value.operand(0), value.operand(1)))
        };
        let without =
            |difference, added| parts(difference, FSub).filter(|it| it.1 == added).map(|it| it.0);
        match opcode {
            FAdd => without(a, b).or_else(|| without(b, a)),
            FSub => match (parts(a, FAdd), parts(b, FSub)) {
                (Some((x, y)), _) if y == b => Some(x),
                (Some((x, y)), _) if x == b => Some(y),
                (_, Some((x, y))) if x == a => Some(y),
                (Some(sum), Some((x, y))) if sum == (x, y) || sum == (y, x) => {
                    Some(self.at(instruction).scale(y, 2.0))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// `x * k + y * k` as `(x + y) * k`, also where the first product is a term of a sum.
    fn factor(
        &self,
        instruction: Value<'c>,
        opcode: Opcode,
        a: Value<'c>,
        b: Value<'c>,
    ) -> Option<Value<'c>> {
        let parts = |value: Value<'c>, opcode| {
            let fits = value.opcode() == Some(opcode) && value.is_relaxed() && value.has_one_use();
            fits.then(|| {
                [(value.operand(0), value.operand(1)), (value.operand(1), value.operand(0))]
            })
        };
        // The sum of two halves may overflow where that of their fractions does not.
        let second = parts(b, FMul).filter(|_| b.ty().bits() > 16)?;
        let joined = |first: Value<'c>| {
            let pairs = parts(first, FMul)?
                .into_iter()
                .flat_map(|first| second.map(|second| (first, second)));
            let ((x, k), (y, _)) = { pairs }.find(|(first, second)| first.1 == second.1)?;
            let editor = self.at(instruction);
            Some(editor.fmul(editor.op(opcode, x, y), k))
        };
        joined(a).or_else(|| {
            let (rest, product) =
                parts(a, FAdd)?.into_iter().find_map(|(rest, term)| Some((rest, joined(term)?)))?;
            Some(self.at(instruction).fadd(rest, product))
        })
    }

    fn square_of_length(&self, root: Value<'c>) -> Option<Value<'c>> {
        let is_root = self.intrinsic_of(root) == Some(Intrinsic::Sqrt) && root.is_relaxed();
        is_root.then(|| root.operand(0)).filter(|&it| self.is_never_below_zero(it, 3))
    }

    fn quotient(&self, instruction: Value<'c>, a: Value<'c>, b: Value<'c>) -> Option<Value<'c>> {
        // Vulkan asks of a double's division that it is exact.
        let is_exact = |divisor: f64| divisor.to_bits() << 12 == 0;
        if let Some(divisor) = b.as_float() {
            let is_safe = fits(b.ty(), 1.0 / divisor) && (b.ty().bits() < 64 || is_exact(divisor));
            return is_safe.then(|| self.at(instruction).scale(a, 1.0 / divisor));
        }
        if a.as_float() == Some(0.0) {
            return Some(a);
        }
        if b.opcode() == Some(FDiv) && b.is_relaxed() && b.operand(0).as_float() == Some(1.0) {
            return Some(self.at(instruction).fmul(a, b.operand(1)));
        }
        let only_divides = |root: Value<'c>| {
            let divides = |user: Value<'c>| {
                user.opcode() == Some(FDiv) && user.is_relaxed() && user.operand(0) != root
            };
            root.users().take(9).enumerate().all(|(count, user)| count < 8 && divides(user))
        };
        if self.intrinsic_of(b) != Some(Intrinsic::Sqrt)
            || !b.is_relaxed()
            || b.ty().bits() == 64
            || !only_divides(b)
        {
            return None;
        }
        // The other divisions find this call where the first of them left it.
        let is_inverse = |it: &Value<'c>| {
            self.intrinsic_of(*it) == Some(Intrinsic::Rsqrt) && it.operand(0) == b.operand(0)
        };
        let inverse = b
            .previous()
            .filter(is_inverse)
            .unwrap_or_else(|| self.at(b).math(Intrinsic::Rsqrt, &[b.operand(0)]));
        Some(self.at(instruction).fmul(a, inverse))
    }
}
