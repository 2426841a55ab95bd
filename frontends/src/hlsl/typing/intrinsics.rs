//! Calls of intrinsic functions: their arguments are fitted to the table's signature, and its body is built.

use super::atomics::Atomic;
use super::convert::{construct, convert, lanes, pick, settled_basic, to_basic};
use super::intrinsic_table::{Body, Takes, fold, intrinsic};
use super::operators::{binary, choice, of_family, require_writable};
use super::{Steps, Typed, by_lane, instruction, literal, nothing, values, variable, word};
use crate::hlsl::tree::{
    Basic, Expr, Family, GLSL_SET, Kind, Modifiers, Node, Number, Operand, Shape, Storage, Type,
    Variable, Width,
};
use spirv::{
    Decoration, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op, Scope, StorageClass,
};

pub use super::intrinsic_table::is_lacking;

/// What only the parser can do.
pub trait Formulas {
    fn has_16_bits(&self) -> bool;

    /// The expression in `text`, where `a`, `b` and `c` are the arguments and `T` is the result's type.
    fn formula(&mut self, text: &'static str, arguments: &[Expr], result: &Type) -> Typed<Expr>;
}

pub fn exists(name: &str) -> bool {
    matches!(name, "mul" | "select")
        || Atomic::named(name).is_some()
        || intrinsic(name, 0).is_some()
}

/// Whether DXC would pass over an intrinsic that is taken here for want of any other function.
pub fn fits_loosely(name: &str, given: &[Expr]) -> bool {
    let Some((takes, signature, _)) = intrinsic(name, given.len()) else { return false };
    let types: Vec<_> = given.iter().filter_map(|it| it.ty.numeric()).collect();
    let is_cut = |(&(_, shape), word): (&(Basic, Shape), &str)| {
        shape.lanes() > 1 && !word.ends_with(['*', '#', '2', '3', '4'])
    };
    let first_is =
        |test: fn(Basic) -> bool| types.first().is_some_and(|it| it.0.is_literal() || test(it.0));
    types.iter().zip(signature.split(' ').skip(1)).any(is_cut)
        || match name {
            "fma" => types.iter().all(|it| it.0.bits() != 64 || it.0.is_literal()),
            "transpose" | "determinant" => {
                !matches!(types[..], [(_, Shape::Matrix(..) | Shape::Scalar)])
            }
            "pack_clamp_u8" | "pack_clamp_s8" => !first_is(|it| it.family == Family::Int),
            _ if name.starts_with("WaveActiveBit") => !first_is(|it| it.family == Family::Uint),
            _ => takes == Takes::Bits(32) && !first_is(|it| it != Basic::BOOL),
        }
}

/// `None` if there is no such intrinsic, or it does not take these arguments.
pub fn call(name: &str, given: &[Expr], parser: &mut dyn Formulas) -> Typed<Option<Expr>> {
    let mut steps = Steps::default();
    let are_numbers = given.iter().all(|argument| argument.ty.numeric().is_some());
    let result = match (name, given, Atomic::named(name)) {
        ("select", [test, yes, no], _) if let Ok(chosen) = choice(test, yes, no, false) => {
            if given.iter().all(|argument| argument.is_plain) {
                return Ok(Some(chosen));
            }
            let [yes, no] = [convert(yes, &chosen.ty)?, convert(no, &chosen.ty)?];
            let all = steps.arguments(&[test.clone(), yes, no], |_| false);
            Some(choice(&all[0], &all[1], &all[2], false)?)
        }
        _ if !are_numbers => None,
        (_, [_, _, ..], Some(atomic)) if given.len() <= atomic.operands + 2 => {
            let all = steps.arguments(given, |at| at == 0 || at > atomic.operands);
            return atomic.apply(steps, &all[0], &all[1..]).map(Some);
        }
        ("mul", [_, _], _) => {
            let basic = shared_basic(Takes::Numbers, given).unwrap_or(Basic::FLOAT);
            let both: Vec<_> = given.iter().map(|it| to_basic(it.clone(), basic)).collect();
            let both = steps.arguments(&both, |_| false);
            Some(product(&both[0], &both[1])?)
        }
        _ => listed(name, given, &mut steps, parser)?,
    };
    Ok(result.map(|result| steps.finish(result)))
}

/// It is a literal's only if all the arguments are constants.
fn shared_basic(takes: Takes, arguments: &[Expr]) -> Option<Basic> {
    let basics = arguments.iter().filter_map(|argument| argument.ty.basic());
    let mut basic = basics.reduce(Basic::common).unwrap_or(Basic::FLOAT);
    if basic.is_literal() && arguments.iter().any(|argument| argument.numbers().is_none()) {
        basic = arguments.iter().filter_map(|it| settled_basic(it)).reduce(Basic::common)?;
    }
    Some(match takes {
        Takes::Floats if !basic.is_float() || basic.width == Width::Long => Basic::FLOAT,
        Takes::AnyFloats if !basic.is_float() => Basic::FLOAT,
        Takes::Integers if !basic.is_integer() || basic.width == Width::Minimum => Basic::INT,
        Takes::Numbers if basic == Basic::BOOL => Basic::FLOAT,
        Takes::Bits(32) if basic == Basic::BOOL => Basic::UINT,
        Takes::Bits(16) if basic.is_literal() => Basic { width: Width::Short, ..basic },
        Takes::Bits(bits) => Some(basic.settled()).filter(|basic| basic.bits() == bits)?,
        _ => basic,
    })
}

/// A scalar fits any shape, and of two vectors or two matrices the larger is cut.
fn shared_shape(arguments: &[Expr]) -> Option<Shape> {
    let mut shapes = arguments.iter().filter_map(|argument| argument.ty.numeric());
    shapes.try_fold(Shape::Scalar, |known, (_, shape)| match (known, shape) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
        (Shape::Vector(a), Shape::Vector(b)) => Some(Shape::Vector(a.min(b))),
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Some(Shape::Matrix(a.min(c), b.min(d))),
        _ => None,
    })
}

/// The type that a word of a signature stands for.
fn spelled(word: &str, basic: Basic, shape: Shape, has_16_bits: bool) -> Option<Type> {
    let word = word.trim_start_matches('>');
    let name = word.trim_end_matches(['*', '#', '2', '3', '4']);
    let basic = match name {
        "void" => return Some(Type::Void),
        "_" => basic,
        _ => Basic::named(name, has_16_bits)?,
    };
    let shape = match (&word[name.len()..], shape) {
        ("", _) => Shape::Scalar,
        ("#", Shape::Matrix(..)) => return None,
        ("*" | "#", _) => shape,
        (length, _) => Shape::Vector(length.parse().ok()?),
    };
    Some(Type::Numeric(basic, shape))
}

fn listed(
    name: &str,
    given: &[Expr],
    steps: &mut Steps,
    parser: &mut dyn Formulas,
) -> Typed<Option<Expr>> {
    let Some((takes, signature, body)) = intrinsic(name, given.len()) else { return Ok(None) };
    let words: Vec<&str> = signature.split(' ').collect();
    let is_written = |at: usize| words[at + 1].starts_with('>');
    let has_16_bits = parser.has_16_bits();
    let fitted = |given: &[Expr]| {
        let marked = |marks: &[char]| {
            let all = given.iter().zip(&words[1..]);
            // The underscore of `int16_t` is no mark.
            all.filter(|(_, word)| word.replace("_t", "").contains(marks))
                .map(|(argument, _)| argument.clone())
                .collect::<Vec<_>>()
        };
        let (basic, shape) =
            (shared_basic(takes, &marked(&['_']))?, shared_shape(&marked(&['*', '#']))?);
        let ty = |at: usize| spelled(words.get(at)?, basic, shape, has_16_bits);
        let fit = |(at, argument): (usize, &Expr)| match is_written(at) {
            true => Some(argument.clone()),
            false => convert(argument, &ty(at + 1)?).ok(),
        };
        Some((ty(0)?, given.iter().enumerate().map(fit).collect::<Option<Vec<_>>>()?))
    };
    let Some((mut result, mut arguments)) =
        Some(given).filter(|_| given.len() + 1 == words.len()).and_then(fitted)
    else {
        return Ok(None);
    };
    if let Some(folded) = folded(name, &arguments, &result) {
        return Ok(Some(folded));
    }
    if !matches!(body, Body::Formula(_)) {
        let basics = arguments.iter().filter(|it| it.ty.basic().is_some_and(Basic::is_literal));
        if let Some(basic) = basics.filter_map(|it| settled_basic(it)).reduce(Basic::common) {
            let settle = |it: &Expr| match it.ty.basic().is_some_and(Basic::is_literal) {
                true => to_basic(it.clone(), basic),
                false => it.clone(),
            };
            let Some(again) = fitted(&arguments.iter().map(settle).collect::<Vec<_>>()) else {
                return Ok(None);
            };
            (result, arguments) = again;
        }
    }
    (0..given.len())
        .filter(|&at| is_written(at))
        .try_for_each(|at| require_writable(&given[at]))?;
    let arguments = steps.arguments(&arguments, is_written);
    build(name, body, &arguments, result, parser).map(Some)
}

fn folded(name: &str, arguments: &[Expr], result: &Type) -> Option<Expr> {
    let all: Vec<&[Number]> = arguments.iter().map(|it| it.numbers()).collect::<Option<_>>()?;
    let basic = result.basic()?;
    let lane = |lane: usize| {
        let floats = all.iter().map(|numbers| {
            let number = *numbers.get(lane)?;
            (basic.is_float() || number.as_int().abs() < 1 << 53).then(|| number.as_float())
        });
        let value = fold(name, &floats.collect::<Option<Vec<_>>>()?)?;
        let number =
            if basic.is_float() { Number::Float(value) } else { Number::Int(value as i128) };
        Some(number.to(basic))
    };
    let numbers = (0..result.lanes() as usize).map(lane).collect::<Option<_>>()?;
    Some(Node::new(Kind::Constant(numbers), result.clone()))
}

fn glsl(op: Glsl, arguments: &[Expr]) -> Vec<Operand> {
    [Operand::Set(GLSL_SET), Operand::Word(op as u32)]
        .into_iter()
        .chain(values(arguments))
        .collect()
}

fn in_wave(operation: Option<GroupOperation>, arguments: &[Expr]) -> Vec<Operand> {
    let operation = operation.map(|operation| Operand::Word(operation as u32));
    let scope = Operand::Value(word(Scope::Subgroup as u32));
    [scope].into_iter().chain(operation).chain(values(arguments)).collect()
}

fn build(
    name: &str,
    body: Body,
    arguments: &[Expr],
    result: Type,
    parser: &mut dyn Formulas,
) -> Typed<Expr> {
    let basic = arguments.first().and_then(|first| first.ty.basic()).unwrap_or(Basic::FLOAT);
    let each_lane = |build: &mut dyn FnMut(u32) -> Typed<Expr>| {
        let parts = (0..arguments[0].ty.lanes() as u32).map(build).collect::<Typed<Vec<_>>>()?;
        if result != Type::Void {
            return construct(&result, parts);
        }
        let mut steps = Steps::default();
        parts.into_iter().for_each(|part| steps.run(part));
        Ok(steps.finish(nothing()))
    };
    Ok(match body {
        Body::Extended(ops) => by_lane(Op::ExtInst, result, glsl(of_family(ops, basic), arguments)),
        Body::WholeExtended(op) => instruction(Op::ExtInst, result, glsl(op, arguments)),
        Body::Core(op) => by_lane(op, result, values(arguments)),
        Body::WholeCore(op) => instruction(op, result, values(arguments)),
        Body::Wave(op) => by_lane(op, result, in_wave(None, arguments)),
        Body::WholeWave(op) => instruction(op, result, in_wave(None, arguments)),
        Body::Reduction(ops, operation) => each_lane(&mut |lane| {
            let mut arguments = arguments.to_vec();
            arguments[0] = lanes(&arguments[0], [lane]);
            Ok(instruction(of_family(ops, basic), basic, in_wave(Some(operation), &arguments)))
        })?,
        Body::Formula(text) => {
            super::convert::cast(&parser.formula(text, arguments, &result)?, &result)?
        }
        Body::LaneFormula(text) => each_lane(&mut |lane| {
            if arguments.iter().any(|argument| argument.ty.lanes() <= lane.into()) {
                return Err(format!("the arguments of `{name}` differ in shape"));
            }
            let arguments: Vec<_> = arguments.iter().map(|it| lanes(it, [lane])).collect();
            parser.formula(text, &arguments, &result)
        })?,
        Body::Input(builtin) => {
            let decorations = vec![(Decoration::BuiltIn, vec![builtin as u32])];
            let storage = Storage::Interface(StorageClass::Input, decorations);
            variable(&Variable::new(name, result, Modifiers::CONST, storage))
        }
        Body::Barrier(memory, waits) => barrier(memory, waits),
        Body::Special => special(name, arguments, basic, result)?,
    })
}

pub fn barrier(memory: MemorySemantics, waits: bool) -> Expr {
    let (scope, order) = match memory {
        MemorySemantics::WORKGROUP_MEMORY => (Scope::Workgroup, MemorySemantics::ACQUIRE_RELEASE),
        _ if memory.is_empty() => (Scope::Invocation, memory),
        _ => (Scope::Device, MemorySemantics::ACQUIRE_RELEASE),
    };
    let operands = [Scope::Workgroup as u32, scope as u32, (memory | order).bits()].map(word);
    match waits {
        true => instruction(Op::ControlBarrier, Type::Void, values(&operands)),
        false => instruction(Op::MemoryBarrier, Type::Void, values(&operands[1..])),
    }
}

pub fn discard() -> Expr {
    instruction(Op::DemoteToHelperInvocation, Type::Void, vec![])
}

fn special(name: &str, arguments: &[Expr], basic: Basic, result: Type) -> Typed<Expr> {
    let first = &arguments[0];
    let (rows, columns) = first.ty.numeric().map_or((1, 1), |it| it.1.rows_and_columns());
    let is_matrix = matches!(first.ty, Type::Numeric(_, Shape::Matrix(..)));
    let join = |sign, all: &Expr| {
        (1..rows * columns)
            .try_fold(lanes(all, [0]), |so_far, lane| binary(sign, &so_far, &lanes(all, [lane])))
    };
    Ok(match (name, arguments) {
        ("abs", _) if basic.family == Family::Uint => {
            Node::new(Kind::Construct(vec![first.clone()]), result)
        }
        ("abs", _) => {
            let op = if basic.is_float() { Glsl::FAbs } else { Glsl::SAbs };
            by_lane(Op::ExtInst, result, glsl(op, arguments))
        }
        ("mad", [a, b, c]) => multiply_add(a, b, c)?,
        ("dot", [a, b]) => product(a, b)?,
        ("any", _) => join("||", first)?,
        ("all", _) => join("&&", first)?,
        ("clip", _) => {
            let is_outside = join("||", &binary("<", first, &literal(0))?)?;
            choice(&is_outside, &discard(), &nothing(), true)?
        }
        ("transpose", _) if is_matrix => {
            let turned = (0..rows * columns).map(|at| at % rows * columns + at / rows).collect();
            pick(first.clone(), turned, Type::Numeric(basic, Shape::Matrix(columns, rows)))
        }
        ("determinant", _) if rows * columns == 1 => lanes(first, [0]),
        ("determinant", _) if is_matrix => {
            let side = rows.min(columns);
            let square = convert(first, &Type::Numeric(basic, Shape::Matrix(side, side)))?;
            instruction(Op::ExtInst, result, glsl(Glsl::Determinant, &[square]))
        }
        ("transpose" | "determinant", _) => return Err(format!("`{name}` takes a matrix")),
        ("AddUint64", [a, b]) if columns % 2 == 0 => {
            let sum = binary("+", a, b)?;
            let carry = |low| binary("<", &lanes(&sum, [low]), &lanes(a, [low]));
            let carries =
                (0..columns).map(|at| if at % 2 == 0 { Ok(word(0)) } else { carry(at - 1) });
            binary("+", &sum, &construct(&result, carries.collect::<Typed<_>>()?)?)?
        }
        ("AddUint64", _) => return Err("`AddUint64` takes `uint2` or `uint4`".into()),
        ("WaveActiveCountBits" | "WavePrefixCountBits", _) => {
            let is_prefix = name == "WavePrefixCountBits";
            let operation =
                if is_prefix { GroupOperation::ExclusiveScan } else { GroupOperation::Reduce };
            let words = Type::vector(Basic::UINT, 4);
            let ballot = instruction(Op::GroupNonUniformBallot, words, in_wave(None, arguments));
            instruction(
                Op::GroupNonUniformBallotBitCount,
                result,
                in_wave(Some(operation), &[ballot]),
            )
        }
        _ => reinterpret(first, basic, result),
    })
}

/// `asfloat` and the like.
fn reinterpret(value: &Expr, from: Basic, result: Type) -> Expr {
    let to = result.basic().unwrap_or(from);
    if from.is_float() == to.is_float() {
        return to_basic(value.clone(), to);
    }
    // A NaN would not keep its bits as a `Number`.
    let fold = |number: &Number| match to.is_float() {
        true if to.bits() == 32 => Some(f32::from_bits(number.bits(from) as u32))
            .filter(|float| !float.is_nan())
            .map(|float| Number::Float(float.into())),
        true => None,
        false => Some(Number::Int(number.bits(from).into()).to(to)),
    };
    match value.numbers().and_then(|numbers| numbers.iter().map(fold).collect()) {
        Some(numbers) => Node::new(Kind::Constant(numbers), result),
        None => by_lane(Op::Bitcast, result, values([value])),
    }
}

/// For doubles, DXIL's instruction would be a fused one.
fn multiply_add(a: &Expr, b: &Expr, c: &Expr) -> Typed<Expr> {
    let is_constant = a.numbers().is_some() && b.numbers().is_some();
    match a.ty.basic() {
        Some(basic) if basic.is_float() && basic.bits() < 64 && !is_constant => {
            Ok(by_lane(Op::ExtInst, a.ty.clone(), glsl(Glsl::Fma, &[a, b, c].map(Expr::clone))))
        }
        _ => binary("+", &binary("*", a, b)?, c),
    }
}

/// `mul` of values that have been evaluated and have one basic type.
fn product(a: &Expr, b: &Expr) -> Typed<Expr> {
    let shape_of = |factor: &Expr| factor.ty.numeric().map_or(Shape::Scalar, |it| it.1);
    let basic = a.ty.basic().unwrap_or(Basic::FLOAT);
    let ((rows, width), (height, columns), shape) = match (shape_of(a), shape_of(b)) {
        (Shape::Scalar, _) | (_, Shape::Scalar) => return binary("*", a, b),
        (Shape::Vector(width), Shape::Vector(height)) => ((1, width), (height, 1), Shape::Scalar),
        (Shape::Vector(width), Shape::Matrix(k, n)) => ((1, width), (k, n), Shape::Vector(n)),
        (Shape::Matrix(m, k), Shape::Vector(height)) => ((m, k), (height, 1), Shape::Vector(m)),
        (Shape::Matrix(m, j), Shape::Matrix(k, n)) => ((m, j), (k, n), Shape::Matrix(m, n)),
    };
    let (inner, ty) = (width.min(height), Type::Numeric(basic, shape));
    let is_constant = a.numbers().is_some() && b.numbers().is_some();
    if shape == Shape::Scalar && basic.is_float() && inner > 1 && !is_constant {
        return Ok(instruction(Op::Dot, basic, values(&[a, b].map(|it| lanes(it, 0..inner)))));
    }
    let factors = |k: u32| {
        let all = 0..rows * columns;
        let left = all.clone().map(|at| at / columns * width + k).collect();
        let right = all.map(|at| k * columns + at % columns).collect();
        (pick(a.clone(), left, ty.clone()), pick(b.clone(), right, ty.clone()))
    };
    let (left, right) = factors(0);
    (1..inner).map(factors).try_fold(binary("*", &left, &right)?, |sum, (left, right)| {
        multiply_add(&left, &right, &sum)
    })
}
