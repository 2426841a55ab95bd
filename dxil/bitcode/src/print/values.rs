//! Spells names, types and constants.

use dxilc_core::with_default_floats;
use std::fmt::{self, Display, Formatter, Write, from_fn};

use super::slots::struct_name;
use super::{Printer, list, word_if};
use crate::codes::sign_extend;
use crate::model::*;

/// The bytes, with `\XX` for each that `is_plain` turns down.
fn escaped(text: &[u8], is_plain: fn(u8) -> bool) -> impl Display {
    from_fn(move |f| {
        text.iter().try_for_each(|&byte| match is_plain(byte) {
            true => f.write_char(byte.into()),
            false => write!(f, "\\{byte:02X}"),
        })
    })
}

pub fn quoted(text: &[u8]) -> impl Display {
    let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    from_fn(move |f| write!(f, "\"{}\"", escaped(text, is_plain)))
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

/// A name without a sigil, in quotes if it needs them.
pub fn label(text: &str) -> impl Display {
    let is_plain =
        text.bytes().all(is_name_byte) && !text.starts_with(|c: char| c.is_ascii_digit());
    from_fn(move |f| if is_plain { f.write_str(text) } else { quoted(text.as_bytes()).fmt(f) })
}

/// The sigil and the name, or the number if the name is empty.
pub fn name(sigil: char, text: &str, number: u32) -> impl Display {
    from_fn(move |f| match text {
        "" => write!(f, "{sigil}{number}"),
        _ => write!(f, "{sigil}{}", label(text)),
    })
}

/// The name of a list or kind of metadata.
pub fn metadata_name(text: &str) -> impl Display {
    escaped(text.as_bytes(), |byte| is_name_byte(byte) || byte == b'$')
}

/// Six decimals where those give the value back exactly, otherwise the bits as a double.
fn float(f: &mut Formatter<'_>, value: f64) -> fmt::Result {
    let short = format!("{value:.6e}");
    match short.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if short.parse() == Ok(value) => {
            write!(f, "{digits}e{exponent:+03}")
        }
        _ => write!(f, "0x{:X}", value.to_bits()),
    }
}

/// As a cast does, but keeping a NaN's bits.
fn widen(bits: u32) -> f64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return value.into();
    }
    let (sign, fraction) = (u64::from(bits >> 31), u64::from(bits & 0x7F_FFFF));
    f64::from_bits(sign << 63 | 0x7FF << 52 | fraction << 29)
}

impl Printer<'_> {
    pub(super) fn ty(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(&self, f: &mut Formatter<'_>, ty: TypeId) -> fmt::Result {
        if let Some(text) = struct_name(&self.module[ty]) {
            return name('%', text, self.slots.struct_numbers.get(&ty).map_or(0, |n| *n)).fmt(f);
        }
        match &self.module[ty] {
            Type::Void => f.write_str("void"),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Pointer { pointee, address_space: 0 } => write!(f, "{}*", self.ty(*pointee)),
            Type::Pointer { pointee, address_space } => {
                write!(f, "{} addrspace({address_space})*", self.ty(*pointee))
            }
            Type::Array { element, length } => write!(f, "[{length} x {}]", self.ty(*element)),
            Type::Vector { element, length } => write!(f, "<{length} x {}>", self.ty(*element)),
            Type::Struct { .. } | Type::Opaque { .. } => self.struct_body(ty).fmt(f),
            Type::Function { result, parameters, variadic } => {
                let fixed = list(parameters.iter().map(|&parameter| self.ty(parameter)));
                write!(f, "{} ({fixed}{})", self.ty(*result), ellipsis(*variadic, parameters))
            }
        }
    }

    pub(super) fn struct_body(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| match &self.module[ty] {
            Type::Struct { fields, packed, .. } => {
                braces(f, *packed, fields.iter().map(|&field| self.ty(field)))
            }
            _ => f.write_str("opaque"),
        })
    }

    pub(super) fn function_name(&self, id: FunctionId) -> impl Display {
        let number = self.slots.symbols[self.module.globals.len() + id.index()];
        name('@', &self.module[id].name, number)
    }

    pub(super) fn constant(&self, id: ConstantId) -> impl Display {
        from_fn(move |f| self.write_constant(f, &self.module[id]))
    }

    pub(super) fn typed_constant(&self, id: ConstantId) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.module[id].ty), self.constant(id)))
    }

    fn number(&self, ty: TypeId, bits: u64) -> impl Display {
        from_fn(move |f| match self.module[ty] {
            Type::Int(1) => (bits != 0).fmt(f),
            Type::Int(width) => sign_extend(bits, width).fmt(f),
            Type::Half => write!(f, "0xH{bits:04X}"),
            Type::Float => with_default_floats(|| float(f, widen(bits as u32))),
            _ => with_default_floats(|| float(f, f64::from_bits(bits))),
        })
    }

    fn write_constant(&self, f: &mut Formatter<'_>, constant: &Constant) -> fmt::Result {
        let (module, ty) = (self.module, constant.ty);
        let operands = constant.kind.operands().iter().map(|&id| self.typed_constant(id));
        match &constant.kind {
            ConstantKind::Undef => f.write_str("undef"),
            ConstantKind::Null if module.pointee(ty).is_some() => f.write_str("null"),
            ConstantKind::Null => f.write_str("zeroinitializer"),
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => self.number(ty, *bits).fmt(f),
            ConstantKind::Patchable { value, .. } => (*value as i32).fmt(f),
            ConstantKind::Global(id) => {
                name('@', &module[*id].name, self.slots.symbols[id.index()]).fmt(f)
            }
            ConstantKind::Function(id) => self.function_name(*id).fmt(f),
            ConstantKind::Aggregate(_) => self.members(f, ty, operands),
            ConstantKind::Data(elements) => {
                if let Type::Array { element: TypeId::I8, .. } = module[ty] {
                    let bytes: Vec<_> = elements.iter().map(|&element| element as u8).collect();
                    return write!(f, "c{}", quoted(&bytes));
                }
                let element = module.member_type(ty, 0).expect("an array or vector");
                let typed = |&bits| {
                    from_fn(move |f| {
                        write!(f, "{} {}", self.ty(element), self.number(element, bits))
                    })
                };
                self.members(f, ty, elements.iter().map(typed))
            }
            ConstantKind::Cast(op, _) => {
                write!(f, "{} ({} to {})", op.name(), list(operands), self.ty(ty))
            }
            ConstantKind::Binary(op, flags, _) => {
                write!(f, "{} ({})", self.binary(*op, *flags, ty), list(operands))
            }
            ConstantKind::Compare(predicate, _) => {
                write!(f, "{} ({})", comparison(*predicate, Flags::NONE), list(operands))
            }
            ConstantKind::Select(_) => write!(f, "select ({})", list(operands)),
            ConstantKind::Gep { inbounds, operands: all } => {
                let (inbounds, source) = (word_if(*inbounds, " inbounds"), module[all[0]].ty);
                write!(f, "getelementptr{inbounds} ({}, {})", self.pointee(source), list(operands))
            }
        }
    }

    pub(super) fn pointee(&self, pointer: TypeId) -> impl Display {
        self.ty(self.module.pointee(pointer).expect("a pointer").0)
    }

    fn members(
        &self,
        f: &mut Formatter<'_>,
        ty: TypeId,
        members: impl ExactSizeIterator<Item: Display> + Clone,
    ) -> fmt::Result {
        match self.module[ty] {
            Type::Struct { packed, .. } => braces(f, packed, members),
            Type::Vector { .. } => write!(f, "<{}>", list(members)),
            _ => write!(f, "[{}]", list(members)),
        }
    }

    /// The keyword of a binary operation, with its flags.
    pub(super) fn binary(&self, op: BinaryOp, flags: Flags, ty: TypeId) -> impl Display {
        use BinaryOp::*;
        let scalar = self.module.member_type(ty, 0).unwrap_or(ty);
        let is_float = matches!(scalar, TypeId::HALF | TypeId::FLOAT | TypeId::DOUBLE);
        let has = move |flag: Flags, word| word_if(flags.0 & flag.0 != 0, word);
        from_fn(move |f| match op {
            SDiv | SRem if is_float => write!(f, "f{}{}", &op.name()[1..], float_flags(flags)),
            _ if is_float => write!(f, "f{}{}", op.name(), float_flags(flags)),
            Add | Sub | Mul | Shl => {
                let unsigned = has(Flags::NO_UNSIGNED_WRAP, " nuw");
                write!(f, "{}{unsigned}{}", op.name(), has(Flags::NO_SIGNED_WRAP, " nsw"))
            }
            UDiv | SDiv | LShr | AShr => write!(f, "{}{}", op.name(), has(Flags::EXACT, " exact")),
            _ => f.write_str(op.name()),
        })
    }
}

/// The keywords of a comparison, with its flags.
pub fn comparison(predicate: Predicate, flags: Flags) -> impl Display {
    from_fn(move |f| match predicate.is_float() {
        true => write!(f, "fcmp{} {}", float_flags(flags), predicate.name()),
        false => write!(f, "icmp {}", predicate.name()),
    })
}

/// The lowest bit implies all the others.
fn float_flags(Flags(bits): Flags) -> impl Display {
    from_fn(move |f| {
        if bits & 1 != 0 {
            return f.write_str(" fast");
        }
        let mut words = (1..).zip(Flags::FLOAT_NAMES).filter(|(bit, _)| bits >> bit & 1 != 0);
        words.try_for_each(|(_, word)| write!(f, " {word}"))
    })
}

/// What follows the fixed parameters of a function.
pub fn ellipsis(variadic: bool, parameters: &[TypeId]) -> &'static str {
    word_if(variadic, if parameters.is_empty() { "..." } else { ", ..." })
}

fn braces(
    f: &mut Formatter<'_>,
    packed: bool,
    members: impl ExactSizeIterator<Item: Display> + Clone,
) -> fmt::Result {
    let (open, close) = (word_if(packed, "<"), word_if(packed, ">"));
    let space = word_if(members.len() > 0, " ");
    write!(f, "{open}{{{space}{}{space}}}{close}", list(members))
}
