//! Modules that are too large or too deep are refused, and those just inside the limits fit a small stack.

use std::fmt::Write;

use dxilc::{Compiler, ErrorKind, Options};

use crate::support::{asm, compile, glsl, judge, listing, refusal};

/// A compute shader that stores to `%target`. `functions` defines `%main`.
fn module(declarations: &str, functions: &str) -> Vec<u32> {
    asm(&format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %data
        OpExecutionMode %main LocalSize 1 1 1
        OpMemberDecorate %Block 0 Offset 0
        OpDecorate %Block Block
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %Block = OpTypeStruct %uint
        %to_block = OpTypePointer StorageBuffer %Block
        %to_word = OpTypePointer StorageBuffer %uint
        %data = OpVariable %to_block StorageBuffer
        {declarations}
        {functions}"#
    ))
}

const STORE: &str = "%target = OpAccessChain %to_word %data %zero\nOpStore %target %one";

fn function(name: &str, body: &str) -> String {
    format!(
        "%{name} = OpFunction %void None %signature\n%{name}_top = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
    )
}

/// Each function calls the next `width` times.
fn calls(depth: usize, width: usize) -> Vec<u32> {
    // A large local makes each call costly, so that the limit is reached soon.
    let mut text =
        function(&format!("f{depth}"), &format!("%local = OpVariable %to_array Function\n{STORE}"));
    for level in 0..depth {
        let call = |copy| format!("%call{level}_{copy} = OpFunctionCall %void %f{}\n", level + 1);
        let name = if level == 0 { "main".to_owned() } else { format!("f{level}") };
        text += &function(&name, &(0..width).map(call).collect::<String>());
    }
    module(
        "%many = OpConstant %uint 100000\n%array = OpTypeArray %uint %many\n%to_array = OpTypePointer Function %array",
        &text,
    )
}

fn nested_types(depth: usize) -> Vec<u32> {
    let mut types = "%t0 = OpTypeStruct %uint %bool\n".to_owned();
    (1..depth)
        .for_each(|level| writeln!(types, "%t{level} = OpTypeStruct %t{}", level - 1).unwrap());
    writeln!(types, "%nothing = OpConstantNull %t{}", depth - 1).unwrap();
    module(&types, &function("main", STORE))
}

/// `if` within `if`, each of which stores.
fn nested_branches(depth: usize) -> Vec<u32> {
    let mut body = format!("{STORE}\n");
    for level in 0..depth {
        let test = format!(
            "%v{level} = OpLoad %uint %target Volatile\n%c{level} = OpIEqual %bool %v{level} %one"
        );
        writeln!(body, "{test}\nOpSelectionMerge %out{level} None\nOpBranchConditional %c{level} %in{level} %out{level}\n%in{level} = OpLabel").unwrap();
    }
    (0..depth).rev().for_each(|level| {
        writeln!(body, "OpStore %target %v{level}\nOpBranch %out{level}\n%out{level} = OpLabel")
            .unwrap()
    });
    module("", &function("main", &body))
}

fn kind_of_refusal(spirv: &[u32]) -> ErrorKind {
    refusal(spirv, &Options::default()).kind()
}

#[test]
fn deep_shaders_compile_on_a_stack_of_one_megabyte() {
    let shaders = [calls(64, 1), nested_types(64), nested_branches(3000)];
    let compile_all =
        move || shaders.map(|spirv| Compiler::new().compile(&spirv, &Options::default()).unwrap());
    let outputs =
        std::thread::Builder::new().stack_size(1 << 20).spawn(compile_all).unwrap().join().unwrap();
    outputs.iter().for_each(|output| judge(output.bytes()));
}

#[test]
fn nesting_past_the_limits_is_refused() {
    assert_eq!(kind_of_refusal(&calls(70, 1)), ErrorKind::Limit);
    assert_eq!(kind_of_refusal(&nested_types(70)), ErrorKind::Limit);
}

#[test]
fn growth_from_inlining_is_refused() {
    assert_eq!(kind_of_refusal(&calls(40, 2)), ErrorKind::Limit);
}

#[test]
fn a_huge_value_or_id_bound_is_refused() {
    let huge = "%many = OpConstant %uint 1000000000\n%array = OpTypeArray %uint %many\n%nothing = OpConstantNull %array";
    assert_eq!(kind_of_refusal(&module(huge, &function("main", STORE))), ErrorKind::Limit);
    let mut spirv = calls(1, 1);
    spirv[3] = u32::MAX;
    assert_eq!(kind_of_refusal(&spirv), ErrorKind::Limit);
}

#[test]
fn a_hint_to_unroll_is_obeyed_only_within_the_limit() {
    let stores = |rounds: u32| {
        let source = format!(
            "#version 460
            #extension GL_EXT_control_flow_attributes : require
            layout(binding = 0) buffer Data {{ uint words[]; }};
            void main() {{ [[unroll]] for (uint i = 0; i < {rounds}; i++) words[2 * i] = i; }}"
        );
        listing(&compile(&glsl("comp", &source))).matches("call void @dx.op.bufferStore").count()
    };
    assert_eq!([stores(300), stores(900_000)], [300, 1]);
}

#[test]
fn broken_structure_is_refused_with_its_instruction() {
    let test = "%word = OpLoad %uint %target\n%is_one = OpIEqual %bool %word %one";
    let cases = [
        ("%again = OpFunctionCall %void %main".to_owned(), "recurse", "OpFunctionCall"),
        ("%sum = OpFAdd %uint %one %one".to_owned(), "types", "OpFAdd"),
        ("%sum = OpIAdd %uint %one %main".to_owned(), "no value", "OpIAdd"),
        (
            format!(
                "{STORE}\n{test}\nOpBranchConditional %is_one %a %b\n%a = OpLabel\n%late = OpIAdd %uint %word %one\nOpBranch %b\n%b = OpLabel\nOpStore %target %late"
            ),
            "dominate",
            "OpStore",
        ),
        (
            format!(
                "{STORE}\n{test}\nOpBranchConditional %is_one %a %b\n%a = OpLabel\nOpBranch %b\n%b = OpLabel\nOpBranchConditional %is_one %a %c\n%c = OpLabel"
            ),
            "more than one way in",
            "OpFunction",
        ),
    ];
    for (body, reason, instruction) in cases {
        let error = refusal(&module("", &function("main", &body)), &Options::default());
        let diagnostic = &error.diagnostics()[0];
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
        assert!(diagnostic.message.contains(reason), "{error}");
        assert!(
            diagnostic
                .location
                .instruction
                .as_ref()
                .is_some_and(|named| named.contains(instruction)),
            "{error}"
        );
    }
}
