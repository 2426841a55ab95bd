//! Shaders in the natural form, each run beside GLSL that says the same.

use std::process::Command;

use dxilc::Compiler;
use dxilc_harness::tools;

use super::{ROOT, compile_ir, run_beside};

pub fn clang(file: &str, flags: &[&str]) -> Vec<u8> {
    let mut clang = Command::new(tools::llvm_tool("clang").unwrap());
    clang.args(["-emit-llvm", "-fconvergent-functions", "-o", "-"]).args(flags);
    tools::run(clang.arg(format!("{ROOT}/{file}"))).unwrap()
}

/// Runs the C file as clang leaves it with and without optimization, as text and as bitcode.
fn run_c(file: &str, test: &str) {
    for flags in [&["-c", "-g"][..], &["-S", "-O2"]] {
        let ir = clang(file, flags);
        run_beside(test, |_, _, options| compile_ir(&ir, &options));
    }
}

#[test]
fn the_c_example_counts_pixels() {
    let test = "dxilc-test 1
shader compute glsl
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer P { uint pixels[]; };
layout(binding = 1) buffer H { uint histogram[8]; };
layout(binding = 2) uniform W { vec3 weights; };
void main() {
    uvec3 color = uvec3(pixels[gl_GlobalInvocationID.x]) >> uvec3(0, 8, 16) & 255;
    atomicAdd(histogram[min(uint(dot(vec3(color), weights)) / 32, 7)], 1);
}
end
buffer pixels bind=0.0 0x00000000*100 0x00ffffff*20 0x0000ff00*5 0xff0000ff*2 0x00ff0000
buffer histogram bind=0.1 0*8
buffer weights bind=0.2 f32 0.25 0.625 0.125 0
dispatch 2
expect histogram 101 2 0 0 5 0 0 20";
    run_c("examples/c-kernel/histogram.c", test);
}

#[test]
fn c_may_choose_walk_and_copy_through_pointers() {
    let test = "dxilc-test 1
expected-only the GLSL only declares the bindings
shader compute glsl
#version 450
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) buffer R { uint r[]; };
layout(binding = 3) buffer T { uint t[]; };
layout(push_constant) uniform P { uint p[8]; };
void main() { r[0] = a[0] + b[0] + t[0] + p[0]; }
end
buffer even bind=0.0 1 2 3 4
buffer odd bind=0.1 10 20 30 40
buffer records bind=0.2 0*16
buffer text bind=0.3 u8 0 0 255 0 0 0 0 9 5 0 0 0
push 3 0 0 0 7 8 0 0
dispatch 1
expect even 1 2 3 6
expect odd 10 20 30 60
expect records u64 0x600000006 f64 3 i16 -3 u8 7 _ f32 0.5 1.5 2.5 u64 0x3c0000003c f64 30 i16 -3 u8 8 _ f32 0.5 1.5 2.5
expect text u8 97 98 255 1 2 3 4 9 6 0 0 0";
    run_c("tests/all/shader_ir/pointers.c", test);
}

pub const TWO_STAGES: &str = r#"
%pair = type { <2 x float>, i32 }
@corner = external addrspace(4) constant <2 x float>, section "location=0"
@index = external addrspace(4) constant i32, section "instance_id"
@position = external addrspace(5) global <4 x float>, section "position"
@sent = external addrspace(5) global %pair, section "location=1"
define void @vertex() section "shader.1 vertex" {
  %xy = load <2 x float>, ptr addrspace(4) @corner
  %p = shufflevector <2 x float> %xy, <2 x float> <float 0.0, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x float> %p, ptr addrspace(5) @position
  %i = load i32, ptr addrspace(4) @index
  %next = add i32 %i, 1
  %half = insertvalue %pair poison, <2 x float> %xy, 0
  %whole = insertvalue %pair %half, i32 %next, 1
  store %pair %whole, ptr addrspace(5) @sent
  ret void
}

@received = external addrspace(4) constant %pair, section "location=1"
@pixel = external addrspace(4) constant <4 x float>, section "position"
@color = external addrspace(5) global [4 x float], section "location=0"
define internal <2 x float> @size(ptr addrspace(4) %of) {
  %v = load <2 x float>, ptr addrspace(4) %of
  %size = call <2 x float> @llvm.fabs.v2f32(<2 x float> %v)
  ret <2 x float> %size
}
define void @fragment() section "shader.1 fragment" {
  %size = call <2 x float> @size(ptr addrspace(4) @received)
  store <2 x float> %size, ptr addrspace(5) @color, align 4
  %which = load i32, ptr addrspace(4) getelementptr (%pair, ptr addrspace(4) @received, i32 0, i32 1)
  %from = getelementptr float, ptr addrspace(4) @pixel, i32 %which
  %y = load float, ptr addrspace(4) %from
  %to = getelementptr float, ptr addrspace(5) getelementptr (i8, ptr addrspace(5) @color, i32 8), i32 %which
  store float %y, ptr addrspace(5) %to
  ret void
}"#;

#[test]
fn inputs_and_outputs_are_globals() {
    let test = "dxilc-test 1
shader vertex glsl
#version 450
layout(location = 0) in vec2 corner;
layout(location = 1) out vec2 xy;
void main() { gl_Position = vec4(corner, 0, 1); xy = corner; }
end
shader fragment glsl
#version 450
layout(location = 1) in vec2 xy;
layout(location = 0) out vec4 color;
void main() { color = vec4(abs(xy), 0, gl_FragCoord.y); }
end
texture target format=rgba32f size=2x2
vertices 0 format=rg32f -1 -1 3 -1 -1 3
draw 3 targets=target
expect target f32 0.5 0.5 0 0.5 0.5 0.5 0 0.5 0.5 0.5 0 1.5 0.5 0.5 0 1.5";
    run_beside(test, |index, _, mut options| {
        options.entry_point = Some(["vertex", "fragment"][index].into());
        compile_ir(TWO_STAGES, &options)
    });
}

#[test]
fn a_branch_may_lead_to_both_entries_of_a_loop() {
    let ir = r#"
@data = external addrspace(1) global [0 x i32], section "binding=0"
define void @main() section "shader.1 compute threads=1" {
start:
  %first = load i32, ptr addrspace(1) @data
  %is_zero = icmp eq i32 %first, 0
  br i1 %is_zero, label %count, label %double
double:
  %single = phi i32 [%first, %start], [%next, %choose]
  %twice = shl i32 %single, 1
  store volatile i32 %twice, ptr addrspace(1) @data
  br label %count
count:
  %value = phi i32 [1, %start], [%twice, %double], [%next, %choose]
  %next = add i32 %value, 3
  store volatile i32 %next, ptr addrspace(1) @data
  %is_large = icmp ugt i32 %next, 20
  br i1 %is_large, label %end, label %choose
choose:
  %is_odd = trunc i32 %next to i1
  br i1 %is_odd, label %double, label %count
end:
  ret void
}"#;
    let test = "dxilc-test 1
expected-only the GLSL only declares the binding
shader compute glsl
#version 450
layout(binding = 0) buffer Data { uint value; };
void main() { value++; }
end
buffer data bind=0.0 0
dispatch 1
expect data 37";
    run_beside(test, |_, _, options| compile_ir(ir, &options));
}

#[test]
fn a_refusal_names_the_line_of_c() {
    let ir = clang("tests/all/shader_ir/pointers.c", &["-c", "-g", "-DFENCE"]);
    let error = Compiler::new().compile_ir(&ir, &Default::default()).unwrap_err();
    let location = &error.diagnostics()[0].location;
    assert!(location.file.as_ref().unwrap().ends_with("pointers.c"), "{error}");
    let line = include_str!("pointers.c").lines().nth(location.line.unwrap() as usize - 1);
    assert!(line.unwrap().contains("thread_fence"), "{error}");
}
