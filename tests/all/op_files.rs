//! Op files that are added at run time, and the SPIR-V instructions that reach their ops.

use std::fs;

use dxilc::{Compiler, ErrorKind, Optimization, Options, Output, Pipeline, ShaderModel};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_inspect::CheckOptions;

use crate::folder::Folder;
use crate::support::{compile, compile_with, example, glsl, options, refusal};

const PREFIX: &str = "#version 460\n#extension GL_EXT_spirv_intrinsics : require\n";

pub fn example_text(name: &str) -> String {
    fs::read_to_string(format!("{}/examples/ops/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn with_ops(text: &str) -> Options {
    options(|options| options.ops.add("added.td", text).unwrap())
}

/// DXC knows no added op, so only the digest and the warning are checked.
#[track_caller]
pub fn compile_experimental(spirv: &[u32], options: &Options) -> Output {
    let output = Compiler::new().compile(spirv, options).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(output.bytes()[4..20], dxilc_container::PREVIEW_DIGEST);
    assert!(output.warnings().iter().any(|it| it.message.contains("retail runtimes refuse it")));
    output
}

#[test]
fn the_example_adds_an_op() {
    let (spirv, text) =
        (glsl("comp", &example_text("cube_root.comp")), example_text("cube_root.td"));
    assert!(refusal(&spirv, &Options::default()).to_string().contains("--ops"));

    let mut options = with_ops(&text);
    let output = compile_experimental(&spirv, &options);
    let listing = output.listing().unwrap();
    assert_eq!(listing.matches("@dx.op.unary.f32(i32 -2147479552, ").count(), 3, "{listing}");
    assert!(listing.contains("CubeRoot(value)") && listing.contains("i32 6, i32 8}"), "{listing}");
    let table = dxilc_ops::OpTable::standard().extended("added.td", &text).unwrap();
    let lenient = CheckOptions::default().accept_preview_digest(true);
    let faults = dxilc_inspect::check(output.bytes(), &table, lenient);
    assert!(faults.is_empty(), "{faults:#?}");

    let other = example("scale.comp");
    assert_eq!(compile_with(&other, &options).bytes(), compile(&other).bytes());

    options.shader_model = Some(ShaderModel::V6_2);
    let error = refusal(&spirv, &options);
    assert_eq!(error.kind(), ErrorKind::NeedsShaderModel(ShaderModel::V6_8));
    assert!(error.to_string().contains("OpExtInst"), "{error}");
}

#[test]
fn the_command_takes_op_files() {
    let folder = Folder::new();
    let run = |line, status| folder.run(line, status);
    folder.write("a.hlsl", example_text("cube_root.hlsl"));
    folder.write("a.td", example_text("cube_root.td"));
    folder
        .write("b.td", "def : Direct<\"my.root\", CubeRoot>;\ndef : Direct<\"my.x\", Nothing>;\n");

    let warning =
        run("a.hlsl -T cs_6_8 --frontend dxc --ops a.td -o a.dxil --depfile a.d", 0).stderr;
    assert!(warning.contains("warning: the shader uses an experimental op"), "{warning}");
    assert!(folder.text("a.d").contains("a.td"));
    assert!(run("dis a.dxil --ops a.td", 0).text().contains("CubeRoot(value)"));
    assert!(run("grammar --ops a.td", 0).text().contains("CubeRoot"));
    run("check a.dxil --accept-preview-digest", 1);
    run("check a.dxil --accept-preview-digest --ops a.td", 0);
    run("a.hlsl -T cs_6_8 --frontend dxc --ops a.td -o a.td", 2);

    let shown = "b.td:2:22: error: unknown name `Nothing`
    2 | def : Direct<\"my.x\", Nothing>;
      |                      ^\n";
    assert_eq!(run("a.hlsl --ops a.td --ops b.td -o a.dxil", 1).stderr, shown);
    assert_eq!(run("dis a.dxil --ops a.td --ops b.td", 1).stderr, shown);
}

/// Standard ops stand in for new ones, so that the result can be validated and run.
const BINDINGS: &str = r#"
def : Direct<"my.max", FMax>;           def : SpirvExtInst<"My", 1, "my.max">;
def : Direct<"my.dot", Dot3>;           def : SpirvExtInst<"My", 2, "my.dot">;
def : Direct<"my.split", SplitDouble>;  def : SpirvExtInst<"My", 3, "my.split">;
def : Rule<"my.store", (ins $to, $at, $x), (BufferStore $to, $at, Undef, $x, Undef, Undef, Undef, 1)>;
def : SpirvExtInst<"My", 4, "my.store">;
def : Direct<"my.reverse", Bfrev>;      def : SpirvOpcode<9999, "my.reverse">;
def : Direct<"my.clamp", Saturate>;     def : SpirvExtInst<"GLSL.std.450", 13, "my.clamp">;
"#;

#[test]
fn operands_and_results_reach_their_ops() {
    let test = Test::parse(&format!(
        r#"dxilc-test 1
shader compute glsl
{PREFIX}
spirv_instruction(set = "My", id = 1) vec3 larger(vec3 a, float b);
spirv_instruction(set = "My", id = 2) float product(vec3 a, vec3 b);
spirv_instruction(set = "My", id = 3) uvec2 halves(double a);
spirv_instruction(set = "My", id = 4) void store(spirv_by_reference uint buffer_, uint at, uint x);
spirv_instruction(id = 9999) uint reversed(uint a);
layout(binding = 0) buffer Data {{ vec3 v; float f; uvec2 pair; uint n; uint stored; float s; }};
void main() {{
    s = sin(f);
    store(n, 28, 77);
    pair = halves(double(f));
    v = larger(v, f);
    f = product(v, vec3(1, 10, 100));
    n = reversed(n);
}}
end
buffer data bind=0.0 f32 1 2 3 2 u32 0 0 1 0 0
dispatch 1
expect data f32 2 2 3 322 u32 0 0x40000000 0x80000000 77 f32 1"#
    ))
    .unwrap();
    let mut options = with_ops(BINDINGS);
    let mut runner = Runner::new().unwrap();
    for optimization in [Optimization::O2, Optimization::Pipeline(Pipeline::new("default<O3>"))] {
        options.optimization = optimization;
        let compile = |request: &Request| {
            let container = compile_with(request.modules[0].1, &options).into_bytes();
            Ok(vec![Compiled { container, placements: Vec::new() }])
        };
        runner
            .read_back(&test, Level::Default, &compile, "data")
            .unwrap_or_else(|it| panic!("{it}"));
    }
}

#[test]
fn an_instruction_that_does_not_fit_its_rule_is_refused() {
    let options = with_ops(BINDINGS);
    for (parameters, values, message) in [
        ("vec2 a", "v.xy", "has 1 operands, and its rule takes 2"),
        ("vec2 a, vec3 b", "v.xy, v", "do not fit"),
        ("ivec2 a, int b", "ivec2(v), 1", "no overload"),
        ("sampler2D a, vec2 b", "image, v.xy", "takes numbers"),
    ] {
        let source = format!(
            "{PREFIX}spirv_instruction(set = \"My\", id = 1) vec2 f({parameters});
            layout(binding = 0) buffer Data {{ vec3 v; }};
            layout(binding = 1) uniform sampler2D image;
            void main() {{ v.xy = f({values}); }}"
        );
        let error = refusal(&glsl("comp", &source), &options).to_string();
        assert!(error.contains(message) && error.contains("OpExtInst"), "{error}");
    }
}

#[test]
fn an_ops_memory_decides_what_becomes_of_its_calls() {
    let spirv = glsl(
        "comp",
        &format!(
            "{PREFIX}spirv_instruction(set = \"My\", id = 1) uint tick();
            layout(binding = 0) buffer Data {{ uint n; }};
            void main() {{ tick(); n = tick() * tick(); }}"
        ),
    );
    for (memory, calls) in [("NoMemory", 1), ("AnyMemory", 3)] {
        let mut options = with_ops(&format!(
            r#"def Tick : Op<9000, "tick"> {{
              let doc = "Counts."; let result = i32; let memory = {memory}; let traits = [Experimental];
            }}
            def : Direct<"my.tick", Tick>;
            def : SpirvExtInst<"My", 1, "my.tick">;"#
        ));
        options.optimization = Optimization::O3;
        let listing = compile_experimental(&spirv, &options).listing().unwrap();
        assert_eq!(listing.matches("call i32 @dx.op.tick(").count(), calls, "{listing}");
    }
}
