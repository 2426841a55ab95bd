//! Computes an offset for each pointer, and rebuilds each access from it.

use super::groups::{Groups, is_nowhere, sources};
use super::storage::{Flat, Storage};
use super::{access, is_pointer};
use crate::analysis::pointers::gep_terms;
use crate::editor::{Editor, erase_all};
use dxilc_llvm_glue::{BlockExt, IntPredicate, Opcode, Type, TypeKind, Value};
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
                    if let Some(&Storage::Fixed { object, .. }) =
                        groups.of(argument).map(|index| &storage[index])
                    {
                        let offset = rewriter.offset(argument);
                        if offset.variable.is_some()
                            || offset.constant != 0
                            || object.ty() != argument.ty()
                        {
                            return Err(Error::unsupported(format!(
                                "`{instruction:?}` needs a whole variable"
                            )));
                        }
                        instruction.set_operand(position, object);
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
            &Storage::Fixed { object, ty: whole } => {
                let parts = self.fields(object, whole, offset, step, ty);
                let parts = parts.ok_or_else(|| {
                    Error::unsupported(format!(
                        "`{instruction:?}` does not fit the fields of `{whole:?}`"
                    ))
                })?;
                self.access_parts(instruction, &parts)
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

    /// The fields of a fixed type that an access covers. A variable offset indexes the innermost array.
    fn fields(
        &self,
        object: Value<'c>,
        whole: Type<'c>,
        offset: Offset<'c>,
        step: u64,
        accessed: Type<'c>,
    ) -> Option<Vec<Part<'c>>> {
        let (editor, module) = (self.editor, self.editor.module);
        let (mut parts, mut covered) = (Vec::new(), 0);
        while covered < u64::from(accessed.bits().div_ceil(8)) {
            let (mut ty, mut variable) = (whole, offset.variable);
            let mut rest = offset.constant.wrapping_mul(step as i64).wrapping_add(covered as i64);
            let mut indices = vec![editor.word(0)];
            while ty.bits() == 0 {
                if ty.kind() == TypeKind::Struct {
                    let field = (0..ty.fields().len())
                        .rfind(|&at| at == 0 || module.offset_of(ty, at) as i64 <= rest)?;
                    rest -= module.offset_of(ty, field) as i64;
                    indices.push(editor.word(field as u32));
                    ty = ty.fields().nth(field)?;
                    continue;
                }
                let (TypeKind::Array(length), Some(element)) = (ty.kind(), ty.element()) else {
                    return None;
                };
                let stride = module.size_of(element).max(1) as i64;
                let mut index = Offset { variable: None, constant: rest.div_euclid(stride) };
                if element.bits() > 0 && variable.is_some() {
                    let ratio = (stride as u64).checked_div(step).filter(|&ratio| ratio > 0)?;
                    index.variable = self
                        .in_units(Offset { variable: variable.take(), constant: 0 }, ratio)
                        .variable;
                } else {
                    index.constant = index.constant.clamp(0, length.saturating_sub(1) as i64);
                }
                indices.push(self.total(index));
                (rest, ty) = (rest.rem_euclid(stride), element);
            }
            if rest != 0 || variable.is_some() {
                return None;
            }
            parts.push(Part { address: editor.gep(whole, object, &indices), ty, bits: ty.bits() });
            covered += u64::from(ty.bits().div_ceil(8));
        }
        (covered == u64::from(accessed.bits().div_ceil(8))).then_some(parts)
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
