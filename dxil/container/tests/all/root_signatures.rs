//! Root signatures against DXC's own, and derived ones against its validator.

use dxilc_container::root_signature::*;
use dxilc_container::*;
use dxilc_harness::suite::{DXC, compile};
use dxilc_ops::OpTable;

use crate::regenerating::open;
use crate::samples::{for_each, sample};

fn program(kind: ShaderKind, resources: &[(ResourceClass, u32, u32, Option<u32>)]) -> Program {
    let resource = |&(class, space, register, count)| Resource {
        class,
        space,
        register,
        count,
        cbuffer_size: 256,
        ..Resource::default()
    };
    Program {
        resources: resources.iter().map(resource).collect(),
        ..Program::new(kind, Version::model(0))
    }
}

#[test]
fn dxcs_root_signature_is_written_again_byte_for_byte() {
    let container = Container::read(sample("rooted.hlsl -T ps_6_0 -E main")).unwrap();
    let signature = RootSignature::of_container(&container).unwrap().unwrap();
    assert_eq!(signature.flags, RootFlags::DENY_HULL);
    assert_eq!(
        signature.parameters[0].binding,
        RootBinding::Constants { space: 2, register: 1, count: 3 }
    );
    assert_eq!(signature.to_part(), container.part(PartName::ROOT_SIGNATURE).unwrap().data);
}

#[test]
fn a_root_signature_alone_is_dxcs() {
    let ours = RootSignature::of_container(
        &Container::read(sample("rooted.hlsl -T ps_6_0 -E main")).unwrap(),
    );
    let theirs = compile(include_str!("../shaders/rooted.hlsl"), "-T rootsig_1_1 -E ROOT");
    assert_eq!(ours.unwrap().unwrap().to_container().unwrap(), theirs);
}

#[test]
fn version_1_0_reads_as_volatile() {
    let signature = RootSignature::of_container(&Container::read(sample("rootsig_1_0")).unwrap())
        .unwrap()
        .unwrap();
    let RootBinding::Table(ranges) = &signature.parameters[1].binding else {
        panic!("{signature:?}")
    };
    let flags = DescriptorFlags::DESCRIPTORS_VOLATILE | DescriptorFlags::DATA_VOLATILE;
    let expected = DescriptorRange {
        class: ResourceClass::Uav,
        space: 0,
        register: 4,
        count: None,
        flags,
        offset: Some(7),
    };
    assert_eq!(ranges[1], expected);
}

#[test]
fn the_validator_takes_a_derived_signature_with_its_shader() {
    for_each(|bytes| {
        let (mut module, Declared { mut program, flags, .. }) = open(bytes);
        // A library may leave a resource without a binding.
        program.resources.retain(|resource| resource.space != u32::MAX);
        let constants = [CbvRegister { space: 1, register: 2 }];
        let options = DeriveOptions { constants: &constants, ..DeriveOptions::default() };
        let signature = RootSignature::derive(&[(&program, flags)], options).unwrap();
        assert_eq!(RootSignature::read(&signature.to_part()).as_ref(), Ok(&signature));

        let mut assembled = |root_signature| {
            assemble(
                &mut module,
                &program,
                OpTable::standard(),
                AssembleOptions { root_signature, ..AssembleOptions::default() },
            )
        };
        let (plain, rooted) = (assembled(None).unwrap().bytes, assembled(Some(&signature)));
        let embedded = signature.embed(&Container::read(&plain).unwrap(), Digest::Real);
        assert_eq!(rooted.map(|rooted| rooted.bytes), embedded);
        assert_eq!(embedded.is_err(), program.is_library());
        embedded.map_or(Ok(()), |bytes| DXC.validate(&bytes).map_err(|error| error.to_string()))
    });
}

#[test]
fn one_signature_serves_a_whole_pipeline_and_an_empty_one_does_not() {
    let shaders = ["vs_6_0 -E plain", "ps_6_0 -E plain"].map(sample);
    let declared = shaders.map(|bytes| open(bytes).1);
    let signature = RootSignature::derive(
        &declared.each_ref().map(|one| (&one.program, one.flags)),
        DeriveOptions::default(),
    )
    .unwrap();
    assert_eq!(signature.flags, RootFlags::ALLOW_INPUT_LAYOUT);
    for shader in shaders.map(|bytes| Container::read(bytes).unwrap()) {
        DXC.validate(&signature.embed(&shader, Digest::Real).unwrap()).unwrap();
        DXC.validate(&RootSignature::default().embed(&shader, Digest::Real).unwrap()).unwrap_err();
    }
}

#[test]
fn ranges_merge_and_constants_shrink_to_fit() {
    use ResourceClass::{Cbv, Sampler, Srv};
    let vertex = program(
        ShaderKind::Vertex,
        &[(Srv, 0, 0, Some(3)), (Cbv, 30, 0, Some(1)), (Cbv, 5, 0, Some(1))],
    );
    let pixel = program(
        ShaderKind::Pixel,
        &[(Srv, 0, 2, Some(4)), (Sampler, 0, 2, Some(1)), (Srv, 0, 9, None)],
    );
    let options = DeriveOptions {
        constants: &[CbvRegister { space: 30, register: 0 }],
        local: &[CbvRegister { space: 5, register: 0 }],
    };
    let signature =
        RootSignature::derive(&[&vertex, &pixel].map(|one| (one, ShaderFlags::empty())), options)
            .unwrap();

    let table = |visibility, class, register, count| {
        let range = DescriptorRange {
            class,
            space: 0,
            register,
            count,
            flags: DescriptorFlags::volatile(class),
            offset: Some(0),
        };
        RootParameter { visibility, binding: RootBinding::Table(vec![range]) }
    };
    let binding = RootBinding::Descriptor {
        class: Cbv,
        space: 30,
        register: 0,
        flags: DescriptorFlags::DATA_VOLATILE,
    };
    let expected = [
        RootParameter { visibility: Visibility::Vertex, binding },
        table(Visibility::All, Srv, 0, Some(6)),
        table(Visibility::Pixel, Sampler, 2, Some(1)),
        table(Visibility::Pixel, Srv, 9, None),
    ];
    assert_eq!(signature.parameters, expected);
}

#[test]
fn too_many_spaces_are_refused() {
    let resources: Vec<_> = (0..65).map(|space| (ResourceClass::Srv, space, 0, Some(1))).collect();
    let shader = program(ShaderKind::Compute, &resources);
    let error = RootSignature::derive(&[(&shader, ShaderFlags::empty())], DeriveOptions::default())
        .unwrap_err();
    assert!(error.to_string().contains("65 words"), "{error}");
}
