//! Reads a constants block. A record may name a later one, so all are gathered first, and each is
//! made once its operands are.

use super::{Extent, Fault, Reader, SHORT_RECORD, decode, ensure, narrow, unknown};
use crate::codes::{block, constant, decode_signed};
use crate::model::*;

const WRONG_TYPE: &str = "a constant does not fit its type";

struct Record {
    ty: TypeId,
    code: u32,
    operands: Vec<u64>,
}

impl Record {
    /// The numbers of the constants that this one is made of.
    fn references(&self) -> Result<Vec<u64>, Fault> {
        Ok(match (self.code, &self.operands[..]) {
            (constant::AGGREGATE, all) | (constant::SELECT, all @ [_, _, _]) => all.to_vec(),
            (constant::CAST, &[_, _, value]) => vec![value],
            (constant::BINARY, &[_, left, right, ..])
            | (constant::COMPARE, &[_, left, right, _]) => vec![left, right],
            // Pairs of a type and a value, after the source type if there is one.
            (constant::GEP | constant::INBOUNDS_GEP, all @ [_, _, ..]) => {
                all[all.len() % 2..].chunks(2).map(|pair| pair[1]).collect()
            }
            (constant::SELECT | constant::CAST | constant::BINARY | constant::COMPARE, _)
            | (constant::GEP | constant::INBOUNDS_GEP, _) => return Err(SHORT_RECORD.into()),
            _ => Vec::new(),
        })
    }
}

struct Block {
    /// The value number of the first record.
    first: u64,
    records: Vec<Record>,
    made: Vec<Option<ConstantId>>,
}

impl Reader<'_> {
    pub(super) fn read_constants(&mut self) -> Result<(), Fault> {
        let (mut ty, mut records) = (TypeId::I32, Vec::new());
        self.records(block::CONSTANTS, |reader, code, operands| {
            match (code, operands) {
                (constant::SET_TYPE, &[number]) => ty = reader.value_type(number)?,
                _ => records.push(Record { ty, code, operands: operands.to_vec() }),
            }
            Ok(())
        })?;

        let (first, count) = (self.values.len() as u64, records.len() as u64);
        let mut block = Block { first, made: vec![None; records.len()], records };
        for number in first..first + count {
            self.resolve(&mut block, number, Extent::MAX_DEPTH)?;
        }
        block.made.into_iter().flatten().for_each(|id| self.add_constant(id));
        Ok(())
    }

    fn resolve(&mut self, block: &mut Block, number: u64, depth: u32) -> Result<ConstantId, Fault> {
        let Some(index) = number.checked_sub(block.first) else { return self.constant(number) };
        let index: usize = narrow(index)?;
        if let Some(id) = block.made.get(index).ok_or("a constant is not defined")? {
            return Ok(*id);
        }
        ensure(depth > 0, "a constant holds itself, or is nested too deeply")?;
        let references = block.records[index].references()?;
        let operands = references.into_iter().map(|number| self.resolve(block, number, depth - 1));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;

        let extent_of = |id: &ConstantId| self.constant_extents.get(id.index()).copied();
        let extents = operands.iter().map(|id| extent_of(id).unwrap_or(Extent::LEAF));
        let mut extent = Extent::around(extents, self.stream.bit_count() + (1 << 16))?;
        let record = &block.records[index];
        self.stream.strictly(self.states_rightly(record, &operands), WRONG_TYPE)?;
        let kind = self.constant_kind(record, operands)?;
        if let ConstantKind::Data(elements) = &kind {
            extent.parts += elements.len() as u64;
        }

        self.constant_extents.resize(self.module.constants().len(), Extent::LEAF);
        let id = self.module.intern_constant(record.ty, kind);
        self.constant_extents.resize(self.module.constants().len(), extent);
        block.made[index] = Some(id);
        Ok(id)
    }

    /// Whether the types that a record states or implies are those of its operands.
    fn states_rightly(&self, record: &Record, operands: &[ConstantId]) -> bool {
        let type_of = |index: usize| self.module[operands[index]].ty;
        let is = |number: u64, ty: TypeId| self.ty(number) == Ok(ty);
        match (record.code, &record.operands[..]) {
            (constant::CAST, &[_, ty, _]) => is(ty, type_of(0)),
            (constant::GEP | constant::INBOUNDS_GEP, all) => {
                let (source, pairs) = all.split_at(all.len() % 2);
                source.iter().all(|&ty| self.pointee(type_of(0)).is_ok_and(|it| is(ty, it.0)))
                    && pairs.chunks(2).enumerate().all(|(at, pair)| is(pair[0], type_of(at)))
            }
            (constant::STRING | constant::C_STRING, _) => {
                self.module.member_type(record.ty, 0) == Some(TypeId::I8)
            }
            (constant::AGGREGATE | constant::DATA, members) => !members.is_empty(),
            _ => true,
        }
    }

    /// All ones in the bits that a number of this type has.
    fn number_mask(&self, ty: TypeId) -> Result<u64, Fault> {
        Ok(u64::MAX >> (64 - self.module.number_width(ty).ok_or(WRONG_TYPE)?))
    }

    fn constant_kind(
        &mut self,
        record: &Record,
        operands: Vec<ConstantId>,
    ) -> Result<ConstantKind, Fault> {
        let (module, ty) = (&self.module, record.ty);
        let type_of = |index: usize| module[operands[index]].ty;
        let is_int = matches!(module[ty], Type::Int(_));
        let is_float = matches!(ty, TypeId::HALF | TypeId::FLOAT | TypeId::DOUBLE);
        Ok(match (record.code, &record.operands[..]) {
            (constant::UNDEF, _) => ConstantKind::Undef,
            (constant::NULL, _) if is_int => ConstantKind::Int(0),
            (constant::NULL, _) if is_float => ConstantKind::Float(0),
            (constant::NULL, _) => ConstantKind::Null,
            (constant::INTEGER, &[number]) if is_int => {
                ConstantKind::Int(decode_signed(number) as u64 & self.number_mask(ty)?)
            }
            (constant::FLOAT, &[bits]) if is_float => {
                ConstantKind::Float(bits & self.number_mask(ty)?)
            }
            (constant::INTEGER | constant::FLOAT, _) => return Err(WRONG_TYPE.into()),
            (constant::DATA | constant::STRING | constant::C_STRING, elements) => {
                let (Type::Array { element, .. } | Type::Vector { element, .. }) = module[ty]
                else {
                    return Err(WRONG_TYPE.into());
                };
                let mask = self.number_mask(element)?;
                let terminator = (record.code == constant::C_STRING).then_some(0);
                let data: Box<[_]> = elements.iter().map(|e| e & mask).chain(terminator).collect();
                ensure(module.member_count(ty) == Some(data.len() as u64), WRONG_TYPE)?;
                if data.iter().all(|&e| e == 0) {
                    return Ok(ConstantKind::Null);
                }
                ConstantKind::Data(data)
            }
            (constant::AGGREGATE, _) => {
                ensure(module.member_count(ty) == Some(operands.len() as u64), WRONG_TYPE)?;
                let fits = |index| module.member_type(ty, index as u64) == Some(type_of(index));
                ensure((0..operands.len()).all(fits), WRONG_TYPE)?;
                let is_zero = |&id: &ConstantId| {
                    use ConstantKind::{Float, Int, Null};
                    matches!(module[id].kind, Null | Int(0) | Float(0))
                };
                if operands.iter().all(is_zero) {
                    return Ok(ConstantKind::Null);
                }
                ConstantKind::Aggregate(operands.into())
            }
            (constant::CAST, &[op, ..]) => {
                ConstantKind::Cast(decode("cast", CastOp::from_code, op)?, operands[0])
            }
            (constant::BINARY, &[op, _, _, ref flags @ ..]) => {
                ensure(type_of(0) == ty && type_of(1) == ty, WRONG_TYPE)?;
                let op = decode("operation", BinaryOp::from_code, op)?;
                let flags = Flags(narrow(flags.first().copied().unwrap_or(0))?);
                ConstantKind::Binary(op, flags, [operands[0], operands[1]])
            }
            (constant::COMPARE, &[.., predicate]) => {
                ensure(type_of(0) == type_of(1), WRONG_TYPE)?;
                let predicate = decode("predicate", Predicate::from_code, predicate)?;
                ConstantKind::Compare(predicate, [operands[0], operands[1]])
            }
            (constant::SELECT, _) => {
                ensure(type_of(1) == ty && type_of(2) == ty, WRONG_TYPE)?;
                ConstantKind::Select([operands[0], operands[1], operands[2]])
            }
            (constant::GEP | constant::INBOUNDS_GEP, _) => {
                let pointer = type_of(0);
                let indices: Vec<_> = operands[1..].iter().map(|&id| id.into()).collect();
                ensure(self.gep_type(pointer, &indices)? == ty, WRONG_TYPE)?;
                let inbounds = record.code == constant::INBOUNDS_GEP;
                ConstantKind::Gep { inbounds, operands: operands.into() }
            }
            (code, _) => return unknown("constant record", code),
        })
    }

    /// The type of a `getelementptr`'s result.
    pub(super) fn gep_type(&mut self, pointer: TypeId, indices: &[Value]) -> Result<TypeId, Fault> {
        self.pointee(pointer)?;
        Ok(self.module.gep_type(pointer, indices).ok_or("an index names no member")?)
    }
}
