//! Loads and stores of neighbouring values in a raw or structured buffer.

use super::{Former, is_pure};
use dxilc_llvm_glue::{Opcode, Type, Value};
use dxilc_shader_ir::Result;
use rustc_hash::FxHashMap;

/// What the accesses of one vector share: the handle, a structured buffer's element, the part of the
/// offset that is no constant, and the type of a lane.
type Origin<'c> = (Value<'c>, Option<Value<'c>>, Option<Value<'c>>, Type<'c>);

#[derive(Clone, Copy)]
struct Access<'c> {
    call: Value<'c>,
    origin: Origin<'c>,
    /// In bytes.
    start: u32,
    count: usize,
}

impl Access<'_> {
    fn end(&self) -> u32 {
        self.start.wrapping_add(self.count as u32 * self.origin.3.bits() / 8)
    }
}

/// Accesses of which each starts where the last one ends.
#[derive(Default)]
struct Run<'c> {
    accesses: Vec<Access<'c>>,
    length: usize,
}

impl<'c> Run<'c> {
    /// Gives the run so far if the access starts another.
    fn add(&mut self, next: Access<'c>, most_lanes: usize) -> Option<Self> {
        let follows = |last: &Access<'c>| last.origin == next.origin && last.end() == next.start;
        let fits =
            self.accesses.last().is_none_or(follows) && self.length + next.count <= most_lanes;
        let ended = (!fits).then(|| std::mem::take(self));
        self.accesses.push(next);
        self.length += next.count;
        ended
    }

    /// The handle, the index and the offset of the first, and its alignment.
    fn operands(&self) -> ([Value<'c>; 3], Value<'c>) {
        let call = self.accesses[0].call;
        ([1, 2, 3].map(|at| call.operand(at)), call.operand(call.arguments().len() - 1))
    }
}

impl<'c> Former<'_, '_, 'c> {
    fn access(&self, call: Value<'c>, name: &str) -> Option<Access<'c>> {
        self.op_of(call).filter(|op| op.name == name)?;
        let ty = call.ty().fields().next().unwrap_or_else(|| call.operand(4).ty());
        let mask = call.operand(call.arguments().len() - 2).as_int()?;
        let is_value = |user: Value<'c>| {
            user.opcode() == Some(Opcode::ExtractValue)
                && mask >> user.aggregate_indices()[0] & 1 != 0
        };
        (self.is_lane_type(ty) && (mask + 1).is_power_of_two() && call.users().all(is_value))
            .then_some(())?;
        let element = (!call.operand(3).is_undefined()).then(|| call.operand(2));
        let (base, start) = self.split_offset(call.operand(if element.is_some() { 3 } else { 2 }));
        let origin = (call.operand(1), element, base, ty);
        Some(Access { call, origin, start, count: mask.count_ones() as usize })
    }

    /// An offset as a value and a constant.
    fn split_offset(&self, mut offset: Value<'c>) -> (Option<Value<'c>>, u32) {
        let mut sum = 0u32;
        while let Some(opcode @ (Opcode::Add | Opcode::Or)) = offset.opcode()
            && let Some(term) = offset.operand(1).as_int()
            && (opcode == Opcode::Add
                || term & !offset.operand(0).known_zero_bits(self.writer.module) == 0)
        {
            (offset, sum) = (offset.operand(0), sum.wrapping_add(term as u32));
        }
        offset.as_int().map_or((Some(offset), sum), |it| (None, sum.wrapping_add(it as u32)))
    }

    pub(super) fn join_loads(&mut self, code: &[Value<'c>]) -> Result<()> {
        let (mut open, mut runs) = (FxHashMap::<_, Run<'c>>::default(), Vec::new());
        for load in code.iter().filter_map(|&it| self.access(it, "RawBufferLoad")) {
            let writes = self.places[&load.call].writes;
            runs.extend(open.entry((load.origin, writes)).or_default().add(load, self.most_lanes));
        }
        runs.extend(open.into_values());
        runs.sort_by_key(|run| self.places[&run.accesses[0].call].position);
        for run in runs.iter().filter(|run| run.length > 1) {
            let (first, ([handle, index, offset], alignment)) = (run.accesses[0], run.operands());
            self.writer.builder.position_before(first.call);
            let (op, ty) =
                (self.standard("RawBufferVectorLoad"), first.origin.3.vector(run.length as u32));
            let loaded = self.call(op, ty, &[handle, index, offset, alignment])?;
            let vector = self.writer.builder.extract(loaded, 0);
            let mut lanes = &self.spread(vector, run.length, self.places[&first.call])[..];
            for load in &run.accesses {
                for field in load.call.users() {
                    self.retire(field, lanes[field.aggregate_indices()[0] as usize]);
                }
                self.replaced.insert(load.call);
                lanes = &lanes[load.count..];
            }
        }
        Ok(())
    }

    pub(super) fn join_stores(&mut self, code: &[Value<'c>]) -> Result<()> {
        let (mut open, mut runs) = (Run::default(), Vec::new());
        for &instruction in code.iter().filter(|&&it| !is_pure(it) || it.may_write_memory()) {
            match self.access(instruction, "RawBufferStore") {
                Some(store) => runs.extend(open.add(store, self.most_lanes)),
                None => runs.push(std::mem::take(&mut open)),
            }
        }
        for run in runs.iter().chain([&open]).filter(|run| run.length > 1) {
            let values = |store: &Access<'c>| {
                Vec::from_iter(store.call.operands().skip(4).take(store.count))
            };
            let last = run.accesses[run.accesses.len() - 1].call;
            let vector = self.gather(&Vec::from_iter(run.accesses.iter().flat_map(values)), last);
            let ([handle, index, offset], alignment) = run.operands();
            self.writer.builder.position_before(last);
            let op = self.standard("RawBufferVectorStore");
            self.call(op, vector.ty(), &[handle, index, offset, vector, alignment])?;
            self.replaced.extend(run.accesses.iter().map(|store| store.call));
        }
        Ok(())
    }
}
