//! glslang and SPIRV-Tools.

use dxilc_harness::{Error, tools};

const MINIMAL: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main"
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd
"#;

#[test]
fn glsl_becomes_valid_spirv_of_the_version_asked_for() {
    let source = "#version 450\nvoid main() { float unused = 1; gl_Position = vec4(1); }";
    let spirv = tools::compile_glsl(source, "vert").unwrap();
    tools::validate_spirv(&spirv).unwrap();
    assert_eq!(spirv[1], 0x1_06_00);
    assert!(tools::optimize_spirv(&spirv, &["-O"]).unwrap().len() < spirv.len());

    let old = tools::compile_glsl_with(source, "vert", &["--target-env", "vulkan1.0"]).unwrap();
    assert_eq!(old[1], 0x1_00_00);
}

#[test]
fn bad_glsl_is_rejected_with_the_reason() {
    let error = tools::compile_glsl("#version 450\nvoid main() { nothing = 1; }", "frag");
    assert!(error.unwrap_err().to_string().contains("'nothing' : undeclared identifier"));
}

#[test]
fn spirv_val_tells_valid_assembly_from_invalid() {
    tools::validate_spirv(&tools::assemble(MINIMAL).unwrap()).unwrap();
    let unended = tools::assemble(&MINIMAL.replace("OpReturn", "")).unwrap();
    assert!(matches!(tools::validate_spirv(&unended), Err(Error::Rejected { .. })));
}

#[test]
fn a_missing_tool_says_how_to_get_it() {
    let message = tools::llvm_tool("no-such-tool").unwrap_err().to_string();
    assert!(message.contains("no-such-tool is missing") && message.contains("install-judges"));
}
