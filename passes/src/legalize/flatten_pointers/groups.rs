//! Finds which objects must share storage, and how that storage is accessed.

use super::{access, is_pointer};
use crate::analysis::pointers::{gep_terms, object_type, payload_of};
use dxilc_llvm_glue::{FunctionExt, Module, Opcode, Type, Value, ValueKind};
use dxilc_shader_ir::{Error, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Objects that some pointer cannot tell apart.
pub(super) struct Group<'c> {
    /// Allocas and globals, or parameters and the results of calls.
    pub objects: SmallVec<[Value<'c>; 1]>,
    /// A power of two that divides the size and the address of every access, in bytes.
    pub unit: u64,
    /// A power of two that divides every step of every GEP.
    pub step: u64,
    /// The type of an atomic access, or else of the first of the least size.
    pub accessed: Option<Type<'c>>,
    pub has_atomics: bool,
    /// The struct that an op or the caller takes the object for.
    pub fixed_type: Option<Type<'c>>,
}

pub(super) struct Groups<'c> {
    pub list: Vec<Group<'c>>,
    of_pointer: FxHashMap<Value<'c>, usize>,
}

/// The pointers that this one is computed from.
pub(super) fn sources(pointer: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    use Opcode::*;
    let is_derived = matches!(
        pointer.opcode().or(pointer.expression_opcode()),
        Some(GetElementPtr | Phi | Select | Freeze | BitCast | AddrSpaceCast)
    );
    pointer.operands().filter(move |&operand| is_derived && is_pointer(operand))
}

/// Whether a pointer is null or undefined, and so may as well point at anything.
pub(super) fn is_nowhere(pointer: Value<'_>) -> bool {
    pointer.is_undefined() || pointer.kind() == ValueKind::Zero
}

#[derive(Default)]
struct Sets<'c> {
    numbers: FxHashMap<Value<'c>, usize>,
    pointers: Vec<Value<'c>>,
    parents: Vec<usize>,
}

impl<'c> Sets<'c> {
    fn root(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    fn number(&mut self, pointer: Value<'c>) -> usize {
        *self.numbers.entry(pointer).or_insert_with(|| {
            self.pointers.push(pointer);
            self.parents.push(self.parents.len());
            self.parents.len() - 1
        })
    }

    fn join(&mut self, a: Value<'c>, b: Value<'c>) {
        if !is_nowhere(a) && !is_nowhere(b) {
            let [a, b] = [a, b].map(|it| self.number(it));
            let [a, b] = [a, b].map(|it| self.root(it));
            self.parents[a.max(b)] = a.min(b);
        }
    }
}

impl<'c> Groups<'c> {
    pub fn find(module: &Module<'c>, code: &[Value<'c>]) -> Result<Self> {
        let mut sets = Sets::default();
        for &instruction in code {
            let operands = instruction.operands().filter(|it| it.kind() != ValueKind::Function);
            for pointer in
                operands.chain([instruction]).filter(|&it| is_pointer(it) && !is_nowhere(it))
            {
                sets.number(pointer);
            }
            if instruction.opcode() == Some(Opcode::ICmp) && is_pointer(instruction.operand(0)) {
                sets.join(instruction.operand(0), instruction.operand(1));
            }
        }
        // Constant expressions bring in further pointers as this goes.
        let mut next = 0;
        while let Some(&pointer) = sets.pointers.get(next) {
            sources(pointer).for_each(|source| sets.join(pointer, source));
            next += 1;
        }

        let mut groups = Self { list: Vec::new(), of_pointer: FxHashMap::default() };
        for at in 0..sets.pointers.len() {
            let (pointer, root) = (sets.pointers[at], sets.root(at));
            let index = if root == at {
                groups.list.len()
            } else {
                groups.of_pointer[&sets.pointers[root]]
            };
            if root == at {
                let objects = SmallVec::new();
                groups.list.push(Group {
                    objects,
                    unit: 8,
                    step: 8,
                    accessed: None,
                    has_atomics: false,
                    fixed_type: None,
                });
            }
            groups.of_pointer.insert(pointer, index);
            groups.list[index].note_pointer(module, pointer)?;
        }
        for &instruction in code {
            groups.note_use(module, instruction)?;
        }
        Ok(groups)
    }

    pub fn of(&self, pointer: Value<'c>) -> Option<usize> {
        self.of_pointer.get(&pointer).copied()
    }

    fn note_use(&mut self, module: &Module<'c>, instruction: Value<'c>) -> Result<()> {
        if let Some((position, ty)) = access(instruction) {
            let pointer = instruction.operand(position);
            if ty.element().is_some() || ty.fields().len() > 0 {
                // `scalarize` leaves these, for what passes between a library's functions.
                if let Some(index) = self.of(pointer).filter(|_| object_type(pointer) == Some(ty)) {
                    self.list[index].fixed_type = Some(ty);
                    return Ok(());
                }
            }
            if ty.bits() == 0 {
                return Err(Error::unsupported(format!(
                    "DXIL keeps only numbers in memory: `{instruction:?}`"
                )));
            }
            let Some(index) = self.of(pointer) else { return Ok(()) };
            let group = &mut self.list[index];
            let size = u64::from(ty.bits().div_ceil(8));
            group.unit = common(common(group.unit, size), instruction.alignment().into());
            let is_atomic =
                matches!(instruction.opcode(), Some(Opcode::AtomicRMW | Opcode::AtomicCmpXchg));
            if is_atomic
                || (!group.has_atomics
                    && group.accessed.is_none_or(|known| size < module.size_of(known)))
            {
                group.accessed = Some(ty);
            }
            group.has_atomics |= is_atomic;
        } else if instruction.opcode() == Some(Opcode::Call) {
            for argument in instruction.arguments() {
                if let Some(index) = self.of(argument) {
                    let group = &mut self.list[index];
                    group.fixed_type =
                        group.fixed_type.or(group.objects.first().and_then(|&it| object_type(it)));
                }
            }
        }
        Ok(())
    }
}

impl<'c> Group<'c> {
    fn note_pointer(&mut self, module: &Module<'c>, pointer: Value<'c>) -> Result<()> {
        use Opcode::*;
        let untyped = || Error::unsupported(format!("nothing says what `{pointer:?}` points to"));
        match pointer.opcode().or(pointer.expression_opcode()) {
            Some(GetElementPtr) => {
                let (constant, terms) = gep_terms(module, pointer);
                self.step = terms
                    .iter()
                    .fold(common(self.step, constant as u64), |step, term| common(step, term.1));
            }
            Some(Phi | Select | Freeze | BitCast | AddrSpaceCast) => {}
            Some(Alloca) if pointer.operand(0).as_int() == Some(1) => self.objects.push(pointer),
            Some(Call) => {
                let payload = pointer.callee().and_then(|callee| payload_of(module, callee));
                self.fixed_type = Some(payload.ok_or_else(untyped)?);
                self.objects.push(pointer);
            }
            None if pointer.kind() == ValueKind::Global => self.objects.push(pointer),
            None if pointer.kind() == ValueKind::Argument => {
                let pointee = |function: dxilc_llvm_glue::FunctionValue<'c>| {
                    function
                        .pointee_of_parameter(function.parameters().position(|it| it == pointer)?)
                };
                self.fixed_type =
                    Some(pointer.owner_of_parameter().and_then(pointee).ok_or_else(untyped)?);
                self.objects.push(pointer);
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "DXIL cannot make the pointer `{pointer:?}`"
                )));
            }
        }
        Ok(())
    }
}

/// The largest power of two that divides both.
fn common(power_of_two: u64, number: u64) -> u64 {
    1 << (power_of_two | number).trailing_zeros()
}
