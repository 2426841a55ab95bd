//! Reading and editing the values that are instructions. A method panics on the wrong kind of value.

use crate::{AtomicRMWBinOp, BasicBlock, FloatPredicate, FunctionValue, IntPredicate, Opcode};
use crate::{Type, Value, ValueKind, shim};
use inkwell::values::{BasicValue, CallSiteValue, InstructionValue, PhiValue};
use inkwell::{AtomicOrdering, attributes::AttributeLoc};
use llvm_sys::{LLVMOpcode, core::*, prelude::LLVMValueRef};

const ACCESSES: &[Opcode] =
    &[Opcode::Load, Opcode::Store, Opcode::AtomicRMW, Opcode::AtomicCmpXchg];

impl<'c> Value<'c> {
    /// `None` for a value that is no instruction. Hot: 0.3%.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        let number = shim::opcode_or_zero(self);
        // SAFETY: any number but 0 is an `LLVMOpcode`, and llvm-sys lists all those of this LLVM.
        (number != 0).then(|| unsafe { std::mem::transmute::<u32, LLVMOpcode>(number) }.into())
    }

    /// The operation of a constant expression.
    pub fn expression_opcode(self) -> Option<Opcode> {
        // SAFETY: it is asked only of an expression.
        (self.kind() == ValueKind::Expression)
            .then(|| unsafe { LLVMGetConstOpcode(self.raw()) }.into())
    }

    #[inline]
    pub fn is_instruction(self) -> bool {
        self.as_instruction_value().is_some()
    }

    #[inline]
    #[track_caller]
    pub fn as_instruction(self) -> InstructionValue<'c> {
        self.as_instruction_value().expect("the value is an instruction")
    }

    #[inline]
    fn as_call(self) -> CallSiteValue<'c> {
        self.as_instruction().try_into().expect("the instruction is a call")
    }

    #[inline]
    fn as_phi(self) -> PhiValue<'c> {
        self.as_instruction().try_into().expect("the instruction is a phi")
    }

    /// The pointer of an instruction or constant expression that has one of these opcodes.
    #[inline]
    #[track_caller]
    fn one_of(self, opcodes: &[Opcode]) -> LLVMValueRef {
        let opcode = self.opcode().or_else(|| self.expression_opcode());
        assert!(opcode.is_some_and(|it| opcodes.contains(&it)), "{self:?} is none of {opcodes:?}");
        self.raw()
    }

    /// How many operands an instruction or constant has. A call's last operand is its callee.
    #[inline]
    pub fn operand_count(self) -> usize {
        shim::dxilc_operand_count(self)
    }

    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Self {
        shim::dxilc_operand(self, index).expect("the value has this operand")
    }

    #[inline]
    fn first_operands(self, count: usize) -> impl ExactSizeIterator<Item = Self> {
        // SAFETY: both callers pass a count of operands that the value has.
        (0..count as u32).map(move |index| unsafe { Self::new(LLVMGetOperand(self.raw(), index)) })
    }

    /// The value must outlive the iterator.
    #[inline]
    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> {
        self.first_operands(self.operand_count())
    }

    #[inline]
    pub fn set_operand(self, index: usize, value: Self) {
        assert!(self.as_instruction().set_operand(index as u32, value));
    }

    /// The function that this value calls, if it is a direct call. Hot: 0.7%.
    #[inline]
    pub fn callee(self) -> Option<FunctionValue<'c>> {
        shim::dxilc_callee(self)
    }

    /// The arguments of a call, which must outlive the iterator; none for other values.
    #[inline]
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Self> {
        self.first_operands(shim::dxilc_argument_count(self))
    }

    /// The function type that a call assumes, which need not be its callee's.
    #[inline]
    pub fn called_signature(self) -> Type<'c> {
        Type::of(self.as_call().get_called_fn_type())
    }

    /// What a call says its pointer argument is a multiple of; 1 if it says nothing.
    pub fn argument_alignment(self, position: usize) -> u64 {
        shim::dxilc_argument_alignment(self.as_call(), position as u32)
    }

    /// Gives a call a string attribute, or with `None` takes it away.
    pub fn tag_call(self, key: &str, value: Option<&str>) {
        let (call, context) = (self.as_call(), self.block().get_context());
        match value.map(|value| context.create_string_attribute(key, value)) {
            Some(tag) => call.add_attribute(AttributeLoc::Function, tag),
            None => call.remove_string_attribute(AttributeLoc::Function, key),
        }
    }

    #[inline]
    pub fn block(self) -> BasicBlock<'c> {
        self.as_instruction().get_parent().expect("no instruction is left outside a block")
    }

    #[inline]
    pub fn next(self) -> Option<Self> {
        self.as_instruction().get_next_instruction().map(Self::of)
    }

    #[inline]
    pub fn previous(self) -> Option<Self> {
        self.as_instruction().get_previous_instruction().map(Self::of)
    }

    /// Whether this instruction stands before `other`, which is in the same block.
    pub fn comes_before(self, other: Self) -> bool {
        assert!(self.block() == other.block());
        shim::dxilc_comes_before(self.as_instruction(), other.as_instruction())
    }

    pub fn move_before(self, position: Self) {
        shim::dxilc_move_before(self.as_instruction(), position.as_instruction());
    }

    /// Moves this instruction and those after it to a new block, which its old block then branches to.
    pub fn split_block(self) -> BasicBlock<'c> {
        shim::dxilc_split_block(self.as_instruction())
    }

    /// **Frees** an instruction that nothing uses.
    #[inline]
    #[track_caller]
    pub fn erase(self) {
        assert!(!self.is_used(), "{self:?} is still used");
        self.as_instruction().erase_from_basic_block();
    }

    /// Gives this instruction's uses to `with`. **Frees** the instruction.
    #[inline]
    pub fn replace(self, with: Self) {
        self.replace_uses(with);
        self.erase();
    }

    /// Whether the instruction could go if nothing used it.
    #[inline]
    pub fn is_removable(self) -> bool {
        shim::dxilc_is_removable(self.as_instruction())
    }

    /// Whether the instruction does no harm where the code would not have run it.
    pub fn is_speculatable(self) -> bool {
        shim::dxilc_is_speculatable(self.as_instruction())
    }

    /// Keeps LLVM from moving this one call to where other lanes run it.
    pub fn make_convergent(self) {
        shim::dxilc_make_convergent(self.as_call());
    }

    pub fn may_write_memory(self) -> bool {
        shim::dxilc_may_write(self.as_instruction())
    }

    /// For an instruction whose value depends only on its operands, a number that its equals share.
    #[inline]
    pub fn expression_hash(self) -> Option<u64> {
        Some(shim::dxilc_expression_hash(self.as_instruction())).filter(|&hash| hash != 0)
    }

    /// Whether this instruction, which dominates `other`, has the same value. If so, it keeps only the
    /// flags that both have. Both must have an [`Value::expression_hash`].
    pub fn stand_in_for(self, other: Self) -> bool {
        shim::dxilc_stand_in_for(self.as_instruction(), other.as_instruction())
    }

    /// An existing value or a constant that equals this instruction, by LLVM's `instsimplify` rules.
    pub fn simplified(self) -> Option<Self> {
        shim::dxilc_simplify(self.as_instruction())
    }

    /// Whether a float instruction has the `contract` flag, which in shader IR means "not precise".
    /// Hot: 0.1%.
    #[inline]
    pub fn is_relaxed(self) -> bool {
        shim::dxilc_is_relaxed(self)
    }

    /// Leaves a float instruction with `contract` or with no flag, where inkwell can only add flags.
    /// Other values stay as they are.
    #[inline]
    pub fn set_relaxed(self, relaxed: bool) {
        shim::dxilc_set_relaxed(self, relaxed);
    }

    pub fn int_predicate(self) -> IntPredicate {
        self.as_instruction().get_icmp_predicate().expect("the instruction is an `icmp`")
    }

    pub fn float_predicate(self) -> FloatPredicate {
        self.as_instruction().get_fcmp_predicate().expect("the instruction is an `fcmp`")
    }

    /// The operation of an `atomicrmw`, if LLVM 3.7 has it.
    pub fn atomic_op(self) -> Option<AtomicRMWBinOp> {
        self.as_instruction().get_atomic_rmw_bin_op().filter(|&op| op <= AtomicRMWBinOp::UMin)
    }

    pub fn is_volatile(self) -> bool {
        self.as_instruction().get_volatile().expect("the instruction accesses memory")
    }

    pub fn set_volatile(self, volatile: bool) {
        self.as_instruction().set_volatile(volatile).expect("the instruction accesses memory");
    }

    /// Whether an access to memory is atomic.
    pub fn is_atomic(self) -> bool {
        self.as_instruction().get_atomic_ordering() != Ok(AtomicOrdering::NotAtomic)
    }

    /// In bytes, of an alloca or an access to memory. inkwell knows none for atomics.
    pub fn alignment(self) -> u32 {
        // SAFETY: all those accesses have an alignment.
        let of_access = |_| unsafe { LLVMGetAlignment(self.one_of(ACCESSES)) };
        self.as_instruction().get_alignment().unwrap_or_else(of_access)
    }

    pub fn set_alignment(self, bytes: u32) {
        assert!(bytes.is_power_of_two());
        // SAFETY: all those accesses have an alignment, and this is a valid one.
        unsafe { LLVMSetAlignment(self.one_of(ACCESSES), bytes) }
    }

    pub fn allocated_type(self) -> Type<'c> {
        // SAFETY: `one_of` lets only an alloca through.
        unsafe { Type::new(LLVMGetAllocatedType(self.one_of(&[Opcode::Alloca]))) }
    }

    /// Whether a GEP instruction or expression is `inbounds`.
    pub fn is_inbounds(self) -> bool {
        // SAFETY: LLVM takes both forms of GEP, and `one_of` lets nothing else through.
        unsafe { LLVMIsInBounds(self.one_of(&[Opcode::GetElementPtr])) != 0 }
    }

    /// The type that a GEP instruction or expression indexes.
    pub fn gep_source_type(self) -> Type<'c> {
        // SAFETY: both forms of GEP have such a type, and `one_of` lets nothing else through.
        unsafe { Type::new(LLVMGetGEPSourceElementType(self.one_of(&[Opcode::GetElementPtr]))) }
    }

    /// The lane that a `shufflevector` takes for each lane of its result; `None` where any will do.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<usize>> {
        let raw = self.one_of(&[Opcode::ShuffleVector]);
        // SAFETY: it is a shuffle, and each lane is below its count.
        let mask: Vec<_> = unsafe {
            (0..LLVMGetNumMaskElements(raw)).map(|at| LLVMGetMaskValue(raw, at)).collect()
        };
        mask.into_iter().map(|lane| lane.try_into().ok())
    }

    /// The indices of an `extractvalue` or `insertvalue`. They dangle once it is freed. Hot: 0.2%.
    #[inline]
    pub fn aggregate_indices(self) -> &'c [u32] {
        let raw = self.one_of(&[Opcode::ExtractValue, Opcode::InsertValue]);
        // SAFETY: the instruction owns this many indices, and has at least one.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(raw), LLVMGetNumIndices(raw) as usize) }
    }

    /// The values of a phi, with the blocks that they come from. The phi must outlive the iterator.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Self, BasicBlock<'c>)> {
        let phi = self.as_phi();
        let edge = move |index| phi.get_incoming(index).expect("the phi keeps its edges");
        (0..phi.count_incoming()).map(edge).map(|(value, block)| (Self::of(value), block))
    }

    #[inline]
    pub fn add_incoming(self, value: Self, block: BasicBlock<'c>) {
        assert!(self.ty() == value.ty(), "{value:?} does not fit {self:?}");
        self.as_phi().add_incoming(&[(&value, block)]);
    }

    /// The targets of a terminator, which must outlive the iterator: for a branch true then false, for a
    /// switch the default first.
    pub fn successors(self) -> impl ExactSizeIterator<Item = BasicBlock<'c>> {
        assert!(self.as_instruction().is_terminator());
        // SAFETY: it is a terminator, and each index is below its count.
        unsafe {
            let target = move |index| BasicBlock::new(LLVMGetSuccessor(self.raw(), index));
            (0..LLVMGetNumSuccessors(self.raw())).map(move |it| target(it).expect("it is a block"))
        }
    }

    pub fn set_successor(self, index: usize, block: BasicBlock<'c>) {
        assert!(index < self.successors().len());
        // SAFETY: it is a terminator with such a successor, as just asserted.
        unsafe { LLVMSetSuccessor(self.raw(), index as u32, block.as_mut_ptr()) }
    }

    /// What a conditional branch or a switch tests.
    pub fn condition(self) -> Option<Self> {
        match self.opcode()? {
            Opcode::Br if self.operand_count() == 3 => Some(self.operand(0)),
            Opcode::Switch => Some(self.operand(0)),
            _ => None,
        }
    }

    /// The cases of a switch, without the default. The switch must outlive the iterator.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (Self, BasicBlock<'c>)> {
        let switch = self.one_of(&[Opcode::Switch]);
        // SAFETY: each successor of a switch but the first has a value under its index.
        let value = move |index| unsafe { Self::new(LLVMGetSwitchCaseValue(switch, index as u32)) };
        self.successors().enumerate().skip(1).map(move |(index, block)| (value(index), block))
    }
}
