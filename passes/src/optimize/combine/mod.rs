//! `combine`: algebra on single instructions and their operands, in one walk.
//!
//! It stands in for LLVM's `instcombine`, which is far slower, knows none of our intrinsics,
//! and makes much that DXIL lacks. Every rule here leaves as many instructions or fewer. Rules that
//! change a float's rounding, or assume that it is finite, need `contract` on all that they touch.
//! None changes what becomes of a NaN in a minimum, a maximum or a power, or splits a multiply-add.

mod constants;
mod floats;
mod integers;
mod math;
mod vectors;

use crate::analysis::survey::Survey;
use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Census, FunctionExt, Opcode, Type, Value};
use dxilc_shader_ir::{Intrinsic, Result};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

pub(crate) const PASS: Pass = Pass { name: "combine", has_work: |_| true, run };

struct Combiner<'a, 'c> {
    editor: Editor<'a, 'c>,
    survey: &'a Survey<'c>,
    void: Type<'c>,
    /// Whether the operand of a phi has died, and is still there.
    has_leftovers: Cell<bool>,
    /// The products that `join_scales` has made. Each lies behind the walk.
    joined: RefCell<FxHashSet<Value<'c>>>,
}

impl<'a, 'c> std::ops::Deref for Combiner<'a, 'c> {
    type Target = Editor<'a, 'c>;

    fn deref(&self) -> &Editor<'a, 'c> {
        &self.editor
    }
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let combiner = Combiner {
        editor: unit.editor(),
        survey: unit.survey,
        void: unit.module.context().void(),
        has_leftovers: Cell::new(false),
        joined: RefCell::default(),
    };
    let mut changed = false;
    for function in unit.module.definitions() {
        let mut visit = |instruction| changed |= combiner.visit(instruction);
        if unit.survey.census.contains(Census::BRANCHES) {
            let blocks = crate::analysis::cfg::reverse_postorder(function);
            blocks.into_iter().flat_map(|block| block.instructions()).for_each(visit);
        } else {
            function.instructions().for_each(&mut visit);
        }
    }
    if combiner.has_leftovers.get() {
        super::remove_dead_code::run(unit);
    }
    Ok(changed)
}

impl<'c> Combiner<'_, 'c> {
    fn visit(&self, mut instruction: Value<'c>) -> bool {
        if !instruction.is_used() {
            match instruction.opcode() {
                Some(Opcode::Br) => return self.branch_on_negation(instruction).is_some(),
                _ if instruction.ty() == self.void || !instruction.is_removable() => return false,
                _ => self.erase_with_operands(instruction),
            }
            return true;
        }
        let mut changed = false;
        while let Some(better) = self.improve(instruction) {
            changed = true;
            let is_new = better.is_instruction() && !better.is_used();
            instruction.replace_uses(better);
            self.erase_with_operands(instruction);
            if !is_new {
                break;
            }
            instruction = better;
        }
        changed
    }

    fn improve(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        use Opcode::*;
        let opcode = instruction.opcode()?;
        match opcode {
            FAdd | FSub | FMul | FDiv | FNeg => self.float_arithmetic(instruction, opcode),
            Call => self.call_of_intrinsic(instruction, self.intrinsic_of(instruction)?),
            ExtractValue => self.constant_field(instruction),
            // These are never poison, so the freeze would only hide them from other rules.
            Freeze if matches!(instruction.operand(0).opcode(), Some(Call | ExtractValue)) => {
                Some(instruction.operand(0))
            }
            Alloca | GetElementPtr | AtomicRMW | AtomicCmpXchg => None,
            _ => {
                // LLVM would search for what it can prove of a float, which is slow and seldom pays.
                let is_on_floats = match opcode {
                    FCmp => !instruction.operands().all(Value::is_constant),
                    Select if instruction.ty().is_float() => {
                        !instruction.operand(0).is_constant()
                            && instruction.operand(1) != instruction.operand(2)
                    }
                    _ => false,
                };
                let simple = (!is_on_floats)
                    .then(|| instruction.simplified())
                    .flatten()
                    .filter(|&it| it != instruction);
                simple.or_else(|| self.integer_arithmetic(instruction, opcode))
            }
        }
    }

    fn intrinsic_of(&self, value: Value<'c>) -> Option<Intrinsic> {
        let callee = value.callee()?;
        let known = self.survey.declarations.iter().find(|it| it.0 == callee);
        known.map_or_else(|| Intrinsic::of(callee), |it| it.1)
    }

    /// The editor, placed to build what replaces an instruction.
    fn at(&self, instruction: Value<'c>) -> &Editor<'_, 'c> {
        self.editor.in_place_of(instruction);
        &self.editor
    }

    /// Rules ask whether a value has one use, so what has died must go at once.
    fn erase_with_operands(&self, instruction: Value<'c>) {
        let mut dead = SmallVec::<[Value<'_>; 8]>::from_slice(&[instruction]);
        while let Some(instruction) = dead.pop() {
            let is_phi = instruction.opcode() == Some(Opcode::Phi);
            let operands: SmallVec<[Value<'_>; 8]> = instruction
                .operands()
                .filter(|&it| it.is_instruction() && it != instruction)
                .collect();
            self.joined.borrow_mut().remove(&instruction);
            instruction.erase();
            for operand in operands.into_iter().filter(|it| !it.is_used() && it.is_removable()) {
                // A phi's operand may lie ahead, where the walk is about to go.
                if is_phi {
                    self.has_leftovers.set(true);
                } else if !dead.contains(&operand) {
                    dead.push(operand);
                }
            }
        }
    }
}
