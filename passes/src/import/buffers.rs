//! One access to a buffer of the natural form, as intrinsics that work on whole words.
//!
//! So bytes and 16-bit values need no feature of the device. Storing one takes two atomics, since
//! another thread may be storing its neighbour. Only a structured buffer is reached in halves, since its
//! element may be no longer.

use crate::editor::Editor;
use dxilc_llvm_glue::{AtomicRMWBinOp, IntPredicate, Opcode, Type, TypeKind, Value};
use dxilc_shader_ir::{Access, Error, Intrinsic, Resource, ResourceKind, Result};

struct Buffer<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    operands: [Value<'c>; 3],
    /// Of a structured buffer.
    element: Option<Value<'c>>,
    read: Intrinsic,
}

/// Returns the value that stands for `access`, unless that is a store. `element` is that of a structured
/// buffer, and whether to reach it in halves.
pub(super) fn access<'c>(
    editor: &Editor<'_, 'c>,
    operands: [Value<'c>; 3],
    element: Option<(Value<'c>, bool)>,
    resource: &mut Resource,
    access: Value<'c>,
    offset: Value<'c>,
) -> Result<Option<Value<'c>>> {
    let opcode = access.opcode().expect("it accesses memory");
    let is_writable = resource.access == Access::ReadWrite;
    if opcode != Opcode::Load && !is_writable {
        return Err(Error::invalid(format!("`@{}` is read-only", resource.name)));
    }
    let is_plain = matches!(opcode, Opcode::Load | Opcode::Store);
    let is_volatile = is_writable && is_plain && (access.is_volatile() || access.is_atomic());
    resource.coherent |= is_volatile;
    let read = match resource.kind {
        ResourceKind::Uniforms { .. } => Intrinsic::UniformRow,
        _ if !is_writable => Intrinsic::BufferLoadConstant,
        _ if is_volatile => Intrinsic::BufferLoadVolatile,
        _ => Intrinsic::BufferLoad,
    };
    let buffer = Buffer { editor, operands, element: element.map(|it| it.0), read };
    if !is_plain {
        return buffer.atomic(access, offset).map(Some);
    }

    let ty = if opcode == Opcode::Load { access.ty() } else { access.operand(0).ty() };
    let (lane, length) = ty.lanes();
    if lane.bits() == 0 {
        return Err(Error::unsupported(
            "only numbers and vectors are read and written in a buffer",
        ));
    }
    let bytes = lane.bits().div_ceil(8);
    let known = 1 << offset.known_zero_bits(editor.module).trailing_ones().min(2);
    let piece = match resource.kind {
        // An alignment counts from the start of the buffer, and the offset from that of the element.
        ResourceKind::StructuredBuffer { stride }
            if stride % 4 != 0 || element.is_some_and(|it| it.1) =>
        {
            2
        }
        _ => access.alignment().max(known).min(4),
    }
    .min(1 << bytes.trailing_zeros());
    if access.is_atomic() && (piece != bytes || (opcode == Opcode::Store && bytes != 4)) {
        return Err(Error::unsupported("an atomic load or store takes an aligned 32-bit value"));
    }
    let offsets = |lane: u32| {
        Vec::from_iter((0..bytes / piece).map(|at| match lane * bytes + at * piece {
            0 => offset,
            step => editor.with(Opcode::Add, offset, step.into()),
        }))
    };
    if opcode == Opcode::Load {
        let lanes = Vec::from_iter((0..length).map(|at| buffer.load(lane, piece, &offsets(at))));
        return Ok(Some(editor.vector(ty, &lanes)));
    }
    for (value, at) in editor.lanes(access.operand(0)).into_iter().zip(0..) {
        buffer.store(value, piece, &offsets(at));
    }
    Ok(None)
}

impl<'c> Buffer<'_, 'c> {
    fn call(&self, intrinsic: Intrinsic, overload: Type<'c>, rest: &[Value<'c>]) -> Value<'c> {
        self.editor.overloaded(intrinsic, overload, &[&self.operands, rest].concat())
    }

    fn address(&self, offset: Value<'c>) -> [Value<'c>; 2] {
        self.element.map_or([offset, self.editor.i32.undef()], |element| [element, offset])
    }

    /// Whether a piece of this many bytes is read and written as it is.
    fn is_whole(&self, piece: u32) -> bool {
        piece == 4 || piece == 2 && self.element.is_some()
    }

    fn call_atomic(&self, intrinsic: Intrinsic, at: Value<'c>, values: &[Value<'c>]) -> Value<'c> {
        let unused = self.editor.i32.undef();
        self.call(intrinsic, values[0].ty(), &[&self.address(at)[..], &[unused], values].concat())
    }

    /// The offset of the word that holds a byte, and the position of that byte's lowest bit.
    fn word_around(&self, offset: Value<'c>) -> [Value<'c>; 2] {
        let editor = self.editor;
        let shift = editor.with(Opcode::Shl, editor.with(Opcode::And, offset, 3), 3);
        [editor.with(Opcode::And, offset, !3), shift]
    }

    fn load_word(&self, ty: Type<'c>, offset: Value<'c>) -> Value<'c> {
        let editor = self.editor;
        if self.read != Intrinsic::UniformRow {
            let loaded =
                self.call(self.read, ty, &[&self.address(offset)[..], &[editor.word(1)]].concat());
            return editor.extract(loaded, 0);
        }
        let row = self.call(self.read, ty, &[editor.with(Opcode::LShr, offset, 4)]);
        let column = editor.with(Opcode::And, editor.with(Opcode::LShr, offset, 2), 3);
        match column.as_int() {
            Some(column) => editor.extract(row, column as u32),
            None => (1..4).fold(editor.extract(row, 0), |found, at| {
                let is_here = editor.is(column, IntPredicate::EQ, at.into());
                editor.select(is_here, editor.extract(row, at), found)
            }),
        }
    }

    /// Reads a value in pieces of `piece` bytes.
    fn load(&self, ty: Type<'c>, piece: u32, offsets: &[Value<'c>]) -> Value<'c> {
        let editor = self.editor;
        if self.is_whole(piece) && ty.bits() == 8 * piece {
            return self.load_word(ty, offsets[0]);
        }
        let read = |&offset: &Value<'c>| {
            if self.is_whole(piece) {
                return self.load_word(editor.context.int(8 * piece), offset);
            }
            let [word, shift] = self.word_around(offset);
            let low = editor.lshr(self.load_word(editor.i32, word), shift);
            editor.resize_int(low, editor.context.int(8 * piece), false)
        };
        let pieces: Vec<_> = offsets.iter().map(read).collect();
        if piece == 4 && ty.kind() == TypeKind::Float(64) {
            return editor.intrinsic(Intrinsic::MakeDouble, &pieces);
        }
        let whole = editor.context.int(ty.bits().next_multiple_of(8));
        editor.take_bits(editor.join_bits(&pieces, whole), 0, ty)
    }

    fn store(&self, value: Value<'c>, piece: u32, offsets: &[Value<'c>]) {
        let (editor, ty) = (self.editor, value.ty());
        for (&offset, at) in offsets.iter().zip(0..) {
            let part = match (piece, ty.kind()) {
                (_, TypeKind::Float(bits)) if self.is_whole(piece) && bits == 8 * piece => value,
                (4, TypeKind::Float(64)) => {
                    editor.extract(editor.intrinsic(Intrinsic::SplitDouble, &[value]), at)
                }
                _ => {
                    let whole = editor.context.int(ty.bits().next_multiple_of(8));
                    let bits = editor.resize_int(editor.bits_of(value), whole, false);
                    editor.take_bits(bits, (8 * piece * at).into(), editor.context.int(8 * piece))
                }
            };
            if self.is_whole(piece) {
                let (none, count) = (part.ty().undef(), editor.word(1));
                let rest = [&self.address(offset)[..], &[part, none, none, none, count]].concat();
                self.call(Intrinsic::BufferStore, part.ty(), &rest);
                continue;
            }
            let [word, shift] = self.word_around(offset);
            let mask = editor.shl(editor.word((1 << (8 * piece)) - 1), shift);
            self.call_atomic(Intrinsic::AtomicAnd, word, &[editor.with(Opcode::Xor, mask, !0)]);
            let bits = editor.shl(editor.resize_int(part, editor.i32, false), shift);
            self.call_atomic(Intrinsic::AtomicOr, word, &[bits]);
        }
    }

    fn atomic(&self, access: Value<'c>, offset: Value<'c>) -> Result<Value<'c>> {
        let (editor, ty) = (self.editor, access.operand(1).ty());
        if !matches!(ty.bits(), 32 | 64) || access.alignment() < ty.bits() / 8 {
            return Err(Error::unsupported("DXIL's atomics take aligned 32- or 64-bit values"));
        }
        let mut value = editor.bits_of(access.operand(1));
        if access.opcode() == Some(Opcode::AtomicCmpXchg) {
            let values = [value, access.operand(2)];
            let old = self.call_atomic(Intrinsic::AtomicCompareExchange, offset, &values);
            let succeeded = editor.compare_ints(IntPredicate::EQ, old, value);
            return Ok(editor.insert(editor.insert(access.ty().undef(), old, 0), succeeded, 1));
        }
        let intrinsic = match access.atomic_op() {
            Some(AtomicRMWBinOp::Xchg) => Intrinsic::AtomicExchange,
            Some(AtomicRMWBinOp::Add) => Intrinsic::AtomicAdd,
            Some(AtomicRMWBinOp::Sub) => {
                value = editor.sub(ty.zero(), value);
                Intrinsic::AtomicAdd
            }
            Some(AtomicRMWBinOp::And) => Intrinsic::AtomicAnd,
            Some(AtomicRMWBinOp::Or) => Intrinsic::AtomicOr,
            Some(AtomicRMWBinOp::Xor) => Intrinsic::AtomicXor,
            Some(AtomicRMWBinOp::Max) => Intrinsic::AtomicSMax,
            Some(AtomicRMWBinOp::Min) => Intrinsic::AtomicSMin,
            Some(AtomicRMWBinOp::UMax) => Intrinsic::AtomicUMax,
            Some(AtomicRMWBinOp::UMin) => Intrinsic::AtomicUMin,
            _ => {
                return Err(Error::unsupported(
                    "a buffer has no `nand`: write a loop over `cmpxchg`",
                ));
            }
        };
        Ok(editor.bitcast(self.call_atomic(intrinsic, offset, &[value]), ty))
    }
}
