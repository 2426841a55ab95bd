//! A builder with short names for arithmetic, for passes that write one operation as several.

use dxilc_llvm_glue::{
    BlockExt, Builder, FloatPredicate, FunctionExt, IntPredicate, Module, Opcode, Type, Value,
};
use dxilc_shader_ir::{Emitter, Intrinsic};
use std::cell::Cell;

pub(crate) struct Editor<'m, 'c> {
    emitter: Emitter<'m, 'c>,
    /// Whether float instructions get the `contract` flag.
    relaxed: Cell<bool>,
}

impl<'m, 'c> std::ops::Deref for Editor<'m, 'c> {
    type Target = Emitter<'m, 'c>;

    fn deref(&self) -> &Emitter<'m, 'c> {
        &self.emitter
    }
}

macro_rules! binary {
    ($($name:ident = $opcode:ident),*) => {$(
        pub fn $name(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
            self.op(Opcode::$opcode, a, b)
        }
    )*};
}

impl<'m, 'c> Editor<'m, 'c> {
    pub fn new(module: &'m Module<'c>) -> Self {
        Self { emitter: Emitter::new(module), relaxed: Cell::new(false) }
    }

    /// Builds before `instruction`, and as precisely as it computes.
    pub fn in_place_of(&self, instruction: Value<'c>) {
        self.position_before(instruction);
        self.relaxed.set(instruction.is_relaxed());
    }

    pub fn be_relaxed(&self) {
        self.relaxed.set(true);
    }

    pub fn be_precise(&self) {
        self.relaxed.set(false);
    }

    pub fn flagged(&self, value: Value<'c>) -> Value<'c> {
        if self.relaxed.get() {
            value.set_relaxed(true);
        }
        value
    }

    pub fn op(&self, opcode: Opcode, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.flagged(self.binary(opcode, a, b))
    }

    binary!(add = Add, sub = Sub, mul = Mul, and = And, or = Or, xor = Xor, shl = Shl, lshr = LShr);
    binary!(fadd = FAdd, fsub = FSub, fmul = FMul, fdiv = FDiv);

    /// An operation whose second operand is a constant.
    pub fn with(&self, opcode: Opcode, value: Value<'c>, constant: u64) -> Value<'c> {
        self.binary(opcode, value, value.ty().int(constant))
    }

    pub fn negate(&self, value: Value<'c>) -> Value<'c> {
        self.flagged(self.negate_float(value))
    }

    pub fn scale(&self, value: Value<'c>, factor: f64) -> Value<'c> {
        self.fmul(value, value.ty().float(factor))
    }

    /// Compares an integer with a constant.
    pub fn is(&self, value: Value<'c>, predicate: IntPredicate, constant: u64) -> Value<'c> {
        self.compare_ints(predicate, value, value.ty().int(constant))
    }

    /// Compares a float with a constant.
    pub fn float_is(
        &self,
        value: Value<'c>,
        predicate: FloatPredicate,
        constant: f64,
    ) -> Value<'c> {
        self.compare_floats(predicate, value, value.ty().float(constant))
    }

    pub fn math(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Value<'c> {
        self.flagged(self.intrinsic(intrinsic, arguments))
    }

    pub fn bitcast(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.cast(Opcode::BitCast, value, to)
    }

    /// The scalars of a vector, or a scalar itself.
    pub fn lanes(&self, value: Value<'c>) -> Vec<Value<'c>> {
        match value.ty().lanes() {
            (lane, _) if lane == value.ty() => vec![value],
            (_, length) => (0..length).map(|at| self.extract_lane(value, self.word(at))).collect(),
        }
    }

    /// The other way, for a value of the type `ty`.
    pub fn vector(&self, ty: Type<'c>, lanes: &[Value<'c>]) -> Value<'c> {
        let insert = |vector, (at, &lane)| self.insert_lane(vector, lane, self.word(at));
        if ty.lanes().0 == ty { lanes[0] } else { (0..).zip(lanes).fold(ty.undef(), insert) }
    }

    /// A number as the integer of its own width.
    pub fn bits_of(&self, value: Value<'c>) -> Value<'c> {
        self.bitcast(value, self.context.int(value.ty().bits()))
    }

    pub fn resize_float(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let opcode = if to.bits() > value.ty().bits() { Opcode::FPExt } else { Opcode::FPTrunc };
        self.cast(opcode, value, to)
    }

    /// Numbers joined into one integer, the first in its lowest bits.
    pub fn join_bits(&self, parts: &[Value<'c>], into: Type<'c>) -> Value<'c> {
        let (mut whole, mut offset) = (None, 0);
        for &part in parts {
            let wide = self.resize_int(self.bits_of(part), into, false);
            whole =
                Some(whole.map_or(wide, |low| self.or(low, self.with(Opcode::Shl, wide, offset))));
            offset += u64::from(part.ty().bits());
        }
        whole.unwrap_or(into.zero())
    }

    /// The bits of an integer from `offset` up, as a number of the type `ty`.
    pub fn take_bits(&self, whole: Value<'c>, offset: u64, ty: Type<'c>) -> Value<'c> {
        let low = if offset == 0 { whole } else { self.with(Opcode::LShr, whole, offset) };
        self.bitcast(self.resize_int(low, self.context.int(ty.bits()), false), ty)
    }
}

/// Splits a block before `next`, and leads there through a new block if `condition` holds. The builder
/// ends up in that block.
pub(crate) fn branch_before<'c>(builder: &Builder<'c>, next: Value<'c>, condition: Value<'c>) {
    let (before, after) = (next.block(), next.split_block());
    let (jump, then) =
        (before.terminator().expect("the split adds it"), after.function().append_block());
    then.place_after(before);
    builder.position_before(jump);
    builder.branch(condition, then, after);
    jump.erase();
    builder.position_at_end(then);
    builder.position_before(builder.jump(after));
}

/// Erases instructions that only each other use.
pub(crate) fn erase_all(instructions: &[Value<'_>]) {
    for instruction in instructions.iter().rev() {
        if instruction.is_used() {
            instruction.replace_uses(instruction.ty().undef());
        }
        instruction.erase();
    }
}
