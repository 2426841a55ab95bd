//! Emits scalar instructions, folding what is plain and reusing what a dominating block has computed.
//! What LLVM never sees costs it no time.
//!
//! No method fails. One that is given operands of the wrong types notes the fact and emits nothing, and
//! the SPIR-V instruction is then refused as a whole. So LLVM never sees ill-typed code, and the
//! formulas elsewhere read as formulas.

mod ballot;
mod bits;
mod float;
mod flow;
mod integer;

pub use ballot::Ballot;
pub use bits::{highest_bit, lowest_bit, narrow_bits};

use dxilc_llvm_glue::{FloatPredicate, FunctionExt, IntPredicate, Module, Opcode, Type, Value};
use dxilc_shader_ir::{Effects, Emitter, Intrinsic};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

/// The scalars of one SPIR-V value.
pub type Lanes<'c> = SmallVec<[Value<'c>; 4]>;

/// A node of the dominator tree. A value may be used while the scope that made it is open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Scope(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation<'c> {
    Plain(Opcode),
    Relaxed(Opcode),
    Cast(Opcode, Type<'c>),
    CompareInts(IntPredicate),
    CompareFloats(FloatPredicate),
    Extract(u32),
    Call(Intrinsic, bool, Type<'c>),
    CallAdded(bool, Value<'c>),
}

type Key<'c> = (Operation<'c>, [Option<Value<'c>>; 3]);

pub struct Code<'m, 'c> {
    /// For instructions that are never reused, and for types.
    pub raw: Emitter<'m, 'c>,
    /// Whether float instructions may be rearranged.
    pub relaxed: Cell<bool>,
    /// Whether arithmetic on 32-bit floats must give zero for a denormal.
    pub flushes: Cell<bool>,
    /// Where the SPIR-V instruction being lowered starts.
    pub origin: Cell<usize>,
    pub first_calls: RefCell<Vec<(Intrinsic, usize)>>,
    called: [Cell<bool>; Intrinsic::ALL.len()],
    ill_typed: Cell<bool>,
    emitted: Cell<usize>,
    numbered: RefCell<FxHashMap<Key<'c>, (Value<'c>, Scope)>>,
    scope: Cell<Scope>,
    open: RefCell<Vec<bool>>,
}

impl<'m, 'c> Code<'m, 'c> {
    /// `expected` is a guess at how many instructions are coming.
    pub fn new(module: &'m Module<'c>, expected: usize) -> Self {
        Self {
            raw: Emitter::new(module),
            relaxed: Cell::new(true),
            flushes: Cell::new(false),
            origin: Cell::new(0),
            first_calls: RefCell::default(),
            called: [const { Cell::new(false) }; _],
            ill_typed: Cell::new(false),
            emitted: Cell::new(0),
            numbered: RefCell::new(FxHashMap::with_capacity_and_hasher(
                expected,
                Default::default(),
            )),
            scope: Cell::default(),
            open: RefCell::new(vec![true]),
        }
    }

    pub fn is_ill_typed(&self) -> bool {
        self.ill_typed.get()
    }

    pub fn emitted(&self) -> usize {
        self.emitted.get()
    }

    /// Notes a type error unless `holds`, and returns `holds`.
    #[inline]
    pub fn require(&self, holds: bool) -> bool {
        if !holds {
            self.ill_typed.set(true);
        }
        holds
    }

    #[inline]
    pub fn scope(&self) -> Scope {
        self.scope.get()
    }

    #[inline]
    pub fn is_open(&self, scope: Scope) -> bool {
        self.open.borrow()[scope.0 as usize]
    }

    /// Opens a scope inside the current one, and returns that one.
    pub fn enter_scope(&self) -> Scope {
        let mut open = self.open.borrow_mut();
        open.push(true);
        self.scope.replace(Scope(open.len() as u32 - 1))
    }

    /// Closes the current scope. `outer` is what [`Code::enter_scope`] returned for it.
    pub fn leave_scope(&self, outer: Scope) {
        self.open.borrow_mut()[self.scope.replace(outer).0 as usize] = false;
    }

    #[inline]
    fn number(&self, key: Key<'c>, emit: impl FnOnce() -> Value<'c>) -> Value<'c> {
        use std::collections::hash_map::Entry;
        let mut numbered = self.numbered.borrow_mut();
        let entry = numbered.entry(key);
        if let Entry::Occupied(known) = &entry
            && self.is_open(known.get().1)
        {
            return known.get().0;
        }
        let value = self.count(emit());
        entry.insert_entry((value, self.scope()));
        value
    }

    /// Counts an instruction toward the limit on growth.
    #[inline]
    pub fn count(&self, value: Value<'c>) -> Value<'c> {
        self.emitted.set(self.emitted.get() + 1);
        value
    }

    /// An `i32` constant.
    #[inline]
    pub fn word(&self, value: u32) -> Value<'c> {
        self.raw.word(value)
    }

    pub fn int_type(&self, bits: u32) -> Type<'c> {
        self.raw.context.int(bits)
    }

    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        if !self.require(condition.ty() == self.raw.i1 && yes.ty() == no.ty()) || yes == no {
            return yes;
        }
        match condition.as_int() {
            Some(0) => no,
            Some(_) => yes,
            None => self
                .number((Operation::Plain(Opcode::Select), [condition, yes, no].map(Some)), || {
                    self.raw.select(condition, yes, no)
                }),
        }
    }

    fn cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.number((Operation::Cast(opcode, to), [Some(value), None, None]), || {
            self.raw.cast(opcode, value, to)
        })
    }

    /// Between an integer and a float of one width.
    pub fn bitcast(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        if value.ty() == to {
            value
        } else if !self.require(value.ty().bits() == to.bits() && to.bits() > 1) {
            to.zero()
        } else if value.opcode() == Some(Opcode::BitCast) {
            value.operand(0)
        } else {
            self.cast(Opcode::BitCast, value, to)
        }
    }

    /// The integer with the bits of `value`.
    pub fn bits_of(&self, value: Value<'c>) -> Value<'c> {
        if value.ty().is_float() {
            self.bitcast(value, self.int_type(value.ty().bits()))
        } else {
            value
        }
    }

    /// A field of an intrinsic's result.
    pub fn extract(&self, results: Value<'c>, index: u32) -> Value<'c> {
        self.number((Operation::Extract(index), [Some(results), None, None]), || {
            self.raw.extract(results, index)
        })
    }

    /// The scalars of an intrinsic's result that may be a vector.
    pub fn lanes_of(&self, result: Value<'c>) -> Lanes<'c> {
        let dxilc_llvm_glue::TypeKind::Vector(length) = result.ty().kind() else {
            return smallvec::smallvec![result];
        };
        (0..length).map(|lane| self.count(self.raw.extract_lane(result, self.word(lane)))).collect()
    }

    /// Calls an intrinsic whose overload, if it has one, is the type of an argument.
    pub fn call(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Value<'c> {
        self.call_as(intrinsic, self.raw.overload_in(intrinsic, arguments), arguments)
    }

    pub fn call_as(
        &self,
        intrinsic: Intrinsic,
        overload: Type<'c>,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let is_pure =
            matches!(intrinsic.effects(), Effects::Llvm | Effects::Math | Effects::Constant);
        let operands = match *arguments {
            // Whether an index is uniform follows from the index.
            [resource, index, _, row] if intrinsic == Intrinsic::UniformRow => {
                [resource, index, row].map(Some)
            }
            _ if is_pure && arguments.len() <= 3 => {
                std::array::from_fn(|index| arguments.get(index).copied())
            }
            _ => return self.count(self.emit_call(intrinsic, overload, arguments)),
        };
        self.number((Operation::Call(intrinsic, self.relaxed.get(), overload), operands), || {
            self.emit_call(intrinsic, overload, arguments)
        })
    }

    /// As [`Self::call`], for the intrinsic of an op file.
    pub fn call_added(
        &self,
        function: dxilc_llvm_glue::FunctionValue<'c>,
        effects: Effects,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let emit = || {
            let call = self.raw.call(function, arguments);
            call.set_relaxed(self.relaxed.get());
            call
        };
        if effects > Effects::Constant || arguments.len() > 3 {
            return self.count(emit());
        }
        let operands = std::array::from_fn(|index| arguments.get(index).copied());
        self.number((Operation::CallAdded(self.relaxed.get(), function.as_value()), operands), emit)
    }

    fn emit_call(
        &self,
        intrinsic: Intrinsic,
        overload: Type<'c>,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let function = self.raw.declaration(intrinsic, overload);
        let signature = function.signature();
        if !self.require(
            signature
                .parameters()
                .iter()
                .copied()
                .eq(arguments.iter().map(|argument| argument.ty())),
        ) {
            return if signature.result() == self.raw.context.void() {
                self.word(0)
            } else {
                signature.result().zero()
            };
        }
        let call = self.raw.call(function, arguments);
        if intrinsic.effects() == Effects::Llvm
            && arguments.iter().all(|argument| argument.is_constant())
            && let Some(folded) = call.simplified().filter(|folded| !folded.is_undefined())
        {
            call.erase();
            return folded;
        }
        if !self.called[intrinsic as usize].replace(true) {
            self.first_calls.borrow_mut().push((intrinsic, self.origin.get()));
        }
        if self.relaxed.get() {
            call.set_relaxed(true);
        }
        call
    }

    /// Lane `index` of `lanes`, for a dynamic index. One out of range gives any of them.
    pub fn pick(&self, lanes: &[Value<'c>], index: Value<'c>) -> Value<'c> {
        // From here on, a test for each bit of the index is less than one for each lane.
        if lanes.len() >= 8 {
            let mut lanes = lanes.to_vec();
            for bit in 0..lanes.len().next_power_of_two().ilog2() {
                let is_set = self.is_nonzero(self.mask(index, 1 << bit));
                let halve = |pair: &[Value<'c>]| self.select(is_set, pair[pair.len() - 1], pair[0]);
                lanes = lanes.chunks(2).map(halve).collect();
            }
            return lanes[0];
        }
        let rest = lanes.iter().enumerate().skip(1);
        rest.fold(lanes[0], |chosen, (place, &lane)| {
            self.select(self.equals(index, place as u64), lane, chosen)
        })
    }
}
