//! Tessellation control shaders. SPIR-V has one function, whose invocations share all outputs and meet at
//! barriers. DXIL has two without barriers: one for each control point, and then one for the patch.
//!
//! The patch function runs every invocation, each with its id as a constant, and keeps what the per-patch
//! outputs need. The point function runs its own invocation and keeps what its vertex needs; if that depends
//! on other invocations, it runs them all too. Writes to resources happen in the patch function, unless a
//! vertex depends on them: those up to the last store to a vertex then move to the point function.

use super::Source;
use super::effects::{self, Calls};
use super::phases::{self, Cut, Invocation, Phases};
use super::shared_outputs::Output;
use super::slice::Slice;
use crate::read::{Function, Instruction};
use crate::state::{Lanes, Lowerer, Pointer, Result, Stop, Variable};
use dxilc_llvm_glue::{BasicBlock, Value};
use dxilc_shader_ir::{Direction, Intrinsic};
use rspirv::spirv::Scope;

const MOST_POINTS: u32 = 32;

#[derive(Default)]
pub struct State<'c> {
    /// Whether there is memory for the vertices of all invocations, or for one.
    has_all_vertices: bool,
    is_patch_function: bool,
    barriers: Vec<Cut<'c>>,
    vertex_stores: Vec<BasicBlock<'c>>,
    writes_other_vertex: bool,
    /// Values read from outputs that another invocation may have written.
    shared_reads: Vec<Value<'c>>,
    /// A value read from a vertex, and the same as the point function left it.
    vertex_reads: Vec<(Value<'c>, Value<'c>)>,
}

/// What one invocation showed of how the work is to be divided.
struct Division {
    needs_all_invocations: bool,
    /// The last phase that stores to a vertex; `None` if the phases are not fixed.
    last_vertex_phase: Option<usize>,
    point_function_writes: bool,
    /// The resources that may be written after they are read.
    overwritten: Vec<u64>,
}

impl Division {
    fn is_after_vertices<'c>(&self, phases: Option<&Phases<'c>>, instruction: Value<'c>) -> bool {
        let phase = phases.and_then(|phases| phases.get(&instruction.block()));
        phase.zip(self.last_vertex_phase).is_some_and(|(&phase, last)| phase > last)
    }
}

pub(super) fn lower(source: &mut Source<'_, '_>, name: &str) -> Result<()> {
    let division = source.function(name, |lowerer, body| lowerer.lone_point_function(body))?;
    if division.needs_all_invocations {
        source.function(name, |lowerer, body| lowerer.shared_point_function(body))?;
    }
    let patch_function = format!("{name}_patch");
    source.function(&patch_function, |lowerer, body| lowerer.patch_function(body, &division))?;
    if let Some(tessellation) = &mut source.modes.tessellation {
        tessellation.patch_function = Some(patch_function);
    }
    Ok(())
}

fn cannot_divide() -> Stop {
    Stop::unsupported(
        "Direct3D computes each control point apart and the patch after them, and here more than one of these depends on what the shader writes to a buffer or image",
    )
}

impl<'c> Lowerer<'_, 'c> {
    fn output_points(&self) -> Result<u32> {
        match self.io.modes.tessellation.as_ref().map_or(0, |state| state.output_points) {
            points @ 1..=MOST_POINTS => Ok(points),
            points => Err(Stop::unsupported(format!(
                "the patch has {points} points, and Direct3D takes 1 to {MOST_POINTS}"
            ))),
        }
    }

    fn prepare_outputs(&mut self) -> Result<()> {
        let vertices = if self.staged.control.has_all_vertices { self.output_points()? } else { 1 };
        self.declare_patch_position(Direction::Output)?;
        for index in 0..self.declare_shared_outputs()? {
            let output = self.staged.outputs[index];
            self.give_memory(index, if output.io.arrayed { vertices } else { 1 }, false)?;
            let Some(lanes) = self.initial_value(&output)? else { continue };
            let parts: Vec<_> = lanes.chunks(output.scalars.max(1) as usize).collect();
            let lanes: Lanes<'c> = match self.io.invocation {
                Some(id) if !parts.is_empty() => (0..parts[0].len())
                    .map(|at| self.code.pick(&Vec::from_iter(parts.iter().map(|it| it[at])), id))
                    .collect(),
                _ => lanes.clone(),
            };
            self.fill_memory(index, &lanes);
        }
        Ok(())
    }

    fn run_invocation(&mut self, body: &Function, id: Value<'c>) -> Result<Invocation<'c>> {
        // Once they are interleaved, no invocation dominates another, so they can share no value.
        let (start, outer) = (Cut::here(self.code), self.code.enter_scope());
        self.io.invocation = Some(id);
        self.memory.forget_local_arrays();
        self.invoke(body)?;
        self.code.leave_scope(outer);
        let barriers = std::mem::take(&mut self.staged.control.barriers);
        Ok(Invocation { start, barriers, end: Cut::here(self.code) })
    }

    /// Runs every invocation, and then stores the outputs of `vertex`, or with `None` those of the patch.
    fn run_all(
        &mut self,
        body: &Function,
        vertex: Option<Value<'c>>,
    ) -> Result<Option<Phases<'c>>> {
        self.staged.control.has_all_vertices = true;
        self.prepare_outputs()?;
        let invocations = (0..self.output_points()?)
            .map(|id| self.run_invocation(body, self.code.word(id)))
            .collect::<Result<Vec<_>>>()?;
        self.store_outputs_and_return(vertex)?;
        Ok(phases::interleave(self.code, &invocations))
    }

    fn store_outputs_and_return(&mut self, vertex: Option<Value<'c>>) -> Result<()> {
        for index in 0..self.staged.outputs.len() {
            let output = self.staged.outputs[index];
            if output.is_written && output.io.arrayed == vertex.is_some() {
                let lanes = self.load_element(&output, vertex.unwrap_or(self.code.word(0)))?;
                let stores = self.encode_from(&output, 0, &lanes);
                self.emit_final_stores(&stores);
            }
        }
        self.code.raw.ret(None);
        Ok(())
    }

    fn lone_point_function(&mut self, body: &Function) -> Result<Division> {
        let id = self.code.call(Intrinsic::ControlPoint, &[]);
        self.io.invocation = Some(id);
        self.prepare_outputs()?;
        let invocation = self.run_invocation(body, id)?;
        self.store_outputs_and_return(Some(self.code.word(0)))?;

        let (state, mut phases) = (std::mem::take(&mut self.staged.control), Phases::default());
        let phases = invocation.straight_path(&mut phases).map(|_| &phases);
        let calls = Calls::of(self.options.table(), self.current_function());
        let mut slice = Slice::new(self.current_function());
        slice.keep(self, calls.always_kept)?;
        let stale = effects::following(self, &calls.writes, &calls.reads)?;
        let overwritten = effects::following(self, &calls.reads, &calls.writes)?;
        let mut division = Division {
            needs_all_invocations: state.writes_other_vertex,
            last_vertex_phase: phases.map(|phases| {
                *state.vertex_stores.iter().filter_map(|it| phases.get(it)).max().unwrap_or(&0)
            }),
            point_function_writes: calls.writes.iter().chain(&stale).any(|&it| slice.contains(it)),
            overwritten: overwritten
                .into_iter()
                .filter_map(|it| effects::resource(self.options.table(), it))
                .collect(),
        };
        if division.point_function_writes {
            let is_early = |&write: &Value<'c>| !division.is_after_vertices(phases, write);
            slice.keep(self, calls.writes.into_iter().filter(is_early))?;
        }
        // Only after a barrier may an invocation count on what another has written.
        division.needs_all_invocations |= !invocation.barriers.is_empty()
            && state.shared_reads.iter().any(|&read| {
                slice.contains(read) && phases.is_none_or(|it| it.get(&read.block()) != Some(&0))
            });
        if division.needs_all_invocations && division.point_function_writes {
            return Err(cannot_divide());
        }
        slice.cut_out(self);
        Ok(division)
    }

    fn shared_point_function(&mut self, body: &Function) -> Result<()> {
        self.run_all(body, Some(self.code.call(Intrinsic::ControlPoint, &[])))?;
        let calls = Calls::of(self.options.table(), self.current_function());
        let mut slice = Slice::new(self.current_function());
        slice.keep(self, calls.always_kept)?;
        let stale = effects::following(self, &calls.writes, &calls.reads)?;
        if calls.writes.iter().chain(&stale).any(|&call| slice.contains(call)) {
            return Err(cannot_divide());
        }
        slice.cut_out(self);
        Ok(())
    }

    fn patch_function(&mut self, body: &Function, division: &Division) -> Result<()> {
        self.staged.control.is_patch_function = true;
        let phases = self.run_all(body, None)?;
        let is_late = |instruction| division.is_after_vertices(phases.as_ref(), instruction);
        for &(read, finished) in &self.staged.control.vertex_reads {
            if is_late(read) {
                read.replace_uses(finished);
            }
        }

        let calls = Calls::of(self.options.table(), self.current_function());
        let is_done = |&call: &Value<'c>| division.point_function_writes && !is_late(call);
        let (done, writes): (Vec<_>, Vec<_>) = calls.writes.into_iter().partition(is_done);
        let mut slice = Slice::new(self.current_function());
        slice.keep(self, calls.always_kept.into_iter().chain(writes))?;
        self.spend(calls.reads.len() * division.overwritten.len() / 16)?;
        let stale = calls.reads.iter().filter(|&read| {
            is_done(read)
                && effects::resource(self.options.table(), *read)
                    .is_some_and(|it| division.overwritten.contains(&it))
        });
        let has_lost_phases = phases.is_none() && division.last_vertex_phase.is_some();
        if done.iter().chain(stale).any(|&call| slice.contains(call))
            || has_lost_phases && !done.is_empty()
        {
            return Err(cannot_divide());
        }
        slice.cut_out(self);
        Ok(())
    }

    pub(super) fn control_barrier(&mut self, inst: Instruction<'_>) -> Result<()> {
        let scope = Scope::from_u32(self.constant_word(inst.word(1)?)?);
        if !matches!(scope, Some(Scope::Subgroup | Scope::Invocation)) {
            self.staged.control.barriers.push(Cut::here(self.code));
        }
        Ok(())
    }

    /// Where a pointer's vertex is in memory, and whether it is surely the invocation's own.
    fn vertex_of(&self, pointer: &Pointer<'c>) -> (Value<'c>, bool) {
        let state = &self.staged.control;
        let place = if state.has_all_vertices { pointer.index } else { self.code.word(0) };
        (place, Some(pointer.index) == self.io.invocation)
    }

    pub(super) fn load_control_output(
        &mut self,
        output: &Output<'c>,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
    ) -> Result<Lanes<'c>> {
        let (code, (vertex, is_own)) = (self.code, self.vertex_of(pointer));
        // Each value is an instruction of its own, so that it can be found and replaced.
        let lanes: Lanes<'c> = self
            .load_memory(output, vertex, pointer)?
            .into_iter()
            .map(|lane| code.count(code.raw.freeze(lane)))
            .collect();
        if !(is_own && output.io.arrayed) {
            self.staged.control.shared_reads.extend(&lanes);
        }
        if self.staged.control.is_patch_function && output.io.arrayed {
            let mut travels = true;
            let finished = self.gather(pointer, variable, |this, place, leaf| {
                let wire = this.wire_of(output.io, place)?;
                travels &= wire.varying.is_some();
                let Some(varying) = wire.varying else { return Ok(leaf.zero()) };
                Ok(this.decode(leaf, |word| {
                    let place = [code.word(varying), code.word(wire.component + word), vertex];
                    code.call_as(Intrinsic::OutputOfVertex, this.varying_type(varying), &place)
                }))
            })?;
            let points = self.output_points()?.into();
            if travels && vertex.as_int().is_none_or(|vertex| vertex < points) {
                self.staged.control.vertex_reads.extend(lanes.iter().copied().zip(finished));
            }
        }
        Ok(lanes)
    }

    pub(super) fn store_control_output(
        &mut self,
        output: &Output<'c>,
        pointer: &Pointer<'c>,
        lanes: &[Value<'c>],
    ) {
        let (vertex, is_own) = self.vertex_of(pointer);
        self.store_memory(output, vertex, pointer, lanes);
        if self.options.place_code {
            let first = output.io.first_wire.saturating_add(pointer.offset.constant);
            self.note_shared_store(first..first.saturating_add(lanes.len() as u32));
        }
        if output.io.arrayed {
            self.staged.control.writes_other_vertex |= !is_own;
            self.staged.control.vertex_stores.push(self.code.raw.block());
        }
    }
}
