//! Shader IR as an input: dumps that read back, the natural form, refusals, and the workbench around it.

mod clang;
#[cfg(feature = "extension")]
mod extension;
mod mutation;
mod natural;
mod refusals;

use std::path::Path;
use std::sync::{Arc, Mutex};

use assert_cmd::Command;
use dxilc::{Compiler, Form, Hook, Options, Output};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_shader_ir::{Effects, Intrinsic, OP_TABLE};

use crate::support::{compile, example, glsl, judge, options};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a test file whose GLSL says what the shaders must compute. `make` gives the container for
/// the Nth shader of a pass, which is run in that one's place.
#[track_caller]
fn run_beside(test: &str, make: impl Fn(usize, &[u32], Options) -> Output) {
    let compile = |request: &Request| {
        let optimization = crate::support::optimization(request.level);
        let compiled = request.modules.iter().enumerate().map(|(index, (_, spirv))| {
            let output = make(index, spirv, options(|it| it.optimization = optimization.clone()));
            judge(output.bytes());
            Compiled { container: output.into_bytes(), placements: Vec::new() }
        });
        Ok(compiled.collect())
    };
    let outcome =
        Test::parse(test).and_then(|test| Runner::new()?.run(&test, Level::ALL, &compile));
    outcome.unwrap_or_else(|error| panic!("{error}"));
}

#[track_caller]
fn compile_ir(ir: impl AsRef<[u8]>, options: &Options) -> Output {
    Compiler::new().compile_ir(ir.as_ref(), options).unwrap_or_else(|error| panic!("{error}"))
}

/// The exit status, standard output and standard error of the command.
fn dxilc(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dxilc"));
    let done = command.args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

const LOOPING: &str = "#version 450
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) buffer Steps { uint count; float weights[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec4 taps[4] = vec4[](vec4(0), vec4(1), vec4(2), vec4(3));
    for (uint i = 0; i < count; i++) {
        if (weights[i] < 0) continue;
        if (weights[i] > 9) break;
        taps[i & 3] += textureLod(image, uv * weights[i], 0);
    }
    color = taps[count & 3];
}";

const PAYLOAD: &str = "#version 450
#extension GL_EXT_mesh_shader : require
layout(lines, max_vertices = 2, max_primitives = 1) out;
taskPayloadSharedEXT uint count;
void main() { SetMeshOutputsEXT(count, count); }";

#[test]
fn a_dump_reads_back_to_the_same_container() {
    let examples = ["scale.comp", "triangle.vert", "triangle.frag"].map(example);
    for spirv in examples.into_iter().chain([glsl("frag", LOOPING), glsl("mesh", PAYLOAD)]) {
        let dump = |form| Compiler::new().emit(&spirv, &Options::default(), form).unwrap();
        let read_back = compile_ir(dump(Form::ShaderIr), &Options::default());
        assert_eq!(read_back.listing().unwrap(), compile(&spirv).listing().unwrap());
        assert!(read_back.bytes() == compile(&spirv).bytes());
        for form in [Form::Optimized, Form::Legal] {
            judge(compile_ir(dump(form), &Options::default()).bytes());
        }
    }
}

#[test]
fn a_hook_sees_the_shader_after_its_pass() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let hook = |pass| {
        let seen = seen.clone();
        let note = move |pass: &str, text: &str| {
            seen.lock().unwrap().push((pass.to_owned(), text.contains("@dx.op.")))
        };
        Hook::print_after(pass, note)
    };
    let hooks = ["lower", "legalize", "lower-ops"].map(|pass| hook(pass).unwrap());
    let spirv = example("triangle.frag");
    let output = Compiler::new().compile(&spirv, &options(|it| it.hooks = hooks.into())).unwrap();
    assert!(output.bytes() == compile(&spirv).bytes());
    let wanted = [("lower", false), ("legalize", false), ("lower-ops", true)];
    assert_eq!(*seen.lock().unwrap(), wanted.map(|(pass, has_ops)| (pass.to_owned(), has_ops)));
    assert!(hook("sora").unwrap_err().to_string().contains("sroa"));
}

const TWICE: &str = r#"
@data = external addrspace(1) global [0 x i32], section "binding=0"
define void @main() section "shader.1 compute threads=1" {
  %a = load i32, ptr addrspace(1) @data
  %b = mul i32 %a, 8
  store i32 %b, ptr addrspace(1) @data
  ret void
}"#;

#[test]
fn the_command_runs_and_shows_single_passes() {
    let (status, plain, _) = dxilc(&["opt", "-x", "ir", "-"], TWICE);
    assert!(status == 0 && plain.contains(" mul ") && plain.contains("@shader.buffer.load.i32"));

    let passes = "function(instcombine,dce),legalize,lower-ops";
    let (status, text, shown) =
        dxilc(&["opt", "-", "--passes", passes, "--print-after", "legalize"], &plain);
    assert!(status == 0 && text.contains(" shl ") && text.contains("@dx.op."), "{text}{shown}");
    assert!(shown.starts_with("; after legalize\n") && !shown.contains("@dx.op."), "{shown}");
    let (status, listing, _) = dxilc(&["-x", "ir", "-", "--emit", "dxil"], &shown);
    assert!(status == 0 && listing.contains(" shl "), "{listing}");

    let (status, _, message) = dxilc(&["opt", "-", "--passes", "nonsense"], &plain);
    assert!(status == 2 && message.contains("scalarize"), "{message}");
    let (status, _, message) = dxilc(&["opt", "-x", "ir", "-"], &TWICE.replace("mul", "mull"));
    assert!(status == 1 && message.contains(":5:8") && message.contains("%b = mull"), "{message}");
}

#[test]
fn an_entry_point_is_chosen_by_name() {
    let ir = format!("{TWICE}\ndefine void @other() section \"shader.1 vertex\" {{ ret void }}");
    let error = Compiler::new().compile_ir(ir.as_bytes(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("`main`, `other`"), "{error}");
    let chosen = compile_ir(&ir, &options(|it| it.entry_point = Some("main".into())));
    assert!(chosen.bytes() == compile_ir(TWICE, &Options::default()).bytes());
    let flipped = compile_ir(TWICE, &options(|it| it.flip_y = dxilc::Flip::Always));
    assert!(flipped.warnings()[0].message.contains("no effect"));
}

/// A type of an intrinsic, as the manual and `tests/stored` spell it.
pub fn spelling(ty: &dxilc_ops::Type, constant: bool) -> String {
    let word = match ty {
        dxilc_ops::Type::Void => "Void",
        dxilc_ops::Type::Scalar(scalar) if constant => return format!("Imm{}", scalar.bits()),
        dxilc_ops::Type::Struct(name) => match &**name {
            "Handle" => "Resource",
            "ResRet" => "Texel",
            "CBufRet" => "FourT",
            "Dimensions" | "fouri32" => "FourI32",
            "twoi32" | "splitdouble" => "TwoI32",
            "SamplePos" => "TwoF32",
            name => name,
        },
        _ => return ty.to_string().to_uppercase(),
    };
    word.to_owned()
}

#[test]
fn the_manual_lists_every_intrinsic() {
    let mut table =
        "| Intrinsic | Operands | Result | Effects | Op | Notes |\n|---|---|---|---|---|---|\n"
            .to_owned();
    for &intrinsic in Intrinsic::ALL {
        let operands = intrinsic
            .operands()
            .iter()
            .map(|it| format!("{}: {}", it.name, spelling(&it.ty, it.constant)));
        let (name, operands) = (intrinsic.name(), operands.collect::<Vec<_>>().join(", "));
        let effects =
            if intrinsic.effects() == Effects::Llvm { Effects::Math } else { intrinsic.effects() };
        let (result, notes) = (spelling(&intrinsic.info().result, false), &intrinsic.info().doc);
        let rule = OP_TABLE.rules_for(name).first();
        let op = rule.and_then(|rule| OP_TABLE.op(rule.call.opcode)).map_or("", |op| &op.name);
        table += &format!("| `{name}` | {operands} | {result} | {effects:?} | {op} | {notes} |\n");
    }
    let path = Path::new(ROOT).join("docs/shader-ir.md");
    let manual = std::fs::read_to_string(&path).unwrap();
    let (prose, _) = manual.split_once("| Intrinsic | Operands |").unwrap();
    dxilc_harness::suite::expect_page(path, &(prose.to_owned() + &table));
}

#[test]
fn the_manuals_modules_compile() {
    let manual = std::fs::read_to_string(Path::new(ROOT).join("docs/shader-ir.md")).unwrap();
    let modules = manual.split("```llvm\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    assert_eq!(modules.map(|ir| judge(compile_ir(ir, &Options::default()).bytes())).count(), 2);
}
