//! A root signature on its own, and against the resources of its shader.

use dxilc_container::root_signature::{RootBinding, RootFlags};
use dxilc_container::{
    Container, Declared, Resource, ResourceClass, RootSignature, ShaderFlags, Visibility,
};

use super::{Faults, Rule};

/// Registers that one range, root argument or static sampler binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
    visibility: Visibility,
    is_root_descriptor: bool,
}

pub(super) fn check(container: &Container, shader: Option<&Declared>, faults: &mut Faults) {
    let Some(Some(signature)) =
        faults.take(Rule::RootSignature, RootSignature::of_container(container))
    else {
        return;
    };
    let mut fault = |message: String| faults.add(Rule::RootSignature, message);
    if signature.words() > RootSignature::MOST_WORDS {
        fault(format!("its parameters take {} words of the 64 allowed", signature.words()));
    }
    let spans = spans(&signature, &mut fault);
    let seen_by = |stage| {
        spans
            .iter()
            .filter(move |span| span.visibility == stage || span.visibility == Visibility::All)
    };
    let overlap = Visibility::ALL.iter().find_map(|&stage| {
        let mut pairs = seen_by(stage).zip(seen_by(stage).skip(1));
        pairs.find(|(a, b)| (a.class, a.space) == (b.class, b.space) && b.first <= a.last)
    });
    if let Some((_, span)) = overlap {
        fault(format!(
            "it binds {}{} in space {} twice",
            span.class.letter(),
            span.first,
            span.space
        ));
    }

    let Some(Declared { program, flags, .. }) = shader else { return };
    let stage = Visibility::of(program.kind);
    let visible: Vec<&Span> = seen_by(stage).collect();
    for resource in &program.resources {
        let Resource { class, space, register, .. } = *resource;
        let last = resource.count.map_or(register, |_| resource.upper_bound());
        let before = visible.partition_point(|span| {
            (span.class, span.space, span.first) <= (class, space, register)
        });
        let letter = class.letter();
        match visible[..before]
            .last()
            .filter(|span| (span.class, span.space) == (class, space) && span.last >= last)
        {
            None => fault(format!("it does not bind all of {letter}{register} in space {space}")),
            Some(span)
                if span.is_root_descriptor
                    && (resource.kind.is_typed() || resource.has_counter) =>
            {
                fault(format!("{letter}{register} in space {space} cannot be a root descriptor"));
            }
            Some(_) => {}
        }
    }
    if !program.resources.is_empty() && signature.flags.intersects(denial(stage)) {
        fault("it denies the shader's stage access".into());
    }
    let heaps = [
        (ShaderFlags::RESOURCE_HEAP_INDEXING, RootFlags::RESOURCE_HEAP_INDEXED),
        (ShaderFlags::SAMPLER_HEAP_INDEXING, RootFlags::SAMPLER_HEAP_INDEXED),
    ];
    if heaps
        .into_iter()
        .any(|(used, allowed)| flags.contains(used) && !signature.flags.contains(allowed))
    {
        fault("it does not allow the heap that the shader indexes".into());
    }
}

fn denial(stage: Visibility) -> RootFlags {
    match stage {
        Visibility::All => RootFlags::empty(),
        Visibility::Vertex => RootFlags::DENY_VERTEX,
        Visibility::Hull => RootFlags::DENY_HULL,
        Visibility::Domain => RootFlags::DENY_DOMAIN,
        Visibility::Geometry => RootFlags::DENY_GEOMETRY,
        Visibility::Pixel => RootFlags::DENY_PIXEL,
        Visibility::Amplification => RootFlags::DENY_AMPLIFICATION,
        Visibility::Mesh => RootFlags::DENY_MESH,
    }
}

/// Everything that the signature binds, sorted.
fn spans(signature: &RootSignature, fault: &mut impl FnMut(String)) -> Vec<Span> {
    let single = |class, space, first, visibility| Span {
        class,
        space,
        first,
        last: first,
        visibility,
        is_root_descriptor: false,
    };
    let samplers = signature.static_samplers.iter();
    let mut spans: Vec<_> = samplers
        .map(|sampler| {
            single(ResourceClass::Sampler, sampler.space, sampler.register, sampler.visibility)
        })
        .collect();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let visibility = parameter.visibility;
        match parameter.binding {
            RootBinding::Constants { space, register, .. } => {
                spans.push(single(ResourceClass::Cbv, space, register, visibility))
            }
            RootBinding::Descriptor { class, space, register, .. } => {
                spans.push(Span {
                    is_root_descriptor: true,
                    ..single(class, space, register, visibility)
                });
            }
            RootBinding::Table(ref ranges) => {
                let samplers =
                    ranges.iter().filter(|range| range.class == ResourceClass::Sampler).count();
                if samplers != 0 && samplers != ranges.len() {
                    fault(format!("table {index} mixes samplers with views"));
                }
                if ranges.windows(2).any(|pair| pair[0].count.is_none() && pair[1].offset.is_none())
                {
                    fault(format!("table {index} appends a range to an unbounded one"));
                }
                for range in ranges {
                    match range.count.map_or(Some(u32::MAX), |count| {
                        range.register.checked_add(count.checked_sub(1)?)
                    }) {
                        Some(last) => spans.push(Span {
                            last,
                            ..single(range.class, range.space, range.register, visibility)
                        }),
                        None => {
                            fault(format!("table {index} has a range that is empty or too long"))
                        }
                    }
                }
            }
        }
    }
    spans.sort_unstable();
    spans
}
