//! Debug printf: shaders print on lavapipe, and their buffers are decoded.

use std::cell::RefCell;

use dxilc::{DeviceAddress, Optimization, Options, Origin, Printf, PrintfTable};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_harness::tools;

use crate::folder::Folder;
use crate::op_files::{compile_experimental, example_text, with_ops};
use crate::support::{compile, compile_with, example, glsl, judge, options, refusal, registers};

const PREFIX: &str = "#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define print debugPrintfEXT
";

fn buffered() -> Options {
    options(|options| options.printf = Printf::Buffer)
}

/// Runs a test at each level with a printf buffer of `words`, of which only the header is cleared.
/// `check` gets the sorted messages, how many were dropped, and the size that was needed.
fn run(text: &str, words: usize, check: impl Fn(&[String], u32, u64)) {
    let text = text.replace(" glsl\n", &format!(" glsl\n{PREFIX}"));
    let buffer = format!("buffer log bind=28.0 0*4 0xffffffff*{}", words - 4);
    let test = Test::parse(&format!("dxilc-test 1\n{buffer}\n{text}")).unwrap();
    let mut runner = Runner::new().unwrap();
    for &level in Level::ALL {
        let mut options = buffered();
        options.device_address = DeviceAddress::Heap;
        options.tessellation.domain = Some(dxilc::Domain::Isolines);
        options.tessellation.spacing = Some(dxilc::Spacing::Equal);
        options.tessellation.clockwise = Some(false);
        options.tessellation.input_points = Some(2);
        options.optimization = crate::support::optimization(level);
        let table = RefCell::new(PrintfTable::default());
        let compile = |request: &Request| {
            let outputs = request.modules.iter().map(|module| compile_with(module.1, &options));
            let take = |output: dxilc::Output| {
                assert_eq!(output.warnings(), []);
                table.borrow_mut().merge(output.printf_table()).unwrap();
                Compiled { container: output.into_bytes(), placements: Vec::new() }
            };
            Ok(outputs.map(take).collect())
        };
        let bytes = runner.read_back(&test, level, &compile, "log");
        let (bytes, table) = (bytes.unwrap_or_else(|error| panic!("{error}")), table.take());
        let log = table.decode(&bytes).unwrap();
        let mut messages: Vec<_> = log.clone().map(|message| message.unwrap().text).collect();
        messages.sort();
        check(&messages, log.dropped(), log.needed_bytes());
    }
}

fn prints(text: &str, expected: &[&str]) {
    run(text, 1024, |messages, dropped, _| {
        assert_eq!(messages, expected);
        assert_eq!(dropped, 0);
    });
}

/// The values come from a buffer, so that nothing folds.
const EVERY_CONVERSION: &str = r#"
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { uint value; };
layout(binding = 0) readonly buffer In { int64_t l; double d; Node p; int i; float f; };
void print_all() {
    print("a %d %i %u %o %x %X %06d %5u %.4x", i, i, i, -i, i, i, i, -i, -i);
    print("b %f %F %e %E %g %G %a %A", f, f, f, f, f, f * 1e10, f, f);
    print("c %f %.17g %.3e %a %010.2f", d, d, d, d, -d);
    print("d %ld %lu %lx %ul %p", l, l, l, -l, p);
    print("e %v2d | %v3u | %1.2v4f", ivec2(i, 1), uvec3(-i, 2, 3), vec4(f, -f, 0, 1));
    print("f %v2ld | %v3lx | %.1v4f", i64vec2(l, -l), u64vec3(-l, 1, 2), dvec4(d, 1, 2, 3));
    print("g %d %d %u %u %f %.1v2f", int8_t(i), int16_t(i), uint8_t(i), uint16_t(i), float16_t(f), f16vec2(f, 1));
    print("h %d %u %v2d 100%%", i < 0, i > 0, bvec2(i > 0, i < 0), f);
    print("i");
}
"#;

const VALUES: &str =
    "buffer values bind=0.0 i64 -5000000000 f64 0.1 u64 0x300000010 i32 -42 f32 2.5";

const EVERY_TEXT: [&str; 9] = [
    "a -42 -42 4294967254 52 ffffffd6 FFFFFFD6 -00042    42 002a",
    "b 2.500000 2.500000 2.500000e+00 2.500000E+00 2.5 2.5E+10 0x1.4p+1 0X1.4P+1",
    "c 0.100000 0.10000000000000001 1.000e-01 0x1.999999999999ap-4 -000000.10",
    "d -5000000000 18446744068709551616 fffffffed5fa0e00 12a05f200 0x300000010",
    "e -42, 1 | 42, 2, 3 | 2.50, -2.50, 0.00, 1.00",
    "f -5000000000, 5000000000 | 12a05f200, 1, 2 | 0.1, 1.0, 2.0, 3.0",
    "g -42 -42 214 65494 2.500000 2.5, 1.0",
    "h 1 0 0, 1 100%",
    "i",
];

#[test]
fn compute_and_fragment_shaders_print_every_conversion() {
    let shader = format!("{EVERY_CONVERSION}void main() {{ print_all(); }}\nend\n{VALUES}");
    prints(&format!("shader compute glsl\n{shader}\ndispatch 1"), &EVERY_TEXT);
    let draw = "texture picture format=rgba8 size=1x1\ndraw 3 targets=picture";
    prints(&format!("shader fragment glsl\n{shader}\n{draw}"), &EVERY_TEXT);
}

#[test]
fn a_full_buffer_drops_whole_messages_and_counts_them() {
    let compute = r#"shader compute glsl
layout(local_size_x = 16) in;
void main() { print("%v3u", uvec3(gl_GlobalInvocationID.x)); }
end
dispatch 4"#;
    let fragment = r#"shader fragment glsl
void main() { print("%v3u", uvec3(floor(gl_FragCoord.x) + 8 * floor(gl_FragCoord.y))); }
end
texture picture format=rgba8 size=8x8
draw 3 targets=picture"#;
    // A message has 7 words: these are an exact fit, one with a rest, and room for none.
    for (text, words, kept) in
        [(compute, 74, 10), (compute, 80, 10), (compute, 5, 0), (fragment, 75, 10)]
    {
        run(text, words, |messages, dropped, needed| {
            assert_eq!((messages.len(), dropped, needed), (kept, 64 - kept as u32, 16 + 64 * 28));
            let is_whole = |text: &String| (0..64).any(|n| *text == format!("{n}, {n}, {n}"));
            assert!(messages.iter().all(is_whole) && messages.is_sorted_by(|a, b| a < b));
        });
    }
}

#[test]
fn helper_lanes_print_nothing() {
    let text = r#"shader fragment glsl
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color;
void main() {
    int x = int(gl_FragCoord.x);
    print("before %d", x);
    if (x == 0) demote;
    if (x == 1) discard;
    print("after %d", x);
    color = dFdx(gl_FragCoord);
}
end
texture picture format=rgba8 size=3x1
draw 3 targets=picture"#;
    prints(text, &["after 2", "before 0", "before 1", "before 2"]);
}

const DRAW: &str =
    "shader fragment glsl\nvoid main() {}\nend\ntexture picture format=rgba8 size=1x1";

#[test]
fn each_invocation_of_the_vertex_stages_prints_once() {
    let text = r#"shader vertex glsl
void main() { print("vertex %d", gl_VertexIndex); gl_Position = vec4(0); }
end
shader tess-control glsl
layout(vertices = 2) out;
void main() {
    print("control %d", gl_InvocationID);
    gl_out[gl_InvocationID].gl_Position = vec4(gl_InvocationID);
    barrier();
    print("control sees %g", gl_out[1 - gl_InvocationID].gl_Position.x);
    gl_TessLevelOuter = float[](1, 1, 1, 1);
}
end
shader tess-eval glsl
layout(isolines, equal_spacing, ccw) in;
void main() { print("evaluation %g", gl_TessCoord.x); gl_Position = vec4(0); }
end
shader geometry glsl
layout(lines) in;
layout(points, max_vertices = 1) out;
void main() { print("geometry"); gl_Position = vec4(0); EmitVertex(); }
end"#;
    let controls = ["control 0", "control 1", "control sees 0", "control sees 1"];
    let others = ["evaluation 0", "evaluation 1", "geometry", "vertex 0", "vertex 1"];
    prints(
        &format!("{text}\n{DRAW}\ndraw 2 patch=2 targets=picture"),
        &[&controls[..], &others].concat(),
    );
}

#[test]
fn task_and_mesh_shaders_print() {
    let text = r#"shader task glsl
#extension GL_EXT_mesh_shader : require
taskPayloadSharedEXT uint first;
void main() { print("task"); first = 0; EmitMeshTasksEXT(2, 1, 1); }
end
shader mesh glsl
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
taskPayloadSharedEXT uint first;
void main() { print("mesh %u", first + gl_WorkGroupID.x); SetMeshOutputsEXT(0, 0); }
end"#;
    prints(&format!("{text}\n{DRAW}\ndraw 1 targets=picture"), &["mesh 0", "mesh 1", "task"]);
}

#[test]
fn ray_tracing_shaders_print() {
    let text = r#"shader ray-generation glsl
#extension GL_EXT_ray_tracing : require
layout(location = 0) callableDataEXT uint data;
void main() { data = gl_LaunchIDEXT.x; executeCallableEXT(0, 0); print("returned %u", data); }
end
shader callable glsl
#extension GL_EXT_ray_tracing : require
layout(location = 0) callableDataInEXT uint data;
void main() { print("called %u", data); data += 5; }
end
trace 2"#;
    prints(text, &["called 0", "called 1", "returned 5", "returned 6"]);
}

#[test]
fn a_library_has_one_buffer_and_one_table() {
    let module = |text: &str| {
        let source = format!("{PREFIX}#extension GL_EXT_ray_tracing : require\n{text}");
        tools::compile_glsl_with(&source, "rgen", &["-g"]).unwrap()
    };
    let (a, b) =
        (module("void main() { print(\"a\"); }"), module("\nvoid main() { print(\"b\"); }"));
    let modules = [("a", &a[..], &buffered()), ("b", &b, &Options::default())];
    let output = dxilc::Compiler::new().library(&modules).unwrap();
    judge(output.bytes());
    assert_eq!(registers(output.bytes()), ["u0 space28"]);
    let json = output.printf_table().to_json();
    assert!(json.contains("\"line\": 6") && json.contains("\"line\": 7"), "{json}");
}

#[test]
fn stripping_leaves_the_bytes_of_the_shader_without_calls() {
    let source = r#"
layout(binding = 0) uniform A { vec4 a; };
layout(binding = 1) uniform B { vec4 b; };
layout(binding = 2) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 unused;
layout(location = 0) out vec4 color;
void main() {
    float table[2] = float[](uv.x, uv.y);
    print("%v4f %f %d", sqrt(b.wzyx) * unused, double(uv.y), gl_SampleID);
    print("%v4f %f", textureLod(image, uv, 1), table[int(uv.x)]);
    color = a * table[0];
    for (int i = 0; i < int(a.x); i++) {
        print("%d %f", i, dFdx(color.y));
        color += sqrt(b.wzyx);
    }
}"#;
    let without: Vec<_> = source.lines().filter(|line| !line.contains("print(")).collect();
    for flags in [&[][..], &["-g"], &["-gV"]] {
        let spirv =
            |text: &str| tools::compile_glsl_with(&format!("{PREFIX}{text}"), "frag", flags);
        let (with, without) = (spirv(source).unwrap(), spirv(&without.join("\n")).unwrap());
        for level in [Optimization::O0, Optimization::O2] {
            let options = options(|options| options.optimization = level);
            let output = compile_with(&with, &options);
            assert_eq!(output.listing(), compile_with(&without, &options).listing(), "{flags:?}");
            assert_eq!(output.bytes(), compile_with(&without, &options).bytes());
            assert_eq!(*output.printf_table(), PrintfTable::default());
        }
    }
}

#[test]
fn stripping_keeps_side_effects() {
    let shader = |body| {
        let text = format!(
            "{PREFIX}layout(binding = 0) buffer B {{ uint n; }};\nvoid main() {{ {body}; }}"
        );
        compile(&glsl("comp", &text)).into_bytes()
    };
    assert_eq!(shader("print(\"%u %u\", atomicAdd(n, 2), n++)"), shader("atomicAdd(n, 2); n++"));
}

#[test]
fn a_bad_call_is_reported_once_and_skipped() {
    let source =
        "void f() { print(\"%v2f\", 1); }\nvoid main() { f(); f();\nprint(\"%d %d\", 1); }";
    for flag in ["-g", "-gV"] {
        let spirv =
            tools::compile_glsl_with(&format!("{PREFIX}{source}"), "comp", &[flag]).unwrap();
        let output = compile_with(&spirv, &buffered());
        let warnings = output.warnings().iter().map(|it| (it.location.line.unwrap(), &*it.message));
        assert_eq!(
            Vec::from_iter(warnings),
            [
                (
                    5,
                    "this printf is skipped: `%v2f` takes a vector of 2 floats, and value 1 is an integer"
                ),
                (7, "this printf is skipped: `%d` takes an integer, and value 2 is missing"),
            ]
        );
        assert!(output.reflection().resources.is_empty());
    }
}

#[test]
fn the_buffer_has_a_register_and_the_shader_no_string() {
    let mut options = buffered();
    let output = compile_with(&example("print.comp"), &options);
    assert_eq!(registers(output.bytes()), ["u0 space28"]);
    assert_eq!(output.reflection().resources[0].origin, Origin::PrintfBuffer);
    assert!(output.listing().unwrap().contains("!{!\"cs\", i32 6, i32 0}"));
    assert!(!output.listing().unwrap().contains("is at"));

    options.bindings.printf_buffer = dxilc::Register { space: 2, register: 7 };
    options.embed_root_signature = true;
    assert_eq!(registers(compile_with(&example("print.comp"), &options).bytes()), ["u7 space2"]);
}

#[test]
fn the_op_comes_from_its_example_file() {
    let (spirv, mut options) = (example("print.comp"), with_ops(&example_text("printf.td")));
    options.printf = Printf::Op;
    let output = compile_experimental(&spirv, &options);
    assert_eq!(output.printf_table(), compile_with(&spirv, &buffered()).printf_table());
    let listing = output.listing().unwrap();
    assert!(
        listing.contains("call i32 @dx.op.debugPrintfBegin(i32 -2147475456, i32 7, "),
        "{listing}"
    );
    let values = listing.lines().find(|line| line.contains("call void @dx.op.debugPrintfValues("));
    assert!(values.unwrap().contains(", i32 1056964608, i32 0)"), "{listing}");

    options.ops = dxilc::Ops::default();
    assert!(refusal(&spirv, &options).to_string().contains("examples/ops/printf.td"));
}

#[test]
fn the_command_writes_merges_and_uses_tables() {
    let folder = Folder::new();
    for (name, call) in [("a.spv", "print(\"a %d\\n\", 1)"), ("b.spv", "print(\"b\")")] {
        let source = format!("{PREFIX}void main() {{ {call}; }}");
        folder.write(
            name,
            tools::bytes(&tools::compile_glsl_with(&source, "comp", &["-g"]).unwrap()),
        );
    }
    let run = |line, status| folder.run(line, status);
    run("a.spv b.spv --printf buffer --printf-buffer 3:u1 -o out --printf-table out", 0);
    assert_eq!(registers(&folder.read("out/a.dxil")), ["u1 space3"]);
    run("printf --table out --merge all.json", 0);

    let [a, b] = ["a %d\n", "b"].map(|text| dxilc_printf::Format::parse(text).unwrap().id());
    let [a, b] = [a, b].map(|id| [id as u32, (id >> 32) as u32]);
    folder.write("log", tools::bytes(&[14, 1, 1, 0, 5, a[0], a[1], 5, 42, 4, b[0], b[1], 5]));
    let full = run("printf log --table all.json", 0);
    let (text, warning) = (full.text(), &full.stderr);
    assert!(
        text.contains("shader.comp:5: a 42\n") && text.ends_with("shader.comp:5: b\n"),
        "{text}"
    );
    assert_eq!(warning, "log: warning: the buffer was full: 1 dropped; all would need 72 bytes\n");
    let partial = run("printf log --table out/b.printf.json --no-locations", 1);
    assert_eq!(partial.text(), "b\n");
    assert!(partial.stderr.contains("is in no table"), "{}", partial.stderr);
}

#[test]
fn damaged_calls_give_a_container_or_a_refusal() {
    let source = r#"#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(set = "Example.Math", id = 1) vec2 root(vec2 value);
layout(binding = 0) buffer B { vec2 v; double d; };
void main() { v = root(v); print("%v2f %f %d", abs(v), d, v.x > 1); }"#;
    let spirv = tools::compile_glsl_with(&format!("{PREFIX}{source}"), "comp", &["-g"]).unwrap();
    let mut options = with_ops(&example_text("cube_root.td"));
    options.ops.add("printf.td", &example_text("printf.td")).unwrap();
    let (mut compiler, mut refused, mut compiled) = (dxilc::Compiler::new(), 0, 0);

    // Each operand of each OpExtInst becomes every id in turn, and then one that is out of bounds.
    let calls = dxilc_spirv::read(&spirv)
        .unwrap()
        .into_iter()
        .filter(|it| it.op == rspirv::spirv::Op::ExtInst);
    for at in calls.flat_map(|call| call.at + 1..call.end()) {
        for id in 0..=spirv[3] {
            let mut damaged = spirv.clone();
            damaged[at] = id;
            for mode in [Printf::Strip, Printf::Buffer, Printf::Op] {
                options.printf = mode;
                match compiler.compile(&damaged, &options) {
                    Ok(_) => compiled += 1,
                    Err(error) if error.kind() != dxilc::ErrorKind::Internal => refused += 1,
                    Err(error) => panic!("word {at} as {id}, {mode:?}: {error}"),
                }
            }
        }
    }
    assert!(compiled > 0 && refused > 0, "{compiled} compiled, {refused} refused");
}
