//! Tessellation, geometry, mesh and task shaders: what they declare, and what is refused. The files in
//! `tests/run/stages` run them.

use dxilc::{Domain, ErrorKind, Options, Output, Spacing};
use dxilc_inspect::link_mismatches;

use crate::support::{compile_with, glsl, listing, options, refusal};

/// `source` follows the version, and the extension where the stage needs it.
pub fn stage(name: &str, source: &str) -> Vec<u32> {
    let is_mesh = matches!(name, "mesh" | "task");
    let extension = if is_mesh { "#extension GL_EXT_mesh_shader : require\n" } else { "" };
    glsl(name, &format!("#version 460\n{extension}{source}"))
}

fn patches() -> Options {
    options(|options| {
        options.tessellation.domain = Some(Domain::Triangles);
        options.tessellation.spacing = Some(Spacing::Equal);
        options.tessellation.clockwise = Some(false);
        options.tessellation.input_points = Some(3);
    })
}

fn apart(name: &str, source: &str) -> Output {
    compile_with(&stage(name, source), &patches())
}

#[track_caller]
pub fn assert_links(producer: &Output, consumer: &Output) {
    assert_eq!(link_mismatches(producer.bytes(), consumer.bytes()).unwrap(), []);
}

/// The names, indices, columns and registers in the table with this title in DXC's listing.
pub fn signature(output: &Output, title: &str) -> Vec<String> {
    let listing = listing(output);
    let table = listing.lines().skip_while(|line| !line.starts_with(&format!("; {title}"))).skip(4);
    let rows = table.take_while(|line| line.len() > 1 && !line.contains("no parameters"));
    rows.map(|row| row.split_whitespace().skip(1).take(4).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn every_pair_of_stages_compiled_apart_links() {
    let vertex = apart(
        "vert",
        "layout(location = 0) out vec4 skipped; layout(location = 3) out vec3 a; layout(location = 5) flat out int b;
         void main() { gl_Position = skipped = vec4(gl_VertexIndex); a = vec3(1); b = 2; gl_ClipDistance[0] = 1; }",
    );
    let control = apart(
        "tesc",
        "layout(vertices = 3) out; layout(location = 3) in vec3 ai[];
         layout(location = 3) out vec3 a[]; layout(location = 4) out vec2 unread[];
         layout(location = 0) patch out float unread_too; layout(location = 6) patch out int b;
         void main() { a[gl_InvocationID] = ai[gl_InvocationID] * gl_in[1].gl_ClipDistance[0]; b = 1; }",
    );
    let evaluation = apart(
        "tese",
        "layout(triangles) in; layout(location = 3) in vec3 ai[]; layout(location = 4) in vec2 unread[];
         layout(location = 0) patch in float unread_too; layout(location = 6) patch in int bi;
         layout(location = 1) out vec4 skipped; layout(location = 3) out vec3 a; layout(location = 5) flat out int b;
         void main() { gl_Position = gl_in[0].gl_Position; a = ai[1]; b = bi; }",
    );
    let geometry = apart(
        "geom",
        "layout(triangles) in; layout(points, max_vertices = 1) out; layout(location = 5) in int bi[];
         layout(location = 2) out vec4 skipped; layout(location = 3) out vec3 a; layout(location = 5) flat out int b;
         void main() { gl_Position = gl_in[2].gl_Position; a = vec3(0); b = bi[0]; gl_PrimitiveID = 1; EmitVertex(); }",
    );
    let payload = "struct Work { float weight; uint list[3]; }; taskPayloadSharedEXT Work work;";
    let task = apart(
        "task",
        &format!("{payload} void main() {{ work.weight = 1; EmitMeshTasksEXT(1, 1, 1); }}"),
    );
    let mesh = apart(
        "mesh",
        &format!(
            "layout(triangles, max_vertices = 3, max_primitives = 1) out; {payload}
             layout(location = 3) out vec3 a[]; layout(location = 5) perprimitiveEXT flat out int b[];
             void main() {{ SetMeshOutputsEXT(3, 1); a[0] = vec3(work.weight); b[0] = 1;
                            gl_MeshVerticesEXT[0].gl_Position = vec4(1); }}"
        ),
    );
    let fragment = apart(
        "frag",
        "layout(location = 3) in vec3 a; layout(location = 5) flat in int b; layout(location = 0) out vec4 color;
         void main() { color = vec4(a, b + gl_PrimitiveID) * gl_FragCoord; }",
    );
    for producer in [&vertex, &evaluation, &geometry, &mesh] {
        assert_links(producer, &fragment);
    }
    for (producer, consumer) in [
        (&vertex, &control),
        (&vertex, &geometry),
        (&control, &evaluation),
        (&evaluation, &geometry),
        (&task, &mesh),
    ] {
        assert_links(producer, consumer);
    }
    // Direct3D wants these two to be the same, where others need only cover their readers.
    assert_eq!(signature(&control, "Output signature"), signature(&evaluation, "Input signature"));
    let patch = signature(&control, "Patch Constant signature");
    assert_eq!((patch.len(), &patch), (6, &signature(&evaluation, "Patch Constant signature")));
}

const CONTROL: &str = "layout(vertices = 4) out; layout(location = 0) out float point[];
    layout(location = 1) patch out float total; layout(binding = 0) buffer Counts { uint count; };";

#[test]
fn modes_left_unsaid_name_the_option() {
    let control = stage("tesc", &format!("{CONTROL} void main() {{}}"));
    let evaluation = stage("tese", "layout(quads) in; void main() {}");
    for spirv in [control, evaluation] {
        assert!(refusal(&spirv, &Options::default()).to_string().contains("--tessellation"));
    }
}

#[test]
fn the_option_fills_only_what_is_unsaid() {
    let control = listing(&apart("tesc", &format!("{CONTROL} void main() {{}}")));
    assert!(
        control.contains("InputControlPointCount=3")
            && control.contains("OutputControlPointCount=4")
    );
    let evaluation =
        apart("tese", "layout(quads) in; void main() { gl_Position = gl_in[3].gl_Position; }");
    assert_eq!(signature(&evaluation, "Patch Constant signature").len(), 6);
    assert!(evaluation.warnings()[0].message.contains("past the last point"));
}

#[test]
fn the_patch_function_reads_finished_points_and_does_not_compute_them_again() {
    let source = format!(
        "{CONTROL} void main() {{
            point[gl_InvocationID] = sin(gl_in[gl_InvocationID].gl_Position.x);
            barrier();
            if (gl_InvocationID == 0) for (uint i = 0; i < count; i++) total += cos(point[i]);
        }}"
    );
    let code = listing(&apart("tesc", &source));
    assert_eq!(
        ["; Sin(", "; Cos(", "; LoadOutputControlPoint("].map(|op| code.matches(op).count()),
        [1; 3]
    );
}

#[test]
fn an_atomic_that_both_functions_need_is_refused() {
    let source = format!(
        "{CONTROL} void main() {{ total = point[gl_InvocationID] = atomicAdd(count, 1); }}"
    );
    let error = refusal(&stage("tesc", &source), &patches());
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("writes to a buffer"), "{error}");
}

#[test]
fn a_mesh_needs_workgroup_memory_only_for_what_it_reads_back() {
    let shader = |more: &str| {
        let source = format!(
            "layout(lines, max_vertices = 2, max_primitives = 1) out; layout(location = 0) out vec2 a[];
             void main() {{
                if (gl_WorkGroupID.x > 1) SetMeshOutputsEXT(2, 1); else SetMeshOutputsEXT(1, 0);
                gl_MeshVerticesEXT[0].gl_Position = vec4(1); a[gl_WorkGroupID.y] = vec2(1); {more}
             }}"
        );
        listing(&apart("mesh", &source))
    };
    assert!(!shader("").contains("addrspace(3)"));
    assert!(shader("a[0].x += a[1].y;").contains("addrspace(3) global [4 x float]"));
}

#[test]
fn a_payload_counts_though_the_mesh_shader_does_not_need_it() {
    let source =
        "layout(lines, max_vertices = 2, max_primitives = 1) out; taskPayloadSharedEXT vec3 work;
                  void main() { float unused = work.y; }";
    let code = listing(&apart("mesh", source));
    assert!(
        code.contains("i32 2, i32 1, i32 1, i32 12}") && !code.contains("getMeshPayload"),
        "{code}"
    );
}

#[test]
fn built_ins_that_a_mesh_never_stores_are_still_declared() {
    let source = "layout(lines, max_vertices = 2, max_primitives = 1) out;
        layout(constant_id = 0) const bool IS_ON = false;
        void main() {
            SetMeshOutputsEXT(gl_WorkGroupID.x, gl_WorkGroupID.y);
            if (IS_ON) gl_MeshVerticesEXT[0].gl_ClipDistance[1] = gl_MeshPrimitivesEXT[0].gl_Layer = 1;
        }";
    let fragment =
        "layout(location = 0) out float color; void main() { color = gl_Layer + gl_FragCoord.x; }";
    assert_links(&apart("mesh", source), &apart("frag", fragment));
}

#[test]
fn counts_that_are_set_in_a_loop_stay_before_the_stores() {
    let source = "layout(triangles, max_vertices = 3, max_primitives = 4) out;
        layout(push_constant) uniform Push { uint last, count; };
        void main() {
            for (uint i = 0; ; i++) {
                if (i == last) return;
                SetMeshOutputsEXT(3, count);
                if (i * i >= gl_WorkGroupID.x) break;
            }
            for (uint i = 0; i < count; i++) gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2);
        }";
    let code = listing(&apart("mesh", source));
    assert_eq!(code.matches("call void @dx.op.setMeshOutputCounts").count(), 1, "{code}");
}

#[test]
fn a_mesh_of_points_is_refused() {
    let spirv =
        stage("mesh", "layout(points, max_vertices = 1, max_primitives = 1) out; void main() {}");
    assert!(refusal(&spirv, &Options::default()).to_string().contains("only lines and triangles"));
}

#[test]
fn damaged_modules_are_refused_or_compiled() {
    let control = format!(
        "{CONTROL} void main() {{
            point[gl_InvocationID] = gl_in[gl_InvocationID].gl_Position.x;
            barrier();
            for (uint i = 0; i < 4; i++) total += point[i];
            barrier();
            point[gl_InvocationID] = total;
            atomicAdd(count, 1);
        }}"
    );
    let mesh = "layout(lines, max_vertices = 2, max_primitives = 1) out; taskPayloadSharedEXT uint work[2];
        layout(location = 0) out vec2 a[];
        void main() {
            if (work[0] > 1) SetMeshOutputsEXT(2, 1); else SetMeshOutputsEXT(1, 0);
            a[work[1]][work[0]] += 1;
            gl_PrimitiveLineIndicesEXT[0].y = 1;
        }";
    let task = "taskPayloadSharedEXT uint work[2];
        void main() { if (atomicAdd(work[1], 1) > 1) EmitMeshTasksEXT(1, 2, 3); EmitMeshTasksEXT(0, 0, 0); }";
    let (mut compiler, options) = (dxilc::Compiler::new(), patches());
    for spirv in [stage("tesc", &control), stage("mesh", mesh), stage("task", task)] {
        compile_with(&spirv, &options);
        for place in (5..spirv.len()).step_by(2) {
            let mut damaged = spirv.clone();
            damaged[place] ^= 1 << (place % 3);
            if let Err(error) = compiler.compile(&damaged, &options) {
                assert_ne!(error.kind(), ErrorKind::Internal, "word {place}: {error}");
            }
        }
    }
}
