//! Input past a limit is refused in little memory, and what users bring is below the limits.

use std::path::Path;

use dxilc::{Compiler, Options};
use dxilc_frontends::Translator;
use rspirv::spirv::Op;

use crate::folder::*;
use crate::support::{asm, check, code, compile, glsl, listing, options, refusal, registers};

/// `count` lines, with each one's number for `#` and the next for `$`.
fn repeat(line: &str, count: usize) -> String {
    let numbered =
        |at: usize| line.replace('#', &at.to_string()).replace('$', &(at + 1).to_string());
    (0..count).map(|at| numbered(at) + "\n").collect()
}

/// The message of a run that may allocate so many MiB. A front end's stack takes 256 that it does not use.
#[track_caller]
fn refusal_within(mebibytes: u32, folder: &Folder, arguments: &str, status: i32) -> String {
    let script = format!("ulimit -d {}; exec \"$0\" {arguments} -o out", mebibytes << 10);
    finish(folder.command("sh").args(["-c", &script, PROGRAM]), status).stderr
}

#[test]
fn response_files_have_limits() {
    let folder = Folder::new();
    folder.write("circle", "@./circle\n".to_owned() + &repeat("-DA#=1", 16_000));
    assert_has(&refusal_within(100, &folder, "@circle", 2), "without end");
    folder.write("many", "a ".repeat(1_000_000));
    assert_has(&refusal_within(100, &folder, "@many", 2), "500000 arguments");
    folder.write("0", "-DA");
    (0..20).for_each(|at| folder.write(&(at + 1).to_string(), format!("@{at} @{at}")));
    assert_has(&refusal_within(100, &folder, "@20", 2), "1000 response files");
    folder.write("flags", repeat("-DA#=1", 16_000));
    folder.compile("a.hlsl -T ps_6_0 @flags @2");
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("large")).unwrap().set_len(300 << 20).unwrap();
    assert_has(&refusal_within(100, &folder, "large", 1), "larger than 64 MiB");
    assert_has(&refusal_within(100, &folder, "dis large", 1), "larger than 256 MiB");
    assert_has(&refusal_within(100, &folder, "@large", 1), "larger than 32 MiB");
    std::fs::File::create(folder.path("a.wgsl")).unwrap().set_len(17 << 20).unwrap();
    assert_has(&refusal_within(100, &folder, "a.wgsl", 1), "larger than 16 MiB");
}

fn doubling_macros(first: &str) -> String {
    format!("#define M0 {first}\n") + &repeat("%define M$ M# M#", 40).replace('%', "#")
}

#[test]
fn macros_and_includes_that_double_are_refused() {
    let folder = Folder::new();
    folder.write("0.h", "");
    for at in 0..20 {
        folder.write(&format!("{}.h", at + 1), format!("#include \"{at}.h\"\n").repeat(2));
    }
    let in_arguments = format!("#define D(a) a a\n{};{}", "D(".repeat(40), ")".repeat(40));
    for (file, text, limit) in [
        ("a.frag", doubling_macros("") + "M40", "2097152 tokens"),
        ("a.ps.hlsl", in_arguments, "2097152 tokens"),
        ("a.ps.hlsl", doubling_macros(&"x ".repeat(100)) + "M40", "2097152 tokens"),
        ("a.frag", ";".repeat(3 << 20), "2097152 tokens"),
        ("a.frag", "#include \"20.h\"".into(), "16384 files"),
    ] {
        folder.write(file, text);
        assert_has(&refusal_within(512, &folder, file, 1), limit);
    }
}

#[test]
fn macros_are_counted_only_where_glslang_expands_them() {
    let folder = Folder::new();
    let long = "x".repeat(1000);
    let with = |condition: &str| {
        let macros = doubling_macros(&long);
        folder.write("b.frag", format!("{GLSL}{macros}#if {condition}\nM40\n#endif\n"));
    };
    let holds = "GL_EXT_ray_query && __VERSION__ == 450 && VULKAN && !defined(GL_ES)";
    with(holds);
    assert_has(&folder.run("b.frag -o out", 1).stderr, "b.frag:47:1: error: macros expand");
    with(&format!("!({holds})"));
    folder.compile("b.frag");
}

#[test]
fn glsl_that_would_keep_glslang_busy_is_refused() {
    let folder = Folder::new();
    let structs =
        |count| "struct S0 { float a; };\n".to_owned() + &repeat("struct S$ { S# a, b; };", count);
    let calls = |count| {
        "void f0() {}\n".to_owned()
            + &repeat("void f$(int x) { f#(x); }", count).replace("f0(x)", "f0()")
    };
    let elses = |count| {
        format!("void f(int x) {{ if (x < 0) x++; {} }}", repeat("else if (x == #) x++;", count))
    };
    for (within, beyond, limit) in [
        (structs(10), structs(60), "`S19` has more than 262144 scalars"),
        (calls(60), calls(50_000), "calls nest more than 64 deep"),
        (elses(1400), elses(2000), "at most 1400 of `else`"),
    ] {
        folder.write("b.frag", format!("{GLSL}{within}"));
        folder.compile("b.frag");
        folder.write("b.frag", format!("{GLSL}{beyond}"));
        assert_has(&refusal_within(512, &folder, "b.frag", 1), limit);
    }
}

#[test]
fn a_template_without_end_is_refused() {
    let folder = Folder::new();
    let source = "template <int N> float f() { return f<N + 1>(); }
        float main() : SV_Target { return f<0>(); }";
    folder.write("b.ps.hlsl", source);
    assert_has(&refusal_within(512, &folder, "b.ps.hlsl", 1), "2097152 tokens");
}

const WGSL: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(1) fn main() { var x = data[0];\n";

#[test]
fn a_long_wgsl_expression_or_function_is_refused() {
    let folder = Folder::new();
    folder.write("a.wgsl", format!("{WGSL}x = x{}; }}", "+x".repeat(1_000_000)));
    assert_has(&refusal_within(512, &folder, "a.wgsl", 1), "10000 operators");
    folder.write("a.wgsl", format!("{WGSL}{} }}", "x++;".repeat(100_000)));
    assert_has(&refusal_within(512, &folder, "a.wgsl", 1), "a function has more than 262144");
}

/// naga's own count of lines takes the square of the length of the text that it is given.
#[test]
fn wgsl_lines_are_found_without_giving_naga_the_text() {
    let lines = repeat("if x == #u { return; x = 1u; } x = x * 3u + data[#];", 700);
    let text = format!("{WGSL}{lines}data[0] = x; }}");
    let spirv =
        Translator::new().translate(Path::new("a.wgsl"), text.as_bytes(), &Default::default());
    let (spirv, mut place, mut products) = (spirv.unwrap().spirv, [0; 2], Vec::new());
    for instruction in dxilc_spirv::read(&spirv).unwrap() {
        match instruction.op {
            Op::Source => assert!(instruction.words.len() <= 4),
            Op::Line => place = [instruction.words[2], instruction.words[3]],
            Op::IMul => products.push(place),
            _ => {}
        }
    }
    let lines = (1..).zip(text.lines());
    let expected =
        lines.filter_map(|(number, line)| Some([number, line.find("x * 3u")? as u32 + 1]));
    assert_eq!(products, Vec::from_iter(expected));
}

#[test]
fn many_breaks_lead_straight_to_their_exit() {
    let source = format!(
        "#version 450\nlayout(binding = 0) buffer Data {{ uint data[]; }};
        void main() {{ {} for (uint i = 0; i < data[0]; i++) {{ {} }} {} }}",
        repeat("uint v# = 0;", 100),
        repeat("v# += data[i + #]; if (v# == #) break;", 100),
        repeat("data[$] = v#;", 100),
    );
    let spirv = glsl("comp", &source);
    compile(&spirv);
    let with_remarks = options(|options| options.record_remarks = true);
    let output = Compiler::new().compile(&spirv, &with_remarks).unwrap();
    assert!(output.remarks().iter().any(|it| it.message.contains("100 empty blocks at once")));
}

#[test]
fn one_module_may_have_thousands_of_ray_shaders() {
    let count = 2000;
    let spirv = asm(&format!(
        "OpCapability RayTracingKHR\nOpExtension \"SPV_KHR_ray_tracing\"\nOpMemoryModel Logical GLSL450
        {}
        %void = OpTypeVoid\n%signature = OpTypeFunction %void\n%float = OpTypeFloat 32
        %pointer = OpTypePointer IncomingRayPayloadKHR %float
        {}{}",
        repeat("OpEntryPoint MissKHR %f# \"miss#\" %payload#", count),
        repeat("%payload# = OpVariable %pointer IncomingRayPayloadKHR\n%c# = OpConstant %float #.5", count),
        repeat(
            "%f# = OpFunction %void None %signature\n%top# = OpLabel\n%old# = OpLoad %float %payload#
            %new# = OpFMul %float %old# %c#\nOpStore %payload# %new#\nOpReturn\nOpFunctionEnd",
            count
        ),
    ));
    let output = Compiler::new().compile(&spirv, &Options::default()).unwrap();
    check(output.bytes());
    let listing = listing(&output);
    assert_eq!(listing.matches(" = fmul ").count(), count);
    assert_has(&listing, "1.999500e+03");
}

/// All but the first see only the declarations that they reach, and must not miss what binds them together.
#[test]
fn the_shaders_of_a_library_share_its_resources() {
    let folder = Folder::new();
    let shader = "[shader(\"compute\")] [numthreads(1, 1, 1)]
        void add#() { seen# += first[#]; own#[own#.IncrementCounter()] = seen# + last[0]; }";
    let declarations = repeat("static uint seen# = #; RWStructuredBuffer<uint> own#;", 3);
    let source = format!(
        "StructuredBuffer<uint> first; {declarations} StructuredBuffer<uint> last; {}",
        repeat(shader, 3)
    );
    folder.write("a.hlsl", source);
    let container = folder.compile("a.hlsl -T lib_6_5");
    assert_eq!(
        registers(&container),
        ["t0", "t1", "u0", "u1", "u2"].map(|it| format!("{it} space0"))
    );
    assert_eq!(code(&container).matches("call i32 @dx.op.bufferUpdateCounter").count(), 3);
}

#[test]
fn calls_that_double_are_refused_before_any_is_inlined() {
    let source = format!(
        "#version 450\nlayout(binding = 0) buffer Data {{ uint x; }};
        void f0() {{ x *= x; }} {} void main() {{ f30(); }}",
        repeat("void f$() { if (x != 0) { f#(); f#(); } }", 30)
    );
    let error = refusal(&glsl("comp", &source), &Options::default());
    assert_has(&error.to_string(), "2097152 instructions of SPIR-V");
}
