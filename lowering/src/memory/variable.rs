//! Variables, and the choice of where each lives.

use super::columns::Columns;
use super::{Array, Buffer, Pointer, Unit};
use crate::analysis::{Usage, Writes};
use crate::binary::Instruction;
use crate::code::Lanes;
use crate::descriptors::Descriptor;
use crate::io::IoVariable;
use crate::lowerer::{Lowerer, Val, wrong_types};
use crate::types::{Kind, TypeId};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Error, Result};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The variable that every buffer device address, and every storage buffer from the heap, points into.
pub const ADDRESSES: u32 = 1;
/// The variable that every uniform buffer from the heap points into.
pub const HEAP_UNIFORMS: u32 = 2;

#[derive(Clone, Copy)]
pub enum Home<'c> {
    /// One of the module's that nothing has used yet.
    Unsettled,
    /// Variable 0, where a null pointer leads.
    Null,
    /// SSA values, from this slot on.
    Slots(u32),
    /// Never written: its initializer's place among the scalars, or zeros.
    Constant(Option<u32>),
    Array(Array<'c>),
    /// An array for each scalar of its elements, by their number in [`Memory::columns`].
    Columns(u32),
    Buffer(Buffer),
    Descriptor(Descriptor),
    Input(IoVariable),
    /// An output of a control or mesh shader, by its place among them.
    SharedOutput(u32),
}

#[derive(Clone, Copy)]
pub struct Variable<'c> {
    pub id: u32,
    pub class: StorageClass,
    pub ty: TypeId,
    /// `ty` without the levels of array that select a descriptor or a vertex.
    pub inner: TypeId,
    pub outer_levels: u8,
    pub initializer: Option<u32>,
    pub home: Home<'c>,
    pub unit: Unit,
    pub volatile: bool,
}

impl Variable<'_> {
    fn new(id: u32, class: StorageClass, ty: TypeId, initializer: Option<u32>) -> Self {
        Self {
            id,
            class,
            ty,
            inner: ty,
            outer_levels: 0,
            initializer,
            home: Home::Unsettled,
            unit: Unit::Scalars,
            volatile: false,
        }
    }
}

pub struct Memory<'c> {
    /// The module's, then those of the functions being inlined.
    pub variables: Vec<Variable<'c>>,
    /// By variable id. All inlined copies of a function share their arrays, since no two run at once.
    pub(super) local_arrays: FxHashMap<u32, Array<'c>>,
    pub(super) local_columns: FxHashMap<u32, u32>,
    pub(super) columns: Vec<Columns<'c>>,
    /// By the place of their values among the scalars.
    pub(super) tables: FxHashMap<(u32, TypeId), Array<'c>>,
    /// What all workgroup blocks with an explicit layout alias.
    pub(super) shared_blocks: Option<Array<'c>>,
    /// By variable id and offset: a ray query's token, and the flags that all its rays have.
    pub queries: FxHashMap<(u32, u32), (Value<'c>, u64)>,
}

impl Memory<'_> {
    pub fn new() -> Self {
        let special = |class| Variable {
            unit: Unit::Bytes,
            ..Variable::new(0, class, TypeId::default(), None)
        };
        let mut variables = Vec::with_capacity(32);
        variables.push(Variable { home: Home::Null, ..special(StorageClass::Generic) });
        variables.extend([StorageClass::PhysicalStorageBuffer, StorageClass::Uniform].map(special));
        Self {
            variables,
            local_arrays: FxHashMap::default(),
            local_columns: FxHashMap::default(),
            columns: Vec::new(),
            tables: FxHashMap::default(),
            shared_blocks: None,
            queries: FxHashMap::default(),
        }
    }

    pub fn variable_count(&self) -> u32 {
        self.variables.len() as u32
    }

    /// Gives the functions new arrays, for an invocation that runs beside the earlier ones.
    pub fn forget_local_arrays(&mut self) {
        self.local_arrays.clear();
        self.local_columns.clear();
        self.queries.clear();
    }

    pub fn end_locals(&mut self, first: u32) {
        self.variables.truncate(first as usize);
    }
}

impl<'c> Lowerer<'_, 'c> {
    fn read_variable(&self, inst: Instruction<'_>) -> Result<Variable<'c>> {
        let Kind::Pointer { class, pointee, .. } = self.types[self.result_type(inst)?].kind else {
            return Err(wrong_types());
        };
        Ok(match (inst.op, pointee) {
            (Op::Variable, Some(ty)) => Variable::new(inst.word(2)?, class, ty, inst.optional(4)),
            (Op::Variable, None) => return Err(wrong_types()),
            _ => Variable::new(
                inst.word(2)?,
                class,
                inst.optional(4).map_or(Ok(TypeId::default()), |id| self.ty(id))?,
                inst.optional(5),
            ),
        })
    }

    pub(crate) fn declare_global(&mut self, inst: Instruction<'_>) -> Result<()> {
        let variable = self.read_variable(inst)?;
        self.analysis.note_pointer(variable.id, variable.id, variable.ty);
        self.set(variable.id, self.result_type(inst)?, Val::Global(self.memory.variable_count()))?;
        self.memory.variables.push(variable);
        Ok(())
    }

    pub(crate) fn local_variable(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (variable, number) = (self.read_variable(inst)?, self.memory.variable_count());
        if variable.class != StorageClass::Function || self.code.scope() != self.frame_scope {
            return Err(Error::invalid(
                "a function's variables have the class Function and stand in its first block",
            ));
        }
        self.memory.variables.push(variable);
        self.give_private_home(number, self.analysis.usage(variable.id))?;
        let pointer = self.variable_pointer(number)?;
        self.define_pointer(variable.id, self.result_type(inst)?, pointer)
    }

    /// Settles the variables that need slots or code at the top of the entry point.
    pub(crate) fn settle_globals(&mut self) -> Result<()> {
        let mut has_cleared_shared = false;
        for number in HEAP_UNIFORMS + 1..self.memory.variable_count() {
            let variable = self.memory.variables[number as usize];
            let usage = self.analysis.usage(variable.id);
            match variable.class {
                StorageClass::Private if usage.reached => self.give_private_home(number, usage)?,
                StorageClass::Workgroup if usage.reached && variable.initializer.is_some() => {
                    if let Home::Array(array) = self.settled(number)?.home {
                        self.clear_shared(array);
                        has_cleared_shared = true;
                    }
                }
                _ => {}
            }
        }
        if has_cleared_shared {
            self.shared_memory_barrier();
        }
        Ok(())
    }

    /// For a variable that only its own invocation sees. Runs its initializer.
    pub(crate) fn give_private_home(&mut self, number: u32, usage: Usage) -> Result<()> {
        let mut variable = self.memory.variables[number as usize];
        let count = self.scalars_in(variable.ty)? as u32;
        let only_value = match (usage.writes, variable.initializer) {
            (Writes::None, initializer) => Some(initializer),
            (Writes::Constant(stored), None)
                if usage.indexed && variable.class != StorageClass::Output =>
            {
                Some(Some(stored))
            }
            _ => None,
        };
        let constant =
            only_value.map(|id| self.constant_scalars(id, variable.ty)).transpose()?.flatten();
        variable.home = match constant {
            Some(Some(start)) if usage.indexed => Home::Array(self.table(start, variable.ty)?),
            Some(start) => Home::Constant(start),
            None if usage.indexed || usage.escapes => {
                match self.columns_for(variable.id, variable.ty, usage) {
                    Some(number) => Home::Columns(number),
                    None => Home::Array(self.local_array(variable.id, variable.ty, usage)?),
                }
            }
            None => Home::Slots(self.slots.allocate(count)),
        };
        if let Home::Array(array) = variable.home {
            variable.unit = array.unit;
        }
        self.memory.variables[number as usize] = variable;
        match variable.initializer.filter(|_| constant.is_none()) {
            Some(initializer) => {
                let (pointer, lanes) = (self.variable_pointer(number)?, self.lanes(initializer)?);
                self.store(&pointer, &lanes)
            }
            None => Ok(()),
        }
    }

    /// Where a value's scalars are, if all are constants; `Some(None)` for no value.
    fn constant_scalars(&mut self, id: Option<u32>, ty: TypeId) -> Result<Option<Option<u32>>> {
        let Some(id) = id else { return Ok(Some(None)) };
        let lanes: Lanes<'c> = self.lanes(id)?;
        self.check_lanes(ty, &lanes)?;
        Ok(match self.def(id).val {
            Val::Data(start) if lanes.iter().all(|lane| lane.is_constant()) => Some(Some(start)),
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn settled(&mut self, number: u32) -> Result<Variable<'c>> {
        if let Home::Unsettled = self.memory.variables[number as usize].home {
            self.memory.variables[number as usize] =
                self.settle(self.memory.variables[number as usize])?;
        }
        Ok(self.memory.variables[number as usize])
    }

    fn settle(&mut self, mut variable: Variable<'c>) -> Result<Variable<'c>> {
        use StorageClass::*;
        let decorations = &self.binary.decorations;
        variable.volatile = [Decoration::Coherent, Decoration::Volatile]
            .into_iter()
            .any(|note| decorations.has(variable.id, note));
        // A pointer that is passed around forgets which member it leads into.
        let members = self.types.members(self.types.without_arrays(variable.ty));
        variable.volatile |=
            self.analysis.usage(variable.id).escapes && members.iter().any(|it| it.coherent);
        match variable.class {
            UniformConstant => self.settle_descriptor(&mut variable)?,
            Uniform
            | StorageBuffer
            | PushConstant
            | PhysicalStorageBuffer
            | ShaderRecordBufferKHR => self.settle_buffer(&mut variable)?,
            Input => self.settle_input(&mut variable)?,
            Workgroup if self.stage().has_workgroups() => {
                let array = self.shared_array(&variable)?;
                (variable.home, variable.unit) = (Home::Array(array), array.unit);
            }
            Private | Output => {
                return Err(Error::invalid(format!(
                    "%{} is not in the entry point's interface, or is used as no pointer may be",
                    variable.id
                )));
            }
            class => {
                return Err(Error::unsupported(format!(
                    "{} in DXIL has no memory of the class {class:?}",
                    self.stage().a_shader()
                )));
            }
        }
        Ok(variable)
    }

    /// Makes the outermost levels of array, at most `most`, select a descriptor or a vertex.
    /// Returns how many those are in all; `None` for an unsized array.
    pub(crate) fn peel_arrays(&self, variable: &mut Variable<'c>, most: u8) -> Option<u32> {
        let mut count = Some(1u32);
        while let Kind::Array { element, length, .. } = self.types[variable.inner].kind
            && variable.outer_levels < most
        {
            count = count.zip(length).map(|(count, length)| count.saturating_mul(length));
            (variable.inner, variable.outer_levels) = (element, variable.outer_levels + 1);
        }
        count
    }

    pub(crate) fn variable_pointer(&mut self, number: u32) -> Result<Pointer<'c>> {
        let Variable { ty, unit, outer_levels, volatile, .. } = self.settled(number)?;
        Ok(Pointer {
            outer_levels,
            volatile,
            ..Pointer::new(self.code.word(number), self.code.word(0), ty, unit)
        })
    }

    /// Whether a pointer whose variable is chosen at run time could lead into this one.
    pub(super) fn may_point_into(&self, pointer: &Pointer<'c>, number: u32) -> bool {
        let variable = &self.memory.variables[number as usize];
        let is_descriptor = |ty| {
            matches!(
                self.types[self.types.without_arrays(ty)].kind,
                Kind::Image(_)
                    | Kind::Sampler
                    | Kind::SampledImage(_)
                    | Kind::AccelerationStructure
            )
        };
        match (pointer.unit, variable.class) {
            _ if variable.id == 0 || !self.analysis.usage(variable.id).escapes => false,
            (_, StorageClass::UniformConstant) => {
                is_descriptor(pointer.ty) && self.may_hold(number, pointer.ty)
            }
            (
                unit,
                StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant,
            ) => unit == Unit::Bytes,
            (unit, StorageClass::Workgroup) => {
                (unit == Unit::Bytes)
                    == self.binary.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
            }
            (unit, _) => unit == variable.unit,
        }
    }

    /// The slots of the variable with this number, if it has any.
    pub(crate) fn slots_of(&self, root: Value<'c>) -> Option<Range<u32>> {
        match self.memory.variables.get(root.as_int()? as usize)? {
            &Variable { home: Home::Slots(first), ty, .. } => {
                Some(first..first + self.types[ty].scalars)
            }
            _ => None,
        }
    }
}
