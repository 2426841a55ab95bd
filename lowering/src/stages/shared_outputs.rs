//! Output variables that all invocations share, and the memory that holds them where DXIL's outputs cannot.

use super::outputs::Store;
use crate::read::{TypeId, Writes};
use crate::state::{Array, Home, IoVariable, Lanes, Lowerer, Pointer, Result, Unit, Variable};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Component, Direction, Meaning, Varying};
use rspirv::spirv::StorageClass;

#[derive(Clone, Copy)]
pub struct Output<'c> {
    /// The variable's number.
    pub number: u32,
    pub io: IoVariable,
    pub is_written: bool,
    /// What one vertex, primitive or patch has of it.
    element: TypeId,
    pub scalars: u32,
    pub memory: Option<Array<'c>>,
}

impl<'c> Lowerer<'_, 'c> {
    /// The numbers of the interface's variables of one class.
    pub(super) fn interface_variables(&self, class: StorageClass) -> Result<Vec<u32>> {
        let mut numbers = Vec::new();
        for &id in self.entry.interface {
            let number = self.interface_variable(id)?;
            numbers
                .extend((self.memory.variables[number as usize].class == class).then_some(number));
        }
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    /// A bit for each member of a block that the shader uses, or all bits for another variable that it uses.
    fn touched(&self, variable: &Variable<'c>) -> u32 {
        let usage = self.analysis.usage(variable.id);
        let is_block = !self.types.block_members(variable.ty).is_empty();
        match variable.initializer {
            None if !usage.reached => 0,
            None if is_block => usage.members,
            _ => u32::MAX,
        }
    }

    /// Direct3D wants the control points declared alike in both tessellation stages. Front ends leave out a
    /// position that one side does not use, so both always have it.
    pub(super) fn declare_patch_position(&mut self, direction: Direction) -> Result<()> {
        if !self.options.hlsl {
            self.add_varying(Varying::new(
                "Position",
                direction,
                Meaning::Position,
                Component::F32,
                4,
            ))?;
        }
        Ok(())
    }

    /// For the same reason, an evaluation shader declares the inputs that it does not read.
    pub(super) fn declare_patch_inputs(&mut self) -> Result<()> {
        self.declare_patch_position(Direction::Input)?;
        for number in self.interface_variables(StorageClass::Input)? {
            let mut variable = self.memory.variables[number as usize];
            let touched = self.touched(&variable);
            variable.home =
                Home::Input(self.lay_out_interface(&mut variable, Direction::Input, touched)?);
            self.memory.variables[number as usize] = variable;
        }
        Ok(())
    }

    /// Returns how many there are.
    pub(super) fn declare_shared_outputs(&mut self) -> Result<usize> {
        for number in self.interface_variables(StorageClass::Output)? {
            let mut variable = self.memory.variables[number as usize];
            let is_written = self.analysis.usage(variable.id).writes != Writes::None
                || variable.initializer.is_some();
            let touched = if is_written { self.touched(&variable) } else { 0 };
            let io = self.lay_out_interface(&mut variable, Direction::Output, touched)?;
            variable.home = Home::SharedOutput(self.staged.outputs.len() as u32);
            self.memory.variables[number as usize] = variable;
            let (element, scalars) = (variable.inner, self.types[variable.inner].scalars);
            self.staged.outputs.push(Output {
                number,
                io,
                is_written,
                element,
                scalars,
                memory: None,
            });
        }
        Ok(self.staged.outputs.len())
    }

    pub(super) fn give_memory(
        &mut self,
        index: usize,
        elements: u32,
        is_shared: bool,
    ) -> Result<()> {
        let memory =
            self.array_of_scalars(self.staged.outputs[index].element, elements, is_shared)?;
        self.staged.outputs[index].memory = Some(memory);
        Ok(())
    }

    pub(super) fn initial_value(&mut self, output: &Output<'c>) -> Result<Option<Lanes<'c>>> {
        let Variable { initializer, ty, .. } = self.memory.variables[output.number as usize];
        let Some(initializer) = initializer else { return Ok(None) };
        let lanes = self.lanes(initializer)?;
        self.check_lanes(ty, &lanes).map(|()| Some(lanes))
    }

    /// Stores from the first element on, as much as fits.
    pub(super) fn fill_memory(&self, index: usize, lanes: &[Value<'c>]) {
        let output = &self.staged.outputs[index];
        self.store_memory(output, self.code.word(0), &self.whole_element(output), lanes);
    }

    fn whole_element(&self, output: &Output<'c>) -> Pointer<'c> {
        Pointer::new(
            self.code.word(output.number),
            self.code.word(0),
            output.element,
            Unit::Scalars,
        )
    }

    pub(super) fn load_element(
        &mut self,
        output: &Output<'c>,
        element: Value<'c>,
    ) -> Result<Lanes<'c>> {
        self.load_memory(output, element, &self.whole_element(output))
    }

    /// Gives zeros for an output without memory.
    pub(super) fn load_memory(
        &mut self,
        output: &Output<'c>,
        element: Value<'c>,
        within: &Pointer<'c>,
    ) -> Result<Lanes<'c>> {
        let Some(memory) = output.memory else { return self.zeros(within.ty) };
        let mut pointer = within.clone();
        pointer.offset.advance(element, output.scalars, None);
        Ok(memory.load(self.code, &pointer, &self.leaves(within)?))
    }

    pub(super) fn store_memory(
        &self,
        output: &Output<'c>,
        element: Value<'c>,
        within: &Pointer<'c>,
        lanes: &[Value<'c>],
    ) {
        if let Some(memory) = output.memory {
            let mut pointer = within.clone();
            pointer.offset.advance(element, output.scalars, None);
            memory.store(self.code, &pointer, lanes);
        }
    }

    /// What travels of `lanes`, which are an element's scalars from `start` on.
    pub(super) fn encode_from(
        &self,
        output: &Output<'c>,
        start: u32,
        lanes: &[Value<'c>],
    ) -> Vec<Store<'c>> {
        let wires = &self.io.wires[output.io.first_wire as usize..][..output.scalars as usize];
        let wires = wires.iter().skip(start as usize);
        wires.zip(lanes).flat_map(|(&wire, &lane)| self.encode(wire, lane)).collect()
    }
}
