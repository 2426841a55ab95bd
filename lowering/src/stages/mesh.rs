//! Mesh shaders. DXIL's outputs cannot be read, a primitive's indices are stored together, and one call that
//! sets the counts must dominate every store.
//!
//! A first try stores straight to the outputs and notes which of them that does not suit. Those get
//! workgroup memory on the next.

use super::shared_outputs::Output;
use super::{Source, graph};
use crate::Flip;
use crate::read::{Function, Instruction};
use crate::state::{Array, Lanes, Lowerer, Pointer, Result, Stop, Wire, wrong_types};
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, Value};
use dxilc_shader_ir::{Intrinsic, Meaning, Primitive, Rate, Stage};
use rspirv::spirv::BuiltIn;

/// How an output variable is stored.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Route {
    #[default]
    Direct,
    /// To workgroup memory as well, from which it is read.
    Mirrored,
    /// To workgroup memory alone, which is copied out at the end.
    Deferred,
}

#[derive(Default)]
pub struct State<'c> {
    /// For each output, its route in this try and the one that it turned out to need.
    routes: Vec<Route>,
    needed: Vec<Route>,
    count_calls: Vec<Value<'c>>,
    /// The counts of vertices and primitives, for copying deferred outputs.
    shared_counts: Option<Array<'c>>,
}

pub(super) fn lower(source: &mut Source<'_, '_>, name: &str) -> Result<()> {
    let mut routes = Vec::new();
    while let Some(needed) = source.function(name, |it, body| it.mesh_shader(body, routes))? {
        routes = needed;
    }
    Ok(())
}

impl<'c> Lowerer<'_, 'c> {
    /// Returns other routes, if the outputs need them.
    fn mesh_shader(
        &mut self,
        body: &Function,
        mut routes: Vec<Route>,
    ) -> Result<Option<Vec<Route>>> {
        self.receive_payload()?;
        routes.resize(self.declare_shared_outputs()?, Route::Direct);
        for (output, route) in self.staged.outputs.iter().zip(&mut routes) {
            if self.memory.variables[output.number as usize].initializer.is_some() {
                *route = Route::Deferred;
            }
        }
        (self.staged.mesh.needed, self.staged.mesh.routes) = (routes.clone(), routes);
        self.prepare_mesh_memory()?;
        self.invoke(body)?;
        self.copy_deferred_outputs()?;
        self.code.raw.ret(None);
        if self.code.is_ill_typed() {
            return Err(wrong_types());
        }
        if !self.count_once() {
            self.staged.mesh.needed.fill(Route::Deferred);
        }
        let State { routes, needed, .. } = std::mem::take(&mut self.staged.mesh);
        Ok((needed != routes).then_some(needed))
    }

    fn is_first_invocation(&self) -> Value<'c> {
        self.code.equals(self.code.call(Intrinsic::ThreadIndexInGroup, &[]), 0)
    }

    fn is_indices(&self, output: &Output<'c>) -> bool {
        use BuiltIn::*;
        output.scalars > 0
            && matches!(
                self.io.wires[output.io.first_wire as usize].builtin,
                Some(
                    PrimitivePointIndicesEXT
                        | PrimitiveLineIndicesEXT
                        | PrimitiveTriangleIndicesEXT
                )
            )
    }

    /// Which of the two counts applies to an output, and the most that it can be.
    fn count_of(&self, output: &Output<'c>) -> (u32, u32) {
        let wires = &self.io.wires[output.io.first_wire as usize..][..output.scalars as usize];
        let mut varyings = wires.iter().filter_map(|wire| wire.varying);
        let is_of_primitives = self.is_indices(output)
            || varyings.any(|varying| self.io.varyings[varying as usize].rate == Rate::Primitive);
        let most =
            self.io.modes.mesh.map_or([0; 2], |mesh| [mesh.max_vertices, mesh.max_primitives]);
        (is_of_primitives.into(), most[usize::from(is_of_primitives)])
    }

    fn prepare_mesh_memory(&mut self) -> Result<()> {
        let code = self.code;
        for index in 0..self.staged.outputs.len() {
            let output = self.staged.outputs[index];
            if self.staged.mesh.routes[index] == Route::Direct {
                continue;
            }
            self.give_memory(index, self.count_of(&output).1, true)?;
            match self.initial_value(&output)?.zip(self.staged.outputs[index].memory) {
                Some((lanes, memory)) if lanes.iter().all(|&lane| lane == lane.ty().zero()) => {
                    self.clear_shared(memory)
                }
                Some((lanes, _)) => {
                    code.when(self.is_first_invocation(), || self.fill_memory(index, &lanes))
                }
                None => continue,
            }
            self.shared_memory_barrier();
        }
        if self.staged.mesh.routes.contains(&Route::Deferred) {
            self.staged.mesh.shared_counts = Some(self.shared_words(2));
            self.share_counts([code.word(0); 2]);
        }
        Ok(())
    }

    fn share_counts(&self, counts: [Value<'c>; 2]) {
        let (code, Some(memory)) = (self.code, self.staged.mesh.shared_counts) else { return };
        code.when(self.is_first_invocation(), || {
            counts
                .into_iter()
                .zip(0..)
                .for_each(|(count, at)| memory.write(code, code.word(at), count, false))
        });
    }

    pub(super) fn set_mesh_outputs(&mut self, inst: Instruction<'_>) -> Result<()> {
        if self.stage() != Stage::Mesh {
            return Err(Stop::invalid("only a mesh shader counts its outputs"));
        }
        let counts = [self.index(inst.word(1)?)?, self.index(inst.word(2)?)?];
        self.share_counts(counts);
        // A workgroup that sets no counts has no output, so setting zeros says nothing.
        if counts != [self.code.word(0); 2] {
            self.staged.mesh.count_calls.push(self.code.call(Intrinsic::MeshCounts, &counts));
        }
        Ok(())
    }

    fn need(&mut self, index: usize, route: Route) {
        let needed = &mut self.staged.mesh.needed[index];
        *needed = route.max(*needed);
    }

    pub(super) fn load_mesh_output(
        &mut self,
        index: usize,
        pointer: &Pointer<'c>,
    ) -> Result<Lanes<'c>> {
        self.need(index, Route::Mirrored);
        let output = self.staged.outputs[index];
        self.load_memory(&output, pointer.index, pointer)
    }

    pub(super) fn store_mesh_output(
        &mut self,
        index: usize,
        pointer: &Pointer<'c>,
        lanes: &[Value<'c>],
    ) -> Result<()> {
        let (code, output) = (self.code, self.staged.outputs[index]);
        self.store_memory(&output, pointer.index, pointer, lanes);
        if self.staged.mesh.routes[index] == Route::Deferred {
            return Ok(());
        }
        // DXIL names an output's component by a constant, so a dynamic one is a test for each.
        let starts = (output.scalars + 1).saturating_sub(lanes.len() as u32);
        for (condition, start) in pointer.offset.candidates(code, starts) {
            let mut is_stored = Ok(true);
            code.when(condition, || {
                is_stored = self.emit_mesh_output(&output, start, lanes, pointer.index)
            });
            if !is_stored? {
                self.need(index, Route::Deferred);
            }
            self.spend(lanes.len())?;
        }
        Ok(())
    }

    /// Returns false if these scalars cannot be stored without others of their element.
    fn emit_mesh_output(
        &mut self,
        output: &Output<'c>,
        start: u32,
        lanes: &[Value<'c>],
        element: Value<'c>,
    ) -> Result<bool> {
        let is_whole = lanes.len() == output.scalars as usize;
        if self.is_indices(output) {
            return if is_whole {
                self.emit_indices(lanes, element).map(|()| true)
            } else {
                Ok(false)
            };
        }
        let mut stores = self.encode_from(output, start, lanes);
        let has_position = |axis| self.find_store(&stores, Meaning::Position, axis).is_some();
        if self.options.flip_z != Flip::Never && has_position(2) != has_position(3) {
            return Ok(false);
        }
        let flips = [self.options.flip_y, self.options.flip_z];
        if flips.iter().any(|flip| matches!(flip, Flip::Viewports(_) | Flip::RuntimeData))
            && self.find_store(&stores, Meaning::Viewport, 0).is_some()
        {
            return Err(Stop::unsupported(
                "a mesh's primitives share vertices, which cannot be flipped for some viewports only",
            ));
        }
        self.flip_position(&mut stores);
        self.emit_stores(&stores, element);
        Ok(true)
    }

    fn emit_indices(&mut self, corners: &[Value<'c>], primitive: Value<'c>) -> Result<()> {
        let code = self.code;
        let [a, b, c] = match (self.io.modes.mesh.map(|mesh| mesh.output), corners) {
            (Some(Primitive::Triangles), &[a, b, c]) => [a, b, c],
            (Some(Primitive::Lines), &[a, b]) => [a, b, code.raw.i32.undef()],
            (Some(Primitive::Points), _) => {
                return Err(Stop::unsupported(
                    "Direct3D's mesh shaders make only lines and triangles",
                ));
            }
            _ => return Err(wrong_types()),
        };
        code.call(Intrinsic::MeshIndices, &[primitive, a, b, c]);
        let has_layer =
            |wire: &Wire| wire.builtin == Some(BuiltIn::Layer) && wire.varying.is_some();
        if self.options.view_index_to_layer && !self.io.wires.iter().any(has_layer) {
            let store = self.view_as_layer(Rate::Primitive)?;
            self.emit_stores(&[store], primitive);
        }
        Ok(())
    }

    fn copy_deferred_outputs(&mut self) -> Result<()> {
        let (code, Some(counts)) = (self.code, self.staged.mesh.shared_counts) else {
            return Ok(());
        };
        self.shared_memory_barrier();
        let threads = self.io.workgroup_size.iter().product();
        for index in 0..self.staged.outputs.len() {
            let output = self.staged.outputs[index];
            if self.staged.mesh.routes[index] != Route::Deferred || !output.is_written {
                continue;
            }
            let (kind, most) = self.count_of(&output);
            let count = code.int_call(
                Intrinsic::UMin,
                &[counts.read(code, code.word(kind), false), code.word(most)],
            );
            let mut copied = Ok(true);
            code.take_turns(threads, count, |element| {
                let lanes = self.load_element(&output, element);
                copied = lanes.and_then(|lanes| self.emit_mesh_output(&output, 0, &lanes, element));
            });
            copied?;
        }
        Ok(())
    }

    /// Leaves one call that sets the counts, ahead of every store. Returns false if a store may come before
    /// one of the shader's calls, so that there is no such place.
    fn count_once(&mut self) -> bool {
        let (code, function) = (self.code, self.current_function());
        let (raw, calls) = (&code.raw, std::mem::take(&mut self.staged.mesh.count_calls));
        if calls.is_empty() {
            raw.position_before(graph::first_instruction(function));
            code.call(Intrinsic::MeshCounts, &[code.word(0); 2]);
            return true;
        }
        for call in &calls {
            call.next().expect("a call is no terminator").split_block();
        }
        let is_store = |it: Value<'c>| {
            matches!(
                it.callee().and_then(Intrinsic::of),
                Some(Intrinsic::Output | Intrinsic::MeshIndices)
            )
        };
        let has_store =
            |blocks: &graph::Blocks<'c>| blocks.iter().any(|it| it.instructions().any(is_store));
        if let [only] = calls[..] {
            let onward =
                |block: BasicBlock<'c>| block.successors().filter(move |_| block != only.block());
            if !has_store(&graph::closure(function.blocks().next(), onward)) {
                return true;
            }
        }
        let before =
            graph::closure(calls.iter().map(|call| call.block()), BasicBlock::predecessors);
        if has_store(&before) {
            return false;
        }

        // The calls only note the counts, and every edge that leaves them behind passes through the real one.
        graph::keep_values_in_memory(code, function);
        let [vertices, primitives, way_on] =
            [(); 3].map(|()| graph::variable(code, function, raw.i32));
        for call in calls {
            raw.position_before(call);
            raw.store(call.operand(0), vertices);
            raw.store(call.operand(1), primitives);
            call.erase();
        }
        let branches: Vec<_> = function
            .blocks()
            .filter(|it| before.contains(it))
            .filter_map(BasicBlock::terminator)
            .collect();
        let (meeting, mut targets) = (function.append_block(), Vec::new());
        for branch in branches {
            let exits: Vec<_> =
                branch.successors().enumerate().filter(|it| !before.contains(&it.1)).collect();
            for (position, target) in exits {
                let edge = function.append_block();
                branch.set_successor(position, edge);
                raw.position_at_end(edge);
                raw.store(code.word(targets.len() as u32), way_on);
                raw.jump(meeting);
                targets.push(target);
            }
        }
        raw.position_at_end(meeting);
        code.call(Intrinsic::MeshCounts, &[vertices, primitives].map(|it| raw.load(raw.i32, it)));
        let Some((&first, others)) = targets.split_first() else {
            raw.ret(None);
            return true;
        };
        let cases = others.iter().zip(1..).map(|(&target, number)| (code.word(number), target));
        raw.switch(raw.load(raw.i32, way_on), first, cases);
        true
    }
}
