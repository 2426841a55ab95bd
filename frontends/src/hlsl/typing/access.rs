//! The parts of a value: swizzles, elements and bit fields.

use super::convert::{convert, lanes, pick, settle, size, to_basic};
use super::operators::numeric;
use super::{Steps, Typed, instruction, store, temporary, textures, values, variable, word};
use crate::hlsl::tree::{
    Accessor, Basic, Expr, Family, Form, Kind, Modifiers, Node, Shape, Storage, Type, Variable,
};
use spirv::Op;
use std::rc::Rc;

pub fn swizzle(whole: &Expr, name: &str) -> Typed<Expr> {
    let shape = numeric(whole)?.1;
    let (rows, columns) = shape.rows_and_columns();
    let of_matrix = |element: &str| {
        let (row, column) = match *element.as_bytes() {
            [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => (row - b'0', column - b'0'),
            [row @ b'1'..=b'4', column @ b'1'..=b'4'] => (row - b'1', column - b'1'),
            _ => return None,
        };
        let (row, column) = (u32::from(row), u32::from(column));
        (row < rows && column < columns).then_some(row * columns + column)
    };
    let of_vector = |set: &str| {
        let lane = |letter| set.find(letter).map(|lane| lane as u32).filter(|&it| it < columns);
        name.chars().map(lane).collect::<Option<Vec<u32>>>()
    };
    let picked = match shape {
        Shape::Matrix(..) => {
            name.strip_prefix('_').and_then(|rest| rest.split('_').map(of_matrix).collect())
        }
        _ => of_vector("xyzw").or_else(|| of_vector("rgba")),
    };
    match picked.filter(|picked| picked.len() <= 4) {
        Some(picked) if whole.numbers().is_some() => Ok(lanes(whole, picked)),
        Some(picked) => Ok(lanes(&settle(whole.clone()), picked)),
        None => Err(format!("`{}` has no member `{name}`", whole.ty)),
    }
}

/// An integer of 32 bits stays as it is.
pub fn index(value: &Expr) -> Typed<Expr> {
    let is_signed = numeric(value)?.0.family == Family::Int;
    convert(value, &if is_signed { Basic::INT } else { Basic::UINT }.into())
}

pub fn element(whole: &Expr, at: &Expr) -> Typed<Expr> {
    let (ty, length) = match &whole.ty {
        Type::Array(element, length) => ((**element).clone(), *length),
        &Type::Numeric(basic, Shape::Vector(length)) => (basic.into(), Some(length)),
        &Type::Numeric(basic, Shape::Matrix(rows, columns)) => {
            (Type::Numeric(basic, Shape::Vector(columns)), Some(rows))
        }
        Type::Object(object) if object.form == Form::Structured => {
            let all = Type::Array(Rc::new(object.element.clone()), None);
            return element(&Node::new(Kind::Contents(whole.clone()), all), at);
        }
        Type::Object(object) if matches!(object.form, Form::Image(_)) => {
            return textures::texel(whole, None, at);
        }
        ty => return Err(format!("`{ty}` has no elements")),
    };
    let at = index(at)?;
    let known = at.number().and_then(|it| u32::try_from(it.as_int()).ok());
    let known = known.filter(|&known| length.is_none_or(|length| known < length));
    let is_in_memory = whole.has_address() && (whole.numbers().is_none() || ty.numeric().is_none());
    match known {
        None if at.numbers().is_some() && whole.ty.numeric().is_some() => {
            Err(format!("the index is past the end of `{}`", whole.ty))
        }
        Some(known) if !is_in_memory => {
            let count = size(&whole.ty).and(size(&ty))?;
            Ok(pick(whole.clone(), (known * count..(known + 1) * count).collect(), ty))
        }
        _ if whole.ty.basic().is_some_and(Basic::is_literal) => {
            element(&settle(whole.clone()), &at)
        }
        None if whole.is_writable && !whole.has_address() => {
            let mut steps = Steps::default();
            let (whole, at) = (steps.place(whole.clone()), steps.value(at));
            let part_of = |it: &Expr| Node::new(Kind::Element(it.clone(), at.clone()), ty.clone());
            let write = |value| {
                let (mut steps, copy) = (Steps::default(), temporary(&whole.ty));
                steps.run(store(&copy, whole.clone()));
                steps.run(store(&part_of(&copy), value));
                Ok(steps.finish(store(&whole, copy)))
            };
            Ok(steps.finish(accessor(part_of(&whole), write, None)?))
        }
        _ => Ok(Node::new(Kind::Element(whole.clone(), at), ty)),
    }
}

pub(super) fn accessor(
    read: Expr,
    write: impl FnOnce(Expr) -> Typed<Expr>,
    texel: Option<[Expr; 2]>,
) -> Typed<Expr> {
    let ty = read.ty.clone();
    let written = Variable::new("", ty.clone(), Modifiers::CONST, Storage::Bound);
    let write = write(variable(&written))?;
    Ok(Node::new(Kind::Accessor(Rc::new(Accessor { read, write, written, texel })), ty))
}

/// Where a bit field lies in the integer that it shares with others.
#[derive(Clone)]
pub struct Bits {
    pub ty: Type,
    pub first: u32,
    pub count: u32,
}

pub fn bit_field(unit: &Expr, bits: &Bits) -> Typed<Expr> {
    let mut steps = Steps::default();
    let (unit, range) = (steps.place(unit.clone()), [word(bits.first), word(bits.count)]);
    let (shared, own) = (numeric(&unit)?.0, bits.ty.basic().unwrap_or(Basic::UINT));
    let op = if own.family == Family::Int { Op::BitFieldSExtract } else { Op::BitFieldUExtract };
    let extracted = instruction(op, shared, values([&unit].into_iter().chain(&range)));
    let read = Node::new(Kind::Construct(vec![extracted]), bits.ty.clone());
    if !unit.is_writable {
        return Ok(steps.finish(read));
    }
    let write = |value| {
        let operands = values([&unit, &to_basic(value, shared)].into_iter().chain(&range));
        Ok(store(&unit, instruction(Op::BitFieldInsert, shared, operands)))
    };
    Ok(steps.finish(accessor(read, write, None)?))
}
