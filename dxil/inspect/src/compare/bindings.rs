//! Which differences between two declarations of a resource a host could notice.

use dxilc_container::{ComponentType, Resource, ResourceClass};

/// Whether what a host binds for the first serves the second, and to the same effect.
pub(super) fn look_alike(first: &Resource, second: &Resource) -> bool {
    // A host need not know a count of samples that the shader leaves open.
    let samples = [first.sample_count, second.sample_count];
    seen(first) == seen(second)
        && (samples[0] == samples[1] || samples.contains(&0))
        && (second.globally_coherent || !first.globally_coherent)
}

/// Leaves out the number of components, since a view may have any.
fn seen(resource: &Resource) -> impl PartialEq {
    let &Resource { class, kind, count, stride, feedback, .. } = resource;
    // Constants are bound, and read, in rows.
    let rows = resource.cbuffer_size.div_ceil(16);
    let traits = (resource.comparison_sampler, resource.has_counter, resource.rasterizer_ordered);
    (kind, count, stride, feedback, rows, formats(resource.element_type, class), traits)
}

/// One type for all that take the same formats. Only a UAV must state that its format is normalized.
fn formats(element: ComponentType, class: ResourceClass) -> ComponentType {
    use ComponentType::*;
    match element {
        I16 => I32,
        I1 | U16 => U32,
        F16 => F32,
        SNormF16 | UNormF16 | SNormF32 | UNormF32 if class != ResourceClass::Uav => F32,
        SNormF16 => SNormF32,
        UNormF16 => UNormF32,
        other => other,
    }
}
