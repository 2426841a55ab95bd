//! Reading and editing the values that are instructions. A method panics on the wrong kind of value.

use crate::{Block, Function, Type, Value, ValueKind, llvm, shim};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use llvm_sys::{LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate};

/// Declares an enum that mirrors part of one of LLVM's, with conversions both ways.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident($raw:ident) { $($ours:ident = $theirs:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($ours),* }

        impl $name {
            #[inline]
            pub(crate) fn raw(self) -> $raw {
                match self { $(Self::$ours => $raw::$theirs),* }
            }

            #[inline]
            fn from_raw(raw: $raw) -> Option<Self> {
                Self::from_number(raw as u32)
            }

            #[inline]
            fn from_number(number: u32) -> Option<Self> {
                const BY_NUMBER: [Option<$name>; 128] = {
                    let mut all = [None; _];
                    $(all[$raw::$theirs as usize] = Some($name::$ours);)*
                    all
                };
                *BY_NUMBER.get(number as usize)?
            }
        }
    };
}

mirror!(
    /// The instructions that a shader may hold at some stage.
    Opcode(LLVMOpcode) {
        Ret = LLVMRet, Br = LLVMBr, Switch = LLVMSwitch, Unreachable = LLVMUnreachable,
        FNeg = LLVMFNeg, Add = LLVMAdd, FAdd = LLVMFAdd, Sub = LLVMSub, FSub = LLVMFSub, Mul = LLVMMul, FMul = LLVMFMul,
        UDiv = LLVMUDiv, SDiv = LLVMSDiv, FDiv = LLVMFDiv, URem = LLVMURem, SRem = LLVMSRem, FRem = LLVMFRem,
        Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr, And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor,
        Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore, Gep = LLVMGetElementPtr,
        Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, FpToUi = LLVMFPToUI, FpToSi = LLVMFPToSI,
        UiToFp = LLVMUIToFP, SiToFp = LLVMSIToFP, FpTrunc = LLVMFPTrunc, FpExt = LLVMFPExt,
        PtrToInt = LLVMPtrToInt, IntToPtr = LLVMIntToPtr, BitCast = LLVMBitCast, AddrSpaceCast = LLVMAddrSpaceCast,
        ICmp = LLVMICmp, FCmp = LLVMFCmp, Phi = LLVMPHI, Call = LLVMCall, Select = LLVMSelect,
        ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement, ShuffleVector = LLVMShuffleVector,
        ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue, Freeze = LLVMFreeze,
        Fence = LLVMFence, CmpXchg = LLVMAtomicCmpXchg, AtomicRmw = LLVMAtomicRMW,
    }
);

mirror!(IntPredicate(LLVMIntPredicate) {
    Eq = LLVMIntEQ, Ne = LLVMIntNE, Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
    Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
});

mirror!(FloatPredicate(LLVMRealPredicate) {
    False = LLVMRealPredicateFalse, Oeq = LLVMRealOEQ, Ogt = LLVMRealOGT, Oge = LLVMRealOGE, Olt = LLVMRealOLT,
    Ole = LLVMRealOLE, One = LLVMRealONE, Ord = LLVMRealORD, Uno = LLVMRealUNO, Ueq = LLVMRealUEQ, Ugt = LLVMRealUGT,
    Uge = LLVMRealUGE, Ult = LLVMRealULT, Ule = LLVMRealULE, Une = LLVMRealUNE, True = LLVMRealPredicateTrue,
});

mirror!(
    /// The `atomicrmw` operations that LLVM 3.7 has.
    AtomicOp(LLVMAtomicRMWBinOp) {
        Exchange = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
        And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr,
        Xor = LLVMAtomicRMWBinOpXor, SMax = LLVMAtomicRMWBinOpMax, SMin = LLVMAtomicRMWBinOpMin,
        UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin,
    }
);

impl IntPredicate {
    /// The predicate that holds exactly where this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }
}

impl FloatPredicate {
    /// The predicate that holds exactly where this one does not.
    pub fn inverse(self) -> Self {
        use FloatPredicate::*;
        [True, Une, Ule, Ult, Uge, Ugt, Ueq, Uno, Ord, One, Ole, Olt, Oge, Ogt, Oeq, False]
            [self as usize]
    }
}

impl<'c> Value<'c> {
    /// `None` for a value that is no instruction, and for instructions that no shader has.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        Opcode::from_number(llvm!(shim::instruction_opcode(self.raw())))
    }

    /// The operation of a constant expression.
    pub fn expression_opcode(self) -> Option<Opcode> {
        (self.kind() == ValueKind::Expression)
            .then(|| Opcode::from_raw(llvm!(LLVMGetConstOpcode(self.raw()))))?
    }

    #[inline]
    pub fn is_instruction(self) -> bool {
        !llvm!(LLVMIsAInstruction(self.raw())).is_null()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn instruction(self) -> LLVMValueRef {
        assert!(self.is_instruction(), "{self:?} is no instruction");
        self.raw()
    }

    #[inline]
    #[track_caller]
    fn one_of(self, opcodes: &[Opcode]) -> LLVMValueRef {
        assert!(
            self.opcode().is_some_and(|opcode| opcodes.contains(&opcode)),
            "{self:?} is none of {opcodes:?}"
        );
        self.raw()
    }

    /// How many operands an instruction or constant has. A call's last operand is its callee.
    #[inline]
    pub fn operand_count(self) -> usize {
        if llvm!(LLVMIsAUser(self.raw())).is_null() {
            0
        } else {
            llvm!(LLVMGetNumOperands(self.raw())) as usize
        }
    }

    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Self {
        Self::new(llvm!(shim::dxilc_operand(self.raw(), index)))
    }

    #[inline]
    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.operand_count() as u32)
            .map(move |index| Self::new(llvm!(LLVMGetOperand(self.raw(), index))))
    }

    #[inline]
    pub fn set_operand(self, index: usize, value: Self) {
        assert!(index < self.operand_count());
        llvm!(LLVMSetOperand(self.instruction(), index as u32, value.raw()));
    }

    /// The function that this value calls, if it is a direct call.
    #[inline]
    pub fn callee(self) -> Option<Function<'c>> {
        Function::maybe(llvm!(shim::dxilc_callee(self.raw())))
    }

    /// The arguments of a call.
    #[inline]
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Self> {
        self.operands().take(llvm!(LLVMGetNumArgOperands(self.one_of(&[Opcode::Call]))) as usize)
    }

    /// As [`Value::arguments`], in one call of LLVM.
    #[inline]
    pub fn copy_arguments<const N: usize>(self, to: &mut smallvec::SmallVec<[Self; N]>) {
        let call = self.one_of(&[Opcode::Call]);
        to.resize(llvm!(LLVMGetNumArgOperands(call)) as usize, self);
        llvm!(shim::dxilc_copy_arguments(call, to.as_mut_ptr().cast()));
    }

    #[inline]
    pub fn block(self) -> Block<'c> {
        Block::new(llvm!(LLVMGetInstructionParent(self.instruction())))
    }

    #[inline]
    pub fn next(self) -> Option<Self> {
        Self::maybe(llvm!(LLVMGetNextInstruction(self.instruction())))
    }

    #[inline]
    pub fn previous(self) -> Option<Self> {
        Self::maybe(llvm!(LLVMGetPreviousInstruction(self.instruction())))
    }

    /// Whether this instruction stands before `other`, which is in the same block.
    pub fn comes_before(self, other: Self) -> bool {
        assert!(self.block() == other.block());
        llvm!(shim::dxilc_comes_before(self.raw(), other.raw()))
    }

    pub fn move_before(self, position: Self) {
        llvm!(shim::dxilc_move_before(self.instruction(), position.instruction()));
    }

    /// Moves this instruction and those after it to a new block, which its old block then branches to.
    pub fn split_block(self) -> Block<'c> {
        Block::new(llvm!(shim::dxilc_split_block(self.instruction())))
    }

    /// Erases an instruction that nothing uses.
    #[inline]
    #[track_caller]
    pub fn erase(self) {
        assert!(!self.is_used(), "{self:?} is still used");
        llvm!(LLVMInstructionEraseFromParent(self.instruction()));
    }

    /// Gives this instruction's uses to `with`, and erases it.
    #[inline]
    pub fn replace(self, with: Self) {
        self.replace_uses(with);
        self.erase();
    }

    /// Whether the instruction could go if nothing used it.
    #[inline]
    pub fn is_removable(self) -> bool {
        llvm!(shim::dxilc_is_removable(self.instruction()))
    }

    pub fn may_write_memory(self) -> bool {
        llvm!(shim::dxilc_may_write(self.instruction()))
    }

    /// For an instruction whose value depends only on its operands, a number that its equals share.
    #[inline]
    pub fn expression_hash(self) -> Option<u64> {
        Some(llvm!(shim::dxilc_expression_hash(self.instruction()))).filter(|&hash| hash != 0)
    }

    /// Whether this instruction, which dominates `other`, has the same value. If so, it keeps only the
    /// flags that both have. Both must have an [`Value::expression_hash`].
    pub fn stand_in_for(self, other: Self) -> bool {
        llvm!(shim::dxilc_stand_in_for(self.instruction(), other.instruction()))
    }

    /// An existing value or a constant that equals this instruction, by LLVM's `instsimplify` rules.
    pub fn simplified(self) -> Option<Self> {
        Self::maybe(llvm!(shim::dxilc_simplify(self.instruction())))
    }

    /// Whether a float instruction has the `contract` flag, which in shader IR means "not precise".
    #[inline]
    pub fn is_relaxed(self) -> bool {
        llvm!(shim::dxilc_is_relaxed(self.raw()))
    }

    /// Leaves a float instruction with `contract` or with no flag. Other values stay as they are.
    #[inline]
    pub fn set_relaxed(self, relaxed: bool) {
        llvm!(shim::dxilc_set_relaxed(self.raw(), relaxed));
    }

    /// Gives a call a string attribute, or with `None` takes it away.
    pub fn tag_call(self, key: &str, value: Option<&str>) {
        let (call, whole) = (self.one_of(&[Opcode::Call]), llvm_sys::LLVMAttributeFunctionIndex);
        let (key, length) = (key.as_ptr().cast(), key.len() as u32);
        let Some(value) = value else {
            return llvm!(LLVMRemoveCallSiteStringAttribute(call, whole, key, length));
        };
        let context = llvm!(LLVMGetTypeContext(self.ty().raw()));
        let tag = llvm!(LLVMCreateStringAttribute(
            context,
            key,
            length,
            value.as_ptr().cast(),
            value.len() as u32
        ));
        llvm!(LLVMAddCallSiteAttribute(call, whole, tag));
    }

    pub fn int_predicate(self) -> IntPredicate {
        IntPredicate::from_raw(llvm!(LLVMGetICmpPredicate(self.one_of(&[Opcode::ICmp]))))
            .expect("all are mirrored")
    }

    pub fn float_predicate(self) -> FloatPredicate {
        FloatPredicate::from_raw(llvm!(LLVMGetFCmpPredicate(self.one_of(&[Opcode::FCmp]))))
            .expect("all are mirrored")
    }

    /// `None` for an operation that LLVM 3.7 lacks.
    pub fn atomic_op(self) -> Option<AtomicOp> {
        AtomicOp::from_raw(llvm!(LLVMGetAtomicRMWBinOp(self.one_of(&[Opcode::AtomicRmw]))))
    }

    pub fn is_volatile(self) -> bool {
        llvm!(LLVMGetVolatile(self.one_of(&[
            Opcode::Load,
            Opcode::Store,
            Opcode::AtomicRmw,
            Opcode::CmpXchg
        ]))) != 0
    }

    pub fn set_volatile(self, volatile: bool) {
        llvm!(LLVMSetVolatile(self.one_of(&[Opcode::Load, Opcode::Store]), volatile.into()));
    }

    /// Whether a load or store is atomic.
    pub fn is_atomic(self) -> bool {
        llvm!(LLVMIsAtomic(self.instruction())) != 0
    }

    /// The alignment in bytes of a global, an alloca or an access to memory; 0 if none is set.
    pub fn alignment(self) -> u32 {
        use Opcode::{Alloca, AtomicRmw, CmpXchg, Load, Store};
        if self.kind() != ValueKind::Global {
            self.one_of(&[Alloca, Load, Store, AtomicRmw, CmpXchg]);
        }
        llvm!(LLVMGetAlignment(self.raw()))
    }

    /// Whether a GEP instruction or expression is `inbounds`.
    pub fn is_inbounds(self) -> bool {
        assert_eq!(self.opcode().or(self.expression_opcode()), Some(Opcode::Gep));
        llvm!(LLVMIsInBounds(self.raw())) != 0
    }

    /// The function type that a call assumes, which need not be its callee's.
    #[inline]
    pub fn called_signature(self) -> Type<'c> {
        Type::new(llvm!(LLVMGetCalledFunctionType(self.one_of(&[Opcode::Call]))))
    }

    pub fn set_alignment(self, bytes: u32) {
        use Opcode::{AtomicRmw, CmpXchg, Load, Store};
        assert!(bytes.is_power_of_two());
        llvm!(LLVMSetAlignment(self.one_of(&[Load, Store, AtomicRmw, CmpXchg]), bytes));
    }

    /// What a call says its pointer argument is a multiple of; 1 if it says nothing.
    pub fn argument_alignment(self, position: usize) -> u64 {
        assert!(position < self.arguments().len());
        llvm!(shim::dxilc_argument_alignment(self.raw(), position as u32))
    }

    /// The lane that a `shufflevector` takes for each lane of its result; `None` where any will do.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<usize>> {
        let shuffle = self.one_of(&[Opcode::ShuffleVector]);
        (0..llvm!(LLVMGetNumMaskElements(shuffle)))
            .map(move |lane| llvm!(LLVMGetMaskValue(shuffle, lane)).try_into().ok())
    }

    pub fn allocated_type(self) -> Type<'c> {
        Type::new(llvm!(LLVMGetAllocatedType(self.one_of(&[Opcode::Alloca]))))
    }

    /// The type that a GEP instruction or expression indexes.
    pub fn gep_source_type(self) -> Type<'c> {
        assert_eq!(self.opcode().or(self.expression_opcode()), Some(Opcode::Gep));
        Type::new(llvm!(LLVMGetGEPSourceElementType(self.raw())))
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    #[inline]
    pub fn aggregate_indices(self) -> &'c [u32] {
        let raw = self.one_of(&[Opcode::ExtractValue, Opcode::InsertValue]);
        // SAFETY: the instruction owns this many indices, and has at least one.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(raw), LLVMGetNumIndices(raw) as usize) }
    }

    /// The values of a phi, with the blocks that they come from.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Self, Block<'c>)> {
        let phi = self.one_of(&[Opcode::Phi]);
        let block = move |index: usize| Block::new(llvm!(LLVMGetIncomingBlock(phi, index as u32)));
        self.operands().enumerate().map(move |(index, value)| (value, block(index)))
    }

    #[inline]
    pub fn add_incoming(self, value: Self, block: Block<'c>) {
        assert!(self.ty() == value.ty(), "{value:?} does not fit {self:?}");
        llvm!(shim::dxilc_add_incoming(self.one_of(&[Opcode::Phi]), value.raw(), block.raw()));
    }

    /// The targets of a terminator: for a branch true then false, for a switch the default first.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'c>> {
        assert!(!llvm!(LLVMIsATerminatorInst(self.raw())).is_null());
        (0..llvm!(LLVMGetNumSuccessors(self.raw())))
            .map(move |index| Block::new(llvm!(LLVMGetSuccessor(self.raw(), index))))
    }

    pub fn set_successor(self, index: usize, block: Block<'c>) {
        assert!(index < self.successors().len());
        llvm!(LLVMSetSuccessor(self.raw(), index as u32, block.raw()));
    }

    /// What a conditional branch or a switch tests.
    pub fn condition(self) -> Option<Self> {
        match self.opcode()? {
            Opcode::Br if self.operand_count() == 3 => Some(self.operand(0)),
            Opcode::Switch => Some(self.operand(0)),
            _ => None,
        }
    }

    /// The cases of a switch, without the default.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (Self, Block<'c>)> {
        let switch = self.one_of(&[Opcode::Switch]);
        let value =
            move |index: usize| Self::new(llvm!(LLVMGetSwitchCaseValue(switch, index as u32)));
        self.successors().enumerate().skip(1).map(move |(index, block)| (value(index), block))
    }

    pub fn add_case(self, value: Self, block: Block<'c>) {
        assert!(value.as_int().is_some());
        llvm!(LLVMAddCase(self.one_of(&[Opcode::Switch]), value.raw(), block.raw()));
    }
}
