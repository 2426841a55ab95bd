//! Shader model 6.9. Microsoft's validator judges each container, and its compiler shows which ops to use.
//! `tests/run/model_6_9` runs what a judge can.

use std::collections::BTreeSet;

use dxilc::{Compiler, ErrorKind, Options, ShaderModel};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_harness::suite::MICROSOFT_DXC;

use crate::support::{compile, compile_with, glsl, options, refusal};

fn at(model: ShaderModel) -> Options {
    options(|options| options.shader_model = Some(model))
}

pub fn shader(stage: &str, extensions: &str, text: &str) -> Vec<u32> {
    let require = |name| format!("#extension GL_{name} : require\n");
    let head = String::from_iter(extensions.split_whitespace().map(require));
    glsl(stage, &format!("#version 460\n{head}{text}"))
}

/// The name of each op that a listing calls, with the vector that it is overloaded for.
pub fn ops(listing: &str) -> BTreeSet<String> {
    let op = |line: &str| {
        let (call, comment) = line.split_once("@dx.op.")?.1.split_once("  ; ")?;
        let overload = call.split('(').next()?.split('.').nth(1).filter(|it| it.starts_with('v'));
        Some(
            comment.split('(').next()?.to_owned()
                + &overload.map_or(String::new(), |it| format!(".{it}")),
        )
    };
    listing.lines().filter_map(op).collect()
}

/// Requires the same ops as Microsoft's compiler has for `hlsl`, and gives dxilc's listing.
#[track_caller]
fn as_microsoft(spirv: &[u32], options: &Options, hlsl: &str, flags: &str) -> String {
    let output = compile_with(spirv, options);
    assert_eq!(output.reflection().shader_model, ShaderModel::V6_9);
    let theirs = MICROSOFT_DXC.compile(hlsl, &Vec::from_iter(flags.split(' '))).unwrap();
    let [ours, theirs] = [output.bytes(), &theirs].map(|it| MICROSOFT_DXC.disassemble(it).unwrap());
    assert_eq!(ops(&ours), ops(&theirs), "{ours}");
    ours
}

#[test]
fn vectors_stay_whole() {
    let text = "layout(binding = 0) buffer Data { vec4 a, b; uvec4 c; };
        void main() { a = min(sin(a), sqrt(b)) * b; c = max(c >> 1, uvec4(3)); }";
    let hlsl = "RWByteAddressBuffer data;
        [numthreads(1, 1, 1)] void main() {
            float4 a = data.Load<float4>(0), b = data.Load<float4>(16);
            data.Store(0, min(sin(a), sqrt(b)) * b);
            data.Store(32, max(data.Load<uint4>(32) >> 1, 3));
        }";
    let spirv = shader("comp", "", text);
    let listing = as_microsoft(&spirv, &at(ShaderModel::V6_9), hlsl, "-T cs_6_9");
    assert!(
        listing.contains("fmul fast <4 x float>") && listing.contains("lshr <4 x i32>"),
        "{listing}"
    );
    assert_eq!(compile(&spirv).reflection().shader_model, ShaderModel::V6_0);
}

#[test]
fn long_vectors_stay_whole() {
    let text = "layout(binding = 0, scalar) buffer A { vector<float, 12> a; };
        layout(binding = 1, scalar) buffer B { vector<float, 12> b; };
        layout(binding = 2) buffer C { float sum; };
        void main() { sum = dot(a, b); a = abs(a) + floor(b); }";
    let hlsl = "RWByteAddressBuffer A, B, C;
        [numthreads(1, 1, 1)] void main() {
            vector<float, 12> a = A.Load<vector<float, 12> >(0), b = B.Load<vector<float, 12> >(0);
            C.Store(0, dot(a, b));
            A.Store(0, abs(a) + floor(b));
        }";
    let spirv = shader("comp", "EXT_long_vector EXT_scalar_block_layout", text);
    as_microsoft(&spirv, &at(ShaderModel::V6_9), hlsl, "-T cs_6_9");
}

/// No judge runs long vectors, so the container is taken back to model 6.8 first.
#[test]
fn long_vectors_give_the_results_of_scalars() {
    let test = Test::parse(include_str!("../run/model_6_9/long_vectors.test")).unwrap();
    let there_and_back = |request: &Request| {
        let native = compile_with(request.modules[0].1, &at(ShaderModel::V6_9));
        assert!(native.listing().unwrap().contains("@dx.op.dot.v7f32"));
        let back = Compiler::new().compile_dxil(native.bytes(), &at(ShaderModel::V6_8));
        Ok(vec![Compiled { container: back.unwrap().bytes().to_vec(), placements: Vec::new() }])
    };
    Runner::new().unwrap().run(&test, &[Level::Default], &there_and_back).unwrap();
}

#[test]
fn halves_are_tested_as_halves() {
    let text = "layout(binding = 0) buffer Data { float16_t a; uint kind; };
        void main() { kind = uint(isnan(a)) + 2 * uint(isinf(a)); }";
    let hlsl = "RWByteAddressBuffer data;
        [numthreads(1, 1, 1)] void main() { half a = data.Load<half>(0); data.Store(4, isnan(a) + 2 * isinf(a)); }";
    let spirv = shader("comp", "EXT_shader_explicit_arithmetic_types", text);
    let listing =
        as_microsoft(&spirv, &at(ShaderModel::V6_9), hlsl, "-T cs_6_9 -enable-16bit-types");
    assert_eq!(listing.matches("call i1 @dx.op.isSpecialFloat.f16").count(), 2, "{listing}");
}

const SCENE: &str = "layout(binding = 0) uniform accelerationStructureEXT world;
    layout(binding = 1) buffer Data { float result; };
    layout(location = 0) rayPayloadEXT float shade;";

const HLSL_SCENE: &str = "RaytracingAccelerationStructure world; RWByteAddressBuffer data;
    struct [raypayload] Payload { float shade : read(caller, closesthit) : write(caller, closesthit); };
    struct Attributes { float2 where; };
    static const RayDesc ray = {0, 0, 0, 0, 1, 1, 1, 9};";

#[test]
fn both_forms_of_reordering_use_hit_objects() {
    let text = "layout(location = 0) hitObjectAttribute$ vec2 where;
        void main() {
            hitObject$ hit;
            hitObjectTraceRay$(hit, world, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);
            if (gl_LaunchIDEXT.x == 1) hitObjectRecordEmpty$(hit);
            if (gl_LaunchIDEXT.x == 2) hitObjectRecordMiss$(hit, FLAGS 3, vec3(0), 0, vec3(1), 9);
            reorderThread$(hit, 1, 2);
            hitObjectExecuteShader$(hit, 0);
            hitObjectGetAttributes$(hit, 0);
            result = shade + where.y + float(hitObjectIsHit$(hit)) + float(hitObjectIsMiss$(hit))
                + float(hitObjectIsEmpty$(hit)) + hitObjectGetRayTMin$(hit) + hitObjectGetRayTMax$(hit)
                + hitObjectGetWorldRayOrigin$(hit).x + hitObjectGetWorldRayDirection$(hit).y
                + hitObjectGetObjectRayOrigin$(hit).z + hitObjectGetObjectRayDirection$(hit).x
                + hitObjectGetObjectToWorld$(hit)[3][1] + hitObjectGetWorldToObject$(hit)[0][2]
                + float(hitObjectGetInstanceId$(hit) + hitObjectGetInstanceCustomIndex$(hit)
                    + hitObjectGetGeometryIndex$(hit) + hitObjectGetPrimitiveIndex$(hit)
                    + hitObjectGetHitKind$(hit) + hitObjectGetShaderBindingTableRecordIndex$(hit));
        }";
    let hlsl = r#"[shader("raygeneration")] void main() {
            Payload payload = {0};
            dx::HitObject hit = dx::HitObject::TraceRay(world, 0, 255, 0, 0, 0, ray, payload);
            if (DispatchRaysIndex().x == 1) hit = dx::HitObject::MakeNop();
            if (DispatchRaysIndex().x == 2) hit = dx::HitObject::MakeMiss(0, 3, ray);
            dx::MaybeReorderThread(hit, 1, 2);
            dx::HitObject::Invoke(hit, payload);
            Attributes attributes;
            hit.GetAttributes(attributes);
            data.Store(0, payload.shade + attributes.where.y + hit.IsHit() + hit.IsMiss() + hit.IsNop()
                + hit.GetRayTMin() + hit.GetRayTCurrent() + hit.GetWorldRayOrigin().x + hit.GetWorldRayDirection().y
                + hit.GetObjectRayOrigin().z + hit.GetObjectRayDirection().x + hit.GetObjectToWorld3x4()[1][3]
                + hit.GetWorldToObject3x4()[2][0] + (hit.GetInstanceIndex() + hit.GetInstanceID()
                    + hit.GetGeometryIndex() + hit.GetPrimitiveIndex() + hit.GetHitKind() + hit.GetShaderTableIndex()));
        }"#;
    for (vendor, flags) in [("EXT", "0,"), ("NV", "")] {
        let text = [SCENE, &text.replace('$', vendor).replace("FLAGS", flags)].concat();
        let spirv =
            shader("rgen", &format!("EXT_ray_tracing {vendor}_shader_invocation_reorder"), &text);
        let listing =
            as_microsoft(&spirv, &Options::default(), &[HLSL_SCENE, hlsl].concat(), "-T lib_6_9");
        // GLSL's column 3 and row 1, and its column 0 and row 2.
        for place in
            ["i32 1, i32 3)  ; HitObject_ObjectToWorld", "i32 2, i32 0)  ; HitObject_WorldToObject"]
        {
            assert!(listing.contains(place), "{listing}");
        }
        let error = refusal(&spirv, &at(ShaderModel::V6_8));
        assert_eq!(error.kind(), ErrorKind::NeedsShaderModel(ShaderModel::V6_9));
    }
}

#[test]
fn a_query_becomes_a_hit_object() {
    let text = "layout(location = 0) hitObjectAttributeEXT vec2 where;
        void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, world, 0, 255, vec3(0), 0, vec3(1), 9);
            rayQueryProceedEXT(query);
            hitObjectEXT hit;
            hitObjectRecordFromQueryEXT(hit, query, 4, 0);
            hitObjectReorderExecuteEXT(hit, 0);
            result = shade + hitObjectGetRayFlagsEXT(hit);
        }";
    let hlsl = r#"[shader("raygeneration")] void main() {
            RayQuery<0> query;
            query.TraceRayInline(world, 0, 255, ray);
            query.Proceed();
            dx::HitObject hit = dx::HitObject::FromRayQuery(query, 0, (Attributes)0);
            hit.SetShaderTableIndex(4);
            Payload payload = {0};
            dx::MaybeReorderThread(hit);
            dx::HitObject::Invoke(hit, payload);
            data.Store(0, payload.shade + hit.GetRayFlags());
        }"#;
    let extensions = "EXT_ray_tracing EXT_ray_query EXT_shader_invocation_reorder";
    let spirv = shader("rgen", extensions, &[SCENE, text].concat());
    as_microsoft(&spirv, &Options::default(), &[HLSL_SCENE, hlsl].concat(), "-T lib_6_9");
}

#[test]
fn a_thread_sees_its_own_writes_after_reordering() {
    let text = "void main() { result = 2; reorderThreadEXT(gl_LaunchIDEXT.x, 3); result *= 3; }";
    let hlsl = r#"reordercoherent RWByteAddressBuffer data;
        [shader("raygeneration")] void main() {
            data.Store(0, 2.0f);
            Barrier(UAV_MEMORY, REORDER_SCOPE);
            dx::MaybeReorderThread(DispatchRaysIndex().x, 3);
            data.Store(0, data.Load<float>(0) * 3);
        }"#;
    let spirv =
        shader("rgen", "EXT_ray_tracing EXT_shader_invocation_reorder", &[SCENE, text].concat());
    let listing = as_microsoft(&spirv, &Options::default(), hlsl, "-T lib_6_9");
    assert!(listing.contains("resource: reordercoherent RWByteAddressBuffer"), "{listing}");
}

#[test]
fn a_query_may_meet_micromaps() {
    let text = "layout(binding = 0) uniform accelerationStructureEXT world;
        layout(binding = 1) buffer Data { uint result; };
        void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, world, gl_RayFlagsForceOpacityMicromap2StateEXT, 255, vec3(0), 0, vec3(1), 9);
            result = uint(rayQueryProceedEXT(query));
        }";
    let hlsl = "[numthreads(1, 1, 1)] void main() {
            RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
            query.TraceRayInline(world, 0, 255, ray);
            data.Store(0, uint(query.Proceed()));
        }";
    let spirv = shader("comp", "EXT_ray_query EXT_opacity_micromap", text);
    let listing =
        as_microsoft(&spirv, &Options::default(), &[HLSL_SCENE, hlsl].concat(), "-T cs_6_9");
    assert!(listing.contains("@dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)"), "{listing}");

    for (enabled, model) in [(true, ShaderModel::V6_9), (false, ShaderModel::V6_5)] {
        let text = text.replace("gl_RayFlagsForceOpacityMicromap2StateEXT", "0");
        let text = format!("const bool gl_EnableOpacityMicromapEXT = {enabled};\n{text}");
        let spirv = shader("comp", "EXT_ray_query EXT_opacity_micromap_ray_query_mode", &text);
        assert_eq!(compile(&spirv).reflection().shader_model, model);
    }
}

#[test]
fn the_flag_for_micromaps_raises_the_model_of_a_trace() {
    let model = |flags| {
        let text = format!(
            "void main() {{ traceRayEXT(world, {flags}, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0); }}"
        );
        let spirv =
            shader("rgen", "EXT_ray_tracing EXT_opacity_micromap", &[SCENE, &text].concat());
        compile(&spirv).reflection().shader_model
    };
    assert_eq!(model("gl_RayFlagsOpaqueEXT"), ShaderModel::V6_3);
    assert_eq!(model("gl_RayFlagsForceOpacityMicromap2StateEXT"), ShaderModel::V6_9);
}
