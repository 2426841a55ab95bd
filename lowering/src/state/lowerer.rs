//! The state of lowering one function of the result, and checked access to what each id stands for.

use super::{
    Choices, Code, Io, Lanes, Memory, Pointer, ResourceTable, Result, Scope, Slots, Stages, Stop,
};
use crate::read::{
    Analysis, Binary, Directory, EntryPoint, Instruction, Kind, Known, Origins, Position, Set,
    TypeId, Types, beyond_bound, place_at,
};
use crate::{Options, limits};
use dxilc_llvm_glue::{Type, Value};
use dxilc_printf::Table;
use dxilc_shader_ir::{Diagnostic, Error, ErrorKind, Interface, Intrinsic, ShaderModel, Stage};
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
    pub emulated: Vec<(&'static str, ShaderModel)>,
    pub origins: Origins,
    pub printf: PrintfState,
    /// The specialization constants that cannot be left patchable.
    pub fixed_specs: Vec<u32>,
    pub steps: usize,
    /// The entry points that take a ray payload or callable data, and declare none.
    pub without_payload: Vec<usize>,
    /// Of the module that is being lowered, if it gives several entry points.
    pub directory: Option<Directory>,
    /// Empty tables of ids. To make them for each of a library's entry points takes the square of their number.
    pub spare_tables: (Vec<Def>, Vec<Known>),
    /// Only if the options ask for anything of it.
    pub describer: Option<Box<super::Describer>>,
}

#[derive(Default)]
pub struct PrintfState {
    pub table: Table,
    /// By the word at which a call starts. Filled when first needed.
    pub positions: Option<FxHashMap<usize, Position>>,
    /// The calls that have been warned of. One may be lowered many times.
    pub skipped: FxHashSet<usize>,
}

impl PrintfState {
    /// The next module of a library counts its words anew.
    pub fn end_module(&mut self) {
        (self.positions, self.skipped) = Default::default();
    }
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
    pub io: Io<'c>,
    pub staged: <Self as Stages<'c>>::State,
    pub choices: Choices<'c>,
    pub defs: Vec<Def>,
    scalars: Vec<Value<'c>>,
    pub pointers: Vec<Pointer<'c>>,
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
    /// What [`Shared::steps`] may reach.
    pub last_step: usize,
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
        let bound = binary.bound as usize;
        let expected =
            entry.needs.as_ref().map_or(bound.min(binary.words.len()), |it| it.ids.len());
        let (mut defs, mut known) = std::mem::take(&mut shared.spare_tables);
        defs.resize(bound, Def::default());
        known.resize(bound + 1, Known::default());
        Self {
            binary,
            options,
            entry,
            code,
            last_step: limits::MODULE_STEPS.min(shared.steps + limits::STEPS),
            shared,
            types: Types::new(),
            analysis: Analysis::new(known),
            slots: Slots::default(),
            memory: Memory::new(),
            io: Io::default(),
            staged: Default::default(),
            choices: Choices::default(),
            defs,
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

    /// Leaves the tables of ids to the next function, if the places that it used are known.
    pub fn hand_on_tables(&mut self) {
        let Some(needs) = &self.entry.needs else { return };
        let (mut defs, mut known) =
            (std::mem::take(&mut self.defs), std::mem::take(&mut self.analysis.ids));
        for &id in &needs.ids {
            defs.get_mut(id as usize).map(std::mem::take);
            known.get_mut(id as usize).map(std::mem::take);
        }
        self.shared.spare_tables = (defs, known);
    }

    /// Those of the module's that the entry point may use.
    pub fn declarations(&self) -> &'a [Instruction<'a>] {
        self.entry.needs.as_ref().map_or(&self.binary.declarations, |needs| &needs.declarations)
    }

    pub fn stage(&self) -> Stage {
        self.entry.stage
    }

    /// Whether the caller fixed a model of at least 6.`minor`, so that nothing older needs emulating.
    pub fn has_model(&self, minor: u8) -> bool {
        self.options.model.is_some_and(|model| model >= ShaderModel(minor))
    }

    /// As `has_model`, where the lesser form of `what` is worth a note.
    pub fn has_op_for(&mut self, what: &'static str, minor: u8) -> bool {
        if !self.has_model(minor) && self.shared.emulated.iter().all(|it| it.0 != what) {
            self.shared.emulated.push((what, ShaderModel(minor)));
        }
        self.has_model(minor)
    }

    #[cold]
    pub fn locate(&self, stop: Stop, at: usize) -> Stop {
        let Stop::Refused(error) = stop else { return stop };
        let refusal = self.refusal_behind(&error, at);
        refusal.unwrap_or_else(|| error.at(|| place_at(self.binary.words, at))).into()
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
        if self.shared.steps > self.last_step || self.code.emitted() > limits::INSTRUCTIONS {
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
            return Err(Stop::invalid(format!("%{id} is defined twice")));
        }
        *def = Def { val, ty, scope: self.code.scope() };
        Ok(())
    }

    #[inline]
    pub fn ty(&self, id: u32) -> Result<TypeId> {
        match self.def(id).val {
            Val::Type(ty) => Ok(ty),
            _ => Err(Stop::invalid(format!("%{id} is not a type"))),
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
            return Err(Stop::limit(format!(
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
            _ => Err(Stop::invalid(format!(
                "%{id} is no value, or its definition does not dominate this use"
            ))),
        }
    }

    #[inline]
    pub fn scalars_at(&self, start: u32, ty: TypeId) -> &[Value<'c>] {
        &self.scalars[start as usize..][..self.types[ty].scalars as usize]
    }

    #[inline]
    pub fn data(&mut self, start: u32, ty: TypeId) -> Result<Lanes<'c>> {
        self.spend(self.types[ty].scalars as usize)?;
        Ok(Lanes::from_slice(self.scalars_at(start, ty)))
    }

    /// The operand in word `index`: a scalar, or a vector or matrix of numbers or booleans.
    #[inline]
    pub fn numbers(&mut self, inst: Instruction<'_>, index: usize) -> Result<Lanes<'c>> {
        match self.operand(inst.word(index)?)? {
            Def { val: Val::Data(start), ty, .. } if self.types.holds_numbers(ty) => {
                self.data(start, ty)
            }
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
            _ => Err(Stop::invalid(format!("%{id} is not an integer"))),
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
    pub fn define_pointer(&mut self, id: u32, ty: TypeId, pointer: Pointer<'c>) -> Result<()> {
        if !matches!(self.types[ty].kind, Kind::Pointer { .. }) {
            return Err(wrong_types());
        }
        self.pointers.push(pointer);
        self.set(id, ty, Val::Pointer(self.pointers.len() as u32 - 1))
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

    /// An operand that has to be known while compiling, such as a length or a scope.
    pub fn constant_word(&mut self, id: u32) -> Result<u32> {
        let value = self.index(id)?;
        self.require_constant(value).map(|value| value as u32)
    }

    pub fn require_constant(&mut self, value: Value<'c>) -> Result<u64> {
        if let Some(constant) = value.as_int() {
            return Ok(constant);
        }
        let (mut pending, mut seen, mut ids) = (vec![value], FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            match value.callee().and_then(Intrinsic::of) {
                Some(Intrinsic::SpecConstant) => {
                    ids.extend(value.operand(0).as_int().map(|id| id as u32))
                }
                _ => pending.extend(
                    value
                        .operands()
                        .filter(|&operand| operand.is_instruction() && seen.insert(operand)),
                ),
            }
        }
        match ids[..] {
            [] => Err(Stop::invalid("an operand that must be a constant is not one")),
            _ => Err(self.respecialize(&ids)),
        }
    }

    /// Makes these specialization constants plain ones.
    pub fn respecialize(&mut self, ids: &[u32]) -> Stop {
        self.shared.fixed_specs.extend_from_slice(ids);
        Stop::Respecialize
    }
}

#[cold]
pub fn wrong_types() -> Stop {
    Stop::invalid("the types of the operands and of the result do not fit the instruction")
}

#[cold]
pub fn too_large() -> Stop {
    Stop::limit(format!(
        "with its calls inlined, the shader grows past {} instructions or {} steps, or its module past {} steps",
        limits::INSTRUCTIONS,
        limits::STEPS,
        limits::MODULE_STEPS
    ))
}
