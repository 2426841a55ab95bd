//! Parses constants, and the keywords that their expressions share with instructions.

use super::{Kind, Parser, Result, Token, look_up};
use crate::model::*;
use crate::print::type_name;
use dxilc_core::with_default_floats;

/// An operation of two operands, as far as its keywords tell.
#[derive(Clone, Copy)]
pub(super) struct Arithmetic {
    /// A [`Op::Binary`] or an [`Op::Compare`].
    pub op: Op,
    is_float: bool,
}

impl<'t> Parser<'t> {
    pub(super) fn typed_constant(&mut self) -> Result<ConstantId> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.at.next;
        let id = self.nested(|parser| parser.any_constant(ty))?;
        self.require_type(start, self.module[id].ty, ty)?;
        Ok(id)
    }

    /// `ty` is for what does not tell its own type.
    fn any_constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.at.next;
        if start.kind == Kind::Global {
            return look_up(&self.symbols, self.at.take()?).copied();
        } else if self.at.eat("undef")? {
            return Ok(self.module.const_undef(ty));
        } else if self.at.eat("zeroinitializer")?
            || self.module.pointee(ty).is_some() && self.at.eat("null")?
        {
            return Ok(self.module.const_zero(ty));
        } else if let Some((ty, kind)) = self.expression()? {
            return Ok(self.module.intern_constant(ty, kind));
        }
        let members = match self.module[ty] {
            Type::Array { element: TypeId::I8, .. } if self.at.eat("c")? => {
                let bytes = self.at.of_kind(Kind::String, "a string")?.bytes()?;
                bytes.into_iter().map(|byte| self.module.const_i8(byte)).collect()
            }
            Type::Array { .. } if self.at.eat("[")? => self.list("]", Self::typed_constant)?,
            Type::Vector { .. } if self.at.eat("<")? => self.list(">", Self::typed_constant)?,
            Type::Struct { packed, .. } if start.is(if packed { "<" } else { "{" }) => {
                self.braced(Self::typed_constant)?.0
            }
            ref scalar => {
                let Some(kind) =
                    self.at.known(|word| with_default_floats(|| number(scalar, word)))?
                else {
                    let ty = type_name(&self.module, ty);
                    return start.instead_of(&format!("a value of the type `{ty}`"));
                };
                return Ok(self.module.intern_constant(ty, kind));
            }
        };
        self.aggregate(start, ty, members)
    }

    /// In the one form that LLVM gives it.
    fn aggregate(
        &mut self,
        start: Token,
        ty: TypeId,
        members: Vec<ConstantId>,
    ) -> Result<ConstantId> {
        use ConstantKind::{Aggregate, Data, Float, Int, Null};
        let module = &self.module;
        let count = module.member_count(ty).unwrap_or(0);
        if count != members.len() as u64 {
            return start
                .error(format_args!("this has {} members, and its type {count}", members.len()));
        }
        for (index, &member) in (0..).zip(&members) {
            if module.member_type(ty, index) != Some(module[member].ty) {
                return start.error(format_args!("member {index} of this has the wrong type"));
            }
        }
        let bits = |&id: &ConstantId| match (module[id].ty, &module[id].kind) {
            (TypeId::I1 | TypeId::HALF, _) => None,
            (ty, &(Int(bits) | Float(bits))) if ty <= TypeId::I64 => Some(bits),
            _ => None,
        };
        let kind = match members.iter().map(bits).collect() {
            _ if members.iter().all(|&id| matches!(module[id].kind, Null | Int(0) | Float(0))) => {
                Null
            }
            Some(data) if !matches!(module[ty], Type::Struct { .. }) => Data(data),
            _ => Aggregate(members.into()),
        };
        Ok(self.module.intern_constant(ty, kind))
    }

    fn expression(&mut self) -> Result<Option<(TypeId, ConstantKind)>> {
        let start = self.at.next;
        Ok(Some(if let Some(op) = self.at.known(CastOp::from_name)? {
            self.at.expect("(")?;
            let value = self.typed_constant()?;
            self.at.expect("to")?;
            let ty = self.value_type()?;
            self.at.expect(")")?;
            (ty, ConstantKind::Cast(op, value))
        } else if self.at.eat("getelementptr")? {
            let inbounds = self.at.eat("inbounds")?;
            self.at.expect("(")?;
            let source = self.value_type()?;
            self.at.expect(",")?;
            let operands = self.list(")", Self::typed_constant)?;
            let typed: Vec<_> =
                operands.iter().map(|&id| (id.into(), self.module[id].ty)).collect();
            let ty = self.address_type(start, source, &typed)?;
            (ty, ConstantKind::Gep { inbounds, operands: operands.into() })
        } else if self.at.eat("select")? {
            let operands = self.constant_operands(start)?;
            let ty = self.selected_type(start, operands.map(|id| self.module[id].ty))?;
            (ty, ConstantKind::Select(operands))
        } else if let Some(arithmetic) = self.arithmetic()? {
            let operands @ [left, right] = self.constant_operands(start)?;
            self.require_type(start, self.module[right].ty, self.module[left].ty)?;
            let kind = match arithmetic.op {
                Op::Binary(op, flags) => ConstantKind::Binary(op, flags, operands),
                Op::Compare(predicate, _) => ConstantKind::Compare(predicate, operands),
                _ => unreachable!("arithmetic is one of those"),
            };
            (self.arithmetic_type(start, arithmetic, self.module[left].ty)?, kind)
        } else {
            return Ok(None);
        }))
    }

    fn constant_operands<const N: usize>(&mut self, start: Token) -> Result<[ConstantId; N]> {
        self.at.expect("(")?;
        let operands = self.list(")", Self::typed_constant)?;
        operands.try_into().or_else(|_| start.error(format_args!("{start} takes {N} operands")))
    }

    /// The keywords of a binary operation or a comparison, if they are next.
    pub(super) fn arithmetic(&mut self) -> Result<Option<Arithmetic>> {
        use BinaryOp::*;
        let keyword = |word: &str| {
            Some(match word {
                "icmp" => (None, false),
                "fcmp" => (None, true),
                "fadd" => (Some(Add), true),
                "fsub" => (Some(Sub), true),
                "fmul" => (Some(Mul), true),
                "fdiv" => (Some(SDiv), true),
                "frem" => (Some(SRem), true),
                _ => (Some(BinaryOp::from_name(word)?), false),
            })
        };
        let Some((binary, is_float)) = self.at.known(keyword)? else { return Ok(None) };
        let flag = |word: &str| match (binary, word) {
            (_, "fast") if is_float => Some(Flags::FAST),
            _ if is_float => {
                (1..).zip(Flags::FLOAT_NAMES).find(|it| it.1 == word).map(|it| Flags(1 << it.0))
            }
            (Some(Add | Sub | Mul | Shl), "nuw") => Some(Flags::NO_UNSIGNED_WRAP),
            (Some(Add | Sub | Mul | Shl), "nsw") => Some(Flags::NO_SIGNED_WRAP),
            (Some(UDiv | SDiv | LShr | AShr), "exact") => Some(Flags::EXACT),
            _ => None,
        };
        let mut flags = Flags::NONE;
        while let Some(Flags(bits)) = self.at.known(flag)? {
            flags.0 |= bits;
        }
        let predicate = |word: &str| {
            let mut all = (0..64).filter_map(Predicate::from_code);
            all.find(|one| one.is_float() == is_float && one.name() == word)
        };
        let op = match binary {
            Some(op) => Op::Binary(op, flags),
            None => Op::Compare(self.at.word("a predicate", predicate)?, flags),
        };
        Ok(Some(Arithmetic { op, is_float }))
    }

    /// The type of the result, for operands of the type `ty`.
    pub(super) fn arithmetic_type(
        &mut self,
        start: Token,
        arithmetic: Arithmetic,
        ty: TypeId,
    ) -> Result<TypeId> {
        let compares = matches!(arithmetic.op, Op::Compare(..));
        let scalar = if let Type::Vector { element, .. } = self.module[ty] { element } else { ty };
        match (&self.module[scalar], arithmetic.is_float) {
            (Type::Half | Type::Float | Type::Double, true) | (Type::Int(_), false) => {}
            (Type::Pointer { .. }, false) if compares => {}
            (_, true) => return start.error(format_args!("{start} works on floats")),
            (_, false) => return start.error(format_args!("{start} works on integers")),
        }
        Ok(if compares { self.module.shaped_like(TypeId::I1, ty) } else { ty })
    }

    pub(super) fn selected_type(
        &mut self,
        start: Token,
        [condition, one, other]: [TypeId; 3],
    ) -> Result<TypeId> {
        if one != other
            || ![TypeId::I1, self.module.shaped_like(TypeId::I1, one)].contains(&condition)
        {
            return start.error("`select` takes an `i1` and two values of one type");
        }
        Ok(one)
    }

    /// The type of a `getelementptr`'s result.
    pub(super) fn address_type(
        &mut self,
        start: Token,
        source: TypeId,
        operands: &[(Value, TypeId)],
    ) -> Result<TypeId> {
        let points_to_source = |ty| self.module.pointee(ty).is_some_and(|(to, _)| to == source);
        let Some((&(_, pointer), indices)) =
            operands.split_first().filter(|(first, _)| points_to_source(first.1))
        else {
            return start.error("`getelementptr` takes a type, and then a pointer to that type");
        };
        if !indices.iter().all(|&(_, ty)| matches!(self.module[ty], Type::Int(_))) {
            return start.error("an index must be an integer");
        }
        let indices: Vec<_> = indices.iter().map(|&(index, _)| index).collect();
        self.module
            .gep_type(pointer, &indices)
            .map_or_else(|| start.error("an index names no member"), Ok)
    }
}

fn number(ty: &Type, word: &str) -> Option<ConstantKind> {
    let hexadecimal = |prefix| u64::from_str_radix(word.strip_prefix(prefix)?, 16).ok();
    // Rust would also take `inf` and `nan`, and round what is too large to the former.
    let decimal = || word.parse().ok().filter(|value: &f64| value.is_finite());
    let bits = match *ty {
        Type::Int(1) if matches!(word, "true" | "false") => {
            return Some(ConstantKind::Int((word == "true").into()));
        }
        Type::Int(width) => {
            let value =
                word.parse().ok().filter(|n| (-(1i128 << (width - 1))..1 << width).contains(n))?;
            return Some(ConstantKind::Int(value as u64 & u64::MAX >> (64 - width)));
        }
        Type::Half => {
            hexadecimal("0xH").filter(|&bits| bits <= 0xFFFF).or_else(|| to_half(decimal()?))?
        }
        Type::Float => match hexadecimal("0x") {
            Some(bits) => narrow(bits)?.into(),
            None => word.parse().ok().filter(|value: &f32| value.is_finite())?.to_bits().into(),
        },
        Type::Double => hexadecimal("0x").or_else(|| decimal().map(f64::to_bits))?,
        _ => return None,
    };
    Some(ConstantKind::Float(bits))
}

/// LLVM spells a float with the bits of the equal double. No other double is taken, so that a float's
/// own eight digits are refused and not read as nearly zero.
fn narrow(bits: u64) -> Option<u32> {
    let value = f64::from_bits(bits);
    if value.is_nan() {
        let kept = (bits >> 63 << 31 | 0xFF << 23 | bits >> 29 & 0x7F_FFFF) as u32;
        return (bits.trailing_zeros() >= 29).then_some(kept);
    }
    (f64::from(value as f32) == value).then(|| (value as f32).to_bits())
}

/// The nearest half, unless that is infinite.
fn to_half(value: f64) -> Option<u64> {
    let exponent = ((value.to_bits() >> 52 & 0x7FF) as i32 - 1023).clamp(-14, 16);
    let steps = (value.abs() * 2f64.powi(10 - exponent)).round_ties_even() as u64;
    // The leading bit of `steps` carries into the exponent's field.
    let magnitude = steps.saturating_add(((exponent + 14) as u64) << 10);
    (magnitude < 0x7C00).then_some(u64::from(value.is_sign_negative()) << 15 | magnitude)
}
