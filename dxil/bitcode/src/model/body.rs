//! Function bodies: one flat list of instructions, cut into blocks by its terminators.

use super::{Align, AtomicOp, AttributesId, BinaryOp, BlockId, CastOp, ConstantId, Flags};
use super::{FunctionId, InstructionId, KindId, MetadataId, Ordering, Predicate, TypeId};

/// An operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Constant(ConstantId),
    /// A parameter of the function, from 0.
    Argument(u32),
    Instruction(InstructionId),
    Block(BlockId),
    /// Only as an argument of a debug intrinsic.
    Metadata(MetadataId),
    /// A literal index of `extractvalue` or `insertvalue`.
    Index(u32),
}

impl From<ConstantId> for Value {
    fn from(id: ConstantId) -> Self {
        Value::Constant(id)
    }
}

impl From<InstructionId> for Value {
    fn from(id: InstructionId) -> Self {
        Value::Instruction(id)
    }
}

/// What an instruction does. Each variant lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Left, right.
    Binary(BinaryOp, Flags),
    /// Left, right.
    Compare(Predicate, Flags),
    /// The value.
    Cast(CastOp),
    /// Condition, if true, if false.
    Select,
    /// Pointer, indices.
    Gep { inbounds: bool },
    /// Aggregate, one or more [`Value::Index`].
    ExtractValue,
    /// Aggregate, new member, one or more [`Value::Index`].
    InsertValue,
    /// Vector, index.
    ExtractElement,
    /// Vector, new element, index.
    InsertElement,
    /// Two vectors, mask.
    ShuffleVector,
    /// Pairs of a value and a [`Value::Block`].
    Phi,
    /// The arguments.
    Call { callee: FunctionId, attributes: Option<AttributesId>, tail: bool },
    /// The constant count. The instruction's type is the pointer.
    Alloca { align: Align },
    /// Pointer.
    Load { align: Align, volatile: bool, atomic: Option<Ordering> },
    /// Pointer, value.
    Store { align: Align, volatile: bool, atomic: Option<Ordering> },
    /// Pointer, value.
    AtomicRmw { op: AtomicOp, volatile: bool, ordering: Ordering },
    /// Pointer, expected value, new value. The result is `{ T, i1 }`.
    CmpXchg { volatile: bool, weak: bool, success: Ordering, failure: Ordering },
    /// None.
    Fence(Ordering),
    /// A block; or the block if true, the block if false, the condition.
    Branch,
    /// Selector, default block, pairs of a constant and a block.
    Switch,
    /// Nothing, or the result.
    Return,
    /// None.
    Unreachable,
}

impl Op {
    /// A plain call.
    pub fn call(callee: FunctionId) -> Self {
        Op::Call { callee, attributes: None, tail: false }
    }

    /// Whether the instruction ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
    }
}

/// An instruction. [`Body::operands`] gives its operands.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    /// The type of the result, or [`TypeId::VOID`].
    pub ty: TypeId,
    start: u32,
    end: u32,
}

/// Metadata on an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub instruction: InstructionId,
    pub kind: KindId,
    pub node: MetadataId,
}

/// The place in the source that an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Option<MetadataId>,
    pub inlined_at: Option<MetadataId>,
}

/// The code of a function.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(super) instructions: Vec<Instruction>,
    operands: Vec<Value>,
    block_count: u32,
    /// In the order of the instructions.
    pub attachments: Vec<Attachment>,
    /// Metadata on the function itself.
    pub function_attachments: Vec<(KindId, MetadataId)>,
    /// In the order of the instructions, at most one for each.
    pub locations: Vec<(InstructionId, Location)>,
    /// The arguments, instructions and blocks that have a name.
    pub names: Vec<(Value, String)>,
}

impl Body {
    /// An empty body with room for that many instructions.
    pub fn with_capacity(instructions: usize) -> Self {
        Self {
            instructions: Vec::with_capacity(instructions),
            operands: Vec::with_capacity(instructions * 3),
            ..Self::default()
        }
    }

    /// Appends an instruction. Its operands may name instructions and blocks that come later.
    #[inline]
    pub fn push(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstructionId {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.instructions.push(Instruction { op, ty, start, end: self.operands.len() as u32 });
        self.block_count += u32::from(op.is_terminator());
        InstructionId(self.instructions.len() as u32 - 1)
    }

    /// Every instruction, by id.
    #[inline]
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// Every instruction with its id and its operands.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (InstructionId, &Instruction, &[Value])> {
        (0..).zip(&self.instructions).map(|(id, one)| (InstructionId(id), one, self.operands(one)))
    }

    #[inline]
    pub fn operands(&self, instruction: &Instruction) -> &[Value] {
        &self.operands[instruction.start as usize..instruction.end as usize]
    }

    pub fn operands_mut(&mut self, id: InstructionId) -> &mut [Value] {
        let Instruction { start, end, .. } = self[id];
        &mut self.operands[start as usize..end as usize]
    }

    /// The operands of all instructions, one after the other.
    pub fn all_operands(&self) -> &[Value] {
        &self.operands
    }

    pub fn all_operands_mut(&mut self) -> &mut [Value] {
        &mut self.operands
    }

    /// The metadata on one instruction.
    pub fn attachments_of(&self, id: InstructionId) -> &[Attachment] {
        let rest = &self.attachments[self.attachments.partition_point(|a| a.instruction < id)..];
        &rest[..rest.partition_point(|attachment| attachment.instruction == id)]
    }

    pub fn location(&self, id: InstructionId) -> Option<Location> {
        let index = self.locations.binary_search_by_key(&id, |(located, _)| *located).ok()?;
        Some(self.locations[index].1)
    }

    /// How many blocks are complete.
    pub fn block_count(&self) -> u32 {
        self.block_count
    }
}

impl std::ops::Index<InstructionId> for Body {
    type Output = Instruction;

    #[inline]
    fn index(&self, id: InstructionId) -> &Instruction {
        &self.instructions[id.index()]
    }
}
