//! Sets of lanes, as four words.

use super::{Code, highest_bit, lowest_bit};
use dxilc_llvm_glue::{IntPredicate, Opcode, Value};
use dxilc_shader_ir::Intrinsic;

#[derive(Clone, Copy)]
pub struct Ballot<'c>(pub [Value<'c>; 4]);

impl<'c> Ballot<'c> {
    /// From the result of an intrinsic that gives four words.
    pub fn from_result(code: &Code<'_, 'c>, words: Value<'c>) -> Self {
        Self([0, 1, 2, 3].map(|field| code.extract(words, field)))
    }

    pub fn of(code: &Code<'_, 'c>, condition: Value<'c>) -> Self {
        Self::from_result(code, code.call(Intrinsic::WaveBallot, &[condition]))
    }

    pub fn active(code: &Code<'_, 'c>) -> Self {
        Self::of(code, code.raw.boolean(true))
    }

    /// The lanes from 0 up to, and without, `limit`.
    pub fn below(code: &Code<'_, 'c>, limit: Value<'c>) -> Self {
        let (word_of_limit, partial) =
            (code.shr_by(limit, 5), code.not(code.shift(Opcode::Shl, code.word(u32::MAX), limit)));
        Self([0, 1, 2, 3].map(|word| {
            let whole =
                code.to_word(code.compare(IntPredicate::UGT, word_of_limit, code.word(word)), true);
            code.select(code.equals(word_of_limit, word.into()), partial, whole)
        }))
    }

    pub fn and(self, code: &Code<'_, 'c>, other: Self) -> Self {
        Self(std::array::from_fn(|word| code.and(self.0[word], other.0[word])))
    }

    pub fn without(self, code: &Code<'_, 'c>, other: Self) -> Self {
        self.and(code, Self(other.0.map(|word| code.not(word))))
    }

    pub fn bit(self, code: &Code<'_, 'c>, lane: Value<'c>) -> Value<'c> {
        code.is_nonzero(
            code.mask(code.shift(Opcode::LShr, code.pick(&self.0, code.shr_by(lane, 5)), lane), 1),
        )
    }

    pub fn count(self, code: &Code<'_, 'c>) -> Value<'c> {
        self.0.into_iter().fold(code.word(0), |sum, word| {
            code.add(sum, code.int_call(Intrinsic::CountBits, &[word]))
        })
    }

    pub fn lowest(self, code: &Code<'_, 'c>) -> Value<'c> {
        self.last_found(code, [3, 2, 1, 0], |word| lowest_bit(code, word))
    }

    pub fn highest(self, code: &Code<'_, 'c>) -> Value<'c> {
        self.last_found(code, [0, 1, 2, 3], |word| highest_bit(code, word, false))
    }

    fn last_found(
        self,
        code: &Code<'_, 'c>,
        order: [u32; 4],
        find: impl Fn(Value<'c>) -> Value<'c>,
    ) -> Value<'c> {
        order.into_iter().fold(code.word(u32::MAX), |found, place| {
            let word = self.0[place as usize];
            code.select(code.is_nonzero(word), code.plus(find(word), 32 * place), found)
        })
    }
}
