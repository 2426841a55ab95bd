//! Keeps docs/support.md true to the compiler.

use dxilc::{Compiler, DeviceAddress, ErrorKind, Options};
use rspirv::grammar::{INSTRUCTION_TABLE, Instruction};
use rspirv::spirv::{Capability, MAGIC_NUMBER, Op};

use crate::support::{compile_with, glsl, options};

struct Row {
    capabilities: Vec<Capability>,
    /// The minor number of the least shader model; `None` for what is refused.
    model: Option<u32>,
}

fn rows() -> Vec<Row> {
    let row = |line: &str| {
        let cells: Vec<_> = line.split('|').collect();
        let names = cells[1].split_whitespace().map(|name| name.trim_matches('`'));
        let capabilities =
            names.map(|name| name.parse().unwrap_or_else(|()| panic!("no capability {name}")));
        let model = cells[3].split_once("6.").map(|(_, minor)| minor.trim().parse().unwrap());
        Row { capabilities: capabilities.collect(), model }
    };
    include_str!("../../docs/support.md")
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(row)
        .collect()
}

/// Whether the compiler knows an instruction. Its operands are nonsense, so one that it knows is at worst invalid.
fn is_lowered(op: Op) -> bool {
    let words = |op: Op, operands: &[u32]| {
        [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
    };
    let (void, function_type, uint, three, main) = (1, 2, 3, 4, 5);
    let probe =
        words(op, &[if op.is_type() { 8 } else { uint }, 7, three, three, three, three, three]);
    // A declaration is refused only where it is used.
    let (outside, inside) = if op.is_type() {
        (probe, words(Op::Undef, &[8, 7]))
    } else if op.is_constant() {
        (probe, words(Op::CopyObject, &[uint, 8, 7]))
    } else if op.is_annotation() {
        (probe, vec![])
    } else {
        (vec![], probe)
    };
    let module = [
        vec![MAGIC_NUMBER, 0x1_0600, 0, 9, 0],
        words(Op::EntryPoint, &[5, main, u32::from(b'm')]),
        words(Op::ExecutionMode, &[main, 17, 1, 1, 1]),
        words(Op::TypeVoid, &[void]),
        words(Op::TypeFunction, &[function_type, void]),
        words(Op::TypeInt, &[uint, 32, 0]),
        words(Op::Constant, &[uint, three, 3]),
        outside,
        words(Op::Function, &[void, main, 0, function_type]),
        words(Op::Label, &[6]),
        inside,
        words(Op::Return, &[]),
        words(Op::FunctionEnd, &[]),
    ];
    match Compiler::new().compile(&module.concat(), &Options::default()) {
        Ok(_) => true,
        Err(error) => {
            assert_ne!(error.kind(), ErrorKind::Internal, "{op:?}: {error}");
            error.kind() != ErrorKind::Unsupported
                || !error.diagnostics()[0].message.contains(&format!("Op{op:?}"))
        }
    }
}

#[test]
fn an_instruction_is_lowered_if_and_only_if_its_capability_is_listed_as_supported() {
    // One stands only outside functions, and the other only in OpenCL.
    const ELSEWHERE: [Op; 2] = [Op::UntypedVariableKHR, Op::UntypedGroupAsyncCopyKHR];
    let supported: Vec<_> = rows()
        .into_iter()
        .filter(|row| row.model.is_some())
        .flat_map(|row| row.capabilities)
        .collect();
    let is_listed = |it: &Instruction<'_>| {
        it.capabilities.iter().any(|capability| supported.contains(capability))
    };
    let optional = INSTRUCTION_TABLE
        .iter()
        .filter(|it| !it.capabilities.is_empty() && !ELSEWHERE.contains(&it.opcode));
    // Vulkan has no Kernel or Addresses, and shaders reach a few of their instructions in other ways.
    let is_opencl = |it: &Instruction<'_>| {
        it.capabilities.iter().all(|it| matches!(it, Capability::Kernel | Capability::Addresses))
    };
    // The row for reordering says which of its instructions are refused.
    let lacked = ["Motion", "RecordHit", "CurrentTime", "BufferHandle", "VertexPositions"];
    let is_excepted =
        |name: &str| name.starts_with("HitObject") && lacked.iter().any(|it| name.contains(it));
    let is_listed = |it: &Instruction<'_>| is_listed(it) && !is_excepted(it.opname);
    // These reach an op file, once their query has been found.
    let is_preview = |it: &Instruction<'_>| {
        use Op::*;
        matches!(
            it.opcode,
            RayQueryGetIntersectionTriangleVertexPositionsKHR | RayQueryGetIntersectionClusterIdNV
        )
    };
    let wrong: Vec<_> = optional
        .filter(|it| !is_opencl(it) && !is_preview(it) && is_listed(it) != is_lowered(it.opcode))
        .map(|it| (it.opname, is_listed(it)))
        .collect();
    assert!(wrong.is_empty(), "with whether the table supports them: {wrong:?}");
}

#[test]
fn no_capability_is_listed_twice() {
    let mut all: Vec<_> = rows().into_iter().flat_map(|row| row.capabilities).collect();
    all.sort();
    assert_eq!(all.windows(2).find(|pair| pair[0] == pair[1]), None);
}

/// A capability, a stage, the GLSL extensions, the declarations, and the body of a shader that uses it.
#[rustfmt::skip]
const SAMPLES: &[(Capability, &str, &str, &str, &str)] = {
    use Capability::*;
    &[
        (Shader, "comp", "", "", "f *= 2;"),
        (Geometry, "geom", "", "layout(points) in; layout(points, max_vertices = 1) out;", "gl_Position = vec4(f); EmitVertex();"),
        (MeshShadingEXT, "mesh", "EXT_mesh_shader", "layout(lines, max_vertices = 1, max_primitives = 1) out;", "SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(f); gl_PrimitiveLineIndicesEXT[0] = uvec2(0);"),
        (RayTracingKHR, "rgen", "EXT_ray_tracing", "", "u = gl_LaunchIDEXT.x;"),
        (RayQueryKHR, "comp", "EXT_ray_query", "layout(binding = 1) uniform accelerationStructureEXT scene;", "rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 1, vec3(0), 0, vec3(1), 1); u = uint(rayQueryProceedEXT(q));"),
        (ShaderInvocationReorderEXT, "rgen", "EXT_ray_tracing EXT_shader_invocation_reorder", "", "reorderThreadEXT(u, 1);"),
        (RayTracingOpacityMicromapEXT, "rgen", "EXT_ray_tracing EXT_opacity_micromap", "layout(binding = 1) uniform accelerationStructureEXT scene; layout(location = 0) rayPayloadEXT float p;", "traceRayEXT(scene, gl_RayFlagsForceOpacityMicromap2StateEXT, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0);"),
        (Int64, "comp", "ARB_gpu_shader_int64", "", "u = uint(uint64_t(u) * u >> 32);"),
        (Float64, "comp", "", "", "f = float(sqrt(double(f)));"),
        (Float16, "comp", "EXT_shader_explicit_arithmetic_types", "", "f = float16_t(f) * float16_t(u);"),
        (Int8, "comp", "EXT_shader_explicit_arithmetic_types", "layout(binding = 1) buffer B { uint8_t bytes[]; };", "bytes[u] *= uint8_t(3);"),
        (DotProduct, "comp", "EXT_integer_dot_product", "", "u = dotPacked4x8EXT(u, u);"),
        (DenormPreserve, "comp", "EXT_spirv_intrinsics", "spirv_execution_mode(capabilities = [4464], 4459, 32);", "f *= f;"),
        (WorkgroupMemoryExplicitLayoutKHR, "comp", "EXT_shared_memory_block", "shared A { float a; }; shared B { uint b; };", "a = f; barrier(); u = b;"),
        (PhysicalStorageBufferAddresses, "comp", "EXT_buffer_reference", "layout(buffer_reference) buffer R { uint x; }; layout(push_constant) uniform P { R r; };", "u = r.x;"),
        (DescriptorHeapEXT, "comp", "EXT_descriptor_heap EXT_nonuniform_qualifier EXT_samplerless_texture_functions", "layout(descriptor_heap) uniform texture2D heap[];", "f = texelFetch(heap[u], ivec2(0), 0).x;"),
        (ShaderNonUniform, "frag", "EXT_nonuniform_qualifier", "layout(binding = 1) uniform sampler2D many[];", "f = texture(many[nonuniformEXT(u)], vec2(0)).x;"),
        (Int64Atomics, "comp", "ARB_gpu_shader_int64 EXT_shader_atomic_int64", "layout(binding = 1) buffer B { uint64_t wide; };", "atomicAdd(wide, 1ul);"),
        (Int64ImageEXT, "comp", "ARB_gpu_shader_int64 EXT_shader_image_int64", "layout(binding = 1, r64ui) uniform u64image2D wide;", "imageAtomicMax(wide, ivec2(0), 1ul);"),
        (AtomicFloat32AddEXT, "comp", "EXT_shader_atomic_float", "", "atomicAdd(f, 1.0);"),
        (SparseResidency, "comp", "ARB_sparse_texture2", "layout(binding = 1) uniform samplerCubeArray cubes;", "vec4 texel; u = uint(sparseTexelsResidentARB(sparseTextureLodARB(cubes, vec4(f), 0, texel)));"),
        (StorageImageMultisample, "comp", "", "layout(binding = 1, rgba8) uniform image2DMS samples;", "imageStore(samples, ivec2(0), 1, vec4(f));"),
        (InputAttachment, "frag", "", "layout(binding = 1, input_attachment_index = 0) uniform subpassInput below;", "f = subpassLoad(below).x;"),
        (DerivativeControl, "frag", "", "", "f = dFdxFine(f);"),
        (DemoteToHelperInvocation, "frag", "EXT_demote_to_helper_invocation", "", "if (f > 0) demote; u = uint(helperInvocationEXT());"),
        (FragmentShaderPixelInterlockEXT, "frag", "ARB_fragment_shader_interlock", "layout(pixel_interlock_ordered) in;", "beginInvocationInterlockARB(); u++; endInvocationInterlockARB();"),
        (FragmentBarycentricKHR, "frag", "EXT_fragment_shader_barycentric", "", "f = gl_BaryCoordEXT.y;"),
        (FragmentShadingRateKHR, "frag", "EXT_fragment_shading_rate", "", "u = gl_ShadingRateEXT;"),
        (ComputeDerivativeGroupQuadsKHR, "comp", "NV_compute_shader_derivatives", "layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;", "f = dFdx(f);"),
        (MultiView, "vert", "EXT_multiview", "", "gl_Position = vec4(gl_ViewIndex);"),
        (MultiViewport, "frag", "", "", "u = gl_ViewportIndex;"),
        (DrawParameters, "vert", "", "", "gl_Position = vec4(gl_DrawID);"),
        (GroupNonUniformShuffle, "comp", "KHR_shader_subgroup_shuffle", "", "f = subgroupShuffle(f, u);"),
        (GroupNonUniformClustered, "comp", "KHR_shader_subgroup_clustered", "", "f = subgroupClusteredMin(f, 4);"),
        (GroupNonUniformPartitionedEXT, "comp", "NV_shader_subgroup_partitioned", "", "u = subgroupPartitionNV(f).x;"),
    ]
};

#[test]
fn a_feature_needs_the_shader_model_that_the_table_gives() {
    let options = options(|options| options.device_address = DeviceAddress::Heap);
    for row in rows() {
        let Some(&(capability, stage, extensions, declarations, body)) =
            SAMPLES.iter().find(|sample| row.capabilities.contains(&sample.0))
        else {
            assert!(
                row.model.is_none_or(|minor| minor == 0),
                "{:?} has no sample",
                row.capabilities
            );
            continue;
        };
        let require: String = extensions
            .split_whitespace()
            .map(|name| format!("#extension GL_{name} : require\n"))
            .collect();
        let data = "layout(binding = 0) buffer Data { float f; uint u; };";
        let spirv = glsl(
            stage,
            &format!("#version 460\n{require}{data}\n{declarations}\nvoid main() {{ {body} }}"),
        );
        assert!(
            spirv
                .windows(2)
                .any(|pair| pair == [2 << 16 | Op::Capability as u32, capability as u32]),
            "{capability:?} is not declared"
        );
        assert_eq!(
            Some(compile_with(&spirv, &options).reflection().shader_model.minor()),
            row.model,
            "{capability:?}"
        );
    }
}
