//! The operators, on numbers.

use super::convert::{convert, reshaping, settle, settled_basic, size, to_basic};
use super::{Steps, Typed, by_lane, constant, literal, store, values};
use crate::hlsl::tree::{Basic, Expr, Family, Kind, Node, Number, Shape, Type};
use spirv::Op;

pub fn numeric(value: &Node) -> Typed<(Basic, Shape)> {
    value.ty.numeric().ok_or_else(|| format!("expected a number, and this is `{}`", value.ty))
}

/// Its instructions for `int`, `uint` and `float`, with `Nop` for none.
fn instructions(sign: &str) -> [Op; 3] {
    use Op::*;
    match sign {
        "+" => [IAdd, IAdd, FAdd],
        "-" => [ISub, ISub, FSub],
        "*" => [IMul, IMul, FMul],
        "/" => [SDiv, UDiv, FDiv],
        "%" => [SRem, UMod, FRem],
        "<<" => [ShiftLeftLogical, ShiftLeftLogical, Nop],
        ">>" => [ShiftRightArithmetic, ShiftRightLogical, Nop],
        "&" => [BitwiseAnd, BitwiseAnd, Nop],
        "|" => [BitwiseOr, BitwiseOr, Nop],
        "^" => [BitwiseXor, BitwiseXor, Nop],
        "<" => [SLessThan, ULessThan, FOrdLessThan],
        ">" => [SGreaterThan, UGreaterThan, FOrdGreaterThan],
        "<=" => [SLessThanEqual, ULessThanEqual, FOrdLessThanEqual],
        ">=" => [SGreaterThanEqual, UGreaterThanEqual, FOrdGreaterThanEqual],
        "==" => [IEqual, IEqual, FOrdEqual],
        "!=" => [INotEqual, INotEqual, FUnordNotEqual],
        "&&" => [LogicalAnd; 3],
        _ => [LogicalOr; 3],
    }
}

/// One of three things that are listed for `int`, `uint` and `float`. A `bool` counts as an `int`.
pub fn of_family<T: Copy>(all: [T; 3], basic: Basic) -> T {
    all[(basic.family as usize).saturating_sub(1)]
}

fn fold(sign: &str, a: Number, b: Number, basic: Basic) -> Option<Number> {
    use Number::{Float, Int};
    let count = b.as_int() & i128::from(basic.bits() - 1);
    let result = match (sign, a, b) {
        ("<", ..) => return Some(Number::truth(a < b)),
        (">", ..) => return Some(Number::truth(a > b)),
        ("<=", ..) => return Some(Number::truth(a <= b)),
        (">=", ..) => return Some(Number::truth(a >= b)),
        ("==", ..) => return Some(Number::truth(a == b)),
        ("!=", ..) => return Some(Number::truth(a != b)),
        ("+", Float(a), Float(b)) => Float(a + b),
        ("-", Float(a), Float(b)) => Float(a - b),
        ("*", Float(a), Float(b)) => Float(a * b),
        ("/", Float(a), Float(b)) => Float(a / b),
        ("%", Float(a), Float(b)) => Float(a % b),
        ("+", Int(a), Int(b)) => Int(a + b),
        ("-", Int(a), Int(b)) => Int(a - b),
        ("*", Int(a), Int(b)) => Int(a.wrapping_mul(b)),
        ("/", Int(a), Int(b)) => Int(a.checked_div(b)?),
        ("%", Int(a), Int(b)) => Int(a.checked_rem(b)?),
        ("<<", Int(a), _) => Int(a << count),
        (">>", Int(a), _) => Int(a >> count),
        ("&" | "&&", Int(a), Int(b)) => Int(a & b),
        ("|" | "||", Int(a), Int(b)) => Int(a | b),
        ("^", Int(a), Int(b)) => Int(a ^ b),
        _ => return None,
    };
    Some(result.to(basic))
}

/// The shape in which two operands meet: the larger if the other can fill it, and else the smaller.
fn common_shape(a: &Node, b: &Node) -> Typed<Shape> {
    let (first, second) = (numeric(a)?.1, numeric(b)?.1);
    let (large, small) =
        if first.lanes() >= second.lanes() { (first, second) } else { (second, first) };
    let fitting = reshaping(small, large).map(|_| large).or(reshaping(large, small).map(|_| small));
    fitting.ok_or_else(|| format!("the shapes of `{}` and `{}` do not fit", a.ty, b.ty))
}

fn operand_basic(sign: &str, a: &Node, b: &Node) -> Typed<Basic> {
    let (left, right) = (numeric(a)?.0, numeric(b)?.0);
    let basic = match sign {
        "&&" | "||" => return Ok(Basic::BOOL),
        "<<" | ">>" if left != Basic::LITERAL_INT || right.is_literal() => left,
        "<<" | ">>" if right == Basic::UINT => right,
        "<<" | ">>" => Basic::INT,
        _ => left.common(right),
    };
    Ok(if basic == Basic::BOOL { Basic::INT } else { basic })
}

/// Evaluates both sides of `&&` and `||`.
pub fn binary(sign: &str, a: &Expr, b: &Expr) -> Typed<Expr> {
    let (basic, shape) = (operand_basic(sign, a, b)?, common_shape(a, b)?);
    let op = of_family(instructions(sign), basic);
    if op == Op::Nop || matches!(sign, "<<" | ">>") && numeric(b)?.0.is_float() {
        return Err(format!("`{sign}` takes integers"));
    }
    let is_comparison = matches!(sign, "<" | ">" | "<=" | ">=" | "==" | "!=");
    let result = Type::Numeric(if is_comparison { Basic::BOOL } else { basic }, shape);
    let [left, right] = [a, b].map(|operand| convert(operand, &Type::Numeric(basic, shape)));
    let (left, right) = (left?, right?);
    let folded = left.numbers().zip(right.numbers()).and_then(|(left, right)| {
        left.iter().zip(right).map(|(&a, &b)| fold(sign, a, b, basic)).collect()
    });
    match folded {
        Some(numbers) => Ok(Node::new(Kind::Constant(numbers), result)),
        None if basic.is_literal() => binary(sign, &settle(left), &settle(right)),
        None => Ok(by_lane(op, result, values([&left, &right]))),
    }
}

/// `&&` or `||` as HLSL 2021 has them. That dialect has none for vectors, which keep the older meaning.
pub fn short_circuit(sign: &str, a: &Expr, b: &Expr) -> Typed<Expr> {
    let is_scalar = common_shape(a, b)?.lanes() == 1;
    let known = constant(Basic::BOOL, Number::truth(sign == "||"));
    // So that `defined(N) && 64 / N > 2` is a constant.
    if is_scalar && a.ty.lanes() == 1 && a.number().is_some_and(|it| it.is_true() == (sign == "||"))
    {
        return Ok(known);
    }
    if b.is_plain || !is_scalar {
        return binary(sign, a, b);
    }
    let rest = condition(b)?;
    if sign == "||" { choice(a, &known, &rest, true) } else { choice(a, &rest, &known, true) }
}

pub fn condition(value: &Expr) -> Typed<Expr> {
    convert(value, &Basic::BOOL.into())
}

/// `?:`. With `short_circuits`, a scalar condition evaluates only one side.
pub fn choice(test: &Expr, yes: &Expr, no: &Expr, short_circuits: bool) -> Typed<Expr> {
    let test_shape = numeric(test)?.1;
    let ty = match (yes.ty.basic(), no.ty.basic()) {
        _ if yes.ty == no.ty && test_shape.lanes() == 1 => yes.ty.clone(),
        (Some(first), Some(second)) => match common_shape(yes, no)? {
            shape if shape.lanes() == 1 => Type::Numeric(first.common(second), test_shape),
            shape => Type::Numeric(first.common(second), shape),
        },
        _ => return Err(format!("there is no choice between `{}` and `{}`", yes.ty, no.ty)),
    };
    if ty != Type::Void {
        size(&ty)?;
    }
    // A literal that is repeated for each lane is no longer seen as one.
    let ty = match (ty.numeric(), settled_basic(yes).zip(settled_basic(no))) {
        (Some((basic, shape)), Some((first, second)))
            if basic.is_literal() && [yes, no].iter().any(|it| !adapts(it, &ty)) =>
        {
            Type::Numeric(first.common(second), shape)
        }
        _ => ty,
    };
    let (yes, no) = (convert(yes, &ty)?, convert(no, &ty)?);
    let condition = match ty.numeric() {
        Some((_, shape)) if test_shape.lanes() > 1 => {
            convert(test, &Type::Numeric(Basic::BOOL, shape))?
        }
        _ => condition(test)?,
    };
    let branches = short_circuits && test_shape.lanes() == 1 && !(yes.is_plain && no.is_plain);
    let kind = match (condition.numbers(), yes.numbers(), no.numbers()) {
        (Some(tests), Some(yes), Some(no)) => {
            let lanes = yes.iter().zip(no).zip(tests.iter().cycle());
            Kind::Constant(lanes.map(|((&a, &b), it)| if it.is_true() { a } else { b }).collect())
        }
        _ => Kind::Choice { condition, yes, no, branches },
    };
    Ok(Node::new(kind, ty))
}

/// Whether a literal becomes one of this type without an instruction.
fn adapts(value: &Node, ty: &Type) -> bool {
    value.numbers().is_some() || value.ty.lanes() == ty.lanes()
}

pub fn unary(sign: &str, value: &Expr) -> Typed<Expr> {
    let basic = match numeric(value)?.0 {
        _ if sign == "!" => Basic::BOOL,
        Basic::BOOL => Basic::INT,
        basic => basic,
    };
    let value = to_basic(value.clone(), basic);
    let (op, fold): (_, fn(Number) -> Number) = match (sign, basic.family) {
        ("+", _) => return Ok(value),
        ("!", _) => (Op::LogicalNot, |it| Number::truth(!it.is_true())),
        ("~", Family::Float) => return Err("`~` takes integers".into()),
        ("~", _) => (Op::Not, |it| Number::Int(!it.as_int())),
        (_, Family::Float) => (Op::FNegate, |it| Number::Float(-it.as_float())),
        _ => (Op::SNegate, |it| Number::Int(-it.as_int())),
    };
    if let Some(numbers) = value.numbers() {
        let numbers = numbers.iter().map(|&number| fold(number).to(basic)).collect();
        return Ok(Node::new(Kind::Constant(numbers), value.ty.clone()));
    }
    let value = settle(value);
    Ok(by_lane(op, value.ty.clone(), values([&value])))
}

pub fn require_writable(target: &Node) -> Typed<()> {
    if target.is_writable { Ok(()) } else { Err("this cannot be written".into()) }
}

pub fn assign(target: &Expr, value: &Expr) -> Typed<Expr> {
    require_writable(target)?;
    size(&target.ty)?;
    Ok(store(target, convert(value, &target.ty)?))
}

/// `+=` and the like: the right side comes first, and the operation is in the type of both.
pub fn compound(sign: &str, target: &Expr, value: &Expr) -> Typed<Expr> {
    let mut steps = Steps::default();
    let basic = numeric(target)?.0.common(numeric(value)?.0);
    let is_shift = matches!(sign, "<<" | ">>");
    let value = steps.value(if is_shift { value.clone() } else { to_basic(value.clone(), basic) });
    let target = steps.place(target.clone());
    Ok(steps.finish(assign(&target, &binary(sign, &target, &value)?)?))
}

/// `x++` or `x--`.
pub fn step_afterwards(sign: &str, target: &Expr) -> Typed<Expr> {
    let mut steps = Steps::default();
    let target = steps.place(target.clone());
    let before = steps.value(target.clone());
    steps.run(assign(&target, &binary(sign, &before, &literal(1))?)?);
    Ok(steps.finish(before))
}
