//! The passes that rewrite arithmetic keep its results.
//!
//! An expression is written once for each set of operands, which are opaque while the passes run. Then
//! they get their values, and the code is folded. What that gives must be what the expression itself folds to.

use crate::shader::parse;
use dxilc_llvm_glue::{Context, FunctionExt, Value};
use dxilc_ops::OpTable;
use dxilc_passes::{Job, Options, Pipeline};
use dxilc_shader_ir::Intrinsic;
use std::fmt::Write;

/// `code` computes `%r` of the type `result` from `%a`, `%b` and `%c` of the type `ty`.
/// Gives its bits for each set of operands; `None` where it is poison.
fn evaluate(
    code: &str,
    ty: &str,
    result: &str,
    operands: &[[u64; 3]],
    passes: &[&str],
) -> Vec<Option<u64>> {
    let bits = |ty: &str| match ty {
        "float" => "i32".to_owned(),
        "double" => "i64".to_owned(),
        _ => ty.to_owned(),
    };
    let resize = |cast: &str, ty: &str| {
        if bits(ty) == "i64" { "bitcast".to_owned() } else { cast.to_owned() }
    };
    let mut body = String::new();
    for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
        writeln!(body, "%{name}64 = call i64 @operand(i32 SET, i32 {index})").unwrap();
        writeln!(body, "%{name}bits = {} i64 %{name}64 to {}", resize("trunc", ty), bits(ty))
            .unwrap();
        writeln!(body, "%{name} = bitcast {} %{name}bits to {ty}", bits(ty)).unwrap();
    }
    writeln!(body, "{}", code.replace("TY", ty).replace("; ", "\n")).unwrap();
    writeln!(body, "%rbits = bitcast {result} %r to {}", bits(result)).unwrap();
    writeln!(
        body,
        "%r64 = {} {} %rbits to i64\ncall void @result(i64 %r64)",
        resize("zext", result),
        bits(result)
    )
    .unwrap();
    let sets = (0..operands.len())
        .map(|set| body.replace('%', &format!("%set{set}.")).replace("SET", &set.to_string()));
    let text = format!(
        "declare i64 @operand(i32, i32)\ndeclare void @result(i64)\ndefine void @main() {{\n{}ret void\n}}",
        sets.collect::<String>()
    );

    let (context, options) = (Context::default(), Options::default());
    let (module, mut interface) = parse(&context, &text);
    let (mut job, mut pipeline) =
        (Job::new(&module, &mut interface, OpTable::standard(), &options), Pipeline::new());
    passes.iter().for_each(|pass| pipeline.run_pass(&mut job, pass).unwrap());
    module.verify().unwrap();
    if passes == LEGALIZE {
        let is_known = |callee: dxilc_llvm_glue::FunctionValue<'_>| {
            Intrinsic::of(callee).is_some() || !callee.name().contains('.')
        };
        let is_legal = |it: Value<'_>| {
            it.callee().is_none_or(is_known) && matches!(it.ty().bits(), 0 | 1 | 32 | 64)
        };
        assert!(
            module.definitions().flat_map(|it| it.instructions()).all(is_legal),
            "{code} for {ty} is not legal"
        );
    }

    for call in module.function("operand").unwrap().as_value().users() {
        let [set, index] = [0, 1].map(|at| call.operand(at).as_int().unwrap() as usize);
        call.replace(call.ty().int(operands[set][index]));
    }
    for pass in ["gvn", "combine", "gvn", "combine"] {
        pipeline.run_pass(&mut job, pass).unwrap();
    }
    let calls = module
        .function("main")
        .unwrap()
        .instructions()
        .filter(|it| it.callee().is_some_and(|it| it.name() == "result"));
    let value = |value: Value<'_>| {
        (!value.is_undefined())
            .then(|| value.as_int().unwrap_or_else(|| panic!("{code} for {ty} left {value:?}")))
    };
    calls.map(|call| value(call.operand(0))).collect()
}

const LEGALIZE: &[&str] = &["expand-intrinsics", "widen-integers", "expand-doubles"];

fn check_against_llvm(code: &str, ty: &str, result: &str, operands: &[[u64; 3]], passes: &[&str]) {
    let expected = evaluate(code, ty, result, operands, &[]);
    assert!(expected.iter().any(Option::is_some), "{code} is always poison");
    let is_alike = |(a, b): (u64, u64)| {
        let [a, b] = [a, b].map(|bits| f32::from_bits(bits as u32));
        // Relaxed arithmetic may give a zero either sign.
        result == "float" && ((a.is_nan() && b.is_nan()) || (a == b && code.contains("contract")))
    };
    for ((expected, got), operands) in
        expected.into_iter().zip(evaluate(code, ty, result, operands, passes)).zip(operands)
    {
        let agree =
            expected.is_none() || expected == got || expected.zip(got).is_some_and(is_alike);
        assert!(agree, "{code} for {ty} {operands:x?} gives {got:x?}, not {expected:x?}");
    }
}

fn triples(values: &[u64]) -> Vec<[u64; 3]> {
    let count = values.len();
    (0..count * count)
        .map(|at| [values[at / count], values[at % count], values[(at / count + 2 * at) % count]])
        .collect()
}

/// The edges of a width, and a value with bits above it.
fn integers(bits: u32) -> Vec<[u64; 3]> {
    triples(&[0, 3, u64::MAX, 1 << (bits - 1), (1 << (bits - 1)) - 1, 0x9e37_79b9_7f4a_7c15])
}

#[test]
fn instructions_on_odd_integers() {
    for bits in [1, 8, 33] {
        let ty = &format!("i{bits}");
        for name in ["add", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"] {
            // The second operation would see what the first left above the width.
            let code = format!("%t = {name} TY %a, %b; %r = lshr TY %t, {}", bits.min(2) - 1);
            check_against_llvm(&code, ty, ty, &integers(bits), LEGALIZE);
        }
        for name in ["eq", "ult", "sge"] {
            check_against_llvm(
                &format!("%r = icmp {name} TY %a, %b"),
                ty,
                "i1",
                &integers(bits),
                LEGALIZE,
            );
        }
        check_against_llvm("%r = sext TY %a to i64", ty, "i64", &integers(bits), LEGALIZE);
        check_against_llvm("%r = sitofp TY %a to float", ty, "float", &integers(bits), LEGALIZE);
    }
}

#[test]
fn intrinsics_on_integers() {
    for bits in [16, 32, 64] {
        let ty = &format!("i{bits}");
        let check = |code: String, result: &str| {
            check_against_llvm(&code, ty, result, &integers(bits), LEGALIZE)
        };
        let call = |name: &str, rest: &str| {
            check(format!("%r = call TY @llvm.{name}.TY(TY %a{rest})"), ty)
        };
        ["bswap", "bitreverse", "ctpop"].into_iter().for_each(|name| call(name, ""));
        ["abs", "ctlz", "cttz"].into_iter().for_each(|name| call(name, ", i1 false"));
        ["smin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]
            .into_iter()
            .for_each(|name| call(name, ", TY %b"));
        for name in ["fshl", "fshr"] {
            call(name, ", TY %b, TY %c");
            call(name, ", TY %b, TY 5");
        }
        for name in ["scmp", "ucmp"] {
            check(format!("%r = call i8 @llvm.{name}.i8.TY(TY %a, TY %b)"), "i8");
        }
        for name in ["uadd", "usub", "umul", "sadd", "ssub", "smul"] {
            let pair = format!("%p = call {{TY, i1}} @llvm.{name}.with.overflow.TY(TY %a, TY %b)");
            check(format!("{pair}; %r = extractvalue {{TY, i1}} %p, 1"), "i1");
        }
        for name in ["low", "high", "signed.high"] {
            check(format!("%r = call i32 @shader.firstbit.{name}.TY(TY %a)"), "i32");
        }
    }
    for name in ["umul", "smul"] {
        let code = format!(
            "%p = call {{i32, i32}} @shader.{name}.wide(i32 %a, i32 %b); %r = extractvalue {{i32, i32}} %p, 0"
        );
        check_against_llvm(&code, "i32", "i32", &integers(32), LEGALIZE);
    }
}

#[test]
fn first_lane_that_is_set() {
    let code = "%t = trunc i32 %a to i4; %u = bitcast i4 %t to <4 x i1>; \
                %r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %u, i1 false)";
    let results = evaluate(code, "i32", "i32", &[0, 1, 6, 8].map(|it| [it; 3]), &["scalarize"]);
    assert_eq!(results, [4, 0, 1, 3].map(Some));
}

#[test]
fn packed_dot_products() {
    let run = |name: &str| {
        let code = format!("%r = call i32 @shader.dot.packed.{name}(i32 %a, i32 %b, i32 %c)");
        evaluate(&code, "i32", "i32", &[[1000, 0xff02_0380, 0x0504_ff01]], LEGALIZE)
    };
    assert_eq!(run("signed"), [Some(1000 - 5 + 8 - 3 - 128)]);
    assert_eq!(run("unsigned"), [Some(1000 + 255 * 5 + 8 + 3 * 255 + 128)]);
}

#[test]
fn intrinsics_on_floats() {
    let values = [0.0, -0.0, 1e-40, 0.49999997, -2.5, f32::INFINITY, f32::NAN];
    let operands = triples(&values.map(|it: f32| it.to_bits().into()));
    let check =
        |code: &str, result: &str| check_against_llvm(code, "float", result, &operands, LEGALIZE);
    for name in ["copysign", "minimum", "maximum"] {
        check(&format!("%r = call float @llvm.{name}.f32(float %a, float %b)"), "float");
    }
    check("%r = call float @llvm.round.f32(float %a)", "float");
    for exponent in [-200, -3, 0, 130, 300] {
        check(&format!("%r = call float @llvm.ldexp.f32.i32(float %a, i32 {exponent})"), "float");
    }
    check("%r = call float @llvm.powi.f32.i32(float %a, i32 3)", "float");
    for classes in (0..10).map(|bit| 1 << bit).chain([0b10_0000_0100, 0b00_1111_0000]) {
        check(&format!("%r = call i1 @llvm.is.fpclass.f32(float %a, i32 {classes})"), "i1");
    }
}

#[test]
fn functions_of_doubles() {
    let magnitudes = [
        0.0,
        5e-324,
        1e-300,
        0.49999999999999994,
        0.5,
        1.5,
        2.5,
        9.0,
        2097152.75,
        1e15 + 0.5,
        1e300,
        f64::INFINITY,
    ];
    let values: Vec<f64> =
        magnitudes.into_iter().flat_map(|it| [it, -it]).chain([f64::NAN]).collect();
    let operands: Vec<_> = values.iter().map(|it| [it.to_bits(); 3]).collect();
    let check = |name: &str, exact: fn(f64) -> f64, ulps: u64| {
        let results = evaluate(
            &format!("%r = call double @{name}.f64(double %a)"),
            "double",
            "double",
            &operands,
            LEGALIZE,
        );
        for (&x, got) in values.iter().zip(results) {
            let (got, expected) = (f64::from_bits(got.unwrap()), exact(x));
            // The root of a negative number is undefined.
            let agree = got.to_bits().abs_diff(expected.to_bits()) <= ulps
                || (expected.is_nan() && (got.is_nan() || x < 0.0));
            assert!(agree, "{name}({x:e}) gives {got:e}, not {expected:e}");
        }
    };
    check("llvm.trunc", f64::trunc, 0);
    check("llvm.floor", f64::floor, 0);
    check("llvm.ceil", f64::ceil, 0);
    check("llvm.roundeven", f64::round_ties_even, 0);
    check("shader.fract", |x| x - x.floor(), 0);
    check("llvm.sqrt", f64::sqrt, 1);
    check("shader.rsqrt", |x| 1.0 / x.sqrt(), 2);
}

#[test]
fn algebra_on_integers() {
    let rules = [
        "%t = sub TY %a, 5; %r = add TY 9, %t",
        "%t = add TY %a, 3; %u = mul TY %t, 12; %r = shl TY %u, 2",
        "%t = shl TY %a, 4; %r = lshr TY %t, 4",
        "%t = and TY %a, 255; %u = mul TY %t, 48; %r = lshr TY %u, 4",
        "%t = mul TY %a, 48; %r = lshr TY %t, 4",
        "%t = lshr TY %a, 20; %r = lshr TY %t, 20",
        "%t = lshr TY %a, 28; %r = and TY %t, 15",
        "%t = xor TY %a, 6; %r = xor TY %t, 3",
        "%r = call TY @shader.sdiv.TY(TY %a, TY 4)",
        "%t = lshr TY %a, 1; %r = call TY @shader.srem.TY(TY %t, TY 8)",
        "%t = add TY %a, 2; %u = icmp ne TY %t, 5; %r = zext i1 %u to TY",
        "%t = icmp slt TY %a, %b; %u = zext i1 %t to TY; %v = icmp eq TY %u, 0; %r = select i1 %v, TY %c, TY %a",
        "%t = icmp ult TY %a, %b; %u = select i1 %t, TY %a, TY %b; %r = select i1 %t, TY %c, TY %u",
    ];
    for rule in rules {
        check_against_llvm(rule, "i32", "i32", &integers(32), &["combine"]);
    }
}

#[test]
fn five_swaps_reverse_a_word_only_with_the_right_masks() {
    for last_mask in [0x00ff_00ffu32, 0x00ff_00f0] {
        let mut code = "%s0 = add TY %a, %b".to_owned();
        let swaps =
            [(16, 0xffff), (1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, last_mask)];
        for (n, (count, mask)) in swaps.into_iter().enumerate() {
            write!(code, "; %m{n} = and TY %s{n}, {mask}; %l{n} = shl TY %m{n}, {count}; %d{n} = lshr TY %s{n}, {count}").unwrap();
            write!(code, "; %h{n} = and TY %d{n}, {mask}; %s{} = or TY %l{n}, %h{n}", n + 1)
                .unwrap();
        }
        check_against_llvm(&code.replace("%s5", "%r"), "i32", "i32", &integers(32), &["combine"]);
    }
}

/// On small whole numbers and powers of two every order of operations is exact.
#[test]
fn algebra_on_relaxed_floats() {
    let operands = triples(&[0.25, -4.0, 1.0, 16.0].map(|it: f32| it.to_bits().into()));
    let rules = [
        "%t = fsub ~ 3.0, %a; %u = fmul ~ %t, 2.0; %v = fadd ~ %u, 5.0; %r = fdiv ~ %v, -4.0",
        "%t = fadd ~ %a, 3.0; %r = fsub ~ 7.0, %t",
        "%t = fsub ~ %a, %b; %u = fneg ~ %t; %r = fadd ~ %u, 0.5",
        "%t = fneg ~ %a; %u = fmul ~ %b, -1.0; %v = fdiv ~ %t, %u; %r = fsub ~ %v, %t",
        "%t = fadd ~ %a, %b; %u = fsub ~ %t, %a; %v = fsub ~ %c, %u; %r = fsub ~ %c, %v",
        "%t = fneg ~ %a; %u = call ~ @llvm.fmuladd.f32(float %b, float %t, float %c); %r = call ~ @llvm.fmuladd.f32(float %u, float %b, float %t)",
        "%t = fadd ~ %a, %b; %u = fsub ~ %b, %a; %v = fsub ~ %t, %u; %w = fdiv ~ 1.0, %c; %r = fdiv ~ %v, %w",
        "%t = fmul ~ %a, %c; %u = fmul ~ %c, %b; %r = fsub ~ %t, %u",
        "%t = fmul ~ %a, 2.0; %u = fadd ~ %t, %c; %v = fmul ~ %b, 2.0; %r = fsub ~ %u, %v",
        "%t = fneg ~ %a; %u = fdiv ~ %b, %t; %r = fadd ~ %u, %c",
        "%t = fneg ~ %a; %u = fneg ~ %b; %r = call ~ @shader.dot2.f32(float %c, float %a, float %t, float %u)",
        "%t = fneg ~ %a; %u = fneg ~ %b; %r = call ~ @shader.dot2.f32(float %u, float %t, float %t, float %t)",
        "%r = call ~ @llvm.fmuladd.f32(float -1.0, float %a, float 3.0)",
        "%r = call ~ @shader.dot4.f32(float %a, float %b, float 1.0, float 2.0, float %c, float 0.0, float %b, float 3.0)",
        "%t = call ~ @llvm.minnum.f32(float %a, float 1.0); %r = call ~ @llvm.maxnum.f32(float 0.0, float %t)",
        "%t = fmul ~ %a, %a; %u = call ~ @llvm.sqrt.f32(float %t); %r = fdiv ~ %b, %u",
        "%t = call ~ @llvm.fabs.f32(float %a); %u = call ~ @llvm.log2.f32(float %t); %v = fmul ~ %u, 5.0; %r = call ~ @llvm.exp2.f32(float %v)",
    ];
    for rule in rules {
        check_against_llvm(
            &rule.replace('~', "contract float"),
            "float",
            "float",
            &operands,
            &["combine"],
        );
    }
}
