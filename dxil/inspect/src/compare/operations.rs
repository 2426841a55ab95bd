//! Counts of what a module's functions do.

use std::collections::BTreeMap;

use dxilc_bitcode::{BinaryOp, CastOp, Instruction, Module, Op, Type, TypeId, Value};
use dxilc_container::TypeSizes;
use dxilc_ops::OpTable;

use crate::shader::called_op;

/// The Operations measure: instructions in function bodies, with `extractvalue` and `bitcast`
/// counting 0, a mad 2 and `DotN` 2N - 1, so that repackaging changes nothing.
pub fn operations(module: &Module, ops: &OpTable) -> u64 {
    let weight = |(instruction, operands): (&Instruction, &[Value])| match instruction.op {
        Op::ExtractValue | Op::Cast(CastOp::BitCast) => 0,
        op => called_op(module, ops, op, operands)
            .map_or(1, |op| ops.semantics_of(op).operations.into()),
    };
    instructions(module).map(weight).sum()
}

/// How often each DXIL op (`Sample`) and each LLVM instruction (`fadd`) occurs.
pub fn op_counts(module: &Module, ops: &OpTable) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::<&str, u64>::new();
    for (instruction, operands) in instructions(module) {
        *counts.entry(name(module, ops, instruction, operands)).or_default() += 1;
    }
    counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
}

/// The bytes that a module's variables take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// Of each thread.
    pub private: u64,
    /// Tables.
    pub constant: u64,
    pub group_shared: u64,
}

pub fn memory(module: &Module) -> Memory {
    let sizes = TypeSizes::of(module);
    let mut memory = Memory { group_shared: sizes.group_shared_bytes(module), ..Memory::default() };
    for global in
        module.globals.iter().filter(|it| it.address_space == 0 && it.initializer.is_some())
    {
        let total = if global.constant { &mut memory.constant } else { &mut memory.private };
        *total = total.saturating_add(sizes.size(global.ty));
    }
    for (instruction, _) in instructions(module) {
        if let (Op::Alloca { .. }, &Type::Pointer { pointee, .. }) =
            (instruction.op, &module[instruction.ty])
        {
            memory.private = memory.private.saturating_add(sizes.size(pointee));
        }
    }
    memory
}

fn instructions(module: &Module) -> impl Iterator<Item = (&Instruction, &[Value])> {
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    bodies.flat_map(|body| body.iter()).map(|(_, instruction, operands)| (instruction, operands))
}

pub(super) fn name<'a>(
    module: &Module,
    ops: &'a OpTable,
    instruction: &Instruction,
    operands: &[Value],
) -> &'a str {
    let scalar = if let Type::Vector { element, .. } = module[instruction.ty] {
        element
    } else {
        instruction.ty
    };
    let is_float = matches!(scalar, TypeId::HALF | TypeId::FLOAT | TypeId::DOUBLE);
    match instruction.op {
        Op::Binary(BinaryOp::Add, _) if is_float => "fadd",
        Op::Binary(BinaryOp::Sub, _) if is_float => "fsub",
        Op::Binary(BinaryOp::Mul, _) if is_float => "fmul",
        Op::Binary(BinaryOp::SDiv, _) if is_float => "fdiv",
        Op::Binary(BinaryOp::SRem, _) if is_float => "frem",
        Op::Binary(op, _) => op.name(),
        Op::Compare(predicate, _) if predicate.is_float() => "fcmp",
        Op::Compare(..) => "icmp",
        Op::Cast(op) => op.name(),
        Op::Select => "select",
        Op::Gep { .. } => "getelementptr",
        Op::ExtractValue => "extractvalue",
        Op::InsertValue => "insertvalue",
        Op::ExtractElement => "extractelement",
        Op::InsertElement => "insertelement",
        Op::ShuffleVector => "shufflevector",
        Op::Phi => "phi",
        Op::Call { .. } => {
            called_op(module, ops, instruction.op, operands).map_or("call", |op| &op.name)
        }
        Op::Alloca { .. } => "alloca",
        Op::Load { .. } => "load",
        Op::Store { .. } => "store",
        Op::AtomicRmw { .. } => "atomicrmw",
        Op::CmpXchg { .. } => "cmpxchg",
        Op::Fence(_) => "fence",
        Op::Branch => "br",
        Op::Switch => "switch",
        Op::Return => "ret",
        Op::Unreachable => "unreachable",
    }
}
