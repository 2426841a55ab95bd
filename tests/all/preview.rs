//! The preview ops of shader model 6.10. No validator at hand knows them, so `check` is the only judge.

use std::collections::BTreeSet;

use dxilc::{Compiler, Options, Output, ShaderModel};
use dxilc_inspect::CheckOptions;
use dxilc_ops::{OpTable, Trait};

use crate::folder::{Folder, assert_has};
use crate::model_6_9::{ops, shader};
use crate::op_files::{compile_experimental, example_text, with_ops};
use crate::support::refusal;

const PREVIEW: &str = include_str!("../../dxil-preview-ops.td");

fn table() -> OpTable {
    OpTable::standard().extended("preview.td", PREVIEW).unwrap()
}

#[track_caller]
fn checked_listing(output: &Output) -> String {
    let lenient = CheckOptions::default().accept_preview_digest(true);
    let faults = dxilc_inspect::check(output.bytes(), &table(), lenient);
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(output.reflection().shader_model, ShaderModel::V6_10);
    output.listing().unwrap()
}

#[test]
fn the_example_fetches_positions() {
    let folder = Folder::new();
    folder.write("a.rchit", example_text("flat_normal.rchit"));
    folder.write("preview.td", PREVIEW);
    assert_has(&folder.run("a.rchit -o a.dxil", 1).stderr, "--ops dxil-preview-ops.td");
    assert_has(&folder.run("a.rchit --ops preview.td -o a.dxil", 0).stderr, "preview digest");
    folder.run("check a.dxil --ops preview.td --accept-preview-digest", 0);
    let listing = folder.run("dis a.dxil --ops preview.td", 0);
    assert_has(
        listing.text(),
        "call <9 x float> @dx.op.triangleObjectPosition.f32(i32 -2147483641)",
    );
}

const RAYS: &str = "layout(binding = 0) uniform accelerationStructureEXT world;
    layout(binding = 1) buffer Data { vec3 corners[3][3]; int clusters[4]; };
    layout(location = 0) rayPayloadEXT float shade;
    void main() {
        rayQueryEXT query;
        rayQueryInitializeEXT(query, world, 0, 255, vec3(0), 0, vec3(1), 9);
        rayQueryProceedEXT(query);
        rayQueryGetIntersectionTriangleVertexPositionsEXT(query, false, corners[0]);
        rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners[1]);
        clusters[0] = rayQueryGetIntersectionClusterIdNV(query, false);
        clusters[1] = rayQueryGetIntersectionClusterIdNV(query, true);
        clusters[2] = gl_ClusterIDNV + int(gl_HitTriangleVertexPositionsEXT[2].y);
        hitObjectEXT hit;
        hitObjectTraceRayEXT(hit, world, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);
        hitObjectGetIntersectionTriangleVertexPositionsEXT(hit, corners[2]);
        hitObjectNV other;
        hitObjectRecordEmptyNV(other);
        clusters[3] = hitObjectGetClusterIdNV(other);
    }";

#[test]
fn every_preview_op_is_emitted() {
    let extensions = "EXT_ray_tracing EXT_ray_query EXT_ray_tracing_position_fetch \
        EXT_shader_invocation_reorder NV_shader_invocation_reorder NV_cluster_acceleration_structure";
    let (spirv, options) = (shader("rchit", extensions, RAYS), with_ops(PREVIEW));
    assert_has(&refusal(&spirv, &Options::default()).to_string(), "preview of shader model 6.10");
    let rays = checked_listing(&compile_experimental(&spirv, &options));
    let ir = include_bytes!("../../examples/ops/linear_algebra.ll");
    let algebra = checked_listing(&Compiler::new().compile_ir(ir, &options).unwrap());

    let emitted = ops(&(rays + &algebra));
    let emitted = BTreeSet::from_iter(emitted.iter().filter_map(|it| it.split('.').next()));
    let table = table();
    let preview = Vec::from_iter(table.ops.iter().filter(|op| op.has(Trait::Experimental)));
    assert_eq!(preview.len(), 34);
    for op in preview {
        assert!(emitted.contains(&*op.name), "{} is not in {emitted:?}", op.name);
    }
    let mixed = "@dx.op.linAlgMatVecMulAdd.v4f32.mC9M4N4U0S0.v4f32.v4f32(i32 -2147483622, %dx.types.LinAlgMatrixC9M4N4U0S0 ";
    assert_has(&algebra, mixed);
}
