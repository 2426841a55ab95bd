//! Takes the printf calls out of a module, with the instructions that only compute their values.
//!
//! Ignoring the calls would not give the bytes of the shader without them: what their values touch
//! first would decide the order of resources and of instructions that are used again later.

use super::{Binary, Instruction, Set};
use crate::{Options, Printf};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op, Op};
use rustc_hash::FxHashMap;

/// The module with `OpNop` in their places, so that all else stays where it is. `None` if there is
/// nothing to strip.
pub fn without_printf(binary: &Binary<'_>, options: &Options<'_>) -> Option<Vec<u32>> {
    let imports = binary.declarations.iter().take_while(|inst| inst.op == Op::ExtInstImport);
    let sets =
        imports.filter_map(|it| Some((it.optional(1)?, Set::named(&super::string(it.rest(2))))));
    let has_calls = options.printf == Printf::Strip
        && !binary.strings.is_empty()
        && sets.clone().any(|(_, set)| set == Set::DebugPrintf);
    has_calls.then(|| strip(binary, options, &sets.collect()))
}

#[cold]
fn strip(binary: &Binary<'_>, options: &Options<'_>, sets: &FxHashMap<u32, Set>) -> Vec<u32> {
    let set_of = |inst: Instruction<'_>| {
        inst.optional(3).filter(|_| inst.op == Op::ExtInst).and_then(|id| sets.get(&id).copied())
    };
    let may_be_bound = |inst: Instruction<'_>| {
        let number = if inst.op == Op::ExtInst { inst.optional(4) } else { Some(inst.opcode()) };
        options.table().spirv_bindings.iter().any(|bound| Some(bound.number) == number)
    };
    let mut words = binary.words.to_vec();
    // For each id, how many instructions use it, and the one that defines it if that may go.
    let mut ids = FxHashMap::<u32, (usize, Option<Instruction<'_>>)>::default();
    let mut dead = Vec::new();
    for inst in
        binary.functions.values().flat_map(|it| super::instructions(binary.words, it.clone()))
    {
        match set_of(inst) {
            Some(Set::DebugPrintf) => dead.push(inst),
            Some(Set::NonSemantic) if !may_be_bound(inst) => continue,
            set if only_computes(inst, set) && !may_be_bound(inst) => {
                ids.entry(inst.words[2]).or_default().1 = Some(inst)
            }
            _ => {}
        }
        for_each_use(inst, |id| ids.entry(id).or_default().0 += 1);
    }
    while let Some(inst) = dead.pop() {
        words[inst.at] &= !0xffff;
        words[inst.at + 1..inst.end()].fill(0);
        for_each_use(inst, |id| {
            let (uses, definition) = ids.entry(id).or_default();
            *uses -= 1;
            dead.extend(definition.take_if(|_| *uses == 0));
        });
    }

    // Merely listing one of these makes a shader run for each sample.
    let was_only_printed = |id: u32| {
        let builtin = binary.decorations.value(id, Decoration::BuiltIn).and_then(BuiltIn::from_u32);
        matches!(builtin, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
            && ids.get(&id).is_some_and(|&(uses, _)| uses == 0)
    };
    for entry in &binary.entry_points {
        let listed = super::after_string(entry.rest(3));
        let mut end = entry.end() - listed.len();
        words[end..entry.end()].fill(1 << 16 | Op::NoLine as u32);
        for &id in listed.iter().filter(|&&id| !was_only_printed(id)) {
            (words[end], end) = (id, end + 1);
        }
        words[entry.at] = ((end - entry.at) as u32) << 16 | Op::EntryPoint as u32;
    }
    words
}

/// Whether the instruction has a result and no effect.
fn only_computes(inst: Instruction<'_>, set: Option<Set>) -> bool {
    use Op::*;
    let is_between = |first: Op, last: Op| (first as u32..=last as u32).contains(&inst.opcode());
    inst.words.len() > 2
        && match inst.op {
            Load | AccessChain | InBoundsAccessChain | ArrayLength | CopyLogical => true,
            ImageWrite | Nop => false,
            ExtInst => {
                let op = inst.optional(4).and_then(GlslStd450Op::from_u32);
                set == Some(Set::Glsl)
                    && !matches!(op, Some(GlslStd450Op::Modf | GlslStd450Op::Frexp))
            }
            // Composites, images, conversions, arithmetic, comparisons, bits and derivatives.
            _ => {
                is_between(VectorExtractDynamic, FwidthCoarse)
                    || is_between(GroupNonUniformElect, GroupNonUniformQuadSwap)
            }
        }
}

/// Where the grammar is more than ids and numbers, any word may be an id.
fn for_each_use(inst: Instruction<'_>, mut visit: impl FnMut(u32)) {
    let grammar = INSTRUCTION_TABLE.lookup_opcode(inst.opcode());
    let mut at = 1;
    for operand in grammar.map_or(&[][..], |grammar| grammar.operands) {
        match (operand.kind, operand.quantifier) {
            (OperandKind::LiteralInteger, OperandQuantifier::ZeroOrMore) => return,
            (_, OperandQuantifier::ZeroOrMore) => break,
            (OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics, _) => {
                inst.optional(at).into_iter().for_each(&mut visit)
            }
            (
                OperandKind::IdResultType
                | OperandKind::IdResult
                | OperandKind::LiteralInteger
                | OperandKind::LiteralExtInstInteger
                | OperandKind::ImageOperands,
                _,
            ) => {}
            _ => break,
        }
        at += 1;
    }
    inst.rest(at).iter().copied().for_each(visit);
}
