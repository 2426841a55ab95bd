//! Corners of SPIR-V, and rules of Direct3D that running on lavapipe cannot show.

use dxilc::{ErrorKind, Options};

use crate::stages::{assert_links, stage};
use crate::support::*;

#[test]
fn a_line_number_is_not_taken_for_a_non_uniform_id() {
    let lines: String = (1..20).map(|line| format!("OpLine %file {line} 0\n")).collect();
    compile(&asm(&format!(
        r#"OpCapability Shader
        OpCapability ShaderNonUniform
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %file = OpString "shader.comp"
        OpDecorate %copy NonUniform
        %void = OpTypeVoid
        %Main = OpTypeFunction %void
        %bool = OpTypeBool
        %yes = OpConstantTrue %bool
        %main = OpFunction %void None %Main
        %entry = OpLabel
        %condition = OpLogicalNot %bool %yes
        %opposite = OpLogicalNot %bool %condition
        OpSelectionMerge %after None
        OpBranchConditional %opposite %then %after
        %then = OpLabel
        %copy = OpCopyObject %bool %yes
        OpBranch %after
        %after = OpLabel
        {lines}
        OpReturn
        OpFunctionEnd"#
    )));
}

#[test]
fn an_unsupported_type_refuses_only_the_entry_points_that_use_it() {
    let spirv = asm(r#"OpCapability Shader
        OpCapability CooperativeMatrixKHR
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %plain "plain"
        OpEntryPoint GLCompute %copies "copies"
        OpEntryPoint GLCompute %lists "lists" %kept
        OpExecutionMode %plain LocalSize 1 1 1
        OpExecutionMode %copies LocalSize 1 1 1
        OpExecutionMode %lists LocalSize 1 1 1
        %void = OpTypeVoid
        %Main = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2
        %Matrix = OpTypeCooperativeMatrixKHR %uint %two %two %two %two
        %Pair = OpTypeArray %Matrix %two
        %zeros = OpConstantNull %Pair
        %ToPair = OpTypePointer Private %Pair
        %kept = OpVariable %ToPair Private %zeros
        %plain = OpFunction %void None %Main
        %a = OpLabel
        OpReturn
        OpFunctionEnd
        %copies = OpFunction %void None %Main
        %b = OpLabel
        %copy = OpCopyObject %Pair %zeros
        OpReturn
        OpFunctionEnd
        %lists = OpFunction %void None %Main
        %c = OpLabel
        OpStore %kept %zeros
        OpReturn
        OpFunctionEnd"#);
    let entry = |name: &str| options(|it| it.entry_point = Some(name.into()));
    compile_with(&spirv, &entry("plain"));
    for name in ["copies", "lists"] {
        let error = refusal(&spirv, &entry(name));
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert!(error.to_string().contains("OpTypeCooperativeMatrixKHR"), "{error}");
    }
}

#[test]
fn push_constants_are_read_at_fixed_rows_since_root_constants_cannot_be_indexed() {
    let rows = |storage: &str| {
        let source = format!(
            "layout({storage}) uniform Colors {{ vec4 colors[3]; }};
            void main() {{ gl_Position = colors[gl_VertexIndex]; }}"
        );
        let plain = options(|it| it.draw_base = dxilc::DrawBase::Zero);
        let code = code(compile_with(&stage("vert", &source), &plain).bytes());
        let loads = code.lines().filter(|line| line.contains("call %dx.types.CBufRet"));
        let row =
            |line: &str| line.split_once(')').unwrap().0.rsplit(' ').next().unwrap().parse().ok();
        loads.map(row).collect::<Vec<Option<u32>>>()
    };
    assert_eq!(rows("push_constant"), [Some(0), Some(1), Some(2)]);
    assert_eq!(rows("binding = 0"), [None]);
}

#[test]
fn derivatives_in_a_workgroup_need_quads_and_validator_1_8() {
    let shader = |layout: &str| {
        stage(
            "comp",
            &format!(
                "#extension GL_EXT_spirv_intrinsics : require
            spirv_instruction(id = 207) float change(float value);
            layout({layout}) in;
            layout(binding = 0) buffer Data {{ float value; }};
            void main() {{ value = change(value); }}"
            ),
        )
    };
    compile(&shader("local_size_x = 4"));
    compile(&shader("local_size_x = 2, local_size_y = 2"));
    for layout in ["local_size_x = 6", "local_size_x = 4, local_size_y = 3"] {
        assert!(refusal(&shader(layout), &Options::default()).to_string().contains("whole quads"));
    }
    let old = options(|it| it.validator_version = "1.7".parse().unwrap());
    assert!(refusal(&shader("local_size_x = 4"), &old).to_string().contains("version 1.8"));
}

#[test]
fn cull_distances_link_without_the_clip_distances_or_warn() {
    let vertex = |clips: u32, culls: u32| {
        compile(&stage(
            "vert",
            &format!(
                "out float gl_ClipDistance[{clips}], gl_CullDistance[{culls}];
            void main() {{ gl_ClipDistance[0] = 1; gl_CullDistance[0] = 1; }}"
            ),
        ))
    };
    for (clips, culls) in [(4, 4), (3, 5), (1, 6)] {
        let fragment = format!(
            "layout(location = 0) out float last; void main() {{ last = gl_CullDistance[{culls} - 1]; }}"
        );
        assert_links(&vertex(clips, culls), &compile(&stage("frag", &fragment)));
        assert!(vertex(clips, culls).warnings().is_empty());
    }
    assert!(vertex(5, 1).warnings()[0].message.contains("must read those too"));
    compile(&stage(
        "geom",
        "layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = vec4(gl_in[0].gl_CullDistance[7]); EmitVertex(); }",
    ));
}

#[test]
fn the_view_index_needs_room_among_the_inputs() {
    let shader = |count: u32| {
        stage(
            "frag",
            &format!(
                "#extension GL_EXT_multiview : require
            layout(location = 0) in vec4 values[{count}];
            layout(location = 0) out vec4 color;
            void main() {{ color = values[gl_ViewIndex] + gl_FragCoord; }}"
            ),
        )
    };
    compile(&shader(30));
    assert_eq!(refusal(&shader(31), &Options::default()).kind(), ErrorKind::Limit);
}

#[test]
fn a_mesh_or_task_shader_may_turn_out_never_to_reach_its_call() {
    compile(&stage(
        "mesh",
        "layout(lines, max_vertices = 2, max_primitives = 1) out;
        void main() {
            uint index = gl_LocalInvocationIndex;
            if (index - index == 0) return;
            SetMeshOutputsEXT(2, 1);
            gl_MeshVerticesEXT[0].gl_Position = vec4(1);
        }",
    ));
    let endless =
        "void main() { if (gl_WorkGroupID.x > 9) for (;;) {} EmitMeshTasksEXT(1, 1, 1); }";
    assert_eq!(
        refusal(&stage("task", endless), &Options::default()).kind(),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_descriptor_may_stand_for_a_pointer_to_it_as_in_nagas_calls() {
    let code = |argument: &str| {
        let spirv = asm(&format!(
            r#"OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %images
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %images DescriptorSet 0
            OpDecorate %images Binding 0
            %void = OpTypeVoid
            %uint = OpTypeInt 32 0
            %one = OpConstant %uint 1
            %two = OpConstant %uint 2
            %Image = OpTypeImage %uint Buffer 0 0 0 2 R32ui
            %Images = OpTypeArray %Image %two
            %ToImage = OpTypePointer UniformConstant %Image
            %ToImages = OpTypePointer UniformConstant %Images
            %images = OpVariable %ToImages UniformConstant
            %Main = OpTypeFunction %void
            %Write = OpTypeFunction %void %ToImage
            %write = OpFunction %void None %Write
            %parameter = OpFunctionParameter %ToImage
            %a = OpLabel
            %image = OpLoad %Image %parameter
            OpImageWrite %image %one %two
            OpReturn
            OpFunctionEnd
            %main = OpFunction %void None %Main
            %b = OpLabel
            %pointer = OpAccessChain %ToImage %images %one
            %loaded = OpLoad %Image %pointer
            %call = OpFunctionCall %void %write {argument}
            OpReturn
            OpFunctionEnd"#
        ));
        code(compile(&spirv).bytes())
    };
    assert_eq!(code("%loaded"), code("%pointer"));
}
