//! Loads, stores, copies, and the instructions that make or compare pointers.

use crate::read::{Instruction, Kind};
use crate::state::{
    ADDRESSES, Addressing, HEAP_UNIFORMS, Home, Lowerer, Pointer, Result, Stop, Unit, wrong_types,
};
use dxilc_llvm_glue::{IntPredicate, Opcode};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::{MemoryAccess, Op, StorageClass};

/// Under the Vulkan memory model these stand for `Coherent` and `Volatile`.
pub fn is_volatile(memory_operand: Option<u32>) -> bool {
    let shared = MemoryAccess::VOLATILE
        | MemoryAccess::MAKE_POINTER_AVAILABLE
        | MemoryAccess::MAKE_POINTER_VISIBLE
        | MemoryAccess::NON_PRIVATE_POINTER;
    memory_operand.is_some_and(|bits| MemoryAccess::from_bits_retain(bits).intersects(shared))
}

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn load_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (mut pointer, ty) = (self.pointer(inst.word(3)?)?, self.result_type(inst)?);
        if pointer.ty != ty {
            self.retype(&mut pointer, ty)?;
        }
        pointer.volatile |= is_volatile(inst.optional(4));
        let lanes = self.load(&pointer)?;
        self.define_id(inst.word(2)?, ty, &lanes)
    }

    pub(crate) fn store_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (mut pointer, lanes) = (self.pointer(inst.word(1)?)?, self.lanes(inst.word(2)?)?);
        if self.types.pointee(self.def(inst.word(1)?).ty).is_none() {
            self.retype(&mut pointer, self.def(inst.word(2)?).ty)?;
        }
        pointer.volatile |= is_volatile(inst.optional(3));
        self.store(&pointer, &lanes)
    }

    pub(crate) fn copy_memory(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (mut target, mut source) = (self.pointer(inst.word(1)?)?, self.pointer(inst.word(2)?)?);
        if inst.op == Op::CopyMemorySized {
            return self.copy_bytes(&target, &source, inst.word(3)?);
        }
        match [1, 2].map(|operand| self.types.pointee(self.def(inst.words[operand]).ty)) {
            [None, Some(ty)] => self.retype(&mut target, ty)?,
            [Some(ty), None] => self.retype(&mut source, ty)?,
            _ => {}
        }
        // A second set of memory operands is for the source. Taking it as volatile is always safe.
        let volatile = is_volatile(inst.optional(3)) || inst.words.len() > 5;
        (target.volatile, source.volatile) =
            (target.volatile || volatile, source.volatile || volatile);
        self.load(&source).and_then(|lanes| self.store(&target, &lanes))
    }

    pub(crate) fn access_chain(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        let is_untyped = !matches!(
            inst.op,
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain
        );
        let base_at = if is_untyped { 4 } else { 3 };
        let (base, mut indices) = (inst.word(base_at)?, inst.rest(base_at + 1));
        let mut pointer = self.pointer(base)?;
        if is_untyped {
            self.retype(&mut pointer, self.ty(inst.word(3)?)?)?;
        }
        if matches!(
            inst.op,
            PtrAccessChain
                | InBoundsPtrAccessChain
                | UntypedPtrAccessChainKHR
                | UntypedInBoundsPtrAccessChainKHR
        ) {
            let stride = self.element_stride(&pointer, self.def(base).ty)?;
            pointer.offset.advance(self.index(inst.word(base_at + 1)?)?, stride, None);
            indices = &indices[1..];
        }
        for &index in indices {
            self.step(&mut pointer, self.index(index)?)?;
        }
        self.define_pointer(inst.word(2)?, self.result_type(inst)?, pointer)
    }

    pub(crate) fn compare_pointers(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, a, b) = (self.code, self.lanes(inst.word(3)?)?, self.lanes(inst.word(4)?)?);
        let result = if inst.op == Op::PtrDiff {
            let stride = self
                .pointer(inst.word(3)?)
                .and_then(|pointer| self.element_stride(&pointer, self.def(inst.word(3)?).ty))?;
            let (([a, _], [b, _]) | ([_, _, a], [_, _, b])) = (&a[..], &b[..]) else {
                return Err(wrong_types());
            };
            code.resize(
                code.divide(Opcode::SDiv, code.sub(*a, *b), code.word(stride)),
                self.result_leaf(inst)?,
                true,
            )
        } else {
            let differs = code.is_nonzero(
                a.into_iter()
                    .zip(b)
                    .fold(code.word(0), |bits, (a, b)| code.or(bits, code.xor(a, b))),
            );
            if inst.op == Op::PtrEqual { code.not(differs) } else { differs }
        };
        self.define(inst, &[result])
    }

    /// From a descriptor in the heap to the buffer that it describes.
    pub(crate) fn buffer_pointer(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (result, descriptor) = (self.result_type(inst)?, self.pointer(inst.word(3)?)?);
        let Kind::Pointer { class, pointee, .. } = self.types[result].kind else {
            return Err(wrong_types());
        };
        let root =
            self.code.word(if class == StorageClass::Uniform { HEAP_UNIFORMS } else { ADDRESSES });
        let pointer = Pointer::new(
            root,
            self.heap_index(&descriptor),
            pointee.unwrap_or_default(),
            Unit::Bytes,
        );
        self.define_pointer(inst.word(2)?, result, pointer)
    }

    pub(crate) fn array_length(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, first) = (self.code, if inst.op == Op::ArrayLength { 3 } else { 4 });
        let mut pointer = self.pointer(inst.word(first)?)?;
        if inst.op == Op::UntypedArrayLengthKHR {
            self.retype(&mut pointer, self.ty(inst.word(3)?)?)?;
        }
        self.step(&mut pointer, code.word(inst.word(first + 1)?))?;
        let (Home::Buffer(buffer), Kind::Array { stride: Some(stride @ 1..), .. }) =
            (self.target_of(&pointer)?.home, self.types[pointer.ty].kind)
        else {
            return Err(wrong_types());
        };
        let [resource, index, non_uniform] = self.handle(buffer.resource, pointer.index);
        let size = || {
            code.extract(
                code.call(
                    Intrinsic::Dimensions,
                    &[resource, index, non_uniform, code.raw.i32.undef()],
                ),
                0,
            )
        };
        let length = match buffer.addressing {
            Addressing::Elements(_) => size(),
            Addressing::Bytes => {
                let (size, start) = (size(), pointer.offset.total(code));
                let bytes = match start.as_int() {
                    Some(0) => size,
                    _ => code.select(
                        code.compare(IntPredicate::UGT, size, start),
                        code.sub(size, start),
                        code.word(0),
                    ),
                };
                code.divide(Opcode::UDiv, bytes, code.word(stride))
            }
            _ => {
                return Err(Stop::unsupported("DXIL cannot ask for the size of a uniform buffer"));
            }
        };
        self.define(inst, &[code.resize(length, self.result_leaf(inst)?, false)])
    }
}
