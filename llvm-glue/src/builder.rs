//! inkwell's builder, for values whose types are known only at run time.
//! Constant operands are folded, so a result need not be an instruction.

use crate::{AtomicRMWBinOp, BasicBlock, Context, FloatPredicate, FunctionExt, FunctionValue};
use crate::{IntPredicate, Opcode, Type, Value, shim};
use inkwell::values::{
    AggregateValueEnum, AnyValue, BasicValue, BasicValueEnum as Typed, IntValue, PointerValue,
    VectorValue,
};
use inkwell::{
    AtomicOrdering::SequentiallyConsistent as SEQ_CST, builder::BuilderError, types::BasicType,
};
use llvm_sys::core::LLVMBuildFreeze;
use smallvec::SmallVec;

/// A method panics without a position, even to fold, and on an operand of the wrong kind, such as a float
/// for a pointer. That two types agree is the caller's to see to.
pub struct Builder<'c>(inkwell::builder::Builder<'c>);

impl<'c> std::ops::Deref for Builder<'c> {
    type Target = inkwell::builder::Builder<'c>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[inline]
fn built<'c>(result: Result<impl AnyValue<'c>, BuilderError>) -> Value<'c> {
    Value::of(result.expect("the builder has a position, and the operands fit"))
}

fn int(value: Value<'_>) -> IntValue<'_> {
    value.as_basic_value_enum().into_int_value()
}

fn pointer(value: Value<'_>) -> PointerValue<'_> {
    value.as_basic_value_enum().into_pointer_value()
}

fn vector(value: Value<'_>) -> VectorValue<'_> {
    value.as_basic_value_enum().into_vector_value()
}

#[inline]
fn aggregate(value: Value<'_>) -> AggregateValueEnum<'_> {
    match value.as_basic_value_enum() {
        Typed::ArrayValue(array) => array.into(),
        other => other.into_struct_value().into(),
    }
}

impl<'c> Builder<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self(context.create_builder())
    }

    /// Once `instruction` is erased, the builder needs a new position before it is used again.
    #[inline]
    pub fn position_before(&self, instruction: Value<'c>) {
        self.0.position_before(&instruction.as_instruction());
    }

    /// The block that instructions go into.
    #[inline]
    pub fn block(&self) -> BasicBlock<'c> {
        self.get_insert_block().expect("the builder has a position")
    }

    /// `opcode` is that of an arithmetic or logical instruction with two operands.
    /// Hot for floats: 1% of a large shader.
    #[inline]
    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        debug_assert!(left.ty() == right.ty(), "{opcode:?} of {left:?} and {right:?}");
        // SAFETY: the builder is alive, and the shim checks that it has a position.
        let made = unsafe {
            shim::dxilc_build_float_arithmetic(self.as_mut_ptr(), opcode.into(), left, right)
        };
        made.unwrap_or_else(|| built(self.build_binop(opcode, left, right, "")))
    }

    pub fn negate_float(&self, value: Value<'c>) -> Value<'c> {
        match value.as_basic_value_enum() {
            Typed::VectorValue(vector) => built(self.build_float_neg(vector, "")),
            other => built(self.build_float_neg(other.into_float_value(), "")),
        }
    }

    /// `opcode` is that of a cast. A value that has the type already is returned as it is.
    #[inline]
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        built(self.build_cast(opcode, value, to, ""))
    }

    /// Truncates or extends an integer to the type `to`.
    pub fn resize_int(&self, value: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        let to = to.as_basic_type_enum().into_int_type();
        built(self.build_int_cast_sign_flag(int(value), to, signed, ""))
    }

    pub fn compare_ints(&self, how: IntPredicate, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        debug_assert!(a.ty() == b.ty(), "comparing {a:?} and {b:?}");
        match (a.as_basic_value_enum(), b.as_basic_value_enum()) {
            (Typed::VectorValue(a), Typed::VectorValue(b)) => {
                built(self.build_int_compare(how, a, b, ""))
            }
            (Typed::PointerValue(a), Typed::PointerValue(b)) => {
                built(self.build_int_compare(how, a, b, ""))
            }
            (a, b) => {
                built(self.build_int_compare(how, a.into_int_value(), b.into_int_value(), ""))
            }
        }
    }

    pub fn compare_floats(&self, how: FloatPredicate, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        debug_assert!(a.ty() == b.ty(), "comparing {a:?} and {b:?}");
        built(match (a.as_basic_value_enum(), b.as_basic_value_enum()) {
            (Typed::VectorValue(a), Typed::VectorValue(b)) => {
                return built(self.build_float_compare(how, a, b, ""));
            }
            (a, b) => self.build_float_compare(how, a.into_float_value(), b.into_float_value(), ""),
        })
    }

    /// The comparison that holds exactly where the given one does not.
    pub fn invert(&self, comparison: Value<'c>) -> Value<'c> {
        fn other<P: Copy + Eq>(pairs: &[[P; 2]], one: P) -> P {
            let position = pairs.as_flattened().iter().position(|&it| it == one);
            pairs.as_flattened()[position.expect("all are listed") ^ 1]
        }
        let (a, b) = (comparison.operand(0), comparison.operand(1));
        if comparison.opcode() == Some(Opcode::ICmp) {
            use IntPredicate::*;
            let pairs = [[EQ, NE], [UGT, ULE], [UGE, ULT], [SGT, SLE], [SGE, SLT]];
            return self.compare_ints(other(&pairs, comparison.int_predicate()), a, b);
        }
        use FloatPredicate::{PredicateFalse as NEVER, PredicateTrue as ALWAYS, *};
        let pairs = [[OEQ, UNE], [OGT, ULE], [OGE, ULT], [OLT, UGE], [OLE, UGT], [ONE, UEQ]];
        let pairs = [&pairs[..], &[[ORD, UNO], [NEVER, ALWAYS]]].concat();
        self.compare_floats(other(&pairs, comparison.float_predicate()), a, b)
    }

    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        debug_assert!(yes.ty() == no.ty(), "selecting {yes:?} or {no:?}");
        built(match condition.as_basic_value_enum() {
            Typed::VectorValue(lanes) => self.build_select(lanes, yes, no, ""),
            other => self.build_select(other.into_int_value(), yes, no, ""),
        })
    }

    /// Hot: 5%, since inkwell asks for the type of each argument and copies them all to the heap.
    #[inline]
    pub fn call(&self, function: FunctionValue<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let types = || arguments.iter().map(|argument| argument.ty());
        debug_assert!(
            types().eq(function.signature().parameters().iter().copied()),
            "{arguments:?}"
        );
        let (first, count) = (arguments.as_ptr(), arguments.len());
        // SAFETY: the slice is passed with its length, and the shim checks that the builder has a position.
        let call = unsafe { shim::dxilc_build_call(self.as_mut_ptr(), function, first, count) };
        call.expect("the builder has a position")
    }

    #[inline]
    pub fn extract(&self, from: Value<'c>, index: u32) -> Value<'c> {
        built(self.build_extract_value(aggregate(from), index, ""))
    }

    pub fn insert(&self, into: Value<'c>, element: Value<'c>, index: u32) -> Value<'c> {
        built(self.build_insert_value(aggregate(into), element, index, ""))
    }

    pub fn extract_lane(&self, from: Value<'c>, lane: Value<'c>) -> Value<'c> {
        built(self.build_extract_element(vector(from), int(lane), ""))
    }

    pub fn insert_lane(&self, into: Value<'c>, element: Value<'c>, lane: Value<'c>) -> Value<'c> {
        built(self.build_insert_element(vector(into), element, int(lane), ""))
    }

    /// `mask` is a constant vector of `i32`.
    pub fn shuffle(&self, a: Value<'c>, b: Value<'c>, mask: Value<'c>) -> Value<'c> {
        built(self.build_shuffle_vector(vector(a), vector(b), vector(mask), ""))
    }

    /// An empty phi, at the builder's position.
    pub fn phi(&self, ty: Type<'c>) -> Value<'c> {
        built(self.build_phi(ty, ""))
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        // SAFETY: LLVM freezes a value of any type, and the name is NUL-terminated.
        unsafe { Value::new(LLVMBuildFreeze(self.as_mut_ptr(), value.raw(), c"".as_ptr())) }
    }

    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        built(self.build_alloca(ty, ""))
    }

    /// Never `inbounds`: an index out of range must not license LLVM to delete code.
    pub fn gep(&self, source: Type<'c>, base: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let member = |ty: Type<'c>, index: &Value<'c>| {
            ty.element().or_else(|| ty.fields().nth(index.as_int()? as usize))
        };
        assert!(
            indices.iter().skip(1).try_fold(source, member).is_some(),
            "{indices:?} in {source:?}"
        );
        let indices: SmallVec<[_; 4]> = indices.iter().copied().map(int).collect();
        // SAFETY: each index leads to a member of the type before it, as just asserted.
        built(unsafe { self.build_gep(source, pointer(base), &indices, "") })
    }

    pub fn load(&self, ty: Type<'c>, address: Value<'c>) -> Value<'c> {
        built(self.build_load(ty, pointer(address), ""))
    }

    pub fn store(&self, value: Value<'c>, address: Value<'c>) -> Value<'c> {
        built(self.build_store(pointer(address), value))
    }

    /// Calls `llvm.memset`. `alignment` is a power of two.
    pub fn fill_with_zeros(
        &self,
        address: Value<'c>,
        bytes: Value<'c>,
        alignment: u32,
    ) -> Value<'c> {
        let zero = int(bytes).get_type().get_context().i8_type().const_zero();
        built(self.build_memset(pointer(address), alignment, zero, int(bytes)))
    }

    pub fn atomic(&self, op: AtomicRMWBinOp, address: Value<'c>, value: Value<'c>) -> Value<'c> {
        built(self.build_atomicrmw(op, pointer(address), int(value), SEQ_CST))
    }

    /// Gives a struct: the old value, and whether it equalled `old`.
    pub fn compare_exchange(&self, at: Value<'c>, old: Value<'c>, new: Value<'c>) -> Value<'c> {
        built(self.build_cmpxchg(pointer(at), old, new, SEQ_CST, SEQ_CST))
    }

    pub fn jump(&self, target: BasicBlock<'c>) -> Value<'c> {
        built(self.build_unconditional_branch(target))
    }

    pub fn branch(&self, test: Value<'c>, yes: BasicBlock<'c>, no: BasicBlock<'c>) -> Value<'c> {
        built(self.build_conditional_branch(int(test), yes, no))
    }

    pub fn switch(
        &self,
        selector: Value<'c>,
        default: BasicBlock<'c>,
        cases: impl Iterator<Item = (Value<'c>, BasicBlock<'c>)>,
    ) -> Value<'c> {
        let cases: Vec<_> = cases.map(|(value, block)| (int(value), block)).collect();
        assert!(cases.iter().all(|case| case.0.is_constant_int()));
        built(self.build_switch(int(selector), default, &cases))
    }

    pub fn ret(&self, value: Option<Value<'c>>) -> Value<'c> {
        built(self.build_return(value.as_ref().map(|it| it as _)))
    }

    pub fn unreachable(&self) -> Value<'c> {
        built(self.build_unreachable())
    }
}
