//! Rules for calls of intrinsics.

use super::floats::{negated, with_constant};
use super::{Combiner, constants};
use dxilc_llvm_glue::{Opcode, Value};
use dxilc_shader_ir::Effects;
use dxilc_shader_ir::Intrinsic::{self, *};
use smallvec::SmallVec;

impl<'c> Combiner<'_, 'c> {
    pub(super) fn call_of_intrinsic(
        &self,
        call: Value<'c>,
        intrinsic: Intrinsic,
    ) -> Option<Value<'c>> {
        let is_derivative = matches!(intrinsic, DdxCoarse | DdyCoarse | DdxFine | DdyFine);
        if !matches!(intrinsic.effects(), Effects::Llvm | Effects::Math) && !is_derivative {
            return None;
        }
        if call.arguments().all(Value::is_constant) {
            return constants::fold(call, intrinsic).or_else(|| call.simplified());
        }
        let x = call.operand(0);
        match intrinsic {
            FAbs => match negated(x) {
                Some(inner) => Some(self.at(call).math(FAbs, &[inner])),
                None => self.is_never_negative(x).then_some(x),
            },
            Saturate => (self.intrinsic_of(x) == Some(Saturate)).then_some(x),
            FMin | FMax => self.clamp(call, intrinsic),
            FMad if call.is_relaxed() => self.multiply_add(call),
            Dot2 | Dot3 | Dot4 if call.is_relaxed() => self.dot(call),
            Exp2 if call.is_relaxed() => self.power(call),
            UDiv | SDiv | URem | SRem => self.division(call, intrinsic),
            UMin if call
                .operand(1)
                .as_int()
                .is_some_and(|limit| x.unsigned_max(self.module) <= limit) =>
            {
                Some(x)
            }
            UMin | UMax | SMin | SMax | Floor | Ceil | Trunc | RoundEven => call.simplified(),
            _ => None,
        }
    }

    /// Whether a value is NaN or has no sign.
    fn is_never_negative(&self, value: Value<'c>) -> bool {
        match value.opcode() {
            Some(Opcode::FMul) => value.is_relaxed() && value.operand(0) == value.operand(1),
            Some(Opcode::UIToFP) => true,
            _ => matches!(self.intrinsic_of(value), Some(FAbs | Saturate | Exp2)),
        }
    }

    /// As `is_never_negative`, but -0 counts too.
    pub(super) fn is_never_below_zero(&self, value: Value<'c>, depth: u32) -> bool {
        let holds = |at| depth > 0 && self.is_never_below_zero(value.operand(at), depth - 1);
        let is_bound = |at| value.operand(at).as_float().is_some_and(|it| it >= 0.0);
        match (value.opcode(), self.intrinsic_of(value)) {
            _ if self.is_never_negative(value) => true,
            (None, _) => value.as_float().is_some_and(|it| it >= 0.0),
            (Some(Opcode::FSub), _) => {
                value.operand(0).as_float().is_some_and(|it| it >= 1.0)
                    && self.intrinsic_of(value.operand(1)) == Some(Saturate)
            }
            (_, Some(Dot2 | Dot3 | Dot4)) => {
                let length = value.arguments().len() / 2;
                (0..length).all(|at| value.operand(at) == value.operand(length + at))
            }
            (_, Some(FMax)) => is_bound(0) || is_bound(1),
            (Some(Opcode::FAdd | Opcode::FMul), _) | (_, Some(FMin)) => holds(0) && holds(1),
            (_, intrinsic) => matches!(intrinsic, Some(Sqrt | Fract)),
        }
    }

    fn clamp(&self, call: Value<'c>, intrinsic: Intrinsic) -> Option<Value<'c>> {
        let bound_of = |call: Value<'c>| {
            let (a, b) = (call.operand(0), call.operand(1));
            b.as_float().map(|bound| (a, bound)).or_else(|| Some((b, a.as_float()?)))
        };
        if call.operand(0) == call.operand(1) {
            return Some(call.operand(0));
        }
        let (x, bound) = bound_of(call)?;
        let inner = self.intrinsic_of(x);
        let saturate = |value| Some(self.at(call).math(Saturate, &[value]));
        match (intrinsic, inner) {
            (FMax, Some(Saturate)) if bound <= 0.0 => Some(x),
            (FMin, Some(Saturate)) if bound >= 1.0 => Some(x),
            (FMin, Some(FMax)) if bound == 1.0 => saturate(bound_of(x).filter(|it| it.1 == 0.0)?.0),
            // In the other order a NaN gives 1, and so that is no `saturate`.
            _ if inner == Some(intrinsic) => call.simplified(),
            _ => None,
        }
    }

    /// The product is never split off unless it is exact: shaders count on its not being rounded.
    fn multiply_add(&self, call: Value<'c>) -> Option<Value<'c>> {
        let [a, b, c] = [0, 1, 2].map(|at| call.operand(at));
        let (x, factor) = b.as_float().map(|it| (a, Some(it))).unwrap_or((b, a.as_float()));
        Some(match factor {
            Some(0.0) => c,
            Some(1.0) => self.at(call).fadd(x, c),
            Some(-1.0) => self.at(call).fsub(c, x),
            _ if c.as_float() == Some(0.0) => self.at(call).fmul(a, b),
            Some(factor) => self.at(call).math(FMad, &[negated(x)?, x.ty().float(-factor), c]),
            None => self.at(call).math(FMad, &[negated(a)?, negated(b)?, c]),
        })
    }

    /// Takes the terms with a factor of 0 or 1 out of a dot product.
    fn dot(&self, call: Value<'c>) -> Option<Value<'c>> {
        let length = call.arguments().len() / 2;
        let pairs = || (0..length).map(|at| (call.operand(at), call.operand(length + at)));
        let is_plain = |&(a, b): &(Value<'c>, Value<'c>)| {
            (a.is_constant() && b.is_constant())
                || [a, b].iter().any(|it| matches!(it.as_float(), Some(0.0 | 1.0)))
        };
        if !pairs().any(|pair| is_plain(&pair)) {
            self.match_mirrored_dot(call);
            return self.dot_of_negations(call).or_else(|| self.dot_of_unit_vector(call));
        }
        let editor = self.at(call);
        let (plain, rest): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = pairs().partition(is_plain);
        let arguments: SmallVec<[_; 8]> =
            rest.iter().map(|it| it.0).chain(rest.iter().map(|it| it.1)).collect();
        let products = match rest[..] {
            [] => None,
            [(a, b)] => Some(editor.fmul(a, b)),
            _ => Some(editor.math(if rest.len() == 2 { Dot2 } else { Dot3 }, &arguments)),
        };
        let terms = plain.into_iter().filter_map(|(a, b)| match (a.as_float(), b.as_float()) {
            (Some(0.0), _) | (_, Some(0.0)) => None,
            (Some(1.0), _) => Some(b),
            (_, Some(1.0)) => Some(a),
            _ => Some(editor.fmul(a, b)),
        });
        Some(
            products
                .into_iter()
                .chain(terms)
                .reduce(|a, b| editor.fadd(a, b))
                .unwrap_or(call.ty().zero()),
        )
    }

    /// Takes the signs out where a whole vector is negated.
    fn dot_of_negations(&self, call: Value<'c>) -> Option<Value<'c>> {
        let mut arguments: SmallVec<[_; 8]> = call.arguments().collect();
        let (length, mut sides, mut dies) = (arguments.len() / 2, 0, true);
        for side in arguments.chunks_mut(length) {
            if side.iter().all(|&it| negated(it).is_some()) {
                (sides, dies) = (sides + 1, dies && side.iter().all(|it| it.has_one_use()));
                side.iter_mut().for_each(|it| *it = negated(*it).unwrap_or(*it));
            }
        }
        let dot = || {
            let dot = self.at(call).math(self.intrinsic_of(call)?, &arguments);
            self.match_mirrored_dot(dot);
            Some(self.dot_of_unit_vector(dot).inspect(|_| dot.erase()).unwrap_or(dot))
        };
        match sides {
            2 => dot(),
            1 if dies => dot().map(|dot| self.at(call).negate(dot)),
            _ => None,
        }
    }

    /// `exp2(log2(x) * n)`, which is how a power is written, for the exponents that have a shorter form.
    fn power(&self, call: Value<'c>) -> Option<Value<'c>> {
        let argument = call.operand(0);
        let (logarithm, exponent) =
            with_constant(argument, Opcode::FMul).unwrap_or((argument, 1.0));
        if self.intrinsic_of(logarithm) != Some(Log2) || !logarithm.is_relaxed() {
            return None;
        }
        let (editor, x) = (self.at(call), logarithm.operand(0));
        let square = |value| editor.fmul(value, value);
        Some(match exponent {
            0.5 => editor.math(Sqrt, &[x]),
            -0.5 => editor.math(Rsqrt, &[x]),
            // The logarithm of a negative number is NaN, which `saturate` and `max` turn into 0.
            _ if !self.is_never_below_zero(x, 3) => return None,
            1.0 => x,
            2.0 => square(x),
            3.0 => editor.fmul(square(x), x),
            4.0 => square(square(x)),
            5.0 => editor.fmul(square(square(x)), x),
            8.0 => square(square(square(x))),
            _ => return None,
        })
    }

    /// A constant divisor needs no guard.
    fn division(&self, call: Value<'c>, intrinsic: Intrinsic) -> Option<Value<'c>> {
        let (a, b) = (call.operand(0), call.operand(1));
        b.as_signed().filter(|&divisor| divisor != 0 && divisor != -1)?;
        let opcode = match intrinsic {
            UDiv => Opcode::UDiv,
            SDiv => Opcode::SDiv,
            URem => Opcode::URem,
            _ => Opcode::SRem,
        };
        Some(self.at(call).binary(opcode, a, b))
    }

    pub(super) fn constant_field(&self, extraction: Value<'c>) -> Option<Value<'c>> {
        let (call, &[field]) = (extraction.operand(0), extraction.aggregate_indices()) else {
            return None;
        };
        match self.intrinsic_of(call)? {
            SplitDouble if self.intrinsic_of(call.operand(0)) == Some(MakeDouble) => {
                Some(call.operand(0).operand(field as usize))
            }
            intrinsic @ (SplitDouble | UMulWide | SMulWide) => {
                Some(self.word(constants::words(call, intrinsic)?[field as usize]))
            }
            _ => None,
        }
    }
}
