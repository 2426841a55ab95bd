//! Writing outputs, at the end of the shader or at each vertex that a geometry shader emits. Until then
//! they are ordinary variables, since SPIR-V may read an output back and DXIL may not.

use crate::Flip;
use crate::read::{Instruction, Usage, Writes};
use crate::state::{Home, Lowerer, Result, Stop, Val, Wire};
use dxilc_llvm_glue::{Opcode, Value};
use dxilc_shader_ir::{
    Component, Direction, Intrinsic, Meaning, Rate, Stage, Varying, runtime_data,
};
use rspirv::spirv::{Op, StorageClass};
use smallvec::SmallVec;

/// A varying, a component, and what goes there.
pub type Store<'c> = (u32, u32, Value<'c>);
type Stores<'c> = SmallVec<[Store<'c>; 32]>;

impl<'c> Lowerer<'_, 'c> {
    /// The number of the variable `id`.
    pub(super) fn interface_variable(&self, id: u32) -> Result<u32> {
        let Val::Global(number) = self.def(id).val else {
            return Err(Stop::invalid(format!(
                "%{id} is in the entry point's interface, and is no variable"
            )));
        };
        Ok(number)
    }

    pub(super) fn settle_outputs(&mut self) -> Result<()> {
        for &id in self.entry.interface {
            let number = self.interface_variable(id)?;
            let mut variable = self.memory.variables[number as usize];
            if variable.class != StorageClass::Output || !matches!(variable.home, Home::Unsettled) {
                continue;
            }
            let usage = self.analysis.usage(id);
            let is_written = usage.writes != Writes::None || variable.initializer.is_some();
            // An output that nothing writes still counts for linking with the next stage, but a target does not.
            if is_written || self.stage() != Stage::Fragment {
                let is_block = !self.types.block_members(variable.ty).is_empty();
                let touched = if is_block && variable.initializer.is_none() {
                    usage.members
                } else {
                    u32::MAX
                };
                let output = self.lay_out_interface(
                    &mut variable,
                    Direction::Output,
                    if is_written { touched } else { 0 },
                )?;
                self.io.outputs.extend(is_written.then_some((number, output)));
            }
            self.give_private_home(number, Usage { writes: Writes::Any, ..usage })?;
        }
        Ok(())
    }

    pub(super) fn write_outputs(&mut self, stream: u8) -> Result<()> {
        let mut stores = Stores::new();
        for place in 0..self.io.outputs.len() {
            let (number, output) = self.io.outputs[place];
            let lanes = self.variable_pointer(number).and_then(|pointer| self.load(&pointer))?;
            let home = self.memory.variables[number as usize].home;
            let is_set = |scalar: u32| {
                if let Home::Slots(first) = home { self.slots.is_set(first + scalar) } else { true }
            };
            for (lane, scalar) in lanes.into_iter().zip(0..).filter(|&(_, scalar)| is_set(scalar)) {
                stores.extend(
                    self.encode(self.io.wires[(output.first_wire + scalar) as usize], lane),
                );
            }
        }
        stores.retain(|store| self.io.varyings[store.0 as usize].stream == stream);
        if self.stage() != Stage::Fragment {
            self.flip_position(&mut stores);
            if self.options.emulate_point_coord && stream == 0 {
                let center = self.point_center_stores(&stores)?;
                stores.extend(center);
            }
            if self.options.view_index_to_layer
                && stream == 0
                && self.find_store(&stores, Meaning::Layer, 0).is_none()
            {
                stores.push(self.view_as_layer(Rate::Vertex)?);
            }
        }
        self.emit_final_stores(&stores);
        Ok(())
    }

    /// They come after the shader's own code, so each is placed where that last wrote its output.
    pub(super) fn emit_final_stores(&mut self, stores: &[Store<'c>]) {
        let element = self.code.raw.i32.undef();
        if !self.options.place_code {
            return self.emit_stores(stores, element);
        }
        for &store in stores {
            self.note_output(Some((store.0, store.1)));
            self.emit_stores(&[store], element);
        }
        self.note_output(None);
    }

    pub(super) fn emit_stores(&self, stores: &[Store<'c>], element: Value<'c>) {
        let code = self.code;
        for &(varying, component, value) in stores {
            code.call(
                Intrinsic::Output,
                &[code.word(varying), code.word(component), value, element],
            );
        }
    }

    pub(super) fn view_as_layer(&mut self, rate: Rate) -> Result<Store<'c>> {
        let layer = Varying::new("ViewIndex", Direction::Output, Meaning::Layer, Component::U32, 1);
        Ok((self.add_varying(Varying { rate, ..layer })?, 0, self.view_index()))
    }

    /// The one or two words in which a scalar travels; none if it is dropped.
    pub(super) fn encode(&self, wire: Wire, lane: Value<'c>) -> SmallVec<[Store<'c>; 2]> {
        let (code, Some(varying)) = (self.code, wire.varying) else { return SmallVec::new() };
        let ty = self.varying_type(varying);
        let words: SmallVec<[Value<'c>; 2]> = match lane.ty().bits() {
            _ if lane.ty() == ty => smallvec::smallvec![lane],
            64 if wire.builtin.is_none() => code.split(lane).into(),
            _ if lane.ty().is_float() => smallvec::smallvec![code.to_f32(lane)],
            _ => smallvec::smallvec![code.to_word(lane, wire.signed)],
        };
        words
            .into_iter()
            .zip(wire.component..)
            .map(|(word, component)| (varying, component, code.bitcast(word, ty)))
            .collect()
    }

    pub(super) fn find_store(
        &self,
        stores: &[Store<'c>],
        meaning: Meaning,
        component: u32,
    ) -> Option<usize> {
        stores.iter().position(|store| {
            self.io.varyings[store.0 as usize].meaning == meaning && store.1 == component
        })
    }

    pub(super) fn flip_position(&mut self, stores: &mut [Store<'c>]) {
        let code = self.code;
        for (flip, axis, first_bit) in [(self.options.flip_y, 1, 0), (self.options.flip_z, 2, 16)] {
            let Some(place) = (flip != Flip::Never)
                .then(|| self.find_store(stores, Meaning::Position, axis))
                .flatten()
            else {
                continue;
            };
            let stored = |meaning, component| {
                self.find_store(stores, meaning, component).map(|place| stores[place].2)
            };
            let (viewport, w) = (
                stored(Meaning::Viewport, 0).unwrap_or(code.word(0)),
                stored(Meaning::Position, 3).unwrap_or(code.raw.f32.zero()),
            );
            let has_bit =
                |mask| code.is_nonzero(code.mask(code.shift(Opcode::LShr, mask, viewport), 1));
            let applies =
                match flip {
                    Flip::Viewports(mask) => has_bit(code.word(mask.into())),
                    Flip::RuntimeData => has_bit(code.shr_by(
                        self.runtime_word(runtime_data::FLIP_MASKS, code.raw.i32),
                        first_bit,
                    )),
                    _ => code.raw.boolean(true),
                };
            let value = stores[place].2;
            stores[place].2 = code.select(
                applies,
                if axis == 1 { code.fneg(value) } else { code.fsub(w, value) },
                value,
            );
        }
    }

    pub(super) fn geometry_output(&mut self, inst: Instruction<'_>) -> Result<()> {
        let stream = inst.optional(1).map_or(Ok(0), |id| self.constant_word(id))?;
        if self.stage() != Stage::Geometry || stream > 3 {
            return Err(Stop::invalid(
                "only a geometry shader emits vertices, to one of four streams",
            ));
        }
        let emits = matches!(inst.op, Op::EmitVertex | Op::EmitStreamVertex);
        if emits {
            self.write_outputs(stream as u8)?;
        }
        // DXIL has only the streams that have outputs, or else stream 0. Nothing can see the others.
        let outputs = self.io.varyings.iter().filter(|it| it.direction == Direction::Output);
        if outputs.fold(0, |streams, it| streams | 1 << it.stream).max(1) >> stream & 1 == 0 {
            return Ok(());
        }
        self.code.call(
            if emits { Intrinsic::EmitVertex } else { Intrinsic::EndPrimitive },
            &[self.code.raw.i8.int(stream.into())],
        );
        Ok(())
    }

    /// The stores of the centre, in normalized device coordinates, that go with a vertex's other stores.
    fn point_center_stores(&mut self, stores: &[Store<'c>]) -> Result<[Store<'c>; 2]> {
        let (code, center) = (self.code, self.point_center(Direction::Output)?);
        let position = |axis| {
            let store = self.find_store(stores, Meaning::Position, axis);
            store.map_or(code.raw.f32.zero(), |place| stores[place].2)
        };
        Ok([0, 1].map(|axis| (center, axis, code.fdiv(position(axis), position(3)))))
    }
}
