//! Conversions, casts and constructors.

use super::{Typed, literal, needs_dxc};
use crate::hlsl::tree::{
    Basic, Expr, Family, Form, Kind, MAX_LANES, Modifiers, Node, Shape, Type, Width,
};

pub fn pick(whole: Expr, lanes: Vec<u32>, ty: Type) -> Expr {
    let kind = match whole.numbers() {
        Some(all) => Kind::Constant(lanes.iter().map(|&lane| all[lane as usize]).collect()),
        None => Kind::Pick(whole, lanes),
    };
    Node::new(kind, ty)
}

/// Some lanes of a number, as a scalar or a vector.
pub fn lanes(whole: &Expr, lanes: impl IntoIterator<Item = u32>) -> Expr {
    let lanes: Vec<u32> = lanes.into_iter().collect();
    let ty = Type::vector(whole.ty.basic().unwrap_or(Basic::FLOAT), lanes.len());
    pick(whole.clone(), lanes, ty)
}

/// Converts each lane of a number.
pub fn to_basic(value: Expr, to: Basic) -> Expr {
    let Some((from, shape)) = value.ty.numeric() else { return value };
    let ty = Type::Numeric(to, shape);
    let kind = match (value.numbers(), &value.kind) {
        _ if value.ty == ty => return value,
        (Some(numbers), _) => Kind::Constant(numbers.iter().map(|it| it.to(to)).collect()),
        // A choice between literals is one between values of the type that it meets.
        (_, Kind::Choice { condition, yes, no, branches }) if from.is_literal() => Kind::Choice {
            condition: condition.clone(),
            yes: to_basic(yes.clone(), to),
            no: to_basic(no.clone(), to),
            branches: *branches,
        },
        _ => Kind::Construct(vec![value]),
    };
    Node::new(kind, ty)
}

/// The type that literals get where nothing else gives them one.
pub fn settled_basic(value: &Node) -> Option<Basic> {
    fn is_large(value: &Node) -> bool {
        match &value.kind {
            Kind::Choice { yes, no, .. } => is_large(yes) || is_large(no),
            _ => value.numbers().unwrap_or_default().iter().any(|&it| it.to(Basic::INT) != it),
        }
    }
    Some(match value.ty.basic()? {
        Basic::LITERAL_INT if is_large(value) => Basic::new(Family::Int, Width::Long),
        basic => basic.settled(),
    })
}

pub fn settle(value: Expr) -> Expr {
    match settled_basic(&value) {
        Some(basic) if Some(basic) != value.ty.basic() => to_basic(value, basic),
        _ => value,
    }
}

/// A `ConstantBuffer<T>` stands for its `T`.
pub fn decay(value: Expr) -> Expr {
    match value.ty.object().filter(|object| object.form == Form::Constants).cloned() {
        Some(object) => Node::new(Kind::Contents(value), object.element.clone()),
        None => value,
    }
}

pub fn member(whole: Expr, index: usize, ty: &Type) -> Expr {
    let fields = if let Type::Record(record) = &whole.ty { record.fields() } else { &[] };
    let kind = match (&whole.kind, whole.numbers()) {
        // A global struct of resources, whose members are variables of their own.
        (Kind::Construct(parts), _)
            if whole.is_plain
                && parts.iter().map(|it| &it.ty).eq(fields.iter().map(|it| &it.ty)) =>
        {
            return parts[index].clone();
        }
        (_, Some(numbers)) if ty.numeric().is_some() => {
            let first: u64 = fields[..index].iter().map(|field| field.ty.lanes()).sum();
            Kind::Constant(numbers[first as usize..][..ty.lanes() as usize].to_vec())
        }
        _ => Kind::Member(whole, index as u32),
    };
    Node::new(kind, ty.clone())
}

/// The part of a struct that is of this type: all of it, or a base.
pub fn base(whole: &Expr, to: &Type) -> Option<Expr> {
    let Type::Record(record) = &whole.ty else { return None };
    if whole.ty == *to {
        return Some(whole.clone());
    }
    let bases = record.fields().iter().take_while(|field| field.has(Modifiers::BASE));
    bases.enumerate().find_map(|(index, it)| base(&member(whole.clone(), index, &it.ty), to))
}

/// Which lanes of one shape make another: a scalar is repeated, and what is too large is cut.
pub fn reshaping(from: Shape, to: Shape) -> Option<Vec<u32>> {
    let is_flat = |shape: Shape| !matches!(shape, Shape::Matrix(2.., 2..));
    match (from, to) {
        _ if from.lanes() == 1 || to.lanes() == 1 => Some(vec![0; to.lanes() as usize]),
        (Shape::Matrix(height, width), Shape::Matrix(rows, columns)) => (rows <= height
            && columns <= width)
            .then(|| (0..to.lanes()).map(|at| at / columns * width + at % columns).collect()),
        _ => (to.lanes() == from.lanes()
            || to.lanes() < from.lanes() && is_flat(from) && is_flat(to))
        .then(|| (0..to.lanes()).collect()),
    }
}

fn to_number(value: &Expr, basic: Basic, shape: Shape) -> Option<Expr> {
    let from = value.ty.numeric()?.1;
    let lanes = reshaping(from, shape)?;
    let value = to_basic(value.clone(), basic);
    Some(if from == shape { value } else { pick(value, lanes, Type::Numeric(basic, shape)) })
}

/// Whether two arrays or structs differ only in what needs no cast.
fn is_alike(from: &Type, to: &Type) -> bool {
    let is_loose = |ty: &Type| matches!(ty, Type::Record(record) if record.is_loose.get());
    let are_arrays = matches!((from, to), (Type::Array(..), Type::Array(..)));
    (are_arrays || is_loose(from) || is_loose(to))
        && [from, to].iter().all(|ty| ty.numeric().is_none() && size(ty).is_ok())
        && from.leaves() == to.leaves()
}

/// An implicit conversion.
pub fn convert(value: &Expr, to: &Type) -> Typed<Expr> {
    let converted = match (to, &value.ty) {
        _ if value.ty == *to => Some(value.clone()),
        (&Type::Numeric(basic, shape), _) => to_number(value, basic, shape),
        (Type::Record(_), _) if let Some(part) = base(&decay(value.clone()), to) => Some(part),
        (Type::Array(element, None), Type::Array(given, _)) if element == given => {
            return Err(needs_dxc("an array parameter without a length"));
        }
        _ if is_alike(&value.ty, to) => flatten(to, vec![value.clone()]).ok(),
        _ => None,
    };
    converted.ok_or_else(|| format!("`{}` cannot be converted to `{to}`", value.ty))
}

pub fn cast(value: &Expr, to: &Type) -> Typed<Expr> {
    if let Ok(converted) = convert(value, to) {
        return Ok(converted);
    }
    let value = decay(value.clone());
    let refusal = || format!("`{}` cannot be cast to `{to}`", value.ty);
    if *to == Type::Void {
        return Ok(Node::new(Kind::Pick(settle(value), vec![]), Type::Void));
    }
    let (given, wanted) = (size(&value.ty)?, size(to)?);
    if let Some((basic, _)) = value.ty.numeric().filter(|_| given == 1) {
        if to.holds_objects() {
            return Err(needs_dxc("a cast of a number to a struct that holds resources"));
        }
        let one = if value.numbers().is_some() { value.clone() } else { settle(value.clone()) };
        let all = Type::array(one.ty.basic().unwrap_or(basic).into(), wanted);
        return flatten(to, vec![pick(one, vec![0; wanted as usize], all)]);
    }
    if wanted > given || value.ty.numeric().is_some() && matches!(to, Type::Numeric(..)) {
        return Err(refusal());
    }
    refuse_bit_fields(&[&value.ty, to])?;
    if wanted == given {
        return flatten(to, vec![value.clone()]).map_err(|_| refusal());
    }
    let mut steps = super::Steps::default();
    let bound = steps.value(value.clone());
    let leaves = bound.ty.leaves().into_iter().zip(0..wanted);
    let parts = leaves.map(|(leaf, lane)| pick(bound.clone(), vec![lane], leaf)).collect();
    Ok(steps.finish(flatten(to, parts).map_err(|_| refusal())?))
}

/// How many lanes a value of the type has.
pub fn size(ty: &Type) -> Typed<u32> {
    match ty.lanes() {
        _ if !ty.is_complete() => Err(format!("`{ty}` has no known size")),
        lanes @ ..=MAX_LANES => Ok(lanes as u32),
        _ => Err(format!("a value of `{ty}` has more than {MAX_LANES} scalars")),
    }
}

pub fn zero(ty: &Type) -> Typed<Expr> {
    cast(&literal(0), ty)
}

fn refuse_bit_fields(types: &[&Type]) -> Typed<()> {
    match types.iter().find(|ty| ty.inner_modifiers().contains(Modifiers::BIT_FIELDS)) {
        Some(ty) => Err(needs_dxc(format_args!("taking the bit fields of `{ty}` as a list"))),
        None => Ok(()),
    }
}

/// A constructor or an initializer list. Only the order of the scalars counts.
pub fn construct(ty: &Type, parts: Vec<Expr>) -> Typed<Expr> {
    let holds_buffers = ty.holds_objects();
    let parts: Vec<_> =
        parts.into_iter().map(|part| if holds_buffers { part } else { decay(part) }).collect();
    if parts.iter().any(|part| part.ty != *ty.without_arrays()) {
        refuse_bit_fields(&parts.iter().map(|part| &part.ty).chain([ty]).collect::<Vec<_>>())?;
    }
    flatten(ty, parts)
}

fn flatten(ty: &Type, parts: Vec<Expr>) -> Typed<Expr> {
    let wanted = u64::from(size(ty)?);
    let given = parts.iter().map(|part| size(&part.ty).map(u64::from)).sum::<Typed<u64>>()?;
    if given != wanted {
        return Err(format!("`{ty}` takes {wanted} values, and is given {given}"));
    }
    let leaves = ty.leaves();
    let (mut rest, mut fitted) = (&leaves[..], vec![]);
    for part in parts {
        let targets;
        (targets, rest) = rest.split_at(part.ty.lanes() as usize);
        let fits =
            |(from, to): (&Type, &Type)| from == to || from.basic().and(to.basic()).is_some();
        if !part.ty.leaves().iter().zip(targets).all(fits) {
            return Err(format!("`{}` does not fit into `{ty}`", part.ty));
        }
        let mut basics = targets.iter().filter_map(Type::basic);
        match (part.numbers(), part.ty.basic().filter(|basic| basic.is_literal())) {
            (Some(numbers), _) => fitted
                .extend(basics.zip(numbers).map(|(basic, &number)| super::constant(basic, number))),
            (_, Some(literal)) => fitted.push(to_basic(part, basics.next().unwrap_or(literal))),
            _ => fitted.push(part),
        }
    }
    let numbers = fitted.iter().map(|part| part.number()).collect::<Option<_>>();
    Ok(Node::new(numbers.map_or(Kind::Construct(fitted), Kind::Constant), ty.clone()))
}
