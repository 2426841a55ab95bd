//! Pointers and descriptors whose variable is chosen at run time.

use super::{Lowerer, Result, Stop};
use dxilc_llvm_glue::{Opcode, Value};
use rustc_hash::FxHashSet;

/// DXIL cannot choose between resources or objects at run time, and SPIR-V can. An instruction that meets
/// such a choice stops, and is then lowered once for each variable, behind a test for that variable.
#[derive(Default)]
pub struct Choices<'c> {
    /// What stopped the instruction, and the variables that it may stand for.
    pub open: Option<(Value<'c>, Vec<u32>)>,
    pub assumed: Vec<(Value<'c>, u32)>,
    /// The blocks whose phis may still get edges.
    pub loop_headers: FxHashSet<dxilc_llvm_glue::BasicBlock<'c>>,
}

impl<'c> Lowerer<'_, 'c> {
    /// The variable that `root` stands for. If that is decided only at run time, the instruction stops as
    /// [`Stop::Undecided`]; `fits` tells which variables it could be.
    #[inline]
    pub(crate) fn decide(
        &mut self,
        root: Value<'c>,
        fits: impl Fn(&Self, u32) -> bool,
    ) -> Result<u32> {
        match root.as_int() {
            Some(variable) if variable < self.memory.variable_count().into() => Ok(variable as u32),
            _ => self.decide_late(root, &fits),
        }
    }

    #[cold]
    fn decide_late(&mut self, root: Value<'c>, fits: &dyn Fn(&Self, u32) -> bool) -> Result<u32> {
        if let Some(&(_, variable)) = self.choices.assumed.iter().find(|assumed| assumed.0 == root)
        {
            return Ok(variable);
        }
        let mut variables = match self.constants_behind(root) {
            Some(variables) => variables,
            None => (0..self.memory.variable_count()).collect(),
        };
        self.spend(variables.len())?;
        variables.retain(|&variable| {
            (1..self.memory.variable_count()).contains(&variable) && fits(self, variable)
        });
        if variables.is_empty() {
            return Err(Stop::invalid(
                "the pointer or descriptor comes from no variable of its kind",
            ));
        }
        self.choices.open = Some((root, variables));
        Err(Stop::Undecided)
    }

    /// The constants that finished phis and selects choose among, in order.
    fn constants_behind(&self, value: Value<'c>) -> Option<Vec<u32>> {
        let (mut pending, mut seen, mut constants) =
            (vec![value], FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            match value.opcode() {
                _ if !seen.insert(value) => {}
                Some(Opcode::Select) => pending.extend(value.operands().skip(1)),
                Some(Opcode::Phi) if !self.choices.loop_headers.contains(&value.block()) => {
                    pending.extend(value.operands())
                }
                _ => constants.push(value.as_int()? as u32),
            }
        }
        constants.sort_unstable();
        Some(constants)
    }
}
