//! `unroll-small-loops`: writes out a short loop of straight code whose count is a constant, so that
//! its indices and weights fold.
//!
//! LLVM's `loop-unroll` takes longer for one loop than all other passes for a whole shader, and its time
//! grows with the square of their number. It is kept for the loops that have a hint.

use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Attributes, Block, Census, Opcode, Value};
use dxilc_shader_ir::Result;
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass = Pass {
    name: "unroll-small-loops",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run,
};

/// The most that the copies of one loop may cost, which is about where DXC stops.
const MAX_COST: usize = 150;

/// A header that tests, and at most one more block, which leads back to it.
struct Loop<'c> {
    latch: Block<'c>,
    branch: Value<'c>,
    exit: Block<'c>,
    /// Each phi, with its first value and its next.
    phis: Vec<[Value<'c>; 3]>,
    /// One round, without phis and branches.
    code: Vec<Value<'c>>,
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    let mut changed = false;
    for function in unit.module.definitions() {
        let mut unrolled = false;
        for header in function.blocks() {
            if let Some(found) = Loop::at(header)
                && let Some(repeats) = found.repeats(&editor)
            {
                found.unroll(&editor, repeats);
                unrolled = true;
            }
        }
        if unrolled {
            function.remove_unreachable_blocks();
            changed = true;
        }
    }
    Ok(changed)
}

impl<'c> Loop<'c> {
    fn at(header: Block<'c>) -> Option<Self> {
        let is_phi = |it: &Value<'c>| it.opcode() == Some(Opcode::Phi);
        header.first().filter(|first| is_phi(first) && first.operand_count() == 2)?;
        let branch = header.terminator().filter(|it| it.opcode() == Some(Opcode::Br))?;
        let leads_back = |block: &Block<'c>| {
            *block == header
                || (block.successors().eq([header]) && block.predecessors().eq([header]))
        };
        let latch = branch.successors().find(leads_back)?;
        let exit = branch.successors().find(|block| !leads_back(block))?;
        let back_edge = latch.terminator()?;
        if back_edge.has_metadata() {
            return None;
        }

        let edges = |phi: Value<'c>| {
            let from = |inside| phi.incoming().find(|edge| (edge.1 == latch) == inside);
            Some([phi, from(false)?.0, from(true)?.0])
        };
        let phis: Vec<_> =
            header.instructions().take_while(is_phi).map(edges).collect::<Option<_>>()?;
        let rest = latch.instructions().filter(|_| latch != header);
        let code = header
            .instructions()
            .skip(phis.len())
            .chain(rest)
            .filter(|&it| it != branch && it != back_edge);
        let code: Vec<_> = code.collect();
        let is_unique = |it: &Value<'c>| {
            matches!(it.opcode(), Some(Opcode::Phi | Opcode::Alloca))
                || it
                    .callee()
                    .is_some_and(|callee| callee.attributes().contains(Attributes::NO_DUPLICATE))
        };
        (!code.iter().any(is_unique)).then_some(Self { latch, branch, exit, phis, code })
    }

    /// How often the loop goes back to its header, if that is known and few enough.
    fn repeats(&self, editor: &Editor<'_, 'c>) -> Option<usize> {
        let size: usize = self.code.iter().map(|&it| cost(it)).sum();
        let stays_if = u64::from(self.branch.successors().next() == Some(self.latch));
        let mut known: Vec<_> =
            self.phis.iter().filter(|it| it[1].is_constant()).map(|it| (it[0], it[1])).collect();
        for repeats in 0..=MAX_COST / size.max(1) {
            if fold(editor, self.branch.condition()?, &known, 3)?.as_int()? != stays_if {
                return Some(repeats);
            }
            let step =
                |&[phi, _, next]: &[Value<'c>; 3]| Some((phi, fold(editor, next, &known, 2)?));
            known = self.phis.iter().filter_map(step).collect();
        }
        None
    }

    /// The copies go at the top of the header, whose own code then runs the last test's round.
    fn unroll(&self, editor: &Editor<'_, 'c>, repeats: usize) {
        let last_phi = self.phis[self.phis.len() - 1][0];
        editor.position_before(last_phi.next().expect("a block ends in a terminator"));
        let mut current: FxHashMap<_, _> = self.phis.iter().map(|it| (it[0], it[1])).collect();
        for _ in 0..repeats {
            for &instruction in &self.code {
                let copy = editor.copy(instruction);
                for (index, operand) in instruction.operands().enumerate() {
                    if let Some(&value) = current.get(&operand) {
                        copy.set_operand(index, value);
                    }
                }
                current.insert(instruction, copy);
            }
            let step =
                |&[phi, _, next]: &[Value<'c>; 3]| (phi, *current.get(&next).unwrap_or(&next));
            current.extend(self.phis.iter().map(step).collect::<Vec<_>>());
        }
        for &[phi, ..] in &self.phis {
            phi.replace(current[&phi]);
        }
        editor.position_before(self.branch);
        editor.jump(self.exit);
        self.branch.erase();
    }
}

/// A call counts its operands, so a loop of texture samples is short only if it has few rounds.
fn cost(instruction: Value<'_>) -> usize {
    match instruction.opcode() {
        Some(Opcode::Call) => instruction.operand_count(),
        Some(Opcode::ExtractValue | Opcode::BitCast) => 0,
        _ => 1,
    }
}

/// The constant that a value is, given those of some phis. The builder folds, and so builds nothing.
fn fold<'c>(
    editor: &Editor<'_, 'c>,
    value: Value<'c>,
    known: &[(Value<'c>, Value<'c>)],
    depth: u32,
) -> Option<Value<'c>> {
    use Opcode::*;
    let is_number = |it: &Value<'c>| it.as_int().or(it.as_float_bits()).is_some();
    let operand = |at| fold(editor, value.operand(at), known, depth.checked_sub(1)?);
    let folded = match value.opcode() {
        None => value,
        Some(Phi) => known.iter().find(|it| it.0 == value)?.1,
        Some(opcode @ (Add | Sub | Mul | Shl | LShr | AShr | FAdd | FSub | FMul)) => {
            editor.binary(opcode, operand(0)?, operand(1)?)
        }
        Some(ICmp) => editor.compare_ints(value.int_predicate(), operand(0)?, operand(1)?),
        Some(FCmp) => editor.compare_floats(value.float_predicate(), operand(0)?, operand(1)?),
        Some(_) => return None,
    };
    Some(folded).filter(is_number)
}
