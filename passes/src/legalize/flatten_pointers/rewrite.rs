//! Computes an offset for each pointer, and rebuilds each access from it.

use super::groups::{Groups, is_nowhere, sources};
use super::members::{Terms, Whole, unscaled};
use super::storage::{Flat, Storage};
use super::{access, is_pointer};
use crate::analysis::pointers::{gep_terms, payload_of};
use crate::editor::{Editor, erase_all};
use dxilc_llvm_glue::{BlockExt, FunctionExt, IntPredicate, Opcode, Type, TypeKind, Value};
use dxilc_shader_ir::{Error, Result};
use rustc_hash::FxHashMap;

/// A sum, counted in the steps of its group. The constant stays apart so that chains of GEPs fold.
#[derive(Clone, Copy, Default)]
struct Offset<'c> {
    variable: Option<Value<'c>>,
    constant: i64,
}

struct Rewriter<'a, 'm, 'c> {
    editor: &'a Editor<'m, 'c>,
    groups: &'a Groups<'c>,
    storage: &'a [Storage<'c>],
    offsets: FxHashMap<Value<'c>, Offset<'c>>,
}

pub(super) fn run<'c>(
    editor: &Editor<'_, 'c>,
    code: &[Value<'c>],
    groups: &Groups<'c>,
    storage: &[Storage<'c>],
) -> Result<()> {
    let mut rewriter = Rewriter { editor, groups, storage, offsets: FxHashMap::default() };
    for (index, storage) in storage.iter().enumerate() {
        if let Storage::Flat(flat) = storage {
            for &(object, start) in &flat.starts {
                let constant = (start / rewriter.step(index)) as i64;
                rewriter.offsets.insert(object, Offset { variable: None, constant });
            }
        }
    }

    let (mut replaced, mut phis) = (Vec::new(), Vec::new());
    for &instruction in code {
        editor.position_before(instruction);
        let operand = |index| instruction.operand(index);
        match instruction.opcode() {
            _ if access(instruction).is_some() => {
                if rewriter.rewrite_access(instruction)? {
                    replaced.push(instruction);
                }
                continue;
            }
            Some(Opcode::Call) => {
                for (position, argument) in instruction.arguments().enumerate() {
                    if let Some(group) = groups.of(argument)
                        && let Storage::Fixed { object, ty } = storage[group]
                    {
                        let member =
                            rewriter.argument(instruction, position, Whole(object, ty), group);
                        instruction.set_operand(
                            position,
                            member.ok_or_else(|| {
                                Error::unsupported(format!(
                                    "`{instruction:?}` needs a whole variable or member"
                                ))
                            })?,
                        );
                    }
                }
                continue;
            }
            Some(Opcode::ICmp) if is_pointer(operand(0)) => {
                instruction.replace_uses(rewriter.compare(instruction))
            }
            Some(Opcode::PtrToInt) => {
                let step = groups.of(operand(0)).map_or(1, |index| rewriter.step(index));
                let bytes =
                    editor.with(Opcode::Mul, rewriter.total(rewriter.offset(operand(0))), step);
                instruction.replace_uses(editor.resize_int(bytes, instruction.ty(), false));
            }
            Some(Opcode::Alloca) => continue,
            _ if !is_pointer(instruction) => continue,
            Some(Opcode::Phi) => {
                let phi = instruction.block().prepend_phi(editor.i32, instruction.operand_count());
                rewriter.offsets.insert(instruction, Offset { variable: Some(phi), constant: 0 });
                phis.push((instruction, phi));
            }
            _ => {
                let offset = rewriter.offset(instruction);
                rewriter.offsets.insert(instruction, offset);
            }
        }
        replaced.push(instruction);
    }
    for (old, new) in phis {
        // Two edges from one block must bring the very same value.
        let mut from_block = FxHashMap::default();
        for (pointer, block) in old.incoming() {
            editor.position_before(block.terminator().expect("a block has one"));
            new.add_incoming(
                *from_block
                    .entry(block)
                    .or_insert_with(|| rewriter.total(rewriter.offset(pointer))),
                block,
            );
        }
    }
    erase_all(&replaced);
    Ok(())
}

impl<'c> Rewriter<'_, '_, 'c> {
    /// The bytes that the offsets of a group count in.
    fn step(&self, group: usize) -> u64 {
        let group = &self.groups.list[group];
        group.step.min(group.unit)
    }

    fn offset(&self, pointer: Value<'c>) -> Offset<'c> {
        let editor = self.editor;
        if let Some(&known) = self.offsets.get(&pointer) {
            return known;
        }
        let Some(source) = sources(pointer).next() else { return Offset::default() };
        match pointer.opcode().or(pointer.expression_opcode()) {
            Some(Opcode::GetElementPtr) => {
                let step = self.step(self.groups.of(pointer).expect("every pointer has a group"));
                let (constant, terms) = gep_terms(editor.module, pointer);
                let mut offset = self.offset(source);
                offset.constant = offset.constant.wrapping_add(constant / step as i64);
                for (index, stride) in terms {
                    let index = editor.resize_int(index, editor.i32, true);
                    let term = if stride == step {
                        index
                    } else {
                        editor.with(Opcode::Mul, index, stride / step)
                    };
                    offset.variable =
                        Some(offset.variable.map_or(term, |sum| editor.add(sum, term)));
                }
                offset
            }
            Some(Opcode::Select) => {
                let [yes, no] = [1, 2].map(|at| self.total(self.offset(pointer.operand(at))));
                Offset { variable: Some(editor.select(pointer.operand(0), yes, no)), constant: 0 }
            }
            _ => self.offset(source),
        }
    }

    fn total(&self, offset: Offset<'c>) -> Value<'c> {
        match offset.variable {
            Some(variable) if offset.constant == 0 => variable,
            Some(variable) => self.editor.with(Opcode::Add, variable, offset.constant as u64),
            None => self.editor.i32.int(offset.constant as u64),
        }
    }

    fn compare(&self, comparison: Value<'c>) -> Value<'c> {
        use IntPredicate::*;
        // Null lies below every object, and a pointer may run a little below its own.
        let [a, b] = [0, 1].map(|at| match comparison.operand(at) {
            pointer if is_nowhere(pointer) => self.editor.word(1 << 31),
            pointer => self.total(self.offset(pointer)),
        });
        let predicate = match comparison.int_predicate() {
            UGT => SGT,
            UGE => SGE,
            ULT => SLT,
            ULE => SLE,
            other => other,
        };
        self.editor.compare_ints(predicate, a, b)
    }

    /// Returns whether the instruction has been replaced, not changed in place.
    fn rewrite_access(&self, instruction: Value<'c>) -> Result<bool> {
        let (position, ty) = access(instruction).expect("the caller has checked");
        let pointer = instruction.operand(position);
        let Some(group) = self.groups.of(pointer) else { return Ok(skip(instruction)) };
        let (offset, step) = (self.offset(pointer), self.step(group));
        match &self.storage[group] {
            Storage::None => Ok(skip(instruction)),
            Storage::Flat(flat) => self.access_flat(instruction, flat, offset, step),
            Storage::Fixed { .. } if ty.bits() == 0 => Ok(false),
            &Storage::Fixed { object, ty: whole } => {
                let whole = Whole(object, whole);
                let done = match self.bytes_into(whole, pointer, group) {
                    Some(bytes) => {
                        self.fields(whole, bytes, ty).map(|it| self.access_parts(instruction, &it))
                    }
                    None => {
                        self.access_any_field(instruction, whole, self.total(offset), step).map(Ok)
                    }
                };
                done.unwrap_or_else(|| {
                    let whole = whole.1;
                    Err(Error::unsupported(format!(
                        "`{instruction:?}` does not fit the fields of `{whole:?}`"
                    )))
                })
            }
        }
    }

    fn access_flat(
        &self,
        instruction: Value<'c>,
        flat: &Flat<'c>,
        offset: Offset<'c>,
        step: u64,
    ) -> Result<bool> {
        let (_, ty) = access(instruction).expect("the caller has checked");
        let first = self.in_units(offset, flat.unit / step);
        let count = u64::from(ty.bits().div_ceil(8)) / flat.unit;
        if first.variable.is_none() && u64::from(first.constant as u32) + count > flat.length {
            return Ok(skip(instruction));
        }
        let part = |at: u64| {
            let index =
                self.total(Offset { constant: first.constant.wrapping_add(at as i64), ..first });
            Part {
                address: flat.address(self.editor, index),
                ty: flat.element,
                bits: 8 * flat.unit as u32,
            }
        };
        self.access_parts(instruction, &(0..count).map(part).collect::<Vec<_>>())
    }

    /// Divides an offset that is known to be a multiple of `ratio`, a power of two.
    fn in_units(&self, offset: Offset<'c>, ratio: u64) -> Offset<'c> {
        let shift = u64::from(ratio.trailing_zeros());
        let Some(variable) = offset.variable.filter(|_| shift > 0) else {
            return Offset { constant: offset.constant >> shift, ..offset };
        };
        if offset.constant % ratio as i64 != 0 {
            return Offset {
                variable: Some(self.editor.with(Opcode::AShr, self.total(offset), shift)),
                constant: 0,
            };
        }
        Offset {
            variable: Some(self.editor.with(Opcode::AShr, variable, shift)),
            constant: offset.constant >> shift,
        }
    }

    /// How far a pointer lies into an object of a fixed type. `None` if a phi or a select has chosen the field.
    fn bytes_into(
        &self,
        whole: Whole<'c>,
        mut pointer: Value<'c>,
        group: usize,
    ) -> Option<(i64, Terms<'c>)> {
        let (offset, step) = (self.offset(pointer), self.step(group));
        let constant = offset.constant.wrapping_mul(step as i64);
        if offset.variable.is_none() || whole.is_one_array() {
            return Some((constant, offset.variable.map(|it| (it, step)).into_iter().collect()));
        }
        let mut terms = Terms::new();
        while pointer.opcode().or(pointer.expression_opcode()) == Some(Opcode::GetElementPtr) {
            terms.extend(gep_terms(self.editor.module, pointer).1.into_iter().map(unscaled));
            pointer = pointer.operand(0);
        }
        (pointer == whole.0).then_some((constant, terms))
    }

    /// The member that a call is given.
    fn argument(
        &self,
        call: Value<'c>,
        position: usize,
        whole: Whole<'c>,
        group: usize,
    ) -> Option<Value<'c>> {
        let (module, pointer, callee) =
            (self.editor.module, call.operand(position), call.callee()?);
        let bytes =
            self.bytes_into(whole, pointer, group).filter(|_| whole.0.ty() == pointer.ty())?;
        if bytes.0 == 0 && bytes.1.is_empty() {
            return Some(whole.0);
        }
        let wanted =
            callee.pointee_of_parameter(position).or_else(|| payload_of(module, callee))?;
        let size = module.size_of(wanted);
        Some(whole.member_at(self.editor, bytes, |ty| module.size_of(ty) == size)?.0)
    }

    /// The fields of a fixed type that an access covers.
    fn fields(
        &self,
        whole: Whole<'c>,
        (start, terms): (i64, Terms<'c>),
        accessed: Type<'c>,
    ) -> Option<Vec<Part<'c>>> {
        let (mut parts, mut covered) = (Vec::new(), 0);
        while covered < accessed.bits().div_ceil(8) {
            let bytes = (start.wrapping_add(covered.into()), terms.clone());
            let (address, ty) = whole.member_at(self.editor, bytes, |ty| ty.bits() > 0)?;
            parts.push(Part { address, ty, bits: ty.bits() });
            covered += ty.bits().div_ceil(8);
        }
        (covered == accessed.bits().div_ceil(8)).then_some(parts)
    }

    /// Reads each field that an access may mean, and chooses. A store writes the others back, so the
    /// object must be the thread's own.
    fn access_any_field(
        &self,
        instruction: Value<'c>,
        whole: Whole<'c>,
        steps: Value<'c>,
        step: u64,
    ) -> Option<bool> {
        const MOST_BYTES: u64 = 1024;
        let (editor, (_, ty)) = (self.editor, access(instruction)?);
        let (size, is_load) =
            (editor.module.size_of(whole.1), instruction.opcode() == Some(Opcode::Load));
        let is_store = instruction.opcode() == Some(Opcode::Store);
        if size > MOST_BYTES
            || !(is_load || is_store && whole.0.ty().kind() == TypeKind::Pointer(0))
        {
            return None;
        }
        let mut loaded = ty.zero();
        for offset in (0..size).step_by(step as usize) {
            let field = whole.member_at(editor, (offset as i64, Terms::new()), |it| it.bits() > 0);
            let Some((address, own)) = field.filter(|it| it.1.bits() == ty.bits()) else {
                continue;
            };
            let (is_meant, old) =
                (editor.is(steps, IntPredicate::EQ, offset / step), editor.load(own, address));
            match is_load {
                true => loaded = editor.select(is_meant, editor.bitcast(old, ty), loaded),
                false => {
                    _ = editor.store(
                        editor.select(is_meant, editor.bitcast(instruction.operand(0), own), old),
                        address,
                    )
                }
            }
        }
        if is_load {
            instruction.replace_uses(loaded);
        }
        Some(true)
    }

    fn access_parts(&self, instruction: Value<'c>, parts: &[Part<'c>]) -> Result<bool> {
        let editor = self.editor;
        let (position, ty) = access(instruction).expect("the caller has checked");
        if let [only] = parts
            && only.ty == ty
        {
            instruction.set_operand(position, only.address);
            instruction.set_alignment(ty.bits() / 8);
            return Ok(false);
        }
        let like_whole = |access: Value<'c>| {
            access.set_volatile(instruction.is_volatile() || instruction.is_atomic());
            access
        };
        let whole = editor.context.int(parts.iter().map(|part| part.bits).sum());
        let resize =
            |value, bits| editor.resize_int(editor.bits_of(value), editor.context.int(bits), false);
        match instruction.opcode() {
            Some(Opcode::Load) => {
                let load = |part: &Part<'c>| {
                    resize(like_whole(editor.load(part.ty, part.address)), part.bits)
                };
                let joined = editor.join_bits(&parts.iter().map(load).collect::<Vec<_>>(), whole);
                instruction.replace_uses(editor.take_bits(joined, 0, ty));
            }
            Some(Opcode::Store) => {
                let (value, mut offset) = (resize(instruction.operand(0), whole.bits()), 0);
                for part in parts {
                    let bits = editor.take_bits(value, offset, editor.context.int(part.bits));
                    like_whole(editor.store(
                        editor.bitcast(resize(bits, part.ty.bits()), part.ty),
                        part.address,
                    ));
                    offset += u64::from(part.bits);
                }
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "DXIL has no atomic for `{instruction:?}`"
                )));
            }
        }
        Ok(true)
    }
}

/// An element in memory that holds `bits` of an accessed value.
struct Part<'c> {
    address: Value<'c>,
    ty: Type<'c>,
    bits: u32,
}

/// Lets an access that lies outside its object read zero and write nothing.
fn skip(instruction: Value<'_>) -> bool {
    if instruction.opcode() == Some(Opcode::AtomicCmpXchg) {
        instruction.users().for_each(|field| field.replace_uses(field.ty().zero()));
    } else if instruction.is_used() {
        instruction.replace_uses(instruction.ty().zero());
    }
    true
}
