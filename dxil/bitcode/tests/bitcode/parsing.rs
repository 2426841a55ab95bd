//! Text to modules: all that is printed parses again, mistakes have their place, and damage is safe.

use dxilc_bitcode::{parse, read, write};
use dxilc_harness::suite::{self, DXC, Random};

use crate::SAMPLES;
use crate::judge::modules;

fn listings() -> Vec<String> {
    let all = SAMPLES.iter().flat_map(|sample| modules(&sample.bytes).unwrap());
    all.map(|bitcode| read(bitcode).unwrap().to_string()).collect()
}

/// The text of the module, by way of its bitcode.
fn reprinted(text: &str) -> String {
    read(&write(&parse(text).unwrap().module).bytes).unwrap().to_string()
}

#[test]
fn our_text_and_dxcs_give_the_module_again() {
    for bitcode in SAMPLES.iter().flat_map(|sample| modules(&sample.bytes).unwrap()) {
        let ours = read(bitcode).unwrap().to_string();
        assert_eq!(reprinted(&ours), ours);
        assert_eq!(reprinted(&DXC.disassemble(bitcode).unwrap()), ours);
    }
}

#[test]
fn what_hlsl_never_gives_is_read_as_dxc_reads_its_bitcode() {
    let text = r#"
%pair = type <{ i8, %later }>
%later = type { <2 x half> }

@0 = private unnamed_addr constant [3 x i8] c"a\22\00", align 1
@"a b" = internal global %pair <{ i8 -1, %later { <2 x half> <half 0xH3C00, half 0xH8001> } }>
@sum = global i32 add nsw (i32 ptrtoint (%pair* @"a b" to i32), i32 7)

declare void @any(i32, ...)

define internal fastcc i32 @f(i32* nocapture dereferenceable(4), i1 %"on?") unnamed_addr align 4 {
  %2 = load atomic volatile i32, i32* %0 acquire, align 4
  %3 = cmpxchg weak i32* %0, i32 %2, i32 1 acq_rel monotonic
  %4 = insertvalue { i32, i1 } %3, i1 %"on?", 1
  %5 = alloca float, i32 3, align 8
  %6 = fcmp nnan arcp ult float 0x7FF8000020000000, 0x3FB99999A0000000
  fence seq_cst
  tail call void (i32, ...) @any(i32 zeroext %2, double 2.500000e-01)
  ret i32 %2
}
"#;
    assert_eq!(reprinted(text), text);
    let theirs = DXC.disassemble(&write(&parse(text).unwrap().module).bytes).unwrap();
    let missing: Vec<_> = text.lines().filter(|line| !theirs.contains(line)).collect();
    assert!(missing.is_empty(), "{missing:?} in\n{theirs}");
}

#[test]
fn numbers_may_skip_and_decimals_are_rounded() {
    let text = reprinted(
        "define half @f() {
           %7 = call float @dx.op.unary.f32(i32 13, float 0.1)
           br label %40
         ; <label>:40
           %3 = phi half [ 0.1, %0 ], [ -65504, %40 ], [ 6e-8, %40 ], [ 1.9999, %40 ]
           br label %40
         }",
    );
    for piece in [
        "%1 = call float @dx.op.unary.f32(i32 13, float 0x3FB99999A0000000)",
        "phi half [ 0xH2E66, %0 ], [ 0xHFBFF, %2 ], [ 0xH0001, %2 ], [ 0xH4000, %2 ]",
        "declare float @dx.op.unary.f32(i32, float)",
    ] {
        assert!(text.contains(piece), "no `{piece}` in\n{text}");
    }
}

#[test]
fn a_mistake_is_named_at_its_place() {
    let in_function =
        |code| format!("declare void @g(i32) define void @f(i32 %a) {{ {code} ret void }}");
    let code = [
        ("%b = add i32 %a, ^%c", "`%c` is not defined"),
        ("^%a = add i32 1, 1", "`%a` is defined twice"),
        ("%b = fadd float ^%a, 1.0", "has the type `i32`, where `float` is needed"),
        ("%b = ^fadd i32 %a, 1", "works on floats"),
        ("%b = add i8 ^256, 1", "a value of the type `i8`"),
        ("%b = fadd float ^0x3F800000, 1.0", "a value of the type `float`"),
        ("%b = fadd half ^65520, 1.0", "a value of the type `half`"),
        ("call void ^@g()", "takes 1 arguments, and is given 0"),
        ("call void ^@h()", "`@h` is not defined"),
        ("^%b = call void @g(i32 1)", "no result to name"),
        ("%b = ^invoke void @g()", "an instruction that DXIL has"),
        ("br label ^%a next:", "where `label` is needed"),
        ("%b = add i32 1, 1 ^next:", "lacks a `br`"),
        ("%b = extractvalue [2 x i32] undef, ^2", "names no member"),
    ];
    let others = [
        ("^float4 main() {}", "expected the definition of"),
        ("%t = type { ^%t* }", "holds itself"),
        ("@g = global [2 x i32] ^[i32 1]", "has 1 members, and its type 2"),
        ("!0 = !{!^\"open\n}", "does not end on its line"),
        ("!a = !{^!1}", "`!1` is not defined"),
        ("!0 = !DIFile(^name: \"a\")", "has no field"),
        ("define void @f() { ret void ^", "the end of the text"),
    ];
    let code = code.map(|(code, message)| (in_function(code), message));
    for (marked, message) in
        code.into_iter().chain(others.map(|(text, message)| (text.into(), message)))
    {
        let error = parse(&marked.replace('^', "")).unwrap_err();
        assert!(error.message.contains(message), "{marked}: {error}");
        assert_eq!(Some(error.offset), marked.find('^'), "{marked}: {error}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let chain = |link: fn(u32) -> String| (1..5000).map(link).collect::<String>();
    for text in [
        format!("@g = global {}", "[1 x ".repeat(5000)),
        format!("@g = external global i8{}", "*".repeat(5000)),
        format!("@g = external global {}", "void (".repeat(5000)),
        format!("@g = global i32 {}", "add (i32 ".repeat(5000)),
        format!("!0 = {}", "!{".repeat(5000)),
        chain(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)),
        "%t0 = type {}".to_owned() + &chain(|n| format!("%t{n} = type {{ %t{} }}\n", n - 1)),
    ] {
        assert!(parse(&text).unwrap_err().message.contains("nested more than"), "{text:.40}");
    }
}

/// Mostly whole words and lines, since nearly any changed character is a mistake at once.
fn damaged(text: &str, random: &mut Random) -> String {
    let mut pieces: Vec<_> = text
        .split_inclusive([&[' '][..], &[' ', ',', '(', ')'], &['\n']][random.below(3)])
        .collect();
    for _ in 0..=random.below(2) {
        let [at, other] = [(); 2].map(|()| random.below(pieces.len()));
        match random.below(6) {
            0 => pieces[at] = "",
            1 => pieces.swap(at, other),
            2 => pieces.insert(at, pieces[other]),
            3 => pieces[at] = &pieces[at][..random.below(pieces[at].len() + 1)],
            _ => pieces[at] = pieces[other],
        }
    }
    pieces.concat()
}

#[test]
fn damaged_text_is_refused_or_gives_a_sound_module() {
    let originals = listings();
    suite::mutate(400, |random| {
        let text = damaged(&originals[random.below(originals.len())], random);
        let parsed = parse(&text).inspect_err(|error| assert!(text.is_char_boundary(error.offset)));
        let Ok(mut module) = parsed.map(|parsed| parsed.module) else { return false };
        let printed = module.to_string();
        assert_eq!(read(&write(&module).bytes).unwrap().to_string(), printed);
        module.strip_debug_information();
        read(&write(&module).bytes).unwrap();
        true
    });
}
