//! The choice of where each variable lives.

use crate::read::{Instruction, Kind, TypeId, Usage, Writes};
use crate::state::{Home, Lanes, Lowerer, Pointer, Result, Stop, Unit, Val, Variable, wrong_types};
use dxilc_llvm_glue::Value;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use std::ops::Range;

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
            return Err(Stop::invalid(
                "a function's variables have the class Function and stand in its first block",
            ));
        }
        self.memory.variables.push(variable);
        self.give_private_home(number, self.analysis.usage(variable.id))?;
        let pointer = self.variable_pointer(number)?;
        self.define_pointer(variable.id, self.result_type(inst)?, pointer)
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
        let members = self.types.block_members(variable.ty);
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
                return Err(Stop::invalid(format!(
                    "%{} is not in the entry point's interface, or is used as no pointer may be",
                    variable.id
                )));
            }
            class => {
                return Err(Stop::unsupported(format!(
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
