//! The methods of structured and raw buffers.

use super::access::element;
use super::atomics::{Atomic, atomic};
use super::convert::{cast, convert, settled_basic, size};
use super::operators::{assign, binary, numeric};
use super::{Steps, Typed, instruction, literal, needs_dxc, nothing, store, word};
use crate::hlsl::tree::{
    Basic, Expr, Family, Field, Kind, Modifiers, Node, Object, Operand, Packing, Record, Shape,
    Type, Width,
};
use spirv::Op;

fn length(buffer: &Expr) -> Expr {
    instruction(
        Op::ArrayLength,
        Basic::UINT,
        vec![Operand::Block(buffer.clone()), Operand::Word(0)],
    )
}

/// `None` if the buffer has no such method.
pub fn structured(
    mut steps: Steps,
    buffer: &Expr,
    object: &Object,
    name: &str,
    given: &[Expr],
) -> Typed<Option<Expr>> {
    let arguments = steps.arguments(given, |_| name == "GetDimensions");
    let counter = Node::new(Kind::Counter(buffer.clone()), Basic::UINT.into());
    let increment = || atomic(Op::AtomicIAdd, Basic::UINT, &counter, &[word(1)]);
    let decrement =
        || binary("-", &atomic(Op::AtomicISub, Basic::UINT, &counter, &[word(1)]), &word(1));
    let result = match (name, &arguments[..], object.has_counter()) {
        ("Load", [index], _) => {
            let value = element(buffer, index)?;
            size(&value.ty)?;
            steps.value(value)
        }
        ("Load", [_, _], _) => return Err(needs_dxc("the status of a structured buffer's load")),
        ("GetDimensions", [count, stride], _) => {
            let bytes = Packing::Natural.extent(&object.element, object.order).size;
            steps.run(assign(count, &length(buffer))?);
            steps.run(assign(stride, &word(bytes as u32))?);
            nothing()
        }
        ("IncrementCounter", [], true) => increment(),
        ("DecrementCounter", [], true) => decrement()?,
        ("Append", [value], true) => {
            steps.run(assign(&element(buffer, &increment())?, value)?);
            nothing()
        }
        ("Consume", [], true) => {
            size(&object.element)?;
            steps.value(element(buffer, &decrement()?)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(steps.finish(result)))
}

/// What lies at a byte of a raw buffer. A matrix is in a struct, which holds its order.
fn raw_place(buffer: &Expr, address: &Expr, ty: &Type, order: Modifiers) -> Typed<Expr> {
    size(ty)?;
    if ty.holds_objects() {
        return Err(format!("a buffer cannot hold `{ty}`"));
    }
    let ty = match ty.without_arrays() {
        Type::Numeric(_, Shape::Matrix(..)) => {
            Type::Record(Record::of(vec![Field::unnamed(ty.clone(), order)]))
        }
        _ => ty.clone(),
    };
    let unit = Packing::Natural.extent(&ty, order).alignment.clamp(2, 4) as u32;
    let index = binary(">>", &convert(address, &Basic::UINT.into())?, &word(unit.ilog2()))?;
    Ok(Node::new(Kind::Raw(buffer.clone(), index, unit), ty))
}

fn reread(value: Expr, ty: &Type) -> Expr {
    Node::new(Kind::Construct(vec![value]), ty.clone())
}

/// `stated` is the type in angle brackets. `None` if the buffer has no such method.
pub fn raw(
    mut steps: Steps,
    buffer: &Expr,
    object: &Object,
    (name, stated): (&str, Option<&Type>),
    given: &[Expr],
) -> Typed<Option<Expr>> {
    if name.starts_with("Interlocked") {
        return raw_atomic(steps, buffer, name, given);
    }
    let verb = name.trim_end_matches(['2', '3', '4']);
    let words = name[verb.len()..].parse().ok().map(|count| Type::vector(Basic::UINT, count));
    let result = match (verb, given, words.or(stated.cloned())) {
        ("Load", [address], ty) => {
            let ty = ty.unwrap_or(Basic::UINT.into());
            // DXC 1.8 reads a bare matrix by rows, though it writes one in the default order.
            reread(raw_place(buffer, address, &ty, Modifiers::ROW_MAJOR)?, &ty)
        }
        ("Load", [_, _], _) => return Err(needs_dxc("the status of a raw buffer's load")),
        ("Store", [address, value], ty) if object.is_writable() => {
            let ty = ty.unwrap_or_else(|| match value.ty.numeric() {
                Some((Basic::LITERAL_INT, shape)) => Type::Numeric(Basic::UINT, shape),
                Some((basic, shape)) => Type::Numeric(basic.settled(), shape),
                None => value.ty.clone(),
            });
            let place = raw_place(buffer, address, &ty, object.order)?;
            steps.run(store(&place, reread(convert(value, &ty)?, &place.ty)));
            nothing()
        }
        ("GetDimensions", [bytes], None) => {
            steps.run(assign(bytes, &binary("*", &length(buffer), &literal(4))?)?);
            nothing()
        }
        _ => return Ok(None),
    };
    Ok(Some(steps.finish(result)))
}

fn raw_atomic(mut steps: Steps, buffer: &Expr, name: &str, given: &[Expr]) -> Typed<Option<Expr>> {
    let plain = name.trim_end_matches("64").trim_end_matches("Float");
    let (Some(atomic), [_, value, ..]) = (Atomic::named(plain), given) else { return Ok(None) };
    // The value says whether `Min` and `Max` are signed, and a literal is if it is negative.
    let family = match (numeric(value)?.0, value.number()) {
        _ if name.contains("Float") => Family::Float,
        (Basic::LITERAL_INT, Some(number)) if number.as_int() >= 0 => Family::Uint,
        _ if !plain.ends_with("Min") && !plain.ends_with("Max") => Family::Uint,
        _ if settled_basic(value).is_some_and(|it| it.family == Family::Uint) => Family::Uint,
        _ => Family::Int,
    };
    let width = if name.ends_with("64") { Width::Long } else { Width::Word };
    let arguments = steps.arguments(given, |at| at > atomic.operands);
    let ty = Basic::new(family, width).into();
    let target = raw_place(buffer, &arguments[0], &ty, Modifiers::empty())?;
    let mut arguments = arguments[1..].to_vec();
    // The old value of 32 bits is a `uint`, even where it was compared as an `int`.
    if let (Some(original), Basic::INT) = (arguments.get_mut(1), Basic::new(family, width)) {
        let (target, read) = (original.clone(), cast(original, &ty)?);
        let write = |old| assign(&target, &cast(&old, &Basic::UINT.into())?);
        *original = super::access::accessor(read, write, None)?;
    }
    atomic.apply(steps, &target, &arguments).map(Some)
}
