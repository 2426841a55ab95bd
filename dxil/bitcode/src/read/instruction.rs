//! Decodes the record of an instruction.

use super::function::{FunctionReader, WRONG_TYPE};
use super::{Fault, SHORT_RECORD, align_of, decode, ensure, narrow, unknown};
use crate::codes::{decode_signed, instruction as code};
use crate::model::*;

impl FunctionReader<'_, '_> {
    /// Appends the instruction to the body.
    pub(super) fn instruction(
        &mut self,
        code: u32,
        record: &[u64],
    ) -> Result<InstructionId, Fault> {
        let mut decoder = Decoder { function: self, rest: record, operands: Vec::new() };
        let (op, ty) = decoder.decode(code)?;
        ensure(decoder.rest.is_empty(), SHORT_RECORD)?;
        let operands = decoder.operands;
        Ok(self.body.push(op, ty, &operands))
    }
}

/// Takes fields from a record, and gathers the operands that they name.
struct Decoder<'f, 'r, 'b> {
    function: &'f mut FunctionReader<'r, 'b>,
    rest: &'f [u64],
    operands: Vec<Value>,
}

impl Decoder<'_, '_, '_> {
    fn module(&mut self) -> &mut Module {
        &mut self.function.reader.module
    }

    fn number(&mut self) -> Result<u64, Fault> {
        Ok(*self.rest.split_off_first().ok_or(SHORT_RECORD)?)
    }

    fn flag(&mut self) -> Result<bool, Fault> {
        Ok(self.number()? != 0)
    }

    fn flags(&mut self) -> Result<Flags, Fault> {
        Ok(Flags(narrow(self.number().unwrap_or(0))?))
    }

    fn coded<T>(&mut self, what: &str, from_code: fn(u64) -> Option<T>) -> Result<T, Fault> {
        decode(what, from_code, self.number()?)
    }

    fn ty(&mut self) -> Result<TypeId, Fault> {
        let number = self.number()?;
        self.function.reader.value_type(number)
    }

    /// The number of the value that a distance back from this instruction leads to.
    fn relative(&mut self) -> Result<u64, Fault> {
        let current = self.function.reader.values.len() as u32;
        Ok(current.wrapping_sub(self.number()? as u32).into())
    }

    fn add_value(&mut self, number: u64, ty: TypeId) -> Result<(), Fault> {
        self.operands.push(self.function.value(number, ty)?);
        Ok(())
    }

    /// An operand whose type is known.
    fn value(&mut self, ty: TypeId) -> Result<(), Fault> {
        let number = self.relative()?;
        self.add_value(number, ty)
    }

    /// An operand that is followed by its type if it is made later.
    fn typed(&mut self) -> Result<TypeId, Fault> {
        let number = self.relative()?;
        let ty = match self.function.reader.values.get(number as usize) {
            Some(&(_, ty)) => ty,
            None => self.ty()?,
        };
        ensure(ty != TypeId::METADATA, WRONG_TYPE)?;
        self.add_value(number, ty)?;
        Ok(ty)
    }

    /// An operand that is a constant, by its own number.
    fn constant(&mut self, ty: TypeId) -> Result<(), Fault> {
        let number = self.number()?;
        self.function.reader.constant(number)?;
        self.add_value(number, ty)
    }

    fn block(&mut self) -> Result<(), Fault> {
        let number = self.number()?;
        self.operands.push(self.function.block(number)?);
        Ok(())
    }

    /// A pointer operand. Gives what it points to.
    fn pointer(&mut self) -> Result<TypeId, Fault> {
        let pointer = self.typed()?;
        let (pointee, _) = self.function.reader.pointee(pointer)?;
        ensure(self.function.reader.module.holds_values(pointee), WRONG_TYPE)?;
        Ok(pointee)
    }

    /// A vector operand. Gives its type and its element's.
    fn vector(&mut self) -> Result<(TypeId, TypeId), Fault> {
        let ty = self.typed()?;
        let Type::Vector { element, .. } = self.module()[ty] else { return Err(WRONG_TYPE.into()) };
        Ok((ty, element))
    }

    /// The literal indices that end the record. Gives the member that they lead to.
    fn indices(&mut self, mut ty: TypeId) -> Result<TypeId, Fault> {
        loop {
            let index = self.number()?;
            ty = self.module().member_type(ty, index).ok_or("an index names no member")?;
            self.operands.push(Value::Index(narrow(index)?));
            if self.rest.is_empty() {
                return Ok(ty);
            }
        }
    }

    /// An ordering and its scope.
    fn ordering(&mut self) -> Result<Ordering, Fault> {
        let ordering = self.coded("ordering", Ordering::from_code)?;
        match self.number()? {
            code::ALL_THREADS => Ok(ordering),
            scope => unknown("scope", scope),
        }
    }

    fn access(&mut self, atomic: bool) -> Result<(Align, bool, Option<Ordering>), Fault> {
        Ok((align_of(self.number()?)?, self.flag()?, atomic.then(|| self.ordering()).transpose()?))
    }

    fn decode(&mut self, code: u32) -> Result<(Op, TypeId), Fault> {
        Ok(match code {
            code::BINARY => {
                let ty = self.typed()?;
                self.value(ty)?;
                (Op::Binary(self.coded("operation", BinaryOp::from_code)?, self.flags()?), ty)
            }
            code::COMPARE => {
                let ty = self.typed()?;
                self.value(ty)?;
                let predicate = self.coded("predicate", Predicate::from_code)?;
                let fits = predicate.is_float() || self.rest.is_empty();
                self.function.reader.stream.strictly(fits, "a comparison of integers has flags")?;
                (Op::Compare(predicate, self.flags()?), self.module().shaped_like(TypeId::I1, ty))
            }
            code::CAST => {
                self.typed()?;
                let ty = self.ty()?;
                (Op::Cast(self.coded("cast", CastOp::from_code)?), ty)
            }
            code::SELECT => {
                let ty = self.typed()?;
                self.value(ty)?;
                self.typed()?;
                self.operands.rotate_right(1);
                (Op::Select, ty)
            }
            code::GEP => {
                let (inbounds, source, pointer) = (self.flag()?, self.ty()?, self.typed()?);
                ensure(self.function.reader.pointee(pointer)?.0 == source, WRONG_TYPE)?;
                while !self.rest.is_empty() {
                    self.typed()?;
                }
                (Op::Gep { inbounds }, self.function.reader.gep_type(pointer, &self.operands[1..])?)
            }
            code::EXTRACT_VALUE => {
                let aggregate = self.typed()?;
                (Op::ExtractValue, self.indices(aggregate)?)
            }
            code::INSERT_VALUE => {
                let (aggregate, member) = (self.typed()?, self.typed()?);
                ensure(self.indices(aggregate)? == member, WRONG_TYPE)?;
                (Op::InsertValue, aggregate)
            }
            code::EXTRACT_ELEMENT => {
                let (_, element) = self.vector()?;
                self.typed()?;
                (Op::ExtractElement, element)
            }
            code::INSERT_ELEMENT => {
                let (ty, element) = self.vector()?;
                self.value(element)?;
                self.typed()?;
                (Op::InsertElement, ty)
            }
            code::SHUFFLE_VECTOR => {
                let (ty, element) = self.vector()?;
                self.value(ty)?;
                let (mask, _) = self.vector()?;
                (Op::ShuffleVector, self.module().shaped_like(element, mask))
            }
            code::PHI => {
                let ty = self.ty()?;
                while !self.rest.is_empty() {
                    let current = self.function.reader.values.len() as i64;
                    let number = current.wrapping_sub(decode_signed(self.number()?));
                    self.add_value(number as u64, ty)?;
                    self.block()?;
                }
                (Op::Phi, ty)
            }
            code::CALL => self.call()?,
            code::ALLOCA => {
                let (ty, count_type) = (self.ty()?, self.ty()?);
                let count = self.number()?;
                self.add_value(count, count_type)?;
                let bits = self.number()?;
                let allocated = match bits & code::ALLOCA_HAS_TYPE {
                    0 => self.function.reader.pointee(ty)?.0,
                    _ => ty,
                };
                ensure(self.function.reader.module.holds_values(allocated), WRONG_TYPE)?;
                let align = align_of(bits & !code::ALLOCA_HAS_TYPE)?;
                (Op::Alloca { align }, self.module().pointer_type(allocated, 0))
            }
            code::LOAD | code::ATOMIC_LOAD => {
                let ty = self.pointer()?;
                if self.rest.len() % 2 == 1 {
                    ensure(self.ty()? == ty, WRONG_TYPE)?;
                }
                let (align, volatile, atomic) = self.access(code == code::ATOMIC_LOAD)?;
                (Op::Load { align, volatile, atomic }, ty)
            }
            code::STORE | code::ATOMIC_STORE => {
                ensure(self.pointer()? == self.typed()?, WRONG_TYPE)?;
                let (align, volatile, atomic) = self.access(code == code::ATOMIC_STORE)?;
                (Op::Store { align, volatile, atomic }, TypeId::VOID)
            }
            code::ATOMIC_RMW => {
                let ty = self.pointer()?;
                self.value(ty)?;
                let op = self.coded("atomic operation", AtomicOp::from_code)?;
                (Op::AtomicRmw { op, volatile: self.flag()?, ordering: self.ordering()? }, ty)
            }
            code::CMPXCHG | code::OLD_CMPXCHG => self.compare_exchange(code)?,
            code::FENCE => (Op::Fence(self.ordering()?), TypeId::VOID),
            code::BRANCH => {
                self.block()?;
                if !self.rest.is_empty() {
                    self.block()?;
                    self.value(TypeId::I1)?;
                }
                (Op::Branch, TypeId::VOID)
            }
            code::SWITCH => {
                let ty = self.ty()?;
                self.value(ty)?;
                self.block()?;
                while !self.rest.is_empty() {
                    self.constant(ty)?;
                    self.block()?;
                }
                (Op::Switch, TypeId::VOID)
            }
            code::RETURN => {
                if !self.rest.is_empty() {
                    self.typed()?;
                }
                (Op::Return, TypeId::VOID)
            }
            code::UNREACHABLE => (Op::Unreachable, TypeId::VOID),
            _ => return unknown("instruction record", code),
        })
    }

    fn call(&mut self) -> Result<(Op, TypeId), Fault> {
        let (attributes, bits) = (self.number()?, self.number()?);
        let stated_type = (bits & code::CALL_HAS_TYPE != 0).then(|| self.number()).transpose()?;
        let callee = self.relative()?;

        let reader = &self.function.reader;
        let attributes = reader.attribute_list(attributes)?;
        let callee = reader.constant(callee).map(|id| &reader.module[id].kind);
        let Ok(&ConstantKind::Function(callee)) = callee else {
            return Err("a call does not name a function".into());
        };
        let Function { ty, calling_convention, .. } = reader.module[callee];
        if let Some(stated) = stated_type {
            ensure(reader.ty(stated)? == ty, "a call's type is not its function's")?;
        }
        let same_convention = (bits & !code::CALL_HAS_TYPE) >> 1 == calling_convention.into();
        ensure(same_convention, "a call's convention is not its function's")?;

        let Type::Function { result, parameters, variadic } = reader.module[ty].clone() else {
            unreachable!("checked with the function's record")
        };
        parameters.into_iter().try_for_each(|parameter| self.value(parameter))?;
        while variadic && !self.rest.is_empty() {
            self.typed()?;
        }
        Ok((Op::Call { callee, attributes, tail: bits & 1 != 0 }, result))
    }

    fn compare_exchange(&mut self, code: u32) -> Result<(Op, TypeId), Fault> {
        let ty = self.pointer()?;
        if code == code::OLD_CMPXCHG {
            self.value(ty)?;
        } else {
            ensure(self.typed()? == ty, WRONG_TYPE)?;
        }
        self.value(ty)?;
        let (volatile, success) = (self.flag()?, self.ordering()?);
        let failure = match success {
            _ if !self.rest.is_empty() => self.coded("ordering", Ordering::from_code)?,
            Ordering::AcqRel => Ordering::Acquire,
            Ordering::Release => Ordering::Monotonic,
            same => same,
        };
        let weak = self.flag().ok();
        let op = Op::CmpXchg { volatile, weak: weak == Some(true), success, failure };
        let pair = self.module().literal_struct_type(&[ty, TypeId::I1]);
        if weak.is_some() {
            return Ok((op, pair));
        }

        // Mesa writes the short record from before `weak`, whose result is the old value alone.
        let exchange = self.function.body.push(op, pair, &self.operands);
        self.operands = vec![exchange.into(), Value::Index(0)];
        Ok((Op::ExtractValue, ty))
    }
}
