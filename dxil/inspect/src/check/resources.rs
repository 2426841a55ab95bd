//! Each declared resource, and whether any two share a register.

use std::collections::BTreeSet;

use dxilc_bitcode::{Module, Type, TypeId};
use dxilc_container::{
    ComponentType, Program, Resource, ResourceClass, ResourceKind, ShaderKind, Version,
};

use super::facts::{Facts, without_arrays};
use super::{Faults, Rule};

/// The register of a library's resource that has no binding yet.
const UNBOUND: u32 = u32::MAX;

pub(super) fn check(module: &Module, program: &Program, facts: &Facts, faults: &mut Faults) {
    let place = |resource: &Resource| {
        format!("{}{} in space {}", resource.class.letter(), resource.register, resource.space)
    };
    let mut symbols = BTreeSet::new();
    for (resource, &ty) in program.resources.iter().zip(&facts.resource_types) {
        let is_own = resource.symbol.as_ref().is_none_or(|symbol| symbols.insert(symbol));
        let problem = shape_problem(program, resource)
            .or_else(|| type_problem(module, facts, resource, ty))
            .or((!is_own).then_some("shares its variable with another resource"));
        if let Some(problem) = problem {
            faults.add(Rule::ResourceShape, format_args!("{} {problem}", place(resource)));
        }
    }
    let mut sorted: Vec<&Resource> = program
        .resources
        .iter()
        .filter(|it| it.register != UNBOUND || !program.is_library())
        .collect();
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

/// Takes what the pointer in the resource's record points to.
fn type_problem(
    module: &Module,
    facts: &Facts,
    resource: &Resource,
    ty: Option<TypeId>,
) -> Option<&'static str> {
    let Some(ty) = ty else { return Some("has no pointer in its record") };
    let one = match module[ty] {
        Type::Array { element, .. } if resource.class == ResourceClass::Cbv => element,
        _ if resource.class == ResourceClass::Cbv && resource.count != Some(1) => {
            return Some("is a range of constant buffers whose type is no array");
        }
        _ => without_arrays(module, ty),
    };
    let Type::Struct { fields, .. } = &module[one] else {
        return Some("has a type that is no struct");
    };
    (resource.kind.is_typed() && facts.sizes.size(*fields.first()?) > 16)
        .then_some("has elements of more than 16 bytes")
}

fn shape_problem(program: &Program, resource: &Resource) -> Option<&'static str> {
    let kind = resource.kind;
    let is_uav = resource.class == ResourceClass::Uav;
    let is_view = is_uav || resource.class == ResourceClass::Srv;
    let is_structured = kind == ResourceKind::StructuredBuffer;
    let element_bytes =
        u32::from(resource.components) * if resource.element_type.is_64_bit() { 8 } else { 4 };
    let is_element_type = (ComponentType::I16..=ComponentType::F64)
        .contains(&resource.element_type)
        || matches!(resource.element_type, ComponentType::SNormF32 | ComponentType::UNormF32);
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
        (kind.is_typed() && !is_element_type, "has no element type that a resource can have"),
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
        (
            resource.has_counter && (resource.globally_coherent || resource.reorder_coherent),
            "has a counter and is coherent",
        ),
        (resource.cbuffer_size > 65536, "is a constant buffer of more than 65536 bytes"),
        (
            resource.rasterizer_ordered
                && !matches!(program.kind, ShaderKind::Pixel | ShaderKind::Library),
            "is rasterizer-ordered outside a pixel shader",
        ),
    ];
    problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
}
