//! The metadata on instructions.

use dxilc_bitcode::{Attachment, MetadataId, Module, Op, TypeId};

use super::facts::fields;
use super::{Code, Faults, Rule};

/// Nodes can form cycles; no valid chain of them is nearly this long.
const LONGEST_CHAIN: usize = 64;
const KNOWN_KINDS: usize = 8;

pub(super) fn check(code: Code, faults: &mut Faults) {
    let module = code.module;
    if !code.body.function_attachments.is_empty() {
        faults.add(Rule::Attachment, format_args!("{} itself has metadata", code.function.name));
    }
    for &Attachment { instruction: id, kind, node } in &code.body.attachments {
        let all = code.body.attachments_of(id);
        if all.len() > KNOWN_KINDS || all.iter().filter(|it| it.kind == kind).count() > 1 {
            faults.add_at(Rule::Attachment, code, id.index(), "metadata is attached twice");
            continue;
        }
        let (instruction, kind) = (&code.body[id], &module[kind]);
        let operands = fields(module, Some(node));
        let flag = if let &[only] = operands { int(module, only) } else { None };
        let is_sound = match kind {
            "dx.precise" => {
                let mut types = code.body.operands(instruction).iter().map(|&it| code.type_of(it));
                let is_small = |ty| ty == TypeId::HALF || ty == TypeId::I16;
                flag == Some(0)
                    || flag == Some(1) && (code.program.native_16_bit || !types.any(is_small))
            }
            "dx.nonuniform" => {
                flag == Some(1)
                    && code.program.is_library()
                    && matches!(instruction.op, Op::Gep { .. })
            }
            "dx.controlflow.hints" => are_hints(module, instruction.op, operands),
            "llvm.loop" => is_loop(module, node),
            "tbaa" => {
                // LLVM makes a tag of four fields from a type of three.
                let is_type =
                    matches!(*operands, [first, _, _] if fields(module, first).is_empty());
                !is_type && is_type_tag(module, node)
            }
            "range" => {
                let bound = |it: Option<_>| {
                    module.as_constant(it?).filter(|&it| module.int_value(it).is_some())
                };
                let bounds =
                    if let &[low, high] = operands { bound(low).zip(bound(high)) } else { None };
                matches!(instruction.op, Op::Load { .. } | Op::Call { .. })
                    && bounds.is_some_and(|(low, high)| {
                        low != high && [module[low].ty, module[high].ty] == [instruction.ty; 2]
                    })
            }
            "noalias" | "alias.scope" => true,
            _ => {
                let message = format_args!("an instruction cannot carry {kind:?}");
                faults.add_at(Rule::MetadataUnknown, code, id.index(), message);
                continue;
            }
        };
        if !is_sound {
            let message = format_args!("{kind} is malformed, or does not suit its instruction");
            faults.add_at(Rule::Attachment, code, id.index(), message);
        }
    }
}

fn int(module: &Module, node: Option<MetadataId>) -> Option<u64> {
    module.as_int(node?)
}

/// The hints follow the node itself and a name.
fn are_hints(module: &Module, op: Op, operands: &[Option<MetadataId>]) -> bool {
    const BRANCH: u64 = 1;
    const FLATTEN: u64 = 2;
    const FORCE_CASE: u64 = 5;
    let hints = operands.get(2..).unwrap_or_default();
    let has = |hint| hints.iter().any(|&it| int(module, it) == Some(hint));
    let suits =
        |hint| hint == BRANCH || hint == FLATTEN || (hint == FORCE_CASE && op == Op::Switch);
    op.is_terminator()
        && hints.len() <= LONGEST_CHAIN
        && hints.iter().all(|&it| int(module, it).is_some_and(suits))
        && !(has(BRANCH) && has(FLATTEN))
}

/// The node itself, and then at most one hint or one more such node.
fn is_loop(module: &Module, mut node: MetadataId) -> bool {
    for _ in 0..LONGEST_CHAIN {
        let hint = match *fields(module, Some(node)) {
            [itself] => return itself == Some(node),
            [itself, Some(hint)] if itself == Some(node) => hint,
            _ => return false,
        };
        let Some((&Some(first), rest)) = fields(module, Some(hint)).split_first() else { break };
        match (module.as_str(first), rest) {
            (Some("llvm.loop.unroll.full" | "llvm.loop.unroll.disable"), [] | [_]) => return true,
            (Some("llvm.loop.unroll.count"), &[count]) => return int(module, count).is_some(),
            _ => node = hint,
        }
    }
    false
}

/// A chain of types that ends in a name.
fn is_type_tag(module: &Module, mut node: MetadataId) -> bool {
    for _ in 0..LONGEST_CHAIN {
        node = match *fields(module, Some(node)) {
            [Some(name)] => return module.as_str(name).is_some(),
            [Some(_), Some(parent)] => parent,
            [Some(_), Some(parent), last] if matches!(int(module, last), Some(0 | 1)) => parent,
            _ => break,
        };
    }
    false
}
