//! Each declared resource, and whether any two share a register.

use dxilc_container::{
    ComponentType, Program, Resource, ResourceClass, ResourceKind, ShaderKind, Version,
};

use super::{Faults, Rule};

/// The register of a library's resource that has no binding yet.
const UNBOUND: u32 = u32::MAX;

pub(super) fn check(program: &Program, faults: &mut Faults) {
    let place = |resource: &Resource| {
        format!("{}{} in space {}", resource.class.letter(), resource.register, resource.space)
    };
    for resource in &program.resources {
        if let Some(problem) = shape_problem(program, resource) {
            faults.add(Rule::ResourceShape, format_args!("{} {problem}", place(resource)));
        }
    }
    // The functions of a library may be used apart, so its resources may overlap.
    if program.is_library() {
        return;
    }
    let mut sorted: Vec<&Resource> =
        program.resources.iter().filter(|resource| resource.register != UNBOUND).collect();
    sorted.sort_by_key(|resource| (resource.class, resource.space, resource.register));
    for pair in sorted.windows(2) {
        if (pair[0].class, pair[0].space) == (pair[1].class, pair[1].space)
            && pair[1].register <= pair[0].upper_bound()
        {
            faults.add(
                Rule::ResourceOverlap,
                format_args!("the range from {} reaches {}", place(pair[0]), place(pair[1])),
            );
        }
    }
}

fn shape_problem(program: &Program, resource: &Resource) -> Option<&'static str> {
    let kind = resource.kind;
    let is_uav = resource.class == ResourceClass::Uav;
    let is_view = is_uav || resource.class == ResourceClass::Srv;
    let is_structured = kind == ResourceKind::StructuredBuffer;
    let element_bytes =
        u32::from(resource.components) * if resource.element_type.is_64_bit() { 8 } else { 4 };
    let problems = [
        (
            is_view
                && matches!(
                    kind,
                    ResourceKind::Invalid | ResourceKind::CBuffer | ResourceKind::Sampler
                ),
            "has no shape that a view can have",
        ),
        (
            is_uav && matches!(kind, ResourceKind::TextureCube | ResourceKind::TextureCubeArray),
            "is a cube, which a UAV cannot be",
        ),
        (
            is_uav && kind.is_multisampled() && program.shader_model < Version::model(7),
            "is a multisampled UAV, which needs shader model 6.7",
        ),
        (kind.is_typed() && resource.element_type == ComponentType::Invalid, "has no element type"),
        (kind.is_typed() && element_bytes > 16, "has elements of more than 16 bytes"),
        (
            resource.sample_count != 0 && !kind.is_multisampled(),
            "has a sample count but is not multisampled",
        ),
        (is_structured && resource.stride > 2048, "has a stride of more than 2048 bytes"),
        (
            is_structured && !program.native_16_bit && !resource.stride.is_multiple_of(4),
            "has a stride that is no multiple of 4",
        ),
        (resource.has_counter && !is_structured, "has a counter but is not a structured buffer"),
        (resource.cbuffer_size > 65536, "is a constant buffer of more than 65536 bytes"),
        (
            resource.rasterizer_ordered
                && !matches!(program.kind, ShaderKind::Pixel | ShaderKind::Library),
            "is rasterizer-ordered outside a pixel shader",
        ),
    ];
    problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
}
