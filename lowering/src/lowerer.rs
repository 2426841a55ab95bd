//! The state of lowering one function of the result, and checked access to what each id stands for.

use crate::analysis::Analysis;
use crate::binary::{Binary, Instruction, beyond_bound};
use crate::code::{Code, Lanes, Scope};
use crate::descriptors::ResourceTable;
use crate::dispatch::Choices;
use crate::entry::EntryPoint;
use crate::extended::Set;
use crate::io::Io;
use crate::memory::{Memory, Pointer, Unit};
use crate::slots::Slots;
use crate::stages::Staged;
use crate::types::{Kind, TypeId, Types};
use crate::{Options, Origins, limits, origins};
use dxilc_llvm_glue::{Type, Value};
use dxilc_shader_ir::{Diagnostic, Error, ErrorKind, Interface, Result, ShaderModel, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

/// What an id stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Val {
    #[default]
    None,
    Type(TypeId),
    /// Scalars, from this place in the arena on.
    Data(u32),
    /// An index into the table of pointers.
    Pointer(u32),
    /// A variable of the module, by its number. It gets a home when first used.
    Global(u32),
    Set(Set),
}

#[derive(Clone, Copy, Default)]
pub struct Def {
    pub val: Val,
    pub ty: TypeId,
    pub scope: Scope,
}

/// What the functions of one result have in common.
#[derive(Default)]
pub struct Shared {
    pub interface: Interface,
    pub resources: ResourceTable,
    pub warnings: Vec<Diagnostic>,
    pub origins: Origins,
    pub printf: crate::printf::State,
    /// The specialization constants that cannot be left patchable.
    pub fixed_specs: Vec<u32>,
    pub steps: usize,
    /// The entry points that take a ray payload or callable data, and declare none.
    pub without_payload: Vec<usize>,
}

pub struct Lowerer<'a, 'c> {
    pub binary: &'a Binary<'a>,
    pub options: &'a Options<'a>,
    pub entry: &'a EntryPoint<'a>,
    pub code: &'a Code<'a, 'c>,
    pub shared: &'a mut Shared,
    pub types: Types<'c>,
    pub analysis: Analysis,
    pub slots: Slots<'c>,
    pub memory: Memory<'c>,
    pub io: Io,
    pub staged: Staged<'c>,
    pub ray: crate::ray::State<'c>,
    pub choices: Choices<'c>,
    pub defs: Vec<Def>,
    scalars: Vec<Value<'c>>,
    pointers: Vec<Pointer<'c>>,
    /// The declarations that DXIL cannot say, each with the error for an entry point that uses it.
    pub refused: FxHashMap<u32, Error>,
    /// The values that `NonUniform` decorates.
    pub non_uniform: FxHashSet<Value<'c>>,
    /// Set by execution modes that forbid rearranging floats.
    pub all_precise: bool,
    /// How the entry point asks that floats be narrowed to halves.
    pub half_rounding: Option<rspirv::spirv::FPRoundingMode>,
    /// False after a call that never returns.
    pub reachable: bool,
    pub call_depth: usize,
    /// The scope of the first block of the function being inlined.
    pub frame_scope: Scope,
}

impl<'a, 'c> Lowerer<'a, 'c> {
    pub fn new(
        binary: &'a Binary<'a>,
        options: &'a Options<'a>,
        entry: &'a EntryPoint<'a>,
        code: &'a Code<'a, 'c>,
        shared: &'a mut Shared,
    ) -> Self {
        let expected = (binary.bound as usize).min(binary.words.len());
        Self {
            binary,
            options,
            entry,
            code,
            shared,
            types: Types::new(),
            analysis: Analysis::new(binary.bound),
            slots: Slots::default(),
            memory: Memory::new(),
            io: Io::default(),
            staged: Staged::default(),
            ray: Default::default(),
            choices: Choices::default(),
            defs: vec![Def::default(); binary.bound as usize],
            scalars: Vec::with_capacity(2 * expected),
            pointers: Vec::with_capacity(expected / 4),
            refused: FxHashMap::default(),
            non_uniform: FxHashSet::default(),
            all_precise: false,
            half_rounding: None,
            reachable: true,
            call_depth: 0,
            frame_scope: Scope::default(),
        }
    }

    pub fn stage(&self) -> Stage {
        self.entry.stage
    }

    /// Whether the caller fixed a model of at least 6.`minor`, so that nothing older needs emulating.
    pub fn has_model(&self, minor: u8) -> bool {
        self.options.model.is_some_and(|model| model >= ShaderModel(minor))
    }

    #[cold]
    pub fn locate(&self, error: Error, at: usize) -> Error {
        self.refusal_behind(&error, at)
            .unwrap_or_else(|| error.at(|| origins::place_at(self.binary.words, at)))
    }

    /// An instruction that uses a refused declaration seems invalid, since that id has no definition.
    fn refusal_behind(&self, error: &Error, at: usize) -> Option<Error> {
        let is_fresh = error.kind() == ErrorKind::InvalidInput && !error.is_located();
        let inst = Instruction::read(self.binary.words, at).filter(|_| is_fresh)?;
        inst.rest(1).iter().find_map(|word| self.refused.get(word)).cloned()
    }

    /// Each message is given once.
    pub fn warn(&mut self, message: &str) {
        if self.shared.warnings.iter().all(|warning| warning.message != message) {
            self.shared.warnings.push(Diagnostic::new(message));
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.shared.steps = self.shared.steps.saturating_add(steps);
        if self.shared.steps > limits::STEPS || self.code.emitted() > limits::INSTRUCTIONS {
            return Err(too_large());
        }
        Ok(())
    }

    #[inline]
    pub fn def(&self, id: u32) -> Def {
        self.defs.get(id as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set(&mut self, id: u32, ty: TypeId, val: Val) -> Result<()> {
        let def = self.defs.get_mut(id as usize).ok_or_else(|| beyond_bound(id))?;
        // An inlined function's ids are set anew for each call, but nothing of the module's is.
        if matches!(def.val, Val::Type(_) | Val::Global(_) | Val::Set(_)) {
            return Err(Error::invalid(format!("%{id} is defined twice")));
        }
        *def = Def { val, ty, scope: self.code.scope() };
        Ok(())
    }

    #[inline]
    pub fn ty(&self, id: u32) -> Result<TypeId> {
        match self.def(id).val {
            Val::Type(ty) => Ok(ty),
            _ => Err(Error::invalid(format!("%{id} is not a type"))),
        }
    }

    #[inline]
    pub fn result_type(&self, inst: Instruction<'_>) -> Result<TypeId> {
        self.ty(inst.word(1)?)
    }

    /// The LLVM type of the scalars of a result that has only one.
    pub fn result_leaf(&self, inst: Instruction<'_>) -> Result<Type<'c>> {
        self.types[self.result_type(inst)?].leaf.ok_or_else(wrong_types)
    }

    /// How many scalars a type has, if they are few enough to hold as a value.
    #[inline]
    pub fn scalars_in(&mut self, ty: TypeId) -> Result<usize> {
        let count = self.types[ty].scalars;
        if count > limits::SCALARS {
            return Err(Error::limit(format!(
                "a value or variable has no fixed size, or more than {} scalars",
                limits::SCALARS
            )));
        }
        self.spend(count as usize).map(|()| count as usize)
    }

    /// A definition that dominates the instruction being lowered.
    #[inline]
    pub fn operand(&self, id: u32) -> Result<Def> {
        let def = self.def(id);
        match def.val {
            Val::Data(_) | Val::Pointer(_) | Val::Global(_) if self.code.is_open(def.scope) => {
                Ok(def)
            }
            _ => Err(Error::invalid(format!(
                "%{id} is no value, or its definition does not dominate this use"
            ))),
        }
    }

    #[inline]
    pub fn scalars_at(&self, start: u32, ty: TypeId) -> &[Value<'c>] {
        &self.scalars[start as usize..][..self.types[ty].scalars as usize]
    }

    #[inline]
    pub fn lanes(&mut self, id: u32) -> Result<Lanes<'c>> {
        match self.operand(id)? {
            Def { val: Val::Data(start), ty, .. } => {
                self.spend(self.types[ty].scalars as usize)?;
                Ok(Lanes::from_slice(self.scalars_at(start, ty)))
            }
            Def { ty, .. } => {
                self.pointer(id).and_then(|pointer| self.pointer_as_data(&pointer, ty))
            }
        }
    }

    /// The operand in word `index`: a scalar, or a vector or matrix of numbers or booleans.
    #[inline]
    pub fn numbers(&mut self, inst: Instruction<'_>, index: usize) -> Result<Lanes<'c>> {
        let id = inst.word(index)?;
        match self.types[self.operand(id)?.ty].kind {
            Kind::Bool
            | Kind::Int { .. }
            | Kind::Float { .. }
            | Kind::Vector { .. }
            | Kind::Matrix { .. } => self.lanes(id),
            _ => Err(wrong_types()),
        }
    }

    #[inline]
    pub fn vector<const N: usize>(
        &mut self,
        inst: Instruction<'_>,
        index: usize,
    ) -> Result<[Value<'c>; N]> {
        self.numbers(inst, index)?[..].try_into().map_err(|_| wrong_types())
    }

    #[inline]
    pub fn scalar(&mut self, inst: Instruction<'_>, index: usize) -> Result<Value<'c>> {
        self.vector(inst, index).map(|[value]| value)
    }

    /// An integer of any width, as an `i32`.
    #[inline]
    pub fn index(&self, id: u32) -> Result<Value<'c>> {
        match self.operand(id)? {
            Def { val: Val::Data(start), ty, .. }
                if matches!(self.types[ty].kind, Kind::Int { .. }) =>
            {
                Ok(self.code.to_word(self.scalars[start as usize], self.types.is_signed(ty)))
            }
            _ => Err(Error::invalid(format!("%{id} is not an integer"))),
        }
    }

    /// The value of an integer or boolean, if it is a constant.
    #[inline]
    pub fn known_integer(&self, id: u32) -> Option<u64> {
        match self.def(id) {
            Def { val: Val::Data(start), ty, .. } if self.types[ty].scalars == 1 => {
                self.scalars[start as usize].as_int()
            }
            _ => None,
        }
    }

    /// Gives an instruction its result.
    #[inline]
    pub fn define(&mut self, inst: Instruction<'_>, lanes: &[Value<'c>]) -> Result<()> {
        self.define_id(inst.word(2)?, self.result_type(inst)?, lanes)
    }

    #[inline]
    pub fn define_id(&mut self, id: u32, ty: TypeId, lanes: &[Value<'c>]) -> Result<()> {
        self.check_lanes(ty, lanes)?;
        let start = self.scalars.len() as u32;
        self.scalars.extend_from_slice(lanes);
        self.set(id, ty, Val::Data(start))
    }

    #[inline]
    pub fn check_lanes(&self, ty: TypeId, lanes: &[Value<'c>]) -> Result<()> {
        let info = &self.types[ty];
        let mut fits = info.scalars as usize == lanes.len();
        match info.leaf {
            Some(leaf) => fits &= lanes.iter().all(|lane| lane.ty() == leaf),
            None if fits => {
                let mut lanes = lanes.iter();
                self.types.for_each_leaf(ty, &mut |leaf| {
                    fits &= lanes.next().is_some_and(|lane| lane.ty() == leaf)
                });
            }
            None => {}
        }
        if fits { Ok(()) } else { Err(wrong_types()) }
    }

    pub fn zeros(&mut self, ty: TypeId) -> Result<Lanes<'c>> {
        let mut lanes = Lanes::with_capacity(self.scalars_in(ty)?);
        self.types.for_each_leaf(ty, &mut |leaf| lanes.push(leaf.zero()));
        Ok(lanes)
    }

    #[inline]
    pub fn pointer(&mut self, id: u32) -> Result<Pointer<'c>> {
        match self.operand(id)? {
            Def { val: Val::Pointer(index), .. } => Ok(self.pointers[index as usize].clone()),
            Def { val: Val::Global(number), .. } => self.variable_pointer(number),
            Def { val: Val::Data(start), ty, .. }
                if matches!(self.types[ty].kind, Kind::Pointer { .. }) =>
            {
                self.pointer_from_data(ty, &Lanes::from_slice(self.scalars_at(start, ty)))
            }
            _ => Err(Error::invalid(format!("%{id} is not a pointer"))),
        }
    }

    #[inline]
    pub fn define_pointer(&mut self, id: u32, ty: TypeId, pointer: Pointer<'c>) -> Result<()> {
        if !matches!(self.types[ty].kind, Kind::Pointer { .. }) {
            return Err(wrong_types());
        }
        self.pointers.push(pointer);
        self.set(id, ty, Val::Pointer(self.pointers.len() as u32 - 1))
    }

    /// Makes `id` another name for the value `source`.
    pub fn alias(&mut self, id: u32, ty: TypeId, source: u32) -> Result<()> {
        let is_pointer = matches!(self.types[ty].kind, Kind::Pointer { .. });
        match self.operand(source)? {
            // naga passes an element of a binding array by value, to a function that takes a pointer.
            Def { val: Val::Data(start), ty: from, .. }
                if is_pointer
                    && self.types.pointee(ty) == Some(from)
                    && matches!(
                        self.types[from].kind,
                        Kind::Image(_) | Kind::Sampler | Kind::AccelerationStructure
                    ) =>
            {
                let [root, index] = [0, 1].map(|at| self.scalars_at(start, from)[at]);
                self.define_pointer(id, ty, Pointer::new(root, index, from, Unit::Scalars))
            }
            Def { val: Val::Data(_), ty: from, .. } if from != ty => {
                self.lanes(source).and_then(|lanes| self.define_id(id, ty, &lanes))
            }
            Def { val: val @ Val::Data(_), .. } => self.set(id, ty, val),
            _ if is_pointer => {
                self.pointer(source).and_then(|pointer| self.define_pointer(id, ty, pointer))
            }
            _ => Err(wrong_types()),
        }
    }

    /// Applies `operation` to each lane of the `N` operands from word `first` on.
    #[inline]
    pub fn map<const N: usize>(
        &mut self,
        inst: Instruction<'_>,
        first: usize,
        mut operation: impl FnMut([Value<'c>; N]) -> Value<'c>,
    ) -> Result<()> {
        let results = self.zip(inst, first)?.into_iter().map(&mut operation).collect::<Lanes<'c>>();
        self.define(inst, &results)
    }

    /// The `N` operands from word `first` on, lane by lane.
    pub fn zip<const N: usize>(
        &mut self,
        inst: Instruction<'_>,
        first: usize,
    ) -> Result<smallvec::SmallVec<[[Value<'c>; N]; 4]>> {
        let mut rows: smallvec::SmallVec<_> =
            self.numbers(inst, first)?.into_iter().map(|lane| [lane; N]).collect();
        for column in 1..N {
            let lanes = self.numbers(inst, first + column)?;
            if lanes.len() != rows.len() {
                return Err(wrong_types());
            }
            rows.iter_mut()
                .zip(lanes)
                .for_each(|(row, lane): (&mut [Value<'c>; N], _)| row[column] = lane);
        }
        Ok(rows)
    }
}

#[cold]
pub fn wrong_types() -> Error {
    Error::invalid("the types of the operands and of the result do not fit the instruction")
}

#[cold]
pub fn too_large() -> Error {
    Error::limit(format!(
        "with its calls inlined, the shader grows past {} instructions or {} steps",
        limits::INSTRUCTIONS,
        limits::STEPS
    ))
}
