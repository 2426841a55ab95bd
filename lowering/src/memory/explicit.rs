//! Memory with an explicit layout: from a type's decorations to accesses of 16 or 32 bits.

use super::pointer::{missing_layout, stored_bytes};
use super::read_only;
use crate::read::{Kind, MatrixLayout, TypeId};
use crate::state::{
    Addressing, Cell, Code, Home, Lanes, Lowerer, Pointer, Result, Stop, Term, Unit, Variable,
    narrow_bits,
};
use dxilc_llvm_glue::{Opcode, Type, Value};
use smallvec::SmallVec;

/// A scalar's byte offset from the pointer, and its type.
type Piece<'c> = (u32, Type<'c>);
type Pieces<'c> = SmallVec<[Piece<'c>; 16]>;

impl<'c> Lowerer<'_, 'c> {
    fn lay_out(
        &self,
        ty: TypeId,
        at: u32,
        matrix: MatrixLayout,
        mut component_stride: u32,
        pieces: &mut Pieces<'c>,
    ) -> Result<()> {
        match (self.types[ty].kind, self.types.sequence(ty)) {
            _ if self.types[ty].scalars == 0 => Ok(()),
            (_, Some((element, length))) => {
                let stride = self.byte_stride(ty, matrix, &mut component_stride)?;
                (0..length.unwrap_or(0)).try_for_each(|index| {
                    self.lay_out(
                        element,
                        at.wrapping_add(index.wrapping_mul(stride)),
                        matrix,
                        component_stride,
                        pieces,
                    )
                })
            }
            (Kind::Struct { .. }, _) => self.types.members(ty).iter().try_for_each(|member| {
                self.lay_out(
                    member.ty,
                    at.wrapping_add(member.byte_offset.ok_or_else(missing_layout)?),
                    member.matrix,
                    0,
                    pieces,
                )
            }),
            (Kind::Bool | Kind::Int { .. } | Kind::Float { .. } | Kind::Pointer { .. }, _) => {
                pieces.extend(self.types[ty].leaf.into_iter().flat_map(|leaf| {
                    (0..self.types[ty].scalars).map(move |index| (at.wrapping_add(4 * index), leaf))
                }));
                Ok(())
            }
            _ => Err(Stop::invalid("a buffer holds an image, a sampler or another opaque type")),
        }
    }

    fn pieces(&mut self, pointer: &Pointer<'c>) -> Result<Pieces<'c>> {
        let mut pieces = Pieces::with_capacity(self.scalars_in(pointer.ty)?);
        self.lay_out(pointer.ty, 0, pointer.matrix, pointer.component_stride, &mut pieces)?;
        let misaligned = |&(at, leaf): &Piece<'c>| {
            !at.wrapping_add(pointer.offset.constant).is_multiple_of(stored_bytes(leaf).min(4))
        };
        if pieces.iter().any(misaligned) {
            Err(Stop::invalid("a scalar in a buffer is not aligned to its size"))
        } else {
            Ok(pieces)
        }
    }

    /// Up to the end of the last scalar; `u32::MAX` with a runtime array.
    pub(crate) fn byte_size(&self, ty: TypeId) -> Result<u32> {
        self.extent(ty, MatrixLayout::default(), 0)
    }

    fn extent(&self, ty: TypeId, matrix: MatrixLayout, mut component_stride: u32) -> Result<u32> {
        Ok(match (self.types.sequence(ty), self.types[ty].kind) {
            (Some((_, None)), _) => u32::MAX,
            (Some((element, Some(length))), _) => {
                let last =
                    self.byte_stride(ty, matrix, &mut component_stride)?.saturating_mul(length - 1);
                last.saturating_add(self.extent(element, matrix, component_stride)?)
            }
            (None, Kind::Struct { .. }) => {
                match self.types.members(ty).iter().max_by_key(|member| member.byte_offset) {
                    Some(last) => last
                        .byte_offset
                        .ok_or_else(missing_layout)?
                        .saturating_add(self.extent(last.ty, last.matrix, 0)?),
                    None => 0,
                }
            }
            _ => self.types[ty].leaf.map_or(0, stored_bytes) * self.types[ty].scalars,
        })
    }

    pub(super) fn load_explicit(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
    ) -> Result<Lanes<'c>> {
        self.pieces(pointer).and_then(|pieces| self.load_pieces(pointer, variable, &pieces))
    }

    pub(super) fn store_explicit(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        lanes: &[Value<'c>],
    ) -> Result<()> {
        let values = self
            .pieces(pointer)?
            .into_iter()
            .zip(lanes)
            .map(|((at, _), &lane)| (at, lane))
            .collect::<SmallVec<[_; 16]>>();
        self.store_pieces(pointer, variable, &values)
    }

    /// `OpCopyMemorySized`, in words as far as they go.
    pub(crate) fn copy_bytes(
        &mut self,
        target: &Pointer<'c>,
        source: &Pointer<'c>,
        size: u32,
    ) -> Result<()> {
        let size = self.constant_word(size)?;
        self.spend(size as usize)?;
        let is_aligned = [target, source]
            .iter()
            .all(|pointer| pointer.offset.steps_by(4) && pointer.offset.constant.is_multiple_of(4));
        let (whole, raw) = (if is_aligned { size & !3 } else { 0 }, &self.code.raw);
        let pieces: Pieces<'c> = (0..whole)
            .step_by(4)
            .map(|at| (at, raw.i32))
            .chain((whole..size).map(|at| (at, raw.i8)))
            .collect();
        let (to, from) = (self.target_for(target, true)?, self.target_of(source)?);
        let lanes = self.load_pieces(source, &from, &pieces)?;
        self.store_pieces(
            target,
            &to,
            &pieces.iter().map(|piece| piece.0).zip(lanes).collect::<Vec<_>>(),
        )
    }

    /// The narrowest scalar that the variable's memory can access by itself.
    fn narrowest_bits(variable: &Variable<'c>) -> u32 {
        match variable.home {
            Home::Buffer(buffer) if buffer.addressing != Addressing::Rows => 16,
            _ => 32,
        }
    }

    fn load_pieces(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        pieces: &[Piece<'c>],
    ) -> Result<Lanes<'c>> {
        let (code, narrowest) = (self.code, Self::narrowest_bits(variable));
        let is_plain = |leaf: Type<'c>| (narrowest..=32).contains(&leaf.bits());
        if pieces.iter().all(|piece| is_plain(piece.1)) {
            return self.load_plain(pointer, variable, pieces);
        }
        let mut plain = Pieces::new();
        for &(at, leaf) in pieces {
            match leaf.bits() {
                64 => plain.extend([(at, code.raw.i32), (at.wrapping_add(4), code.raw.i32)]),
                1 => plain.push((at, code.raw.i32)),
                _ if is_plain(leaf) => plain.push((at, leaf)),
                _ => {}
            }
        }
        let mut loaded = self.load_plain(pointer, variable, &plain)?.into_iter();
        let mut next = || loaded.next().expect("each was listed above");
        let assemble = |&(at, leaf): &Piece<'c>| match leaf.bits() {
            64 => Ok(code.join([next(), next()], leaf)),
            1 => Ok(code.is_nonzero(next())),
            _ if is_plain(leaf) => Ok(next()),
            _ => {
                let (word, shift) = word_around(code, pointer, at);
                let bits = self.load_plain(&word, variable, &[(0, code.raw.i32)])?[0];
                Ok(narrow_bits(code, code.shift(Opcode::LShr, bits, shift), leaf))
            }
        };
        pieces.iter().map(assemble).collect()
    }

    fn store_pieces(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        values: &[(u32, Value<'c>)],
    ) -> Result<()> {
        let (code, narrowest) = (self.code, Self::narrowest_bits(variable));
        let mut plain = SmallVec::<[(u32, Value<'c>); 16]>::new();
        let is_narrow = |value: Value<'c>| (8..narrowest).contains(&value.ty().bits());
        // Neighbours in one word are written together, and need no atomic if they fill it.
        let share_word = |&(first, a): &(u32, Value<'c>), &(second, b): &(u32, Value<'c>)| {
            is_narrow(a)
                && is_narrow(b)
                && first.wrapping_add(a.ty().bits() / 8) == second
                && pointer.offset.steps_by(4)
                && !pointer.offset.constant.wrapping_add(second).is_multiple_of(4)
        };
        for run in values.chunk_by(share_word) {
            let (at, mut value) = run[0];
            let mut bits = value.ty().bits();
            for &(_, next) in &run[1..] {
                let [low, high] = [value, next].map(|it| code.to_word(code.bits_of(it), false));
                (value, bits) = (code.or(low, code.shl_by(high, bits)), bits + next.ty().bits());
            }
            match bits {
                64 => plain.extend([at, at.wrapping_add(4)].into_iter().zip(code.split(value))),
                1 => plain.push((at, code.to_word(value, false))),
                _ if bits == 32 || !is_narrow(run[0].1) => plain.push((at, value)),
                _ => {
                    let (word, shift) = word_around(code, pointer, at);
                    self.atomic_cell(&word, variable, code.raw.i32)?
                        .write_part(code, shift, bits, value);
                }
            }
        }
        match variable.home {
            Home::Buffer(buffer) => self.store_in_buffer(pointer, buffer, &mut plain),
            Home::Array(array) => {
                plain.into_iter().for_each(|(at, value)| {
                    array.write(
                        code,
                        word_index(code, pointer, at),
                        code.bits_of(value),
                        pointer.volatile,
                    )
                });
                Ok(())
            }
            _ => Err(missing_layout()),
        }
    }

    fn load_plain(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        pieces: &[Piece<'c>],
    ) -> Result<Lanes<'c>> {
        let code = self.code;
        match variable.home {
            Home::Buffer(buffer) => self.load_from_buffer(pointer, buffer, pieces),
            Home::Array(array) if array.element == code.raw.i32 => Ok(pieces
                .iter()
                .map(|&(at, leaf)| {
                    code.bitcast(
                        array.read(code, word_index(code, pointer, at), pointer.volatile),
                        leaf,
                    )
                })
                .collect()),
            _ => Err(missing_layout()),
        }
    }

    /// `ty` is the integer type of 32 or 64 bits that is accessed.
    pub(crate) fn atomic_cell(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        ty: Type<'c>,
    ) -> Result<Cell<'c>> {
        let code = self.code;
        match variable.home {
            Home::Buffer(buffer) if buffer.is_writable() => {
                self.note_coherence(buffer.resource, pointer.volatile);
                let ([resource, index, non_uniform], [x, y]) =
                    (self.handle(buffer.resource, pointer.index), buffer.address(code, pointer, 0));
                Ok(Cell::Resource([resource, index, non_uniform, x, y, code.raw.i32.undef()]))
            }
            Home::Array(array)
                if array.is_shared()
                    && array.element.bits() >= ty.bits()
                    && array.element.is_int() =>
            {
                let index = if pointer.unit == Unit::Bytes {
                    word_index(code, pointer, 0)
                } else {
                    pointer.offset.total(code)
                };
                Ok(Cell::Shared(array.address(code, index)))
            }
            Home::Array(array) if array.is_shared() => Err(Stop::unsupported(
                "DXIL has no 64-bit atomics on workgroup memory that is also viewed as words",
            )),
            Home::Buffer(_) => Err(read_only()),
            _ => Err(Stop::invalid("atomics work on buffers, images and workgroup memory only")),
        }
    }
}

/// Which word of its memory lies `at` bytes past the pointer.
pub fn word_index<'c>(code: &Code<'_, 'c>, pointer: &Pointer<'c>, at: u32) -> Value<'c> {
    match pointer.offset.steps_by(4) {
        true => {
            // `OpPtrAccessChain` may step back, which leaves a negative constant.
            let words = pointer.offset.constant.wrapping_add(at).cast_signed() >> 2;
            code.plus(pointer.offset.dynamic(code, 4), words.cast_unsigned())
        }
        false => code.shr_by(code.plus(pointer.offset.total(code), at), 2),
    }
}

/// A pointer to the word that holds the byte `at` bytes past `pointer`, and that byte's first bit in it.
pub fn word_around<'c>(
    code: &Code<'_, 'c>,
    pointer: &Pointer<'c>,
    at: u32,
) -> (Pointer<'c>, Value<'c>) {
    let mut word = pointer.clone();
    if pointer.offset.steps_by(4) {
        let byte = pointer.offset.constant.wrapping_add(at);
        word.offset.constant = byte & !3;
        return (word, code.word(byte % 4 * 8));
    }
    let byte = code.plus(pointer.offset.total(code), at);
    word.offset = Default::default();
    word.offset.terms.push(Term { index: code.mask(byte, !3), stride: 1, length: None });
    (word, code.shl_by(code.mask(byte, 3), 3))
}
