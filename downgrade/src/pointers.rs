//! Gives pointers their types back.
//!
//! A pointer gets its type where it is made: at an alloca, a global, a `getelementptr`, a parameter
//! or a call. LLVM folds away a `getelementptr` of zeros and has no pointer casts, so a use may
//! want another type. The missing step is then put back, as a constant where the pointer is one:
//!
//! ```text
//! load i32, ptr %floats      %1 = getelementptr inbounds [4 x float], [4 x float]* %floats, 0, 0
//!                            %2 = bitcast float* %1 to i32*
//!                            load i32, i32* %2
//! ```

use dxilc_bitcode::{Body, CastOp, ConstantKind, Op, Type, TypeId, Value};
use dxilc_llvm_glue as llvm;

use crate::{Downgrade, Refusal, refuse};

/// A value with its type.
pub(crate) type Typed = (Value, TypeId);

impl<'c> Downgrade<'c> {
    /// Translates a `getelementptr` whose operands have been translated.
    pub(crate) fn gep(
        &mut self,
        body: &mut Body,
        gep: llvm::Value<'c>,
        pointer: Typed,
        indices: &[Value],
    ) -> Result<Value, Refusal> {
        let source = self.ty(gep.gep_source_type())?;
        let inbounds = gep.is_inbounds();
        let (pointee, _) = self.pointee(pointer)?;

        // Where the source type lies at the start of the pointee, the zeros that lead there join
        // the indices: the validator refuses a GEP of a GEP in groupshared memory.
        if source != pointee
            && let Some((depth, Some(parent))) = self.descend(pointee, |ty| ty == source)
            && let Some((&first, rest)) = indices.split_first()
        {
            let zero = self.out.const_i32(0).into();
            let starts_at_zero = self.out.operand_int(first) == Some(0);
            if starts_at_zero || matches!(self.out[parent], Type::Array { .. }) {
                let mut joined = vec![zero; depth];
                joined.push(if starts_at_zero { zero } else { first });
                joined.extend(rest);
                return Ok(self.emit_gep(body, pointer, &joined, inbounds)?.0);
            }
        }
        let pointer = self.retype(body, pointer, source)?;
        Ok(self.emit_gep(body, pointer, indices, inbounds)?.0)
    }

    /// The same address as a pointer to `wanted`.
    pub(crate) fn retype(
        &mut self,
        body: &mut Body,
        mut pointer: Typed,
        wanted: TypeId,
    ) -> Result<Typed, Refusal> {
        let (pointee, address_space) = self.pointee(pointer)?;
        if pointee == wanted {
            return Ok(pointer);
        }
        let shape = self.flat_shape(wanted);
        let same_shape = |ty| shape.is_some() && self.flat_shape(ty) == shape;
        let found = self.descend(pointee, |ty| ty == wanted);
        // A library passes a matrix in whatever aggregate has its size.
        let bits = self.packed_bits(wanted).filter(|_| self.out.member_type(wanted, 0).is_some());
        let same_size = |ty| bits.is_some() && self.packed_bits(ty) == bits;
        let found = found.or_else(|| self.descend(pointee, same_shape));
        let Some((depth, _)) = found.or_else(|| self.descend(pointee, same_size)) else {
            return refuse("an access to memory with a type of another size than its own");
        };
        if depth > 0 {
            let zeros = vec![self.out.const_i32(0).into(); depth + 1];
            pointer = self.emit_gep(body, pointer, &zeros, true)?;
        }

        let ty = self.out.pointer_type(wanted, address_space);
        let value = match pointer.0 {
            value if pointer.1 == ty => value,
            Value::Constant(id) => {
                self.out.intern_constant(ty, ConstantKind::Cast(CastOp::BitCast, id)).into()
            }
            value => body.push(Op::Cast(CastOp::BitCast), ty, &[value]).into(),
        };
        Ok((value, ty))
    }

    fn pointee(&self, (_, ty): Typed) -> Result<(TypeId, u32), Refusal> {
        self.out.pointee(ty).map_or_else(|| refuse("an address that is not a pointer"), Ok)
    }

    /// Steps into first members until one fits. Gives the number of steps, and the last type left.
    fn descend(
        &self,
        mut ty: TypeId,
        fits: impl Fn(TypeId) -> bool,
    ) -> Option<(usize, Option<TypeId>)> {
        let (mut depth, mut parent) = (0, None);
        while !fits(ty) {
            (depth, parent) = (depth + 1, Some(ty));
            ty = self.out.member_type(ty, 0)?;
        }
        Some((depth, parent))
    }

    fn emit_gep(
        &mut self,
        body: &mut Body,
        pointer: Typed,
        indices: &[Value],
        inbounds: bool,
    ) -> Result<Typed, Refusal> {
        let (mut target, address_space) = self.pointee(pointer)?;
        for &index in indices.iter().skip(1) {
            let index = self.out.operand_int(index).unwrap_or(u64::MAX);
            let Some(member) = self.out.member_type(target, index) else {
                return refuse("an index into a type without such a member");
            };
            target = member;
        }
        let ty = self.out.pointer_type(target, address_space);

        let operands = [&[pointer.0], indices].concat();
        let constants = operands.iter().map(|&operand| match operand {
            Value::Constant(id) => Some(id),
            _ => None,
        });
        let value = match constants.collect() {
            Some(operands) => {
                self.out.intern_constant(ty, ConstantKind::Gep { inbounds, operands }).into()
            }
            None => body.push(Op::Gep { inbounds }, ty, &operands).into(),
        };
        Ok((value, ty))
    }
}
