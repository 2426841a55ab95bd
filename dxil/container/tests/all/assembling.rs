//! `assemble` on modules and programs made here, as the compiler makes them.

use dxilc_bitcode::{Body, DataLayout, Function, Global, Module, Op, TypeId};
use dxilc_container::*;
use dxilc_harness::suite::{DXC, compile};
use dxilc_ops::OpTable;

use crate::regenerating::open;

fn empty_module() -> Module {
    let mut module = Module::new(DataLayout::MinPrecision);
    let mut main = Function::new("main", module.function_type(TypeId::VOID, &[]));
    main.body.insert(Body::default()).push(Op::Return, TypeId::VOID, &[]);
    module.add_function(main);
    module
}

fn compute_program() -> Program {
    let mut program = Program::new(ShaderKind::Compute, Version::model(0));
    program.entry_points.push(EntryPoint::new(
        "main",
        StageProperties::Compute { threads: [1; 3], wave_size: None },
    ));
    program
}

fn assembled(module: &mut Module, program: &Program) -> Result<Assembled, WriteError> {
    assemble(module, program, OpTable::standard(), AssembleOptions::default())
}

#[test]
fn every_shape_of_resource_validates_and_reads_back() {
    let mut program = Program { shader_model: Version::model(7), ..compute_program() };
    let mut add = |class, kind, change: fn(&mut Resource)| {
        let mut resource = Resource::new(class, kind, program.resources.len() as u32, 3);
        change(&mut resource);
        program.resources.push(resource);
    };
    for &kind in ResourceKind::ALL.iter().filter(|kind| kind.is_typed()) {
        add(ResourceClass::Srv, kind, |_| ());
    }
    add(ResourceClass::Srv, ResourceKind::AccelerationStructure, |resource| resource.count = None);
    add(ResourceClass::Srv, ResourceKind::StructuredBuffer, |resource| resource.stride = 20);
    add(ResourceClass::Uav, ResourceKind::RawBuffer, |resource| resource.globally_coherent = true);
    add(ResourceClass::Uav, ResourceKind::Texture2D, |resource| {
        (resource.element_type, resource.components) = (ComponentType::U64, 1)
    });
    add(ResourceClass::Uav, ResourceKind::FeedbackTexture2D, |resource| {
        resource.feedback = FeedbackKind::MipRegionUsed
    });
    add(ResourceClass::Cbv, ResourceKind::CBuffer, |resource| {
        (resource.cbuffer_size, resource.count) = (65536, Some(7))
    });
    add(ResourceClass::Sampler, ResourceKind::Sampler, |resource| {
        (resource.comparison_sampler, resource.name) = (true, "shadow".into())
    });

    let bytes = assembled(&mut empty_module(), &program).unwrap().bytes;
    DXC.validate(&bytes).unwrap();
    assert_eq!(open(&bytes).1.program.resources, program.resources);
}

#[test]
fn properties_are_those_that_dxc_annotates_with() {
    for name in ["cs_6_7 -E typed", "cs_6_6 -E atomics", "ps_6_6 -E plain"] {
        let bytes = crate::samples::sample(name);
        let listing = DXC.disassemble(bytes).unwrap();
        for resource in open(bytes)
            .1
            .program
            .resources
            .iter()
            .filter(|found| found.kind != ResourceKind::TBuffer)
        {
            let [basic, detail] = resource.properties();
            assert!(
                listing.contains(&format!("ResourceProperties {{ i32 {basic}, i32 {detail} }}")),
                "{resource:?}"
            );
            assert_eq!(
                Resource::from_properties([basic, detail]).unwrap().properties(),
                [basic, detail]
            );
        }
    }
}

#[test]
fn uavs_that_may_alias_are_never_declared_apart() {
    let hlsl = "RWBuffer<uint> a, b; [numthreads(1, 1, 1)] void main() { a[0] = 1; b[0] = 2; }";
    let (mut module, Declared { mut program, flags, .. }) = open(&compile(hlsl, "-T cs_6_7"));
    assert_eq!(flags, ShaderFlags::UAVS_DO_NOT_ALIAS);
    program.uavs_may_alias = true;
    let result = assembled(&mut module, &program).unwrap();
    assert!(!result.flags.contains(ShaderFlags::UAVS_DO_NOT_ALIAS));
    DXC.validate(&result.bytes).unwrap();
}

#[test]
fn a_settled_validator_leaves_no_tie_in_a_long_signature() {
    let hlsl =
        "float4 main(float2 a : F0, float b : F1, float c : F2, float4 d[18] : G) : SV_Target {
        return a.y + b + c + d[17];
    }";
    let (mut module, Declared { mut program, .. }) = open(&compile(hlsl, "-T ps_6_0"));
    assert!(is_order_disputed(&program.entry_points[0].inputs));
    program.settle_validator();
    assert_eq!(program.validator, Version::validator(6));
    DXC.validate(&assembled(&mut module, &program).unwrap().bytes).unwrap();
}

#[test]
fn what_a_library_declares_beside_its_code_is_read() {
    let (mut module, Declared { program, .. }) =
        open(crate::samples::sample("-auto-binding-space 7"));
    assert_eq!(program.auto_binding_space, Some(7));
    assert_eq!(
        program.chosen_flags,
        [ChosenFlag::DisableOptimizations, ChosenFlag::AllResourcesBound]
    );
    assert!(program.entry_points.iter().any(|entry| entry.root_signature.is_some()));
    assert_eq!(program.subobjects.len(), 9);
    let exports = vec!["group".into(), "other".into()];
    let kind = SubobjectKind::Association { subobject: "local".into(), exports };
    assert!(program.subobjects.contains(&Subobject { name: "some".into(), kind }));

    add_subobjects(&mut module, &program.subobjects);
    assert_eq!(read_program(&module).unwrap().program, program);
}

#[test]
fn a_patched_container_signs_to_what_assembling_would_give() {
    let with_value = |value| {
        let mut module = empty_module();
        let initializer = Some(module.const_patchable(7, value));
        module.add_global(Global { initializer, ..Global::new("setting", TypeId::I32) });
        assembled(&mut module, &compute_program()).unwrap()
    };
    let Assembled { mut bytes, bitcode, patches, .. } = with_value(1);
    dxilc_bitcode::patch(&mut bytes[bitcode], patches[0].bit_offset, 0xc000_0001).unwrap();
    sign(&mut bytes).unwrap();
    assert_eq!(bytes, with_value(0xc000_0001).bytes);
}

#[test]
fn the_preview_digest_is_the_only_difference() {
    let options = AssembleOptions { digest: Digest::Preview, ..AssembleOptions::default() };
    let mut bytes = assemble(&mut empty_module(), &compute_program(), OpTable::standard(), options)
        .unwrap()
        .bytes;
    assert_eq!(Container::read(&bytes).unwrap().digest, PREVIEW_DIGEST);
    sign(&mut bytes).unwrap();
    assert_eq!(bytes, assembled(&mut empty_module(), &compute_program()).unwrap().bytes);
}

#[test]
fn what_cannot_be_stored_is_refused() {
    fn element(row: u32, column: u8) -> Element {
        Element {
            semantic: "A".into(),
            indices: vec![0, 1],
            row: Some(row),
            column,
            columns: 2,
            ..Element::default()
        }
    }
    let refused = |message: &str, change: fn(&mut Program)| {
        let mut program = compute_program();
        change(&mut program);
        let error = assembled(&mut empty_module(), &program).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    };
    refused("exactly one entry point", |program| program.entry_points.clear());
    refused("must be in a library", |program| program.kind = ShaderKind::Miss);
    refused("does not know shader model", |program| program.shader_model = Version::model(9));
    refused("1.0 to 1.10", |program| program.validator = Version::new(0, 0));
    refused("lib_6_x", |program| program.shader_model = Version::model(15));
    refused("subobjects need a library", |program| {
        let kind = SubobjectKind::PipelineConfig { max_recursion_depth: 1 };
        program.subobjects.push(Subobject { name: "depth".into(), kind })
    });
    refused("defines no function", |program| program.entry_points[0].function = "other".into());
    refused("zero byte", |program| program.entry_points[0].name = "a\0b".into());
    refused("lies outside", |program| program.entry_points[0].inputs.push(element(31, 0)));
    refused("lies outside", |program| program.entry_points[0].inputs.push(element(0, 3)));
    refused("third signature", |program| {
        program.entry_points[0].patch_or_primitive.push(element(0, 0))
    });
    refused("view ID state", |program| program.view_id_state = Some(vec![4, 4]));
    refused("runs past", |program| {
        program.resources.push(Resource {
            register: u32::MAX,
            count: Some(2),
            ..Resource::default()
        })
    });
}
